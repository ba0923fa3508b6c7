import type { Destination, Instance } from "@latch/client";
import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { bySlot, describeStack } from "../players/stack.tsx";
import { Button, formatNumber, humanize, IconButton, NumberInput } from "../ui/index.ts";
import type { Game } from "./game.ts";
import { Slot } from "./slot.tsx";

/** All that the player carries, and the container or stash that they have open. */
export function Bag({ game }: { game: Game }) {
  const client = game.live;
  const { container, inventory, room } = client;
  const [pickedId, setPickedId] = useState<string>();
  const [count, setCount] = useState<number>();
  if (!room || (!container && !game.bagOpen.value)) return null;

  const all = [...inventory.instances, ...(container?.instances ?? [])];
  const picked = all.find((instance) => instance.id === pickedId);
  const opened = container && {
    type: container.place,
    object: container.place === "container" ? container.object : undefined,
  };
  const otherSide = ({ place }: Instance): Destination | null =>
    place.type === "carried" ? opened : { type: "carried" };

  function pick(instance?: Instance) {
    setPickedId(instance?.id);
    setCount(undefined);
  }

  function move(instance: Instance, to: Destination | null, howMany?: number) {
    if (to) void client.transfer(instance.id, to, { count: howMany });
    pick();
  }

  function click(event: MouseEvent, place: Destination, instance?: Instance) {
    if (instance && event.shiftKey) move(instance, otherSide(instance));
    else if (instance) pick(instance === picked ? undefined : instance);
    else if (picked) move(picked, place, count);
  }

  const grid = (label: string, note: string, to: Destination, held: Instance[], slots: number) => (
    <section key={to.section ?? to.type} aria-label={label}>
      <div class="slots-heading">
        <h3 class="truncate">{label}</h3>
        {note}
      </div>
      <div class="slots">
        {bySlot(held, slots).map((instance, slot) => (
          <Slot
            key={slot}
            game={game}
            place={{ ...to, slot }}
            instance={instance}
            pressed={instance !== undefined && instance === picked}
            onClick={(event) => click(event, { ...to, slot }, instance)}
          />
        ))}
      </div>
    </section>
  );

  const containerName = room.objects.get(container?.object ?? "")?.name ?? "Container";
  return (
    <aside class="play-bag play-panel" aria-label="Inventory">
      <div class="row">
        <h2 class="grow">Inventory</h2>
        <IconButton small icon={X} label="Close" onClick={() => game.close()} />
      </div>
      {container && opened && (
        <div class="play-container">
          {grid(containerName, "", opened, container.instances, container.slots)}
        </div>
      )}
      <div class="play-carried stack">
        {room.rules.sections.map(({ id, slots, accepts }) =>
          grid(
            humanize(id),
            accepts?.join(", ") ?? "",
            { type: "carried", section: id },
            inventory.instances.filter(({ place }) => place.section === id),
            slots,
          ),
        )}
      </div>
      <div class="play-picked stack tight">
        {picked ? (
          <>
            <About game={game} instance={picked} />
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
                  {picked.place.type === "carried" ? "Store" : "Take"}
                </Button>
              )}
              {picked.place.type === "carried" && game.itemOf(picked)?.use && (
                <Button small onClick={() => game.useItem(picked)}>
                  Use
                </Button>
              )}
              {picked.place.type === "carried" && (
                <Button small onClick={() => void client.drop(picked.id, { count })}>
                  Drop
                </Button>
              )}
            </div>
          </>
        ) : (
          <p class="muted small">
            Drag a stack to a slot or out to the floor, or click it and then an empty slot.
            {container && " Shift-click sends it across."}
          </p>
        )}
      </div>
    </aside>
  );
}

function About({ game, instance }: { game: Game; instance: Instance }) {
  const item = game.itemOf(instance);
  return (
    <div>
      <h3>{describeStack(instance, item)}</h3>
      {item && (
        <p class="muted small">
          {humanize(item.type)} · {formatNumber(item.weight_kg * instance.count)} kg · worth{" "}
          {formatNumber(item.value * instance.count)}
        </p>
      )}
      {item?.description && <p class="small">{item.description}</p>}
    </div>
  );
}
