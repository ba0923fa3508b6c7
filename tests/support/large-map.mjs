import { station } from "./server.mjs";

const [COLUMNS, ROWS] = [100, 50];
const SPACING_M = 1.5;
const KINDS = [
  { item: "wire", count: 3 },
  { interactable: "crate" },
  { item: "lamp" },
  { interactable: "lever" },
  { item: "relay" },
  { interactable: "locker" },
  { interactable: "air_terminal" },
];

/**
 * The demo's content, with the layout "large": 5,000 objects in rows and 500 walls. The row at z = 0
 * has its objects at x = 0, 1.5 and so on, and the spawn is at the start of a clear lane beside it.
 */
export function largeMap() {
  const objects = Array.from({ length: COLUMNS * ROWS }, (_, n) => ({
    id: `object_${n}`,
    ...KINDS[n % KINDS.length],
    pos: [(n % COLUMNS) * SPACING_M, 0, (Math.floor(n / COLUMNS) - ROWS / 2) * SPACING_M],
  }));
  const solids = objects
    .filter((_, n) => n % 10 === 5)
    .map(({ pos: [x, , z] }) => ({
      pos: [x + SPACING_M / 2, 0, z],
      shape: { box: [0.2, 3, 0.6] },
    }));
  const spawns = [{ id: "start", pos: [15, 0, SPACING_M / 2] }];
  return { ...station(), layouts: [{ id: "large", on_demand: true, spawns, objects, solids }] };
}
