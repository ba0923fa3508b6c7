// The demo's content, and a yard with one thing to try every ten metres along X.

import { station } from "../../../tests/support/server.mjs";

const shape = { box: [0.5, 1, 0.5] };
const setState = (state) => [{ type: "set_state", state }];
const at = (x, id, interactable, more) => ({ id, interactable, pos: [x, 0, 1.2], ...more });

export const HEAP_SIZE = 400;

export function yardContent() {
  const pack = station();
  const onScreen = { type: "client", name: "on_screen" };
  pack.interactables.push(
    {
      id: "winch",
      name: "Winch",
      shape,
      states: ["slack", "taut"],
      options: [
        { id: "wind", verb: "Wind", duration_ms: 600, actions: setState("taut") },
        {
          id: "haul",
          verb: "Haul",
          input: "secondary",
          duration_ms: 60000,
          cancel_on: ["move", "damage", "release", "ability"],
          actions: setState("taut"),
        },
      ],
    },
    {
      id: "sign",
      name: "Sign",
      shape,
      options: [
        { id: "read", verb: "Read", visible: [onScreen], actions: [{ type: "cue", name: "text" }] },
      ],
    },
    {
      id: "safe",
      name: "Safe",
      shape,
      options: [
        {
          id: "crack",
          verb: "Crack",
          visible: [onScreen],
          usable: [onScreen, { type: "client", name: "noisy", not: true }],
          actions: [{ type: "cue", name: "click" }],
        },
      ],
    },
    {
      id: "hatch",
      name: "Hatch",
      shape,
      options: [
        { id: "descend", verb: "Descend", actions: [{ type: "teleport", layout: "cellar" }] },
      ],
    },
  );
  // Enough that a character's `effects` are split between two pages.
  const charms = Array.from({ length: 200 }, (_, i) => `${i}`.padStart(62, "c"));
  pack.effects.push(...charms.map((id) => ({ id, tags: [`A.${id}`, `B.${id}`] })));
  const open = { on_demand: true, ground_y: 0, rules: { movement: "trusted" } };
  const spawn = (x) => [{ id: "start", pos: [x, 0, 0], look: [0, 0, 1] }];
  pack.layouts.push(
    {
      id: "yard",
      ...open,
      spawns: spawn(0),
      objects: [
        at(10, "door", "locked_door", { yaw_deg: 180, state: "closed" }),
        at(20, "winch", "winch"),
        at(30, "sign", "sign"),
        at(31, "lever", "lever"),
        at(40, "locker", "locker"),
        at(50, "hatch", "hatch"),
        at(60, "quartermaster", "quartermaster"),
        { id: "wire", item: "wire", count: 10, pos: [70, 0, 1] },
        at(80, "safe", "safe"),
      ],
    },
    {
      id: "dark",
      ...open,
      rules: { ...open.rules, interactor: { tracking: "on_demand" } },
      spawns: spawn(0),
      objects: [at(10, "lever", "lever"), at(20, "winch", "winch")],
    },
    { id: "cellar", ...open, entry: false, spawns: spawn(5), objects: [at(5, "pump", "lever")] },
    {
      id: "field",
      ...open,
      rules: { ...open.rules, object_range_m: 10 },
      spawns: spawn(0),
      objects: [at(0, "home", "lever"), at(100, "away", "winch")],
    },
    {
      id: "heap",
      ...open,
      spawns: spawn(0),
      on: { join: charms.map((effect) => ({ type: "apply_effect", effect })) },
      solids: Array.from({ length: HEAP_SIZE * 2 }, (_, x) => ({ pos: [x, 0, 20], shape })),
      objects: Array.from({ length: HEAP_SIZE }, (_, x) => at(x, `lever_${x}`, "lever")),
    },
  );
  return pack;
}
