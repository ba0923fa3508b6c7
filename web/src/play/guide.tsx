import { Circle, CircleCheck } from "lucide-preact";
import { INPUT_KEYS } from "./controls.ts";
import type { Game } from "./game.ts";
import { byTouch } from "./touch.ts";
import { tourOf } from "./tour.ts";

const CONTROLS: [keys: string[], does: string][] = [
  [["W", "A", "S", "D"], "Walk, or click"],
  [Object.values(INPUT_KEYS), "Interact"],
  [["1", "2", "3", "4"], "Take in hand"],
  [["Q"], "Use the item"],
  [["G"], "Drop it"],
  [["M", "C"], "Open a menu"],
  [["V"], "See players"],
  [["Esc"], "Close or stop"],
];

const TOUCHES: [touch: string, does: string][] = [
  ["Tap the floor", "Walk there"],
  ["Tap a thing", "Go up to it"],
  ["Press its prompt", "Use it. Hold if it says so"],
  ["Tap a slot", "Take in hand"],
  ["Tap the bag", "Use, drop or move items"],
];

export function Guide({ game }: { game: Game }) {
  const steps = tourOf(game.live);
  const controls = byTouch.value
    ? TOUCHES
    : CONTROLS.map(
        ([keys, does]) => [keys.map((key) => <kbd key={key}>{key}</kbd>), does] as const,
      );
  return (
    <details class="play-guide play-panel" open={innerWidth > 800 || undefined}>
      <summary>How to play</summary>
      {steps.length > 0 && (
        <ol class="plain-list">
          {steps.map(({ text, done, note }) => {
            const Mark = done ? CircleCheck : Circle;
            return (
              <li key={text} data-done={done}>
                <Mark size={15} role="img" aria-label={done ? "Done" : "To do"} />
                <span>
                  {text}
                  {note && <small>{note}</small>}
                </span>
              </li>
            );
          })}
        </ol>
      )}
      <dl>
        {controls.map(([how, does]) => (
          <div key={does}>
            <dt>{how}</dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
