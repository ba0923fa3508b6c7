// What is painted over the figures: wires, names and outlines.
import { type Camera, toScreen } from "../../../map/camera.ts";
import { FONT_FAMILY, Occupancy, type Patch, shortened, spotsBeside } from "../../../map/labels.ts";
import { isMarker, type Thing } from "../things.ts";
import type { Wire } from "../wires.ts";
import { colors } from "./colors.ts";
import { about } from "./figures.ts";
import { boxOf, type Point, patchOf, WIRE_HANDLE_RADIUS_PX } from "./overlay.ts";
import type { Pen } from "./sheet.ts";

const WIRE_LABELLED_MIN_PX = 90;
const WIRE_ENDS_MIN_PX = 12;
const LABEL_SCALE_MIN = 16;
/** A zone's name is inside it, by this much. */
const ZONE_INSET_PX = 24;

function paintText(pen: Pen, text: string, { x, y }: Point, color: string): void {
  Object.assign(pen, { strokeStyle: colors.value["map-floor"], lineWidth: 3, fillStyle: color });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

function takeFont(pen: Pen): void {
  const font = `11.5px ${FONT_FAMILY}`;
  Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

export function paintOutline(pen: Pen, thing: Thing, camera: Camera, color: string): void {
  const box = boxOf(thing, camera);
  const { width, height } = box;
  about(pen, box, () => {
    pen.roundRect(-width / 2, -height / 2, width, height, isMarker(thing) ? width / 2 : 0);
    Object.assign(pen, { strokeStyle: color, lineWidth: 2.5 }).stroke();
  });
}

export function paintWire(pen: Pen, wire: Wire, camera: Camera, highlighted: boolean): void {
  const [from, to] = [toScreen(camera, wire.from.body.pos), toScreen(camera, wire.to.body.pos)];
  const isOutside = (a: number, b: number, size: number) =>
    Math.max(a, b) < 0 || Math.min(a, b) > size;
  if (isOutside(from.x, to.x, camera.width) || isOutside(from.y, to.y, camera.height)) return;
  // Bowed, so that it stands off the wall that both ends are often on.
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const bow = Math.min(40, 14 + length / 8, length / 2) / length;
  const aside = (times: number) => ({
    x: (from.x + to.x) / 2 + (to.y - from.y) * bow * times,
    y: (from.y + to.y) / 2 - (to.x - from.x) * bow * times,
  });
  const control = aside(2);
  const color = colors.value.violet;
  Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: highlighted ? 2.5 : 1.5 });
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.quadraticCurveTo(control.x, control.y, to.x, to.y);
  pen.stroke();
  if (length < WIRE_ENDS_MIN_PX) return;

  const heading = Math.atan2(to.y - control.y, to.x - control.x);
  pen.beginPath();
  pen.arc(from.x, from.y, 3, 0, 2 * Math.PI);
  pen.moveTo(to.x, to.y);
  for (const turn of [-0.42, 0.42])
    pen.lineTo(to.x - 10 * Math.cos(heading + turn), to.y - 10 * Math.sin(heading + turn));
  pen.fill();
  if (!highlighted || length <= WIRE_LABELLED_MIN_PX) return;
  takeFont(pen);
  paintText(pen, wire.events.join(", "), aside(1), color);
}

/** Beside each thing, where there is room. Earlier things choose first. */
export function paintLabels(pen: Pen, things: Thing[], camera: Camera, handle?: Point): void {
  if (camera.scale < LABEL_SCALE_MIN) return;
  const [halfWidth, halfHeight] = [camera.width / 2, camera.height / 2];
  const occupiedBy = (counts: (thing: Thing) => boolean) =>
    new Occupancy(
      { x: halfWidth, y: halfHeight, halfWidth, halfHeight },
      things.filter(counts).map((thing) => patchOf(thing, camera)),
    );
  const walls = occupiedBy(({ look }) => look === "wall");
  const taken = occupiedBy(({ kind }) => kind === "objects" || kind === "spawns");
  if (handle)
    taken.take({ ...handle, halfWidth: WIRE_HANDLE_RADIUS_PX, halfHeight: WIRE_HANDLE_RADIUS_PX });

  takeFont(pen);
  for (const thing of things.filter(({ kind }) => kind !== "solids")) {
    const isZone = thing.look === "zone";
    const text = shortened(thing.label);
    const own: Patch = patchOf(thing, camera);
    own.halfHeight += isZone ? -ZONE_INSET_PX : 2;
    const { above, below, left, right } = spotsBeside(own, [text]);
    const free = (isZone ? [above, below] : [below, above, left, right]).filter(taken.isFree);
    const spot = free.find(walls.isFree) ?? free[0];
    if (!spot) continue;
    taken.take(spot);
    paintText(pen, text, spot, colors.value[isZone ? "info" : "text"]);
  }
}
