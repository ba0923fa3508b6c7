/** What the live map and the playground both draw, whichever way they heard of it. */
import type { Body, Shape, Vec3 } from "./geometry.ts";
import type { Pictured } from "./glyph.tsx";

export interface SceneObject extends Body {
  id: string;
  name: string;
  state: string | null;
  enabled: boolean;
  /** The names of those who are using it, if any are. */
  usedBy?: string;
  picture: Pictured;
  /** How many, if it is an item on the ground. */
  count?: number;
  /** "open" is something that blocks the way in other states. */
  passage?: "shut" | "open";
  /** It is only to be looked at, and goes unnamed. */
  scenery?: boolean;
  /** What can be seen in it. */
  contents?: Pictured[];
}

export interface ScenePlayer {
  id: string;
  name: string;
  pos: Vec3;
  look: Vec3;
  holding?: Pictured;
  wearing?: Pictured[];
  /** The names of those that the room is shown. */
  effects?: string[];
}

/** An object as the server tells of it. */
export interface ToldObject {
  id: string;
  interactable: string;
  name: string;
  /** The player that it is. */
  player?: string;
  pos: readonly number[];
  yaw_deg: number;
  shape?: { box?: readonly number[]; sphere?: number };
  state?: string | null;
  enabled: boolean;
  users: readonly string[];
  instance?: { id: string; item: string; count: number };
  contents?: readonly { item: string; place: { instance?: string } }[];
}

/** Make another when what it answers changes. */
export interface Definitions {
  nameOfPlayer: (id: string) => string;
  item: (id: string) => Pictured | undefined;
  interactable: (
    id: string,
  ) => (Pictured & { blocks?: readonly string[]; props?: object }) | undefined;
}

const POINT: Shape = { sphere: 0.15 };

export const vec3 = ([x = 0, y = 0, z = 0]: readonly number[]): Vec3 => [x, y, z];

export function bodyOf(
  told: Pick<ToldObject, "pos" | "shape"> & Pick<Body, "yaw_deg" | "blocks">,
): Body {
  const { box, sphere } = told.shape ?? {};
  const shape = box ? { box: vec3(box) } : sphere ? { sphere } : POINT;
  return { pos: vec3(told.pos), yaw_deg: told.yaw_deg, shape, blocks: told.blocks };
}

const described = new WeakMap<ToldObject, { object: SceneObject; by: Definitions }>();

/** In the order to draw them: items lie on top. A player is drawn as one, and not as an object. */
export function sceneObjects(told: Iterable<ToldObject>, definitions: Definitions): SceneObject[] {
  return [...told]
    .filter(({ player }) => !player)
    .sort((a, b) => Number(Boolean(a.instance)) - Number(Boolean(b.instance)))
    .map((each) => {
      // The server tells of a change with a whole new object. The rest need not be drawn again.
      const last = described.get(each);
      if (last?.by === definitions && each.users.length === 0) return last.object;
      const object = sceneObject(each, definitions);
      described.set(each, { object, by: definitions });
      return object;
    });
}

function sceneObject(told: ToldObject, definitions: Definitions): SceneObject {
  const { id, name, enabled, instance, state = null } = told;
  const kind = definitions.interactable(told.interactable);
  const blocks = kind?.blocks ?? [];
  const picture = instance ? definitions.item(instance.item) : kind;
  return {
    ...bodyOf(told),
    id,
    name,
    state,
    enabled,
    usedBy: told.users.map(definitions.nameOfPlayer).join(", ") || undefined,
    picture: picture ?? { id: instance?.item ?? told.interactable, name },
    scenery: Object(kind?.props).scenery === true,
    count: instance?.count,
    contents: told.contents
      ?.filter(({ place }) => place.instance === instance?.id)
      .map(({ item }) => definitions.item(item) ?? { id: item }),
    passage: blocks.includes(state ?? "default") ? "shut" : blocks.length > 0 ? "open" : undefined,
  };
}

/** A colour that is a player's own, the same on every screen. */
export function hueOf(id: string): number {
  let hash = 0;
  for (const letter of id) hash = (hash * 31 + (letter.codePointAt(0) ?? 0)) % 9973;
  return (hash * 137) % 360;
}
