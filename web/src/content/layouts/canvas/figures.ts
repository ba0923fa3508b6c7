// How each thing looks. Figures are in metres, with the screen's Y running against Z.

import { h, render } from "preact";
import { sizeOf } from "../../../map/geometry.ts";
import { standIn } from "../../../map/glyph.tsx";
import { iconUrl, isUploaded } from "../../../ui/index.ts";
import type { Definition } from "../../model/types.ts";
import { isMarker, type Look, MARKER_RADIUS_PX, type Thing } from "../things.ts";
import type { Colors } from "./colors.ts";
import { Circle, Group, Image, Line, Rect } from "./konva.ts";

const PICTURED_MIN_M = 0.4;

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

function figureOf(thing: Thing, colors: Colors): Group {
  const { body, look, pictured } = thing;
  const [width, , depth] = sizeOf(body.shape);
  const style = {
    strokeWidth: 1.5,
    strokeScaleEnabled: false,
    perfectDrawEnabled: false,
    ...stylesOf(colors)[look],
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

/** Keeps a group's figures in step with the things, remaking only those that changed. */
export class Figures {
  readonly group = new Group();
  private made = new Map<string, { look: string; figure: Group; marker: boolean }>();

  show(things: Thing[], colors: Colors): void {
    const last = this.made;
    this.made = new Map();
    this.group.removeChildren();
    for (const thing of things) {
      const look = JSON.stringify([thing.look, thing.body, thing.pictured, colors.text]);
      const kept = last.get(thing.key);
      const entry =
        kept?.look === look
          ? kept
          : { look, figure: figureOf(thing, colors), marker: isMarker(thing) };
      this.made.set(thing.key, entry);
      this.group.add(entry.figure);
    }
  }

  /** Markers keep their size on the screen. */
  setScale(scale: number): void {
    this.group.scale({ x: scale, y: scale });
    for (const { figure, marker } of this.made.values())
      if (marker) figure.scale({ x: 1 / scale, y: 1 / scale });
  }
}
