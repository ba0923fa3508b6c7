// A layout's four lists as one, with what is needed to draw and pick each entry.
import {
  type Area,
  areaOf,
  type Body,
  clamp,
  overlap,
  type Shape,
  sizeOf,
  toLocal,
  type Vec3,
  yawOf,
} from "../../map/geometry.ts";
import { interactableOf } from "../form/choices.ts";
import { isFields, member } from "../model/json.ts";
import { schemaNamed } from "../model/schema.ts";
import { type Definition, type Layout, nameOf, type Pack, type Placed } from "../model/types.ts";
import { find, pack } from "../store.ts";

export const KINDS = ["zones", "solids", "objects", "spawns"] as const;
export type Kind = (typeof KINDS)[number];

/** In the order drawn. A "slab" is a floor or roof: it would hide everything if it were filled. */
const LOOKS = ["slab", "zone", "wall", "object", "item", "spawn"] as const;
export type Look = (typeof LOOKS)[number];

export interface Thing {
  key: string;
  kind: Kind;
  index: number;
  placed: Placed;
  body: Body;
  area: Area;
  look: Look;
  label: string;
  pictured?: Definition;
}

/** Items and spawns keep their size on the screen, until they would cover a metre. */
export const markerRadiusPx = (scale: number) => clamp(scale * 0.45, 2, 12);
const PICK_SLACK_PX = 4;
const HEADROOM_M = 2;

export const keyOf = (kind: Kind, index: number) => `${kind}:${index}`;
export const isMarker = ({ look }: Thing) => look === "item" || look === "spawn";

const described = new WeakMap<Placed, { thing: Thing; from: Pack; groundY?: number }>();

/** An entry that an edit left alone gives the same Thing again, so that it need not be redrawn. */
export function thingsOf(layout: Layout): Thing[] {
  const [from, groundY] = [pack.value, layout.ground_y];
  function thingOf(kind: Kind, index: number, placed: Placed): Thing {
    const last = described.get(placed);
    if (last?.thing.index === index && last.from === from && last.groundY === groundY)
      return last.thing;
    const thing = describe(layout, kind, index, placed);
    described.set(placed, { thing, from, groundY });
    return thing;
  }
  return KINDS.flatMap((kind) =>
    (layout[kind] ?? []).map((placed, index) => thingOf(kind, index, placed)),
  ).sort((a, b) => LOOKS.indexOf(a.look) - LOOKS.indexOf(b.look));
}

function describe(layout: Layout, kind: Kind, index: number, placed: Placed): Thing {
  const item = find("items", placed.item);
  const interactable = interactableOf(placed);
  const definition = item ?? interactable;
  const body = bodyOf(
    placed,
    kind === "spawns" ? { sphere: 0.3 } : (item?.ground?.shape ?? interactable?.shape),
    { ...interactable?.params, ...placed.params },
  );
  const name = placed.name ?? (definition && nameOf(definition)) ?? placed.id;
  const look = lookOf(kind, placed, body, layout.ground_y ?? 0);
  return {
    key: keyOf(kind, index),
    kind,
    index,
    placed,
    body,
    area: areaOf(body),
    look,
    label: name ?? `${nameOfSolid(placed, look)} ${index + 1}`,
    pictured: definition && {
      id: definition.id,
      name: definition.name,
      type: definition.type,
      icon: (placed.icon as string | undefined) ?? definition.icon,
    },
  };
}

/** What a solid stops, if that is only one of the two. */
export function blocksOnly({ blocks }: Placed): "movement" | "sight" | undefined {
  return Array.isArray(blocks) && blocks.length === 1 ? blocks[0] : undefined;
}

function nameOfSolid(placed: Placed, look: Look): string {
  const only = blocksOnly(placed);
  if (only) return only === "sight" ? "Smoke" : "Glass";
  return look === "slab" ? "Floor or roof" : "Wall";
}

/** Gives numbers for whatever a draft holds: params, or values that a save would refuse. */
function bodyOf(placed: Placed, inherited: unknown, params: object): Body {
  const filled = (value: unknown) =>
    typeof value === "string" ? member(params, value.slice(1)) : value;
  const vector = (value: unknown, otherwise: number) =>
    [0, 1, 2].map(
      (axis) => Number(filled(member(filled(value), axis))) || otherwise,
    ) as unknown as Vec3;
  const given = placed.shape ?? inherited ?? schemaNamed("interactable").properties?.shape?.default;
  const shape: Shape =
    isFields(given) && given.box
      ? { box: vector(given.box, 0.1).map(Math.abs) as unknown as Vec3 }
      : { sphere: Math.abs(Number(filled(member(given, "sphere")))) || 0.1 };
  return {
    pos: vector(placed.pos, 0),
    shape,
    yaw_deg: placed.look ? yawOf(vector(placed.look, 0)) : Number(placed.yaw_deg) || 0,
  };
}

function lookOf(kind: Kind, placed: Placed, { pos, shape }: Body, groundY: number): Look {
  if (kind === "zones") return "zone";
  if (kind === "spawns") return "spawn";
  if (kind === "objects") return placed.item ? "item" : "object";
  return pos[1] >= groundY + HEADROOM_M || pos[1] + sizeOf(shape)[1] <= groundY ? "slab" : "wall";
}

/** How far a point is outside a thing as drawn, in metres; negative inside. */
export function distanceTo(thing: Thing, point: Vec3, scale: number): number {
  const [x, , z] = toLocal(thing.body, point);
  const [width, , depth] = sizeOf(thing.body.shape);
  if (isMarker(thing)) return Math.hypot(x, z) - markerRadiusPx(scale) / scale;
  if ("sphere" in thing.body.shape) return Math.hypot(x, z) - width / 2;
  return Math.max(Math.abs(x) - width / 2, Math.abs(z) - depth / 2);
}

/** The topmost thing at a point. A floor or roof is picked by its edge. */
export function thingAt(things: Thing[], point: Vec3, scale: number): Thing | undefined {
  const reachM = (markerRadiusPx(scale) + PICK_SLACK_PX) / scale;
  const near = areaOf({ pos: point, shape: { sphere: reachM } });
  return things.findLast((thing) => {
    if (!overlap(thing.area, near)) return false;
    const distance = distanceTo(thing, point, scale);
    return (thing.look === "slab" ? Math.abs(distance) : distance) <= PICK_SLACK_PX / scale;
  });
}
