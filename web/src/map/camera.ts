import type { Size } from "../ui/size.ts";
import type { Area, Vec3 } from "./geometry.ts";

/** Looks down on `x`, `z`, with +X to the right and +Z up the screen. */
export interface Camera extends Size {
  x: number;
  z: number;
  /** Pixels to the metre. */
  scale: number;
}

export const toScreen = (camera: Camera, [x, , z]: Vec3) => ({
  x: camera.width / 2 + (x - camera.x) * camera.scale,
  y: camera.height / 2 - (z - camera.z) * camera.scale,
});

export const fromScreen = (camera: Camera, x: number, y: number): Vec3 => [
  camera.x + (x - camera.width / 2) / camera.scale,
  0,
  camera.z - (y - camera.height / 2) / camera.scale,
];

export function areaInSight(camera: Camera, marginM: number): Area {
  const [minX, , maxZ] = fromScreen(camera, 0, 0);
  const [maxX, , minZ] = fromScreen(camera, camera.width, camera.height);
  return { minX: minX - marginM, minZ: minZ - marginM, maxX: maxX + marginM, maxZ: maxZ + marginM };
}

const SHEET_STEP_PX = 384;
/** For the names and pictures of what stands just outside. */
const SHEET_EDGE_PX = 48;

/**
 * What to draw for a camera: more than it sees, and the same for any camera near it. Most frames of
 * a pan then only shift what was drawn.
 */
export function sheetFor({ x, z, scale, width, height }: Camera): Camera {
  const snap = (metres: number) =>
    (Math.round((metres * scale) / SHEET_STEP_PX) * SHEET_STEP_PX) / scale;
  const more = SHEET_STEP_PX + 2 * SHEET_EDGE_PX;
  return { x: snap(x), z: snap(z), scale, width: width + more, height: height + more };
}

/** The camera that shows all of `area`, and a metre more on each side. */
export function framing(area: Area, size: Size): Camera {
  return {
    ...size,
    x: (area.minX + area.maxX) / 2,
    z: (area.minZ + area.maxZ) / 2,
    scale: Math.min(
      size.width / (area.maxX - area.minX + 2),
      size.height / (area.maxZ - area.minZ + 2),
    ),
  };
}
