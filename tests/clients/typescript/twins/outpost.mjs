// The outpost, changed so that two servers which are sent the same requests do the same things,
// however fast they run. Nothing is drawn at random, and nothing happens by the clock.

import { readFileSync } from "node:fs";
import { root } from "../../../support/server.mjs";

export const FIELD_M = 30;

export function twinOutpost(rules) {
  const text = readFileSync(`${root}schema/examples/outpost.json`, "utf8");
  const pack = JSON.parse(text, (key, value) => {
    if (key === "duration_ms") return 30;
    if (key === "cooldown_ms" || key === "expire_ms" || key === "zones") return undefined;
    if (key === "rows") return value.slice(0, 1);
    if (value?.clock) return 1;
    return value?.random ? value.random[0] : value;
  });
  const timing = { movement: "trusted", drop_flight_ms: 0, pose_range_m: 1000 };
  const patience = { open_idle_ms: 3_600_000, rejoin_ms: 3_600_000 };
  Object.assign(pack.rules, timing, patience, rules);
  pack.rules.attributes.credits.start = 1000;

  // A hold that lasts until it is given up, on an object with a shown variable and a secret one.
  pack.interactables.push({
    id: "tower",
    name: "Tower",
    shape: { box: [0.5, 2, 0.5] },
    exclusive: false,
    states: ["dark", "lit"],
    vars: { signals: 0, secret: 0 },
    show: ["signals"],
    options: [
      { id: "watch", verb: "Keep watch", duration_ms: 600_000 },
      { id: "whisper", verb: "Whisper", input: "secondary", actions: [count("secret")] },
      ...[
        ["dark", "lit"],
        ["lit", "dark"],
      ].map(([from, state]) => ({
        id: `make_${state}`,
        verb: "Signal",
        input: "tertiary",
        states: [from],
        actions: [{ type: "set_state", state }, count("signals")],
      })),
    ],
  });
  const lines = [-FIELD_M, -14, 14, FIELD_M];
  pack.layouts[0].objects.push(
    ...lines.map((x) => ({ id: `wire_${x}`, item: "wire", count: 2, pos: [x, 0, -20] })),
    ...lines.flatMap((x) =>
      lines.map((z) => ({ id: `tower_${x}_${z}`, interactable: "tower", pos: [x, 0, z] })),
    ),
  );
  return pack;
}

const count = (name) => ({ type: "adjust", var: name, by: 1 });
