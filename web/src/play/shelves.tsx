/** The sections of one holder, and under each the bags in it that are open. */
import type { Destination, Instance } from "@latch/client";
import { ChevronUp } from "lucide-preact";
import { Fragment } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Glyph } from "../map/glyph.tsx";
import { formatNumber, humanize, IconButton } from "../ui/index.ts";
import type { Game } from "./game.ts";
import { type Holder, type Shelf, shelvesOf } from "./holders.ts";
import { Slot } from "./slot.tsx";

/** What the inventory lends to every section in it, however deep. */
export interface Handling {
  game: Game;
  picked: Instance | undefined;
  click(event: MouseEvent, place: Destination, instance?: Instance): void;
  /** The bag that was last opened or shut by hand. */
  lastToggled: string | undefined;
  isOpen(bag: Instance): boolean;
  setOpen(bag: Instance, open: boolean): void;
}

interface ShelvesProps {
  handling: Handling;
  holder: Holder;
  /** What is directly in it. */
  held: readonly Instance[];
  to: Destination;
}

function noteOn({ stray, accepts, max_weight_kg }: Shelf): string {
  if (stray) return "no longer exists";
  const limit = max_weight_kg === undefined ? [] : [`up to ${formatNumber(max_weight_kg)} kg`];
  return [...(accepts ?? []), ...limit].join(", ");
}

export function Shelves({ handling, holder, held, to }: ShelvesProps) {
  const { game, picked, click, isOpen, setOpen } = handling;
  const shelves = shelvesOf(holder, held);
  const equipment = shelves.filter(({ fill }) => fill === false);

  const slots = ({ id: section, cells, fill, accepts }: Shelf) =>
    cells.map(({ slot, instance, stray }) => {
      const place = { ...to, section, slot };
      const isBag = instance && game.isBag(instance);
      return (
        <Slot
          key={stray ? instance?.id : slot}
          game={game}
          place={place}
          instance={instance}
          stray={stray}
          pressed={instance !== undefined && instance === picked}
          open={isBag ? isOpen(instance) : undefined}
          meantFor={fill === false ? { id: section ?? "", type: accepts?.join(" ") } : undefined}
          onClick={(event) => click(event, place, instance)}
          onDblClick={() => isBag && setOpen(instance, !isOpen(instance))}
        />
      );
    });
  const openBags = ({ cells }: Shelf) =>
    cells
      .flatMap(({ instance }) => instance ?? [])
      .filter((instance) => game.isBag(instance) && isOpen(instance))
      .map((bag) => <OpenBag key={bag.id} handling={handling} bag={bag} />);

  return (
    <>
      {equipment.length > 0 && (
        <div class="play-equipment">
          {equipment.map((shelf) => (
            <section key={shelf.id} aria-label={humanize(shelf.id ?? "")} title={noteOn(shelf)}>
              <div class="row wrap tight">{slots(shelf)}</div>
              <span class="muted truncate">{humanize(shelf.id ?? "")}</span>
            </section>
          ))}
        </div>
      )}
      {shelves
        .filter((shelf) => !equipment.includes(shelf))
        .map((shelf) => {
          const label = shelf.id ? humanize(shelf.id) : shelf.stray ? "Old slots" : undefined;
          return (
            <Fragment key={shelf.id}>
              <section aria-label={label}>
                {label && (
                  <div class="slots-heading">
                    <h4 class="truncate">{label}</h4>
                    <span class="truncate">{noteOn(shelf)}</span>
                  </div>
                )}
                <div class="slots">{slots(shelf)}</div>
              </section>
              {openBags(shelf)}
            </Fragment>
          );
        })}
      {equipment.flatMap(openBags)}
    </>
  );
}

function OpenBag({ handling, bag }: { handling: Handling; bag: Instance }) {
  const { game, setOpen } = handling;
  const item = game.itemOf(bag);
  const name = item?.name ?? bag.item;
  const drawer = useRef<HTMLElement>(null);
  useEffect(() => {
    if (handling.lastToggled === bag.id) drawer.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <section ref={drawer} class="play-open-bag stack" aria-label={`Inside ${name}`}>
      <div class="row tight">
        <Glyph of={item ?? { id: bag.item }} size={16} />
        <h3 class="grow truncate">{name}</h3>
        <IconButton
          small
          icon={ChevronUp}
          label={`Close ${name}`}
          onClick={() => setOpen(bag, false)}
        />
      </div>
      <Shelves
        handling={handling}
        holder={item ?? {}}
        held={game.inside(bag)}
        to={{ type: "item", instance: bag.id }}
      />
    </section>
  );
}
