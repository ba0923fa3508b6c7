// The pictures on figures, as bitmaps: a canvas would trace a vector image again for each use.
import { h, render } from "preact";
import { standIn } from "../../../map/glyph.tsx";
import { iconUrl, isUploaded } from "../../../ui/index.ts";
import type { Definition } from "../../model/types.ts";

const SIDE_PX = 96;
/** How much of the square a stand-in fills. An uploaded icon is a disc that fills it. */
const STAND_IN_SHARE = 0.7;

const bitmaps = new Map<string, HTMLCanvasElement>();

function standInUrl(definition: Definition, color: string): string {
  const holder = document.createElement("div");
  render(h(standIn(definition).Picture, { color, size: SIDE_PX }), holder);
  return `data:image/svg+xml,${encodeURIComponent(holder.innerHTML)}`;
}

/** It is blank at first, and `onLoad` is called once it is not. */
export function pictureOf(definition: Definition, color: string, onLoad: () => void) {
  const { id, name, type, icon } = definition;
  const key = isUploaded(icon) ? `${icon}` : [id, name, type, color].join(" ");
  const known = bitmaps.get(key);
  if (known) return known;

  const size = { width: SIDE_PX, height: SIDE_PX };
  const bitmap = Object.assign(document.createElement("canvas"), size);
  bitmaps.set(key, bitmap);
  const image = new Image();
  image.src = isUploaded(icon) ? iconUrl(`${icon}`) : standInUrl(definition, color);
  image.addEventListener("load", () => {
    const pen = bitmap.getContext("2d") as CanvasRenderingContext2D;
    const side = SIDE_PX * (isUploaded(icon) ? 1 : STAND_IN_SHARE);
    pen.arc(SIDE_PX / 2, SIDE_PX / 2, SIDE_PX / 2, 0, 2 * Math.PI);
    pen.clip();
    pen.drawImage(image, (SIDE_PX - side) / 2, (SIDE_PX - side) / 2, side, side);
    onLoad();
  });
  return bitmap;
}
