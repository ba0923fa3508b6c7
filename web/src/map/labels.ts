/** Finding room for names on a map, so that none lies over another. All is in pixels. */

/** An upright box, by its middle. */
export interface Patch {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

export const FONT_FAMILY = "Inter, system-ui, sans-serif";
const CELL_PX = 64;
const GAP_PX = 3;
const LETTERS_MAX = 22;

export function shortened(name: string): string {
  const letters = [...name];
  return letters.length > LETTERS_MAX ? `${letters.slice(0, LETTERS_MAX - 1).join("")}…` : name;
}

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
// The heaviest and largest that a name is drawn in.
ruler.font = `600 12px ${FONT_FAMILY}`;
export const LINE_PX = 14;

/** The four places for some lines of text that touch `own`, and do not cover it. */
export function spotsBeside(own: Patch, lines: string[]) {
  const halfWidth = Math.max(...lines.map((line) => ruler.measureText(line).width)) / 2 + 1;
  const halfHeight = (lines.length * LINE_PX + 1) / 2;
  const at = (right: number, down: number): Patch => ({
    x: own.x + right * (own.halfWidth + halfWidth + GAP_PX),
    y: own.y + down * (own.halfHeight + halfHeight + GAP_PX),
    halfWidth,
    halfHeight,
  });
  return { below: at(0, 1), above: at(0, -1), left: at(-1, 0), right: at(1, 0), middle: at(0, 0) };
}

const covers = (a: Patch, b: Patch) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth &&
  Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** The patches that are taken, on a grid, so that a question costs the same however many there are. */
export class Occupancy {
  private readonly cells = new Map<number, Patch[]>();

  /** Nothing is known outside `bounds`, so a wall of any length takes few cells. */
  constructor(
    private readonly bounds: Patch,
    taken: Patch[] = [],
  ) {
    for (const patch of taken) this.take(patch);
  }

  take(patch: Patch): void {
    for (const key of this.keysOf(patch))
      if (!this.cells.get(key)?.push(patch)) this.cells.set(key, [patch]);
  }

  isFree = (patch: Patch): boolean =>
    this.keysOf(patch).every((key) => !this.cells.get(key)?.some((other) => covers(patch, other)));

  private keysOf({ x, y, halfWidth, halfHeight }: Patch): number[] {
    const { bounds } = this;
    const span = (offset: number, half: number, limit: number): [number, number] => [
      Math.floor(Math.max(0, limit + offset - half) / CELL_PX),
      Math.floor(Math.min(2 * limit, limit + offset + half) / CELL_PX),
    ];
    const [left, right] = span(x - bounds.x, halfWidth, bounds.halfWidth);
    const [top, bottom] = span(y - bounds.y, halfHeight, bounds.halfHeight);
    const columns = Math.floor((2 * bounds.halfWidth) / CELL_PX) + 1;
    const keys = [];
    for (let row = top; row <= bottom; row++)
      for (let column = left; column <= right; column++) keys.push(row * columns + column);
    return keys;
  }
}
