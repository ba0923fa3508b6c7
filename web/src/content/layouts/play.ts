import { areaOf, overlap, sizeOf, standsInTheWay, toWorld, type Vec3 } from "../../map/geometry.ts";
import { tidy } from "./edits.ts";
import { blocksOnly, distanceTo, type Thing } from "./things.ts";

/** From the thing's side, the best first. The last still leaves it within the usual reach. */
const STAND_OFFS_M = [0.7, 0.4, 1.1, 1.6];
const CLEARANCE_M = 0.35;
const PROBE_STEP_M = 0.05;
const EYE_HEIGHT_M = 1.6;
/** In front if it can be, else behind, to a side or at a corner. */
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
] as const;

const isIn = (obstacle: Thing, point: Vec3, marginM = 0) =>
  distanceTo(obstacle, point, 1) < marginM;

/**
 * A free spot with an open way to the thing's nearest side. If a wall that it is set in covers every
 * side, the spot is against that wall, and it is `walledIn`.
 */
function spotBeside(thing: Thing, things: Thing[]): { pos?: Vec3; walledIn?: boolean } {
  const { body, kind } = thing;
  if (kind === "spawns" || kind === "zones") return { pos: body.pos };
  const [width, , depth] = sizeOf(body.shape);
  const near = areaOf({ pos: body.pos, shape: { sphere: width + depth + 3 } });
  const obstacles = things.filter(
    (other) =>
      other !== thing &&
      overlap(other.area, near) &&
      blocksOnly(other.placed) !== "sight" &&
      (other.look === "wall" || other.look === "object") &&
      standsInTheWay(other.body, body.pos[1], EYE_HEIGHT_M),
  );

  function search(inTheWay: Thing[]): Vec3 | undefined {
    for (const standOffM of STAND_OFFS_M)
      for (const [x, z] of DIRECTIONS) {
        const at = (awayM: number) => {
          const outM = awayM / Math.hypot(x, z);
          return toWorld(body, [x * (width / 2 + outM), 0, z * (depth / 2 + outM)]);
        };
        const way = Array.from({ length: standOffM / PROBE_STEP_M }, (_, step) =>
          at((step + 0.1) * PROBE_STEP_M),
        );
        const isFree = !obstacles.some((other) => isIn(other, at(standOffM), CLEARANCE_M));
        if (isFree && !inTheWay.some((other) => way.some((point) => isIn(other, point))))
          return at(standOffM);
      }
    return undefined;
  }

  const pos = search(obstacles);
  if (pos) return { pos };
  return { pos: search(obstacles.filter((other) => !isIn(other, body.pos))), walledIn: true };
}

/** The playground in this layout, facing the selected thing or at the first spawn. */
export function playUrl(layout: string, things: Thing[], selected?: Thing): string {
  const { pos, walledIn } = selected ? spotBeside(selected, things) : {};
  const query = new URLSearchParams({ layout });
  if (pos) {
    query.set("x", `${tidy(pos[0])}`);
    query.set("z", `${tidy(pos[2])}`);
    if (selected?.kind === "objects") query.set("object", `${selected.placed.id}`);
    else if (selected?.kind === "spawns") query.set("y", `${pos[1]}`);
  }
  if (walledIn) query.set("walled_in", "1");
  return `/play?${query}`;
}
