import { contentsOf, type Destination, type Instance, outermost } from "@latch/client";
import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, formatNumber, humanize, IconButton, NumberInput } from "../ui/index.ts";
import { Facts, Wear } from "./facts.tsx";
import type { Game } from "./game.ts";
import { type Handling, Shelves } from "./shelves.tsx";
import { nameStack } from "./slot.tsx";
import { byTouch } from "./touch.ts";
import { factsOf } from "./wear.ts";

/** All that the player carries, and the container, stash or store that they have open. */
export function Bag({ game }: { game: Game }) {
  const client = game.live;
  const { inventory, room } = client;
  const container = game.shelved;
  const [pickedId, setPickedId] = useState<string>();
  const [count, setCount] = useState<number>();
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [lastToggled, setLastToggled] = useState<string>();
  if (!room || (!container && !game.bagOpen.value)) return null;

  const all = [...inventory.instances, ...(container?.instances ?? [])];
  const picked = all.find((instance) => instance.id === pickedId);
  const opened = container && {
    type: container.place,
    object: (container.place === "container" && container.object) || undefined,
  };
  const isCarried = (instance: Instance) => inventory.instances.includes(instance);
  const otherSide = (instance: Instance): Destination | null =>
    isCarried(instance) ? opened : { type: "carried" };
  const isWorn = ({ place }: Instance) =>
    place.type === "carried" &&
    room.rules.sections.some(({ id, fill }) => id === place.section && fill === false);

  function pick(instance?: Instance) {
    setPickedId(instance?.id);
    setCount(undefined);
  }

  function move(instance: Instance, to: Destination | null, howMany?: number) {
    if (to) void client.transfer(instance.id, to, { count: howMany });
    pick();
  }

  const handling: Handling = {
    game,
    picked,
    click(event, place, instance) {
      if (instance && event.shiftKey) move(instance, otherSide(instance));
      else if (instance) pick(instance === picked ? undefined : instance);
      else if (picked) move(picked, place, count);
    },
    lastToggled,
    isOpen: (bag) => toggled.get(bag.id) ?? isWorn(bag),
    setOpen(bag, open) {
      setToggled(new Map(toggled).set(bag.id, open));
      setLastToggled(bag.id);
    },
  };

  const containerName = container ? game.nameOfOpen(container) : "";
  const vars = container?.vars ?? room.objects.get(container?.object ?? "")?.vars;
  return (
    <aside class="play-bag play-panel" aria-label="Inventory">
      <div class="row">
        <h2 class="grow">Inventory</h2>
        <IconButton small icon={X} label="Close" onClick={() => game.toggleBag()} />
      </div>
      {container && opened && (
        <section class="play-container stack" aria-label={containerName}>
          <h3 class="truncate">{containerName}</h3>
          <Facts facts={factsOf(vars)} />
          <Shelves
            handling={handling}
            holder={container}
            held={outermost(container.instances)}
            to={opened}
          />
        </section>
      )}
      <section class="play-carried stack" aria-label="Carried">
        <h3 class="visually-hidden">Carried</h3>
        <Shelves
          handling={handling}
          holder={room.rules}
          held={outermost(inventory.instances)}
          to={{ type: "carried" }}
        />
      </section>
      <div class="play-picked stack tight">
        {picked ? (
          <>
            <About game={game} instance={picked} among={all} />
            <div class="row wrap tight">
              {picked.count > 1 && (
                <NumberInput
                  aria-label="How many"
                  min={1}
                  max={picked.count}
                  placeholder={`${picked.count}`}
                  value={count}
                  onChange={setCount}
                />
              )}
              {container && (
                <Button small kind="primary" onClick={() => move(picked, otherSide(picked), count)}>
                  {isCarried(picked) ? "Store" : "Take"}
                </Button>
              )}
              {game.isBag(picked) && (
                <Button small onClick={() => handling.setOpen(picked, !handling.isOpen(picked))}>
                  {handling.isOpen(picked) ? "Shut" : "Open"}
                </Button>
              )}
              {isCarried(picked) && picked.place.type === "item" && (
                <Button small onClick={() => move(picked, { type: "carried" }, count)}>
                  Take out
                </Button>
              )}
              {isCarried(picked) && game.itemOf(picked)?.use && (
                <Button small onClick={() => game.useItem(picked)}>
                  Use
                </Button>
              )}
              {isCarried(picked) && (
                <Button small onClick={() => void client.drop(picked.id, { count })}>
                  Drop
                </Button>
              )}
            </div>
          </>
        ) : (
          <p class="muted small">
            {byTouch.value ? (
              "Tap a stack to use or drop it, or then tap an empty slot to move it."
            ) : (
              <>
                Drag a stack to a slot or out to the floor, or click it and then an empty slot.
                {container && " Shift-click sends it across."}
                {all.some((instance) => game.isBag(instance)) && " Double-click a bag to open it."}
              </>
            )}
          </p>
        )}
      </div>
    </aside>
  );
}

function About({ game, instance, among }: { game: Game; instance: Instance; among: Instance[] }) {
  const item = game.itemOf(instance);
  const whole = [instance, ...contentsOf(among, instance.id, { deep: true })];
  const total = (field: "weight_kg" | "value") =>
    formatNumber(
      whole.reduce((sum, each) => sum + (game.itemOf(each)?.[field] ?? 0) * each.count, 0),
    );
  return (
    <div class="play-about">
      <h3>{nameStack(instance, item)}</h3>
      {item && (
        <p class="muted small">
          {humanize(item.type)} · {total("weight_kg")} kg · worth {total("value")}
        </p>
      )}
      {item?.description && <p class="small">{item.description}</p>}
      <div class="play-details">
        <Wear game={game} instance={instance} />
      </div>
    </div>
  );
}
