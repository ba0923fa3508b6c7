// What a pan leaves unchanged, on a canvas that is larger than the view and slides beneath it.
import { computed, effect, signal } from "@preact/signals";
import { areaInSight, type Camera, sheetFor, toScreen } from "../../../map/camera.ts";
import { overlap } from "../../../map/geometry.ts";
import type { Workspace } from "../workspace.ts";
import { paintLabels, paintOutline, paintWire } from "./annotations.ts";
import { colors } from "./colors.ts";
import { paintFigures } from "./figures.ts";
import { wireHandle } from "./overlay.ts";

export type Pen = CanvasRenderingContext2D;

const GRID_SPACING_MIN_PX = 14;

/** Lines a metre apart, or 5, 25 and so on when those would crowd; the axes are stronger. */
function paintGrid(pen: Pen, camera: Camera): void {
  const { "map-floor": floor, "map-grid": faint, "border-strong": strong } = colors.value;
  let stepM = 1;
  while (stepM * camera.scale < GRID_SPACING_MIN_PX) stepM *= 5;
  const { minX, maxX, minZ, maxZ } = areaInSight(camera, 0);
  pen.fillStyle = floor;
  pen.fillRect(0, 0, camera.width, camera.height);
  for (let x = Math.ceil(minX / stepM); x * stepM <= maxX; x++) {
    pen.fillStyle = x === 0 ? strong : faint;
    pen.fillRect(Math.floor(toScreen(camera, [x * stepM, 0, 0]).x), 0, 1, camera.height);
  }
  for (let z = Math.ceil(minZ / stepM); z * stepM <= maxZ; z++) {
    pen.fillStyle = z === 0 ? strong : faint;
    pen.fillRect(0, Math.floor(toScreen(camera, [0, 0, z * stepM]).y), camera.width, 1);
  }
}

function paint(pen: Pen, workspace: Workspace, sheet: Camera, onPicture: () => void): void {
  const drawn = areaInSight(sheet, 0);
  const shown = workspace.things.value.filter(({ area }) => overlap(area, drawn));
  const selected = new Set(workspace.selected.value);
  const faulty = new Set(workspace.faulty.value);
  paintGrid(pen, sheet);
  paintFigures(pen, shown, sheet, onPicture);
  for (const wire of workspace.wires.value)
    paintWire(pen, wire, sheet, selected.has(wire.from) || selected.has(wire.to));
  const others = shown.filter((thing) => !selected.has(thing)).reverse();
  const chosen = shown.filter((thing) => selected.has(thing));
  paintLabels(pen, [...chosen, ...others], sheet, wireHandle(workspace, sheet));
  for (const thing of chosen) paintOutline(pen, thing, sheet, colors.value.accent);
  for (const thing of shown)
    if (faulty.has(thing.key)) paintOutline(pen, thing, sheet, colors.value.danger);
}

/** Keeps it painted, behind whatever else `container` holds. Returns how to stop. */
export function showSheet(container: HTMLElement, workspace: Workspace): () => void {
  const canvas = Object.assign(document.createElement("canvas"), { className: "layout-sheet" });
  const pen = canvas.getContext("2d", { alpha: false }) as Pen;
  container.prepend(canvas);
  // As text, so that an equal sheet is no change.
  const sheetText = computed(() => JSON.stringify(sheetFor(workspace.camera.value)));
  const picturesLoaded = signal(0);

  const stopPainting = effect(() => {
    const sheet: Camera = JSON.parse(sheetText.value);
    picturesLoaded.value;
    const pixels = (side: number) => Math.round(side * devicePixelRatio);
    const size = { width: pixels(sheet.width), height: pixels(sheet.height) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    canvas.style.width = `${sheet.width}px`;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    paint(pen, workspace, sheet, () => picturesLoaded.value++);
  });
  const stopSliding = effect(() => {
    const sheet = sheetFor(workspace.camera.value);
    const { x, y } = toScreen(workspace.camera.value, [sheet.x, 0, sheet.z]);
    const [left, top] = [Math.round(x - sheet.width / 2), Math.round(y - sheet.height / 2)];
    canvas.style.transform = `translate(${left}px, ${top}px)`;
  });
  return () => {
    stopPainting();
    stopSliding();
    canvas.remove();
  };
}
