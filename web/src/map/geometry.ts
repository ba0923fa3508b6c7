/** Space as the server has it: metres, +Y up, and a yaw that turns +Z toward +X. */

export type Vec3 = readonly [number, number, number];
export type Shape = { box: Vec3 } | { sphere: number };

/** A shape standing on its position. */
export interface Body {
  pos: Vec3;
  yaw_deg?: number;
  shape: Shape;
  /** Of a solid: `movement`, `sight` or, by default, both. */
  blocks?: readonly string[];
}

/** An area seen from above. */
export interface Area {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

export const clamp = (value: number, low: number, high: number) =>
  Math.min(high, Math.max(low, value));

export const flatDistance = (a: Vec3, b: Vec3) => Math.hypot(a[0] - b[0], a[2] - b[2]);

export const yawOf = (direction: Vec3) => (Math.atan2(direction[0], direction[2]) * 180) / Math.PI;

export function turned([x, y, z]: Vec3, yawDeg: number): Vec3 {
  const sin = Math.sin((yawDeg * Math.PI) / 180);
  const cos = Math.cos((yawDeg * Math.PI) / 180);
  return [x * cos + z * sin, y, z * cos - x * sin];
}

export const plus = (a: Vec3, b: Vec3, times = 1): Vec3 => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];

export const toLocal = (body: Body, point: Vec3) =>
  turned(plus(point, body.pos, -1), -(body.yaw_deg ?? 0));

export const toWorld = (body: Body, local: Vec3) =>
  plus(body.pos, turned(local, body.yaw_deg ?? 0));

export const sizeOf = (shape: Shape): Vec3 =>
  "box" in shape ? shape.box : [shape.sphere * 2, shape.sphere * 2, shape.sphere * 2];

export function areaOf(body: Body): Area {
  const [width, , depth] = sizeOf(body.shape);
  const one = turned([width / 2, 0, depth / 2], body.yaw_deg ?? 0);
  const other = turned([width / 2, 0, -depth / 2], body.yaw_deg ?? 0);
  const halfX = Math.max(Math.abs(one[0]), Math.abs(other[0]));
  const halfZ = Math.max(Math.abs(one[2]), Math.abs(other[2]));
  const [x, , z] = body.pos;
  return { minX: x - halfX, minZ: z - halfZ, maxX: x + halfX, maxZ: z + halfZ };
}

/** The least area that holds them all, or a few metres round the origin if there are none. */
export function areaAround(bodies: readonly Body[]): Area {
  if (bodies.length === 0) return { minX: -5, minZ: -5, maxX: 5, maxZ: 5 };
  return bodies.map(areaOf).reduce((a, b) => ({
    minX: Math.min(a.minX, b.minX),
    minZ: Math.min(a.minZ, b.minZ),
    maxX: Math.max(a.maxX, b.maxX),
    maxZ: Math.max(a.maxZ, b.maxZ),
  }));
}

export const overlap = (a: Area, b: Area) =>
  a.minX <= b.maxX && b.minX <= a.maxX && a.minZ <= b.maxZ && b.minZ <= a.maxZ;

export const isSmoke = (body: Body) => body.blocks?.includes("movement") === false;
export const isGlass = (body: Body) => body.blocks?.includes("sight") === false;

/** Whether somebody whose feet are at `feetY` would walk into it, and not over, under or through. */
export function standsInTheWay(body: Body, feetY: number, eyeHeightM: number): boolean {
  if (isSmoke(body)) return false;
  const waistY = feetY + eyeHeightM / 2;
  return body.pos[1] <= waistY && body.pos[1] + sizeOf(body.shape)[1] >= waistY;
}
