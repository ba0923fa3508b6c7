import { sizeOf, standsInTheWay, toWorld, type Vec3 } from "../../map/geometry.ts";
import { tidy } from "./edits.ts";
import { blocksOnly, distanceTo, type Thing } from "./things.ts";

const STAND_OFF_M = 0.7;
const CLEARANCE_M = 0.35;
const EYE_HEIGHT_M = 1.6;

/** A free spot beside a thing: in front if it can be, else behind or to a side. */
function spotBeside({ body, kind }: Thing, things: Thing[]): Vec3 | undefined {
  if (kind === "spawns" || kind === "zones") return body.pos;
  const [x = 0, , z = 0] = sizeOf(body.shape).map((side) => side / 2 + STAND_OFF_M);
  const obstacles = things.filter(
    (other) =>
      blocksOnly(other.placed) !== "sight" &&
      (other.look === "wall" || other.look === "object") &&
      standsInTheWay(other.body, body.pos[1], EYE_HEIGHT_M),
  );
  const sides: Vec3[] = [
    [0, 0, z],
    [0, 0, -z],
    [x, 0, 0],
    [-x, 0, 0],
  ];
  const isFree = (side: Vec3, part: number, clearance: number) =>
    obstacles.every(
      (other) =>
        other.body === body ||
        distanceTo(other, toWorld(body, [side[0] * part, 0, side[2] * part]), 1) > clearance,
    );
  const side = sides.find(
    (each) =>
      isFree(each, 1, CLEARANCE_M) && [0.2, 0.4, 0.6, 0.8].every((part) => isFree(each, part, 0)),
  );
  return side && toWorld(body, side);
}

/** The playground in this layout: beside the selected thing, or at the first spawn. */
export function playUrl(layout: string, things: Thing[], selected?: Thing): string {
  const spot = selected && spotBeside(selected, things);
  const at = spot && { x: `${tidy(spot[0])}`, z: `${tidy(spot[2])}` };
  return `/play?${new URLSearchParams({ layout, ...at })}`;
}
