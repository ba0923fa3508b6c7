// How each thing looks. Figures are in metres, with the screen's Y running against Z.

import { h, render } from "preact";
import { areaInSight, type Camera, toScreen } from "../../../map/camera.ts";
import { overlap, sizeOf } from "../../../map/geometry.ts";
import { standIn } from "../../../map/glyph.tsx";
import { iconUrl, isUploaded } from "../../../ui/index.ts";
import type { Definition } from "../../model/types.ts";
import { blocksOnly, isMarker, type Look, MARKER_RADIUS_PX, type Thing } from "../things.ts";
import type { Colors } from "./colors.ts";
import { Circle, Group, Image, Line, Rect } from "./konva.ts";

const PICTURED_MIN_M = 0.4;
/** Konva renumbers a group each time that it loses one child. */
const REMOVED_SINGLY_MAX = 20;

function stylesOf(colors: Colors): Record<Look, object> {
  return {
    slab: { stroke: colors["border-strong"], dash: [2, 4] },
    zone: { stroke: colors.info, fill: `${colors.info}18`, dash: [6, 4] },
    wall: { stroke: colors["map-solid"], fill: colors["map-solid"], strokeWidth: 0.5 },
    object: { stroke: colors.accent, fill: colors["accent-soft"] },
    item: { stroke: colors.warning, fill: colors["warning-soft"] },
    spawn: { stroke: colors.success, fill: colors["success-soft"] },
  };
}

function glassOrSmoke({ placed }: Thing, colors: Colors): object | undefined {
  const only = blocksOnly(placed);
  if (!only) return undefined;
  return only === "movement"
    ? { stroke: colors.info, fill: `${colors.info}40`, strokeWidth: 1.5 }
    : { fill: `${colors["map-solid"]}50`, strokeWidth: 1, dash: [3, 3] };
}

function figureOf(thing: Thing, colors: Colors): Group {
  const { body, look, pictured } = thing;
  const [width, , depth] = sizeOf(body.shape);
  const style = {
    strokeWidth: 1.5,
    strokeScaleEnabled: false,
    perfectDrawEnabled: false,
    ...stylesOf(colors)[look],
    ...(look === "wall" && glassOrSmoke(thing, colors)),
  };
  const figure = new Group({
    x: body.pos[0],
    y: -body.pos[2],
    rotation: look === "item" ? 0 : body.yaw_deg,
  });

  if (isMarker(thing)) figure.add(new Circle({ ...style, radius: MARKER_RADIUS_PX }));
  else if ("sphere" in body.shape) figure.add(new Circle({ ...style, radius: width / 2 }));
  else figure.add(new Rect({ ...style, width, height: depth, x: -width / 2, y: -depth / 2 }));

  if (look === "spawn")
    figure.add(
      new Line({ points: [0, -7, 5, 5, 0, 2, -5, 5], closed: true, fill: colors.success }),
    );
  if (look === "item" && pictured)
    addPicture(figure, pictured, MARKER_RADIUS_PX * 2 - 2, colors.warning);
  if (look === "object" && pictured && Math.min(width, depth) >= PICTURED_MIN_M)
    addPicture(figure, pictured, Math.min(width, depth, 1), colors.accent);
  if (look === "object") {
    const front = -depth / 2;
    figure.add(
      new Line({
        points: [-0.12, front, 0, front - 0.16, 0.12, front],
        closed: true,
        fill: colors.accent,
      }),
    );
  }
  return figure;
}

/** `size` is of the upright square that the picture fills. */
function addPicture(figure: Group, definition: Definition, size: number, color: string): void {
  const isIcon = isUploaded(definition.icon);
  const side = isIcon ? size : size * 0.7;
  const image = loadImage(isIcon ? iconUrl(`${definition.icon}`) : standInUrl(definition, color));
  const box = { width: side, height: side, offsetX: side / 2, offsetY: side / 2 };
  const cornerRadius = isIcon ? side / 2 : 0;
  const show = () =>
    figure.add(new Image({ ...box, image, cornerRadius, rotation: -figure.rotation() }));
  if (!image.complete) image.addEventListener("load", show);
  else if (image.naturalWidth > 0) show();
}

const images = new Map<string, HTMLImageElement>();

function loadImage(src: string): HTMLImageElement {
  const image = images.get(src) ?? Object.assign(document.createElement("img"), { src });
  images.set(src, image);
  return image;
}

function standInUrl(definition: Definition, color: string): string {
  const holder = document.createElement("div");
  render(h(standIn(definition).Picture, { color, size: 96 }), holder);
  return `data:image/svg+xml,${encodeURIComponent(holder.innerHTML)}`;
}

/** The figures of the things in sight. Each is made once, when it is first seen. */
export class Figures {
  readonly group = new Group();
  private readonly made = new WeakMap<Thing, { figure: Group; colors: Colors }>();

  show(things: Thing[], camera: Camera, colors: Colors): void {
    const { scale } = camera;
    const inSight = areaInSight(camera, MARKER_RADIUS_PX / scale);
    const shown = things.filter(({ area }) => overlap(area, inSight));
    const figures = shown.map((thing) => {
      const kept = this.made.get(thing);
      const figure = kept?.colors === colors ? kept.figure : figureOf(thing, colors);
      this.made.set(thing, { figure, colors });
      // Markers keep their size on the screen.
      return isMarker(thing) ? figure.scale({ x: 1 / scale, y: 1 / scale }) : figure;
    });

    const wanted = new Set<unknown>(figures);
    const stale = this.group.getChildren((child) => !wanted.has(child));
    if (stale.length > REMOVED_SINGLY_MAX) this.group.removeChildren();
    else for (const child of stale) child.remove();
    for (const [index, figure] of figures.entries()) {
      if (!figure.parent) this.group.add(figure);
      if (figure.index !== index) figure.zIndex(index);
    }
    this.group.setAttrs({ ...toScreen(camera, [0, 0, 0]), scaleX: scale, scaleY: scale });
  }
}
