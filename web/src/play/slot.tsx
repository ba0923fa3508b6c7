import type { Destination, Instance } from "@latch/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { describeStack, StackFace } from "../players/stack.tsx";
import type { Game } from "./game.ts";

const DRAGGED = "application/x-latch-instance";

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

interface SlotProps {
  game: Game;
  place: Destination & { slot: number };
  instance: Instance | undefined;
  pressed: boolean;
  onClick: (event: MouseEvent) => void;
  children?: ComponentChildren;
}

export function Slot({ game, place, instance, pressed, onClick, children }: SlotProps) {
  const [over, setOver] = useState(false);
  const item = instance && game.itemOf(instance);
  const contents = instance && describeStack(instance, item);
  const receive = (id: string) => id !== instance?.id && void game.client.transfer(id, place);
  return (
    <button
      type="button"
      class="slot"
      title={contents}
      aria-label={`Slot ${place.slot + 1}: ${contents ?? "empty"}`}
      aria-pressed={pressed}
      data-filled={instance !== undefined}
      data-over={over}
      draggable={instance !== undefined}
      onDragStart={(event) => event.dataTransfer?.setData(DRAGGED, instance?.id ?? "")}
      onClick={onClick}
      {...dropTarget(receive, setOver)}
    >
      {instance && <StackFace stack={instance} of={item} />}
      {children}
    </button>
  );
}
