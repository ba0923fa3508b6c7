// How each thing looks.
import type { Camera } from "../../../map/camera.ts";
import { blocksOnly, isMarker, type Look, type Thing } from "../things.ts";
import { type Colors, colors } from "./colors.ts";
import { boxOf } from "./overlay.ts";
import { pictureOf } from "./pictures.ts";
import type { Pen } from "./sheet.ts";

/** What is smaller is a plain rectangle, which is by far the quickest thing to paint. */
const DETAILED_MIN_PX = 10;
const PICTURED_MIN_PX = 12;
const PICTURE_MAX_M = 1;
const ARROW_M = { halfWidth: 0.12, length: 0.16 };

interface Style {
  stroke: string;
  fill?: string;
  width?: number;
  dash?: number[];
}

function stylesOf(colors: Colors): Record<Look | "glass" | "smoke", Style> {
  const solid = colors["map-solid"];
  return {
    slab: { stroke: colors["border-strong"], dash: [2, 4] },
    zone: { stroke: colors.info, fill: `${colors.info}18`, dash: [6, 4] },
    wall: { stroke: solid, fill: solid, width: 0.5 },
    glass: { stroke: colors.info, fill: `${colors.info}40` },
    smoke: { stroke: solid, fill: `${solid}50`, width: 1, dash: [3, 3] },
    object: { stroke: colors.accent, fill: colors["accent-soft"] },
    item: { stroke: colors.warning, fill: colors["warning-soft"] },
    spawn: { stroke: colors.success, fill: colors["success-soft"] },
  };
}

function styleNameOf({ look, placed }: Thing) {
  const only = look === "wall" && blocksOnly(placed);
  if (!only) return look;
  return only === "movement" ? "glass" : "smoke";
}

/** Runs `draw` with the origin at a thing's middle, and its front up. */
export function about(pen: Pen, box: ReturnType<typeof boxOf>, draw: () => void): void {
  pen.save();
  pen.translate(box.x, box.y);
  pen.rotate((box.rotation * Math.PI) / 180);
  pen.beginPath();
  draw();
  pen.restore();
}

function fillPolygon(pen: Pen, color: string, corners: [number, number][]): void {
  pen.beginPath();
  for (const corner of corners) pen.lineTo(...corner);
  pen.fillStyle = color;
  pen.fill();
}

export function paintFigures(pen: Pen, things: Thing[], camera: Camera, onPicture: () => void) {
  const styles = stylesOf(colors.value);
  const { scale } = camera;
  for (const thing of things) {
    const { look, pictured, body } = thing;
    const { stroke, fill, width: lineWidth = 1.5, dash } = styles[styleNameOf(thing)];
    const box = boxOf(thing, camera);
    const { x, y, width, height } = box;
    if (Math.max(width, height) < DETAILED_MIN_PX) {
      const [across, along] = [width, height].map((side) => Math.max(2, side)) as [number, number];
      const isTurned = Math.round(box.rotation / 90) % 2 !== 0;
      const [wide, tall] = isTurned ? [along, across] : [across, along];
      pen.fillStyle = stroke;
      pen.fillRect(x - wide / 2, y - tall / 2, wide, tall);
      continue;
    }

    about(pen, box, () => {
      if (isMarker(thing) || "sphere" in body.shape) pen.arc(0, 0, width / 2, 0, 2 * Math.PI);
      else pen.rect(-width / 2, -height / 2, width, height);
      Object.assign(pen, { fillStyle: fill ?? "transparent", strokeStyle: stroke, lineWidth });
      if (dash) pen.setLineDash(dash);
      pen.fill();
      pen.stroke();
      const unit = width / 24;
      if (look === "spawn")
        fillPolygon(pen, stroke, [
          [0, -7 * unit],
          [5 * unit, 5 * unit],
          [0, 2 * unit],
          [-5 * unit, 5 * unit],
        ]);
      const [front, half] = [-height / 2, ARROW_M.halfWidth * scale];
      if (look === "object")
        fillPolygon(pen, stroke, [
          [-half, front],
          [0, front - ARROW_M.length * scale],
          [half, front],
        ]);
    });

    const side = look === "item" ? width - 2 : Math.min(width, height, PICTURE_MAX_M * scale);
    if (pictured && side >= PICTURED_MIN_PX)
      pen.drawImage(pictureOf(pictured, stroke, onPicture), x - side / 2, y - side / 2, side, side);
  }
}
