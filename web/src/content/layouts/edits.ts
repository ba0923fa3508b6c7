// Changes to a layout. Each gives a new one.
import { plus, turned, type Vec3 } from "../../map/geometry.ts";
import { freeId, getAt, type Path, setAt } from "../model/json.ts";
import { schemaNamed, type Visit, walk } from "../model/schema.ts";
import type { Layout, Placed, Vector } from "../model/types.ts";
import { freshObjectId } from "./ids.ts";
import { KINDS, type Kind, keyOf, type Thing, thingsOf } from "./things.ts";

export interface Addition {
  kind: Kind;
  placed: Placed;
}

const REFS: Partial<Record<Kind, string>> = { objects: "object", zones: "zone", spawns: "spawn" };

/** To the millimetre, and never "-0". */
export const tidy = (value: number) => Math.round(value * 1000) / 1000 + 0;
export const tidyVector = (vector: Vec3) => vector.map(tidy) as Vector;

export function update(layout: Layout, things: Thing[], change: (thing: Thing) => Placed): Layout {
  const next = { ...layout };
  for (const kind of new Set(things.map((thing) => thing.kind)))
    next[kind] = [...(layout[kind] ?? [])];
  for (const thing of things) next[thing.kind]?.splice(thing.index, 1, change(thing));
  return next;
}

export function move(layout: Layout, things: Thing[], by: Vec3): Layout {
  return update(layout, things, ({ placed, body }) => ({
    ...placed,
    pos: tidyVector(plus(body.pos, by)),
  }));
}

export function rotate(layout: Layout, things: Thing[], centre: Vec3, byDeg: number): Layout {
  return update(layout, things, ({ kind, placed, body }) => {
    const pos = tidyVector(plus(centre, turned(plus(body.pos, centre, -1), byDeg)));
    const yaw = (Math.round((body.yaw_deg ?? 0) * 10 + byDeg * 10 + 36000) % 3600) / 10;
    if (kind === "spawns") return { ...placed, pos, look: tidyVector(turned([0, 0, 1], yaw)) };
    return setAt({ ...placed, pos }, ["yaw_deg"], yaw || undefined);
  });
}

/** `layout` with its ground at another height, and all that stood on the ground still on it. */
export function moveGround(layout: Layout, groundY: number | undefined): Layout {
  const standing = thingsOf(layout).filter(({ body }) => body.pos[1] === (layout.ground_y ?? 0));
  const by: Vec3 = [0, (groundY ?? 0) - (layout.ground_y ?? 0), 0];
  return setAt(move(layout, standing, by), ["ground_y"], groundY);
}

/** Where a layout names one of its own things of this kind. */
function mentions(layout: Layout, kind: Kind): Visit[] {
  return [...walk(schemaNamed("layout"), layout)].filter(
    (visit) =>
      REFS[kind] && visit.schema["x-ref"] === REFS[kind] && !getAt(visit.parent, ["layout"]),
  );
}

function renameIn(layout: Layout, kind: Kind, ids: Map<unknown, string>): Layout {
  return mentions(layout, kind).reduce(
    (next, { path, value }) => (ids.has(value) ? setAt(next, path, ids.get(value)) : next),
    layout,
  );
}

/** Wires follow the new id. */
export function rename(layout: Layout, thing: Thing, id: string): Layout {
  return renameIn(
    setAt(layout, [thing.kind, thing.index, "id"], id),
    thing.kind,
    new Map([[thing.placed.id, id]]),
  );
}

/** Gives each addition an id of its own, and wires among them follow. */
export function add(layout: Layout, additions: Addition[]): { layout: Layout; keys: string[] } {
  let added: Layout = { id: layout.id };
  for (const kind of KINDS)
    added[kind] = additions.filter((each) => each.kind === kind).map((each) => each.placed);
  for (const kind of KINDS) {
    const taken = new Set(layout[kind]?.map(({ id }) => id));
    const choose = kind === "objects" ? freshObjectId : freeId;
    const ids = new Map<unknown, string>();
    added[kind] = added[kind]?.map((placed) => {
      if (placed.id === undefined) return placed;
      const id = choose(placed.id, (wanted) => taken.has(wanted));
      taken.add(id);
      ids.set(placed.id, id);
      return { ...placed, id };
    });
    added = renameIn(added, kind, ids);
  }

  const next = { ...layout };
  const keys = KINDS.flatMap((kind) => {
    const [present, fresh] = [layout[kind] ?? [], added[kind] ?? []];
    if (fresh.length > 0) next[kind] = [...present, ...fresh];
    return fresh.map((_, index) => keyOf(kind, present.length + index));
  });
  return { layout: next, keys };
}

/** Takes with them the actions that are aimed at them. Other mentions are left for a save to report. */
export function remove(layout: Layout, things: Thing[]): Layout {
  const gone = new Set(things.map((thing) => thing.placed));
  let next = layout;
  for (const kind of new Set(things.map((thing) => thing.kind)))
    next = setAt(
      next,
      [kind],
      next[kind]?.filter((placed) => !gone.has(placed)),
    );

  return actionsAimedAt(next, things).reduceRight(
    (each, { path }) => removeAction(each, path),
    next,
  );
}

export function actionsAimedAt(layout: Layout, things: Thing[]): Visit[] {
  const ids = new Set<unknown>(
    things.filter(({ kind }) => kind === "objects").map(({ placed }) => placed.id),
  );
  return [...walk(schemaNamed("layout"), layout)].filter(
    ({ schema, value }) => schema.name === "action" && ids.has(getAt(value, ["object"])),
  );
}

/** An event with no actions left goes too. */
function removeAction(layout: Layout, path: Path): Layout {
  let next = setAt(layout, path, undefined);
  if (path.at(-3) !== "on") return next;
  for (const emptied of [path.slice(0, -1), path.slice(0, -2)])
    if (Object.keys(getAt(next, emptied) as object).length === 0)
      next = setAt(next, emptied, undefined);
  return next;
}
