// What is drawn over the things, in pixels: wires, labels, outlines and the sketch.
import { areaInSight, type Camera, toScreen } from "../../../map/camera.ts";
import { flatDistance, overlap, sizeOf } from "../../../map/geometry.ts";
import { formatNumber } from "../../../ui/index.ts";
import { tidyVector } from "../edits.ts";
import { isMarker, MARKER_RADIUS_PX, type Thing, thingAt, thingsOf } from "../things.ts";
import { canEndWire, canStartWire, type Wire } from "../wires.ts";
import type { Sketch, Workspace } from "../workspace.ts";
import { colors, FONT } from "./colors.ts";
import { Arrow, Circle, type Group, Line, Rect, Text } from "./konva.ts";

export interface Point {
  x: number;
  y: number;
}

export const WIRE_HANDLE_RADIUS_PX = 9;
const WIRE_LABELLED_MIN_PX = 90;
const LABELS_MAX = 150;
const LABEL_SCALE_MIN = 12;

/** A thing's box on the screen, about its middle. */
export function boxOf(thing: Thing, camera: Camera) {
  const [widthM, , depthM] = sizeOf(thing.body.shape);
  const pixels = (metres: number) =>
    isMarker(thing) ? MARKER_RADIUS_PX * 2 : metres * camera.scale;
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

/** Half the width and height of the upright box round it. */
function reachOf(thing: Thing, { scale }: Camera): Point {
  if (isMarker(thing)) return { x: MARKER_RADIUS_PX, y: MARKER_RADIUS_PX };
  const { minX, maxX, minZ, maxZ } = thing.area;
  return { x: ((maxX - minX) / 2) * scale, y: ((maxZ - minZ) / 2) * scale };
}

/** Where to drag a wire from: beside the one selected thing, on the side away from its rotation handle. */
export function wireHandle(workspace: Workspace): Point | undefined {
  const [thing, other] = workspace.selected.value;
  if (!thing || other || !canStartWire(thing) || workspace.tool.value !== "select")
    return undefined;
  const camera = workspace.camera.value;
  const { x, y, rotation } = boxOf(thing, camera);
  const side = Math.sin((rotation * Math.PI) / 180) > 0.5 ? -1 : 1;
  return { x: x + side * (reachOf(thing, camera).x + 22), y };
}

export function drawOverlay(group: Group, workspace: Workspace): void {
  const camera = workspace.camera.value;
  const things = workspace.things.value;
  const selected = new Set(workspace.selected.value);
  const sketch = workspace.sketch.value;
  const handle = wireHandle(workspace);
  const { accent, danger, violet } = colors.value;
  const outline = (thing: Thing, stroke: string) =>
    group.add(
      new Rect({
        ...boxOf(thing, camera),
        stroke,
        strokeWidth: 2.5,
        cornerRadius: isMarker(thing) ? MARKER_RADIUS_PX : 1,
      }),
    );

  group.destroyChildren();
  for (const wire of workspace.wires.value)
    drawWire(group, wire, camera, selected.has(wire.from) || selected.has(wire.to));
  drawLabels(
    group,
    [...selected, ...things.filter((thing) => !selected.has(thing)).reverse()],
    camera,
    handle,
  );
  for (const thing of selected) outline(thing, accent);
  const faulty = workspace.faulty.value;
  for (const thing of things) if (faulty.includes(thing.key)) outline(thing, danger);

  const target = sketch?.kind === "wire" && thingAt(things, sketch.to, camera.scale);
  if (target && canEndWire(target)) outline(target, violet);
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
  const cornerRadius = isMarker(ghost) ? MARKER_RADIUS_PX : 0;
  group.add(new Rect({ ...box, cornerRadius, stroke: accent, fill: `${accent}33`, dash: [4, 3] }));
  group.add(label(ghost.label, { x: box.x, y: box.y - box.offsetY - 12 }, accent));
}

function drawWire(group: Group, wire: Wire, camera: Camera, highlighted: boolean): void {
  const [from, to] = [toScreen(camera, wire.from.body.pos), toScreen(camera, wire.to.body.pos)];
  // Bowed, so that it stands off the wall that both ends are often on.
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const bow = Math.min(40, 14 + length / 8) / length;
  const middle = {
    x: (from.x + to.x) / 2 + (to.y - from.y) * bow,
    y: (from.y + to.y) / 2 - (to.x - from.x) * bow,
  };
  const color = colors.value.violet;
  group.add(
    new Arrow({
      points: [from.x, from.y, middle.x, middle.y, to.x, to.y],
      tension: 0.5,
      stroke: color,
      fill: color,
      strokeWidth: highlighted ? 2.5 : 1.5,
      pointerLength: 7,
      pointerWidth: 6,
    }),
    new Circle({ ...from, radius: 3, fill: color }),
  );
  if (highlighted && length > WIRE_LABELLED_MIN_PX)
    group.add(label(wire.events.join(", "), middle, color));
}

function label(text: string, { x, y }: Point, fill: string): Text {
  const node = new Text({
    text,
    x,
    y,
    fill,
    fontFamily: FONT,
    fontSize: 11.5,
    stroke: colors.value["map-floor"],
    strokeWidth: 3,
    lineJoin: "round",
    fillAfterStrokeEnabled: true,
  });
  return node.offset({ x: node.width() / 2, y: node.height() / 2 });
}

/** A middle, and half a width and height. */
type Patch = Point & { reach: Point };

function covers(a: Patch, b: Patch): boolean {
  return Math.abs(a.x - b.x) < a.reach.x + b.reach.x && Math.abs(a.y - b.y) < a.reach.y + b.reach.y;
}

/** Beside each thing, where there is room. Earlier things choose first. */
function drawLabels(group: Group, things: Thing[], camera: Camera, handle?: Point): void {
  if (camera.scale < LABEL_SCALE_MIN) return;
  const inSight = areaInSight(camera, 0);
  const shown = things.filter((thing) => overlap(thing.area, inSight));
  const patchOf = (thing: Thing) => ({
    ...toScreen(camera, thing.body.pos),
    reach: reachOf(thing, camera),
  });
  const walls = shown.filter(({ look }) => look === "wall").map(patchOf);
  const taken = shown.filter(({ kind }) => kind === "objects" || kind === "spawns").map(patchOf);
  if (handle)
    taken.push({ ...handle, reach: { x: WIRE_HANDLE_RADIUS_PX, y: WIRE_HANDLE_RADIUS_PX } });

  for (const thing of shown.filter(({ kind }) => kind !== "solids").slice(0, LABELS_MAX)) {
    const { x, y, reach: own } = patchOf(thing);
    const isZone = thing.look === "zone";
    const node = label(
      thing.label.replace(/^(.{19}).{2,}$/su, "$1…"),
      { x, y },
      colors.value[isZone ? "info" : "text"],
    );
    const reach = { x: node.width() / 2 + 2, y: 6 };
    const [across, down] = [own.x + reach.x + 3, own.y + (isZone ? -16 : 12)];
    const [below, above] = [
      { x, y: y + down },
      { x, y: y - down },
    ];
    const spots = isZone
      ? [above, below]
      : [below, above, { x: x - across, y }, { x: x + across, y }];
    const free = spots
      .map((spot) => ({ ...spot, reach }))
      .filter((spot) => !taken.some((other) => covers(spot, other)));
    const spot = free.find((each) => !walls.some((other) => covers(each, other))) ?? free[0];
    if (!spot) continue;
    taken.push(spot);
    group.add(node.position(spot));
  }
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
