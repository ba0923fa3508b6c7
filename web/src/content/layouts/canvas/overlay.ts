// What follows the pointer, over the sheet and in pixels: the sketch, and the handle for wiring.
import { type Camera, toScreen } from "../../../map/camera.ts";
import { flatDistance, sizeOf } from "../../../map/geometry.ts";
import { FONT_FAMILY, type Patch } from "../../../map/labels.ts";
import { formatNumber } from "../../../ui/index.ts";
import { tidyVector } from "../edits.ts";
import { isMarker, markerRadiusPx, type Thing, thingAt, thingsOf } from "../things.ts";
import { canEndWire, canStartWire } from "../wires.ts";
import type { Sketch, Workspace } from "../workspace.ts";
import { colors } from "./colors.ts";
import { Arrow, Circle, type Group, Line, Rect, Text } from "./konva.ts";

export interface Point {
  x: number;
  y: number;
}

export const WIRE_HANDLE_RADIUS_PX = 9;

/** A thing's box on the screen, about its middle. */
export function boxOf(thing: Thing, camera: Camera) {
  const [widthM, , depthM] = sizeOf(thing.body.shape);
  const pixels = (metres: number) =>
    isMarker(thing) ? markerRadiusPx(camera.scale) * 2 : metres * camera.scale;
  const [width, height] = [pixels(widthM), pixels(depthM)];
  return {
    ...toScreen(camera, thing.body.pos),
    width,
    height,
    offsetX: width / 2,
    offsetY: height / 2,
    rotation: thing.body.yaw_deg ?? 0,
  };
}

/** The upright box round it. */
export function patchOf(thing: Thing, camera: Camera): Patch {
  const { minX, maxX, minZ, maxZ } = thing.area;
  const half = (metres: number) =>
    isMarker(thing) ? markerRadiusPx(camera.scale) : (metres / 2) * camera.scale;
  const { x, y } = toScreen(camera, thing.body.pos);
  return { x, y, halfWidth: half(maxX - minX), halfHeight: half(maxZ - minZ) };
}

/** Where to drag a wire from: beside the one selected thing, on the side away from its rotation handle. */
export function wireHandle(workspace: Workspace, camera: Camera): Point | undefined {
  const [thing, other] = workspace.selected.value;
  if (!thing || other || !canStartWire(thing) || !workspace.showsHandles) return undefined;
  const { x, y, halfWidth } = patchOf(thing, camera);
  const side = Math.sin(((thing.body.yaw_deg ?? 0) * Math.PI) / 180) > 0.5 ? -1 : 1;
  return { x: x + side * (halfWidth + 22), y };
}

function outline(thing: Thing, camera: Camera, stroke: string, style: object): Rect {
  const box = boxOf(thing, camera);
  return new Rect({ ...box, stroke, cornerRadius: isMarker(thing) ? box.offsetX : 0, ...style });
}

export function drawOverlay(group: Group, workspace: Workspace): void {
  const camera = workspace.camera.value;
  const sketch = workspace.sketch.value;
  const handle = wireHandle(workspace, camera);
  const { violet } = colors.value;

  group.destroyChildren();
  const target =
    sketch?.kind === "wire" && thingAt(workspace.things.value, sketch.to, camera.scale);
  if (target && canEndWire(target))
    group.add(outline(target, camera, violet, { strokeWidth: 2.5 }));
  if (sketch) drawSketch(group, sketch, camera);

  if (handle && !sketch) {
    group.add(new Circle({ ...handle, radius: WIRE_HANDLE_RADIUS_PX, fill: violet }));
    group.add(
      new Line({
        ...handle,
        points: [1.5, -6, -3.5, 1, -0.3, 1, -1.5, 6, 3.5, -1, 0.3, -1],
        closed: true,
        fill: colors.value.surface,
      }),
    );
  }

  if (!sketch) drawNextPlace(group, workspace);
}

/** Where a click would put something, and for an object how large it would be. */
function drawNextPlace(group: Group, workspace: Workspace): void {
  const tool = workspace.tool.value;
  const pointer = ["place", "spawn", "wall", "zone"].includes(tool) && workspace.pointer.value;
  if (!pointer) return;
  const camera = workspace.camera.value;
  const pos = tidyVector(workspace.snap(pointer));
  const { accent } = colors.value;
  const [ghost] =
    tool === "place" ? thingsOf({ id: "", objects: [{ ...workspace.stamp.value, pos }] }) : [];
  if (!ghost)
    return void group.add(new Circle({ ...toScreen(camera, pos), radius: 5, fill: accent }));
  const box = boxOf(ghost, camera);
  group.add(outline(ghost, camera, accent, { fill: `${accent}33`, dash: [4, 3] }));
  group.add(label(ghost.label, { x: box.x, y: box.y - box.offsetY - 12 }, accent));
}

function label(text: string, { x, y }: Point, fill: string): Text {
  const node = new Text({
    text,
    x,
    y,
    fill,
    fontFamily: FONT_FAMILY,
    fontSize: 11.5,
    stroke: colors.value["map-floor"],
    strokeWidth: 3,
    lineJoin: "round",
    fillAfterStrokeEnabled: true,
  });
  return node.offset({ x: node.width() / 2, y: node.height() / 2 });
}

function drawSketch(group: Group, { kind, ...ends }: Sketch, camera: Camera): void {
  const { accent, info, violet, text, "map-solid": solid } = colors.value;
  const [from, to] = [toScreen(camera, ends.from), toScreen(camera, ends.to)];
  const points = [from.x, from.y, to.x, to.y];
  const measure = (...metres: number[]) =>
    group.add(
      label(
        `${metres.map((length) => formatNumber(Math.abs(length))).join(" × ")} m`,
        { x: to.x, y: to.y - 24 },
        text,
      ),
    );

  if (kind === "wire") group.add(new Arrow({ points, stroke: violet, fill: violet, dash: [6, 4] }));
  else if (kind === "wall") {
    group.add(new Line({ points, stroke: solid, strokeWidth: Math.max(3, 0.2 * camera.scale) }));
    measure(flatDistance(ends.from, ends.to));
  } else {
    const stroke = kind === "zone" ? info : accent;
    group.add(
      new Rect({
        ...from,
        width: to.x - from.x,
        height: to.y - from.y,
        stroke,
        strokeWidth: 1,
        fill: `${stroke}18`,
      }),
    );
    if (kind === "zone") measure(ends.to[0] - ends.from[0], ends.to[2] - ends.from[2]);
  }
}
