// Cutting and pasting within a layout is a move: things keep their ids, their order and their wires.
import { getAt, type Path, setAt } from "../model/json.ts";
import type { Layout, Placed } from "../model/types.ts";
import { type Addition, actionsAimedAt } from "./edits.ts";
import { KINDS, type Kind, keyOf, type Thing } from "./things.ts";

/** An action that is deleted with the object that it is aimed at. */
interface CutWire {
  /** The thing whose action it is. None for the layout's own wiring. */
  owner?: { kind: Kind; id: unknown };
  /** From its owner. */
  path: Path;
  action: unknown;
}

export interface Cut {
  things: Thing[];
  wires: CutWire[];
}

export function cutOf(layout: Layout, things: Thing[]): Cut {
  const gone = new Set(things.map(({ placed }) => placed));
  const wires = actionsAimedAt(layout, things).flatMap(({ path, value: action }): CutWire[] => {
    const kind = KINDS.find((each) => each === path[0]);
    if (!kind) return [{ path, action }];
    const owner = getAt(layout, path.slice(0, 2)) as Placed;
    return gone.has(owner) ? [] : [{ owner: { kind, id: owner.id }, path: path.slice(2), action }];
  });
  return { things, wires };
}

/** False once they are back, by a paste or an undo. */
export function isStillCut(layout: Layout, { things }: Cut): boolean {
  return KINDS.every((kind) => {
    const ids = new Set(layout[kind]?.map(({ id }) => id));
    return things.every(
      (each) => each.kind !== kind || !each.placed.id || !ids.has(each.placed.id),
    );
  });
}

/** `moved` has an entry for each of the cut's things. */
export function putBack(layout: Layout, cut: Cut, moved: Addition[]) {
  const next = { ...layout };
  const keys = KINDS.flatMap((kind) => {
    const returning = moved
      .map(({ placed }, at) => ({ placed, was: cut.things[at] as Thing }))
      .filter(({ was }) => was.kind === kind)
      .sort((a, b) => a.was.index - b.was.index);
    const list = [...(layout[kind] ?? [])];
    if (returning.length > 0) next[kind] = list;
    return returning.map(({ placed, was }) => {
      const index = Math.min(was.index, list.length);
      list.splice(index, 0, placed);
      return keyOf(kind, index);
    });
  });
  return { layout: cut.wires.reduce(rewire, next), keys };
}

/** It is left out if what held it has been deleted meanwhile. */
function rewire(layout: Layout, { owner, path, action }: CutWire): Layout {
  const index = owner ? (layout[owner.kind]?.findIndex(({ id }) => id === owner.id) ?? -1) : 0;
  const listPath = [...(owner ? [owner.kind, index] : []), ...path.slice(0, -1)];
  const actions = getAt(layout, listPath) as unknown[] | undefined;
  // Cutting takes away an event that it has emptied.
  if (index < 0 || (!actions && (path.length !== 3 || path[0] !== "on"))) return layout;
  return setAt(layout, listPath, (actions ?? []).toSpliced(Number(path.at(-1)), 0, action));
}
