import { Circle, CircleCheck } from "lucide-preact";
import { INPUT_KEYS } from "./controls.ts";
import type { Game } from "./game.ts";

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

/** A tour of the demo level: each step is done when its option has been seen through. */
const STATION_TOUR: [option: string, step: string][] = [
  ["pick_up", "Pick up the pry bar"],
  ["pry", "Take it in hand and pry open the store door"],
  ["search", "Search the crate for wire"],
  ["talk", "Trade the wire to the quartermaster"],
  ["unlock", "Unlock the vault"],
];

export function Guide({ game }: { game: Game }) {
  const { room } = game.live;
  const isDemo = room?.layout === "station" && room.objects.has("store_door");
  return (
    <details class="play-guide play-panel" open={innerWidth > 800 || undefined}>
      <summary>How to play</summary>
      {isDemo && (
        <ol class="plain-list">
          {STATION_TOUR.map(([option, step]) => {
            const done = game.done.value.has(option);
            const Mark = done ? CircleCheck : Circle;
            return (
              <li key={option} data-done={done}>
                <Mark size={15} role="img" aria-label={done ? "Done" : "To do"} />
                {step}
              </li>
            );
          })}
        </ol>
      )}
      <dl>
        {CONTROLS.map(([keys, does]) => (
          <div key={does}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
