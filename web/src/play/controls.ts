import type { Input } from "@latch/client";
import { plus, type Vec3 } from "../map/geometry.ts";
import type { Game } from "./game.ts";

// Keys are known by where they are, so that WASD keeps its shape on any keyboard.
export const INPUT_KEYS: Record<Input, string> = {
  interact: "E",
  secondary: "F",
  tertiary: "R",
  quaternary: "T",
};

const DIRECTIONS: [codes: string[], heading: Vec3][] = [
  [
    ["KeyW", "ArrowUp"],
    [0, 0, 1],
  ],
  [
    ["KeyS", "ArrowDown"],
    [0, 0, -1],
  ],
  [
    ["KeyA", "ArrowLeft"],
    [-1, 0, 0],
  ],
  [
    ["KeyD", "ArrowRight"],
    [1, 0, 0],
  ],
];

const COMMANDS: Record<string, (game: Game) => void> = {
  KeyQ: (game) => game.useItem(),
  KeyG: ({ client }) => client.held && void client.drop(client.held.id),
  KeyI: (game) => game.toggleBag(),
  KeyC: (game) => game.client.room?.rules.has_options && game.toggleMenu(),
  KeyM: (game) => game.prompted?.hasMenu && game.toggleMenu(game.prompted.id),
  KeyV: (game) => game.studyNextPlayer(),
  Escape: (game) => game.close(),
  Backquote: ({ debugging }) => {
    debugging.value = !debugging.value;
  },
};

const inputOf = (code: string) =>
  (Object.keys(INPUT_KEYS) as Input[]).find((input) => code === `Key${INPUT_KEYS[input]}`);

/** A number answers an open dialogue, and otherwise picks a quick slot. */
function pressNumber(game: Game, index: number) {
  const { dialogue, room } = game.client;
  const choice = dialogue?.choices[index];
  if (choice) game.choose(choice);
  else if (!dialogue && index < (room?.rules.sections[0]?.slots ?? 0)) game.toggleSlot(index);
}

/** Listens to the keyboard and moves the player each frame. Returns how to stop. */
export function startControls(game: Game): () => void {
  const down = new Set<string>();
  const steer = () => {
    game.walker.heading = DIRECTIONS.filter(([codes]) =>
      codes.some((code) => down.has(code)),
    ).reduce<Vec3>((sum, [, heading]) => plus(sum, heading), [0, 0, 0]);
  };

  function keyDown(event: KeyboardEvent) {
    const { code } = event;
    const typing = (event.target as Element).closest?.("input, select") && code !== "Escape";
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (DIRECTIONS.some(([codes]) => codes.includes(code))) game.chosen.value = undefined;
    const asked = game.asking.value;
    down.add(code);
    steer();
    const input = inputOf(code);
    if (input) game.press(input);
    if (/^Digit[1-9]$/.test(code)) pressNumber(game, Number(code.at(-1)) - 1);
    COMMANDS[code]?.(game);
    // A key that opens a form must not be typed into it.
    if (game.asking.value !== asked) event.preventDefault();
  }

  function keyUp({ code }: KeyboardEvent) {
    down.delete(code);
    steer();
    const input = inputOf(code);
    if (input) game.release(input);
  }

  // No key-up comes once another window has the keyboard.
  function letGo() {
    down.clear();
    steer();
    game.release();
  }

  let lastMs = performance.now();
  let frame = requestAnimationFrame(function tick(nowMs) {
    if (nowMs > lastMs) game.walker.advance(nowMs - lastMs);
    lastMs = nowMs;
    game.second.value = Math.floor(game.client.serverNowMs / 1000);
    frame = requestAnimationFrame(tick);
  });

  const stop = new AbortController();
  addEventListener("keydown", keyDown, { signal: stop.signal });
  addEventListener("keyup", keyUp, { signal: stop.signal });
  addEventListener("blur", letGo, { signal: stop.signal });
  return () => {
    stop.abort();
    cancelAnimationFrame(frame);
  };
}
