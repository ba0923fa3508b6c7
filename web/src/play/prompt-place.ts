/** Where the prompt stands: clear of its object, of the player, and of the way through a door. */
import { type Camera, toScreen } from "../map/camera.ts";
import { type Area, clamp, type Vec3 } from "../map/geometry.ts";
import type { Size } from "../ui/size.ts";

const GAP_PX = 24;
const EDGE_PX = 6;
const QUICK_SLOTS_PX = 90;

interface Subject {
  area: Area;
  anchor: Vec3;
  /** It blocks the way in some state. */
  isDoor: boolean;
}

/** The prompt's top left corner, on the screen. */
export function placePrompt(subject: Subject, player: Vec3, camera: Camera, size: Size) {
  const { area, anchor, isDoor } = subject;
  const low = toScreen(camera, [Math.min(area.minX, player[0]), 0, Math.min(area.minZ, player[2])]);
  const high = toScreen(camera, [
    Math.max(area.maxX, player[0]),
    0,
    Math.max(area.maxZ, player[2]),
  ]);
  const middle = toScreen(camera, anchor);
  const [right, bottom] = [camera.width - size.width - EDGE_PX, camera.height - size.height];
  const x = clamp(middle.x - size.width / 2, EDGE_PX, right);
  const y = middle.y - size.height / 2;
  const above = { x, y: high.y - GAP_PX - size.height };
  const below = { x, y: low.y + GAP_PX };
  const [beyond, behind] = anchor[2] >= player[2] ? [above, below] : [below, above];

  // Along its wall, a door's prompt covers nothing that the player is about to walk on.
  const isCrossedUpward = isDoor && area.maxX - area.minX > area.maxZ - area.minZ;
  const spots = isCrossedUpward
    ? [{ x: high.x + GAP_PX, y }, { x: low.x - GAP_PX - size.width, y }, behind, beyond]
    : [beyond, behind];
  const fits = (spot: typeof above) =>
    spot.x >= EDGE_PX && spot.x <= right && spot.y >= 0 && spot.y <= bottom - QUICK_SLOTS_PX;
  return spots.find(fits) ?? below;
}
