/** The server has no physics: it only refuses a path through a wall. So the game keeps out of them. */
import {
  type Body,
  clamp,
  flatDistance,
  plus,
  sizeOf,
  toLocal,
  toWorld,
  type Vec3,
} from "../map/geometry.ts";

export const PLAYER_RADIUS_M = 0.3;
/** Well under the radius, so that no step reaches the far side of even the thinnest wall. */
const STEP_M = 0.1;

/** The point of the body's outline that is nearest from above, or `point` itself if within. */
function nearest(body: Body, point: Vec3): Vec3 {
  const [x, y, z] = toLocal(body, point);
  const [width, , depth] = sizeOf(body.shape);
  if ("box" in body.shape) {
    return toWorld(body, [clamp(x, -width / 2, width / 2), y, clamp(z, -depth / 2, depth / 2)]);
  }
  const share = Math.min(1, width / 2 / Math.hypot(x, z));
  return toWorld(body, [x * share, y, z * share]);
}

export const gap = (body: Body, point: Vec3) => flatDistance(nearest(body, point), point);
const isInside = (body: Body, point: Vec3) => gap(body, point) < 1e-6;

function step(from: Vec3, by: Vec3, walls: readonly Body[], radius: number): Vec3 {
  // A door that closed on the player lets them out, and then pushes no harder than they came.
  const limits = walls
    .filter((wall) => !isInside(wall, from))
    .map((wall) => ({ wall, least: Math.min(radius, gap(wall, from)) }));
  let to = plus(from, by);
  for (const { wall, least } of limits) {
    const touch = nearest(wall, to);
    const distance = flatDistance(touch, to);
    if (distance < 1e-6) return from;
    if (distance < least) to = plus(touch, plus(to, touch, -1), least / distance);
  }
  const wedged = limits.some(({ wall, least }) => gap(wall, to) < least - 1e-6);
  return wedged ? from : [to[0], from[1], to[2]];
}

/** Where a walk of `by` ends, sliding along whatever it meets. */
export function slide(
  from: Vec3,
  by: Vec3,
  walls: readonly Body[],
  radius = PLAYER_RADIUS_M,
): Vec3 {
  const length = Math.hypot(by[0], by[2]);
  const close = walls.filter((wall) => gap(wall, from) <= length + radius);
  const steps = Math.ceil(length / STEP_M);
  let at = from;
  for (let i = 0; i < steps; i++) at = step(at, [by[0] / steps, 0, by[2] / steps], close, radius);
  return at;
}
