/** How large things are drawn and what they are called, which their marks and names must agree on. */
import { clamp, sizeOf } from "./geometry.ts";
import { shortened } from "./labels.ts";
import type { SceneObject, ScenePlayer } from "./scene.ts";

const TOKEN_BELOW_M = 0.5;
const FLAT_BELOW_M = 0.2;

export const tokenRadius = (scale: number) => clamp(scale * 0.33, 2.5, 18);
export const playerRadius = (scale: number) => clamp(scale * 0.32, 6, 24);
export const ringRadius = (scale: number) => playerRadius(scale) + 6;

/** What is too small to carry its own picture is drawn as a round token. */
export function isToken({ shape, count, passage }: SceneObject): boolean {
  const [width, , depth] = sizeOf(shape);
  return count !== undefined || (!passage && Math.max(width, depth) < TOKEN_BELOW_M);
}

/** A marking on the floor. */
export const isFlat = (object: SceneObject) =>
  !isToken(object) && sizeOf(object.shape)[1] < FLAT_BELOW_M;

const titleOf = ({ name, count = 1 }: SceneObject) =>
  count > 1 ? `${shortened(name)} ×${count}` : shortened(name);

export function linesOf(object: SceneObject): string[] {
  const { state, usedBy } = object;
  return [
    titleOf(object),
    shortened(state ?? ""),
    usedBy && `In use by ${shortened(usedBy)}`,
  ].filter((line): line is string => Boolean(line));
}

export const linesOfPlayer = ({ name, effects = [] }: ScenePlayer) =>
  [name, effects.join(", ")].filter(Boolean).map(shortened);
