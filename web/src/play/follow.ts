import type { Camera } from "../map/camera.ts";
import { type Area, clamp, type Vec3 } from "../map/geometry.ts";
import type { Size } from "../ui/size.ts";

// The edges of the screen that the panels take, in pixels.
const WIDE = { left: 240, right: 380, top: 18, bottom: 94 };
const NARROW = { left: 16, right: 16, top: 190, bottom: 104 };
const NARROW_BELOW_PX = 800;
// In pixels to the metre.
const WHOLE_SCALE_MIN = 31;
const WHOLE_SCALE_MAX = 64;
const FOLLOWING_SCALE = 44;

/** Shows the whole level if it fits between the panels. If not, follows the player to its edge. */
export function following([x, , z]: Vec3, area: Area, size: Size): Camera {
  const { left, right, top, bottom } = size.width > NARROW_BELOW_PX ? WIDE : NARROW;
  const free = { width: size.width - left - right, height: size.height - top - bottom };
  const fit = Math.min(free.width / (area.maxX - area.minX), free.height / (area.maxZ - area.minZ));
  const scale =
    fit < WHOLE_SCALE_MIN ? FOLLOWING_SCALE : Math.floor(Math.min(fit, WHOLE_SCALE_MAX));

  function middle(at: number, min: number, max: number, pixels: number) {
    const half = Math.max(0, pixels / 2 / scale);
    const within = max - min < 2 * half ? (min + max) / 2 : clamp(at, min + half, max - half);
    return clamp(within, at - half, at + half);
  }

  return {
    ...size,
    scale,
    x: middle(x, area.minX, area.maxX, free.width) + (right - left) / 2 / scale,
    z: middle(z, area.minZ, area.maxZ, free.height) - (bottom - top) / 2 / scale,
  };
}
