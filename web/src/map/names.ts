/** Where the names on the live map and in the playground go. One that has no room is left out. */
import { type Area, areaOf, type Body, turned } from "./geometry.ts";
import { Occupancy, type Patch, shortened, spotsBeside } from "./labels.ts";
import { isFlat, isToken, linesOf, linesOfPlayer, ringRadius, tokenRadius } from "./looks.ts";
import type { SceneObject, ScenePlayer } from "./scene.ts";

/** Further out than this, only what is selected is named. Players are named from half of it. */
export const NAMES_FROM_SCALE = 22;
const ASIDE_OVERLAP_PX = 12;

/** The middle of a name, from the middle of what it names. */
export interface Offset {
  x: number;
  y: number;
}

export type Zone = Body & { id: string };

const patchOf = ({ minX, maxX, minZ, maxZ }: Area, scale: number): Patch => ({
  x: ((minX + maxX) / 2) * scale,
  y: (-(minZ + maxZ) / 2) * scale,
  halfWidth: ((maxX - minX) / 2) * scale,
  halfHeight: ((maxZ - minZ) / 2) * scale,
});

const disc = ([x, , z]: Body["pos"], radius: number, scale: number): Patch => ({
  x: x * scale,
  y: -z * scale,
  halfWidth: radius,
  halfHeight: radius,
});

/** Shifted until only its end is over or under what it names. */
const aside = (spot: Patch, way: number): Patch => ({
  ...spot,
  x: spot.x + way * Math.max(0, spot.halfWidth - ASIDE_OVERLAP_PX),
});

const offsetOf = (spot: Patch, own: Patch): Offset => ({ x: spot.x - own.x, y: spot.y - own.y });

export class Names {
  private readonly bounds: Patch;
  private readonly written: Occupancy;

  /** `last` has where each name was before at this scale. It stays there if it can, and does not jump. */
  constructor(
    drawn: Area,
    private readonly scale: number,
    private readonly last: WeakMap<SceneObject, Patch>,
  ) {
    this.bounds = patchOf(drawn, scale);
    this.written = new Occupancy(this.bounds);
  }

  /** What is selected chooses first, and then what is in use. */
  ofObjects(
    objects: SceneObject[],
    walls: Body[],
    selected?: string,
    unnamed?: string,
  ): Map<string, Offset> {
    const { scale, bounds, written, last } = this;
    const bodyOf = (object: SceneObject) =>
      isToken(object)
        ? disc(object.pos, tokenRadius(scale), scale)
        : patchOf(areaOf(object), scale);
    const tokens = new Occupancy(bounds, objects.filter(isToken).map(bodyOf));
    const fixtures = new Occupancy(
      bounds,
      [...walls, ...objects.filter((object) => !isToken(object) && !isFlat(object))].map((body) =>
        patchOf(areaOf(body), scale),
      ),
    );
    const rank = ({ id, usedBy }: SceneObject) => (id === selected ? 2 : usedBy ? 1 : 0);
    const named = objects
      .filter(({ id, scenery }) => id === selected || (scale >= NAMES_FROM_SCALE && !scenery))
      .filter(({ id }) => id !== unnamed)
      .sort((a, b) => rank(b) - rank(a) || Number(last.has(b)) - Number(last.has(a)));

    function choose(object: SceneObject, own: Patch): Patch | undefined {
      const { above, below, left, right } = spotsBeside(own, linesOf(object));
      // A fixture's name goes in front of it, since behind there is often a wall.
      const facesUp = !isToken(object) && turned([0, 0, 1], object.yaw_deg ?? 0)[2] > 0.5;
      const upright = facesUp || object.count !== undefined ? [above, below] : [below, above];
      const free = [
        ...upright,
        left,
        right,
        ...upright.flatMap((spot) => [aside(spot, -1), aside(spot, 1)]),
      ].filter(written.isFree);
      const clear = free.filter(tokens.isFree);
      return clear.find(fixtures.isFree) ?? (rank(object) > 0 ? free : clear)[0];
    }

    const offsets = new Map<string, Offset>();
    for (const object of named) {
      const own = bodyOf(object);
      const kept = last.get(object);
      const spot =
        kept && [written, tokens, fixtures].every(({ isFree }) => isFree(kept))
          ? kept
          : choose(object, own);
      if (!spot) continue;
      written.take(spot);
      last.set(object, spot);
      offsets.set(object.id, offsetOf(spot, own));
    }
    return offsets;
  }

  ofZones(zones: Zone[]): Map<string, Offset> {
    const offsets = new Map<string, Offset>();
    for (const { id, pos } of zones) {
      const own = disc(pos, 8, this.scale);
      // Its letters are spaced out, by about a letter in ten.
      const text = shortened(id).toUpperCase();
      const { middle, above, below } = spotsBeside(own, [text + text.slice(0, text.length / 10)]);
      const spot = [middle, above, below].find(this.written.isFree);
      if (!spot) continue;
      this.written.take(spot);
      offsets.set(id, offsetOf(spot, own));
    }
    return offsets;
  }

  /** Players move, so theirs go round the other names, and take no room for good. */
  ofPlayers(players: ScenePlayer[], selected?: string): Map<string, Offset> {
    const { scale } = this;
    const theirs = new Occupancy(this.bounds);
    const offsets = new Map<string, Offset>();
    const first = players.filter(({ id }) => id === selected);
    const rest = scale < NAMES_FROM_SCALE / 2 ? [] : players.filter(({ id }) => id !== selected);
    for (const player of [...first, ...rest]) {
      const lines = linesOfPlayer(player);
      if (lines.length === 0) continue;
      const own = disc(player.pos, ringRadius(scale) - 2, scale);
      const { above, below, left, right } = spotsBeside(own, lines);
      const free = [below, above, right, left].filter(theirs.isFree);
      const spot = free.find(this.written.isFree) ?? (player.id === selected ? free[0] : undefined);
      if (!spot) continue;
      theirs.take(spot);
      offsets.set(player.id, offsetOf(spot, own));
    }
    return offsets;
  }
}
