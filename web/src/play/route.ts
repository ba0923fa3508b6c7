/** The shortest way round walls, from corner to corner. */
import { type Body, flatDistance, sizeOf, toLocal, toWorld, type Vec3 } from "../map/geometry.ts";
import { gap, PLAYER_RADIUS_M } from "./collision.ts";

/** Only the nearest are planned round, which bounds the work. The others are bumped into. */
const WALLS_MAX = 40;
const CLEARANCE_M = PLAYER_RADIUS_M - 0.02;
const CORNER_M = PLAYER_RADIUS_M + 0.1;

function crosses(wall: Body, from: Vec3, to: Vec3, marginM: number): boolean {
  const [a, b, size] = [toLocal(wall, from), toLocal(wall, to), sizeOf(wall.shape)];
  let [enter, leave] = [0, 1];
  for (const axis of [0, 2] as const) {
    const half = size[axis] / 2 + marginM;
    const along = b[axis] - a[axis] || 1e-9;
    const [one, other] = [(-half - a[axis]) / along, (half - a[axis]) / along];
    enter = Math.max(enter, Math.min(one, other));
    leave = Math.min(leave, Math.max(one, other));
  }
  return enter < leave;
}

const touches = (wall: Body, point: Vec3) => crosses(wall, point, point, CLEARANCE_M);

function blocks(wall: Body, from: Vec3, to: Vec3): boolean {
  if (!crosses(wall, from, to, CLEARANCE_M)) return false;
  // A walk may begin or end right against a wall.
  return touches(wall, from) || touches(wall, to) ? crosses(wall, from, to, 0) : true;
}

function cornersOf(wall: Body): Vec3[] {
  const [width, , depth] = sizeOf(wall.shape);
  const [x, z] = [width / 2 + CORNER_M, depth / 2 + CORNER_M];
  return [x, -x].flatMap((across) => [z, -z].map((along) => toWorld(wall, [across, 0, along])));
}

interface Stop {
  at: Vec3;
  walkedM: number;
  before?: Stop;
}

/** The corners to pass on the way. None if the way is straight, or if there is no way. */
export function cornersBetween(from: Vec3, to: Vec3, all: readonly Body[]): Vec3[] {
  const walls = all
    .filter((wall) => gap(wall, to) > 1e-6)
    .map((wall) => ({ wall, awayM: gap(wall, from) + gap(wall, to) }))
    .sort((a, b) => a.awayM - b.awayM)
    .slice(0, WALLS_MAX)
    .map(({ wall }) => wall);
  const corners = walls.flatMap(cornersOf).filter((at) => !walls.some((wall) => touches(wall, at)));
  const open = new Set<Stop>([...corners, to].map((at) => ({ at, walkedM: Infinity })));
  const leastM = ({ at, walkedM }: Stop) => walkedM + flatDistance(at, to);

  let here: Stop = { at: from, walkedM: 0 };
  while (here.at !== to) {
    for (const next of open) {
      const walkedM = here.walkedM + flatDistance(here.at, next.at);
      if (walkedM < next.walkedM && !walls.some((wall) => blocks(wall, here.at, next.at))) {
        Object.assign(next, { walkedM, before: here });
      }
    }
    here = [...open].reduce((a, b) => (leastM(b) < leastM(a) ? b : a));
    if (!here.before) return [];
    open.delete(here);
  }
  const way: Vec3[] = [];
  for (let stop = here.before; stop?.before; stop = stop.before) way.unshift(stop.at);
  return way;
}
