// The buttons and keys for a draft's history, which are the same in every editor.
import { Redo2, Undo2 } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { IconButton, resetTyping } from "../../ui/index.ts";
import { openDialogs } from "../../ui/open-dialogs.ts";
import type { Draft } from "./draft.ts";

export type Direction = "undo" | "redo";

function directionOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  // A Cyrillic keyboard has no "z", and there the shortcut goes by the key's place.
  const letter = (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" ? "redo" : undefined;
}

interface UndoProps<T> {
  draft: Draft<T>;
  /** For an editor that has more to do than call the draft's own undo or redo. */
  onTravel?: (direction: Direction) => void;
}

export function UndoButtons<T>({ draft, onTravel }: UndoProps<T>) {
  function travel(direction: Direction) {
    resetTyping();
    if (onTravel) onTravel(direction);
    else draft[direction]();
  }
  const latest = useRef(travel);
  latest.current = travel;

  useEffect(() => {
    // Typing that is not in the draft, as in a search box, is the browser's to undo.
    let typingApart = false;
    let before: T;
    const stop = new AbortController();
    const { signal } = stop;
    addEventListener("input", () => (before = draft.value), { signal, capture: true });
    addEventListener("input", () => (typingApart = before === draft.value), { signal });
    addEventListener("focusout", () => (typingApart = false), { signal });
    addEventListener(
      "keydown",
      (event) => {
        const direction = directionOf(event);
        if (!direction || event.defaultPrevented || typingApart || openDialogs.length > 0) return;
        event.preventDefault();
        latest.current(direction);
      },
      { signal },
    );
    return () => stop.abort();
  }, []);

  return (
    <>
      <IconButton
        icon={Undo2}
        label="Undo"
        disabled={!draft.canUndo}
        onClick={() => travel("undo")}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        disabled={!draft.canRedo}
        onClick={() => travel("redo")}
      />
    </>
  );
}
