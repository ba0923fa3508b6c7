import type { Destination, Instance, Item } from "@latch/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Glyph, type Pictured } from "../map/glyph.tsx";
import { describeStack, StackFace } from "../players/stack.tsx";
import { plural } from "../ui/index.ts";
import { toneOf } from "./facts.tsx";
import type { Game } from "./game.ts";

const DRAGGED = "application/x-latch-instance";
/** Any more are in the tooltip, and drawn when the stack is picked. */
const BARS_MAX = 3;

/** The handlers that let a dragged stack be dropped on something. */
export function dropTarget(receive: (instance: string) => void, hover?: (over: boolean) => void) {
  return {
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer?.types.includes(DRAGGED)) return;
      event.preventDefault();
      hover?.(true);
    },
    onDragLeave: () => hover?.(false),
    onDrop(event: DragEvent) {
      const instance = event.dataTransfer?.getData(DRAGGED);
      event.preventDefault();
      hover?.(false);
      if (instance) receive(instance);
    },
  };
}

/** The admin's words and marks, less the state that the playground draws in its own way. */
const plain = ({ item, count, charges, activated }: Instance) => ({
  item,
  count,
  charges,
  activated,
});

export const nameStack = (instance: Instance, item: Item | undefined) =>
  describeStack(plain(instance), item);

interface SlotProps {
  game: Game;
  /** None for a stack that is only to be picked. */
  place?: Destination & { slot: number };
  instance: Instance | undefined;
  pressed: boolean;
  /** An edit removed the slot. */
  stray?: boolean;
  /** If it holds a bag that can be opened here. */
  open?: boolean;
  /** What an equipment slot shows a ghost of while it is empty. */
  meantFor?: Pictured;
  onClick: (event: MouseEvent) => void;
  onDblClick?: () => void;
  children?: ComponentChildren;
}

export function Slot(props: SlotProps) {
  const { game, place, instance, pressed, stray, open, meantFor, children } = props;
  const [over, setOver] = useState(false);
  const item = instance && game.itemOf(instance);
  const isBag = instance !== undefined && game.isBag(instance);
  const { bars = [], facts = [] } = instance ? game.wearOf(instance) : {};
  const drawn = bars.slice(0, BARS_MAX);
  const inside = isBag ? game.inside(instance).length : 0;
  const lines = [
    instance && nameStack(instance, item),
    isBag && `${plural(inside, "stack")} inside`,
    ...[...bars.filter(({ kind }) => kind !== "charges"), ...facts].map(
      ({ label, text }) => `${label} ${text}`,
    ),
    stray && "This slot no longer exists",
  ].filter(Boolean);

  // What is dropped on a bag goes into it. A lone section is named, in case it is not one that fills.
  const section = item?.sections?.length === 1 ? item.sections[0]?.id : undefined;
  const to: Destination | undefined = isBag
    ? { type: "item", instance: instance.id, section }
    : place;
  const receive = (id: string) => to && id !== instance?.id && void game.client.transfer(id, to);
  return (
    <button
      type="button"
      class="slot"
      style={{ "--bars": `${drawn.length}` }}
      title={lines.join("\n") || undefined}
      aria-label={`${place ? `Slot ${place.slot + 1}: ` : ""}${lines.join(", ") || "empty"}`}
      aria-pressed={pressed}
      data-filled={instance !== undefined}
      data-over={over}
      data-stray={stray}
      data-open={open}
      draggable={place && instance !== undefined}
      onDragStart={(event) => event.dataTransfer?.setData(DRAGGED, instance?.id ?? "")}
      onClick={props.onClick}
      onDblClick={props.onDblClick}
      {...(!place || (stray && !isBag) ? {} : dropTarget(receive, setOver))}
    >
      {instance && <StackFace stack={plain(instance)} of={item} />}
      {!instance && meantFor && <Glyph of={meantFor} size={22} />}
      {isBag && <span class="play-inside" data-mark={`${inside}/${item?.slots ?? 0}`} />}
      {drawn.length > 0 && (
        <span class="play-bars">
          {drawn.map((bar) => (
            <i
              key={`${bar.kind} ${bar.label}`}
              data-bar={bar.kind}
              data-tone={toneOf(bar)}
              style={{ "--share": `${bar.share}` }}
            />
          ))}
        </span>
      )}
      {children}
    </button>
  );
}
