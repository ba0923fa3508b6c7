// What differs between two versions of some content, and how two people's edits combine.
import { diffArrays } from "diff";
import { equal, isFields, keysOfAll, member } from "./json.ts";
import type { Fields } from "./types.ts";

export interface Difference {
  /** Names list entries by id where they have one. */
  where: string[];
  before: unknown;
  after: unknown;
}

/** A list's entries by id, if each has its own. */
function byId(value: unknown): Map<string, unknown> | undefined {
  if (!Array.isArray(value)) return undefined;
  const entries = new Map(value.map((entry) => [member(entry, "id") as string, entry]));
  const named = [...entries.keys()].every((id) => typeof id === "string");
  return named && entries.size === value.length ? entries : undefined;
}

function sameOrder(a: Map<string, unknown>, b: Map<string, unknown>): boolean {
  return equal(
    [...a.keys()].filter((id) => b.has(id)),
    [...b.keys()].filter((id) => a.has(id)),
  );
}

/** A list that is left out is an empty one. */
function listsOf(...values: unknown[]): unknown[][] | undefined {
  const lists = values.map((value) => value ?? []);
  return values.some(Array.isArray) && lists.every(Array.isArray) ? lists : undefined;
}

export function differences(before: unknown, after: unknown, where: string[] = []): Difference[] {
  if (equal(before, after)) return [];
  if (isFields(before) && isFields(after))
    return keysOfAll(before, after).flatMap((key) =>
      differences(member(before, key), member(after, key), [...where, key]),
    );
  const [old, now] = listsOf(before, after) ?? [];
  if (!old || !now || ![...old, ...now].some(isFields)) return [{ where, before, after }];

  const [oldById, nowById] = [byId(old), byId(now)];
  if (!oldById || !nowById) return listDifferences(old, now, where);
  const found = [...new Set([...oldById.keys(), ...nowById.keys()])].flatMap((id) =>
    differences(oldById.get(id), nowById.get(id), [...where, id]),
  );
  if (sameOrder(oldById, nowById)) return found;
  return [
    ...found,
    { where: [...where, "order"], before: [...oldById.keys()], after: [...nowById.keys()] },
  ];
}

function listDifferences(old: unknown[], now: unknown[], where: string[]): Difference[] {
  const at = (index: number) => [...where, `#${index + 1}`];
  if (old.length === now.length)
    return old.flatMap((entry, index) => differences(entry, now[index], at(index)));
  const runs = diffArrays(old, now, { comparator: equal, maxEditLength: 200 });
  if (!runs) return [{ where, before: old, after: now }];
  return runs
    .filter((run) => run.added || run.removed)
    .flatMap(({ added, value }) =>
      value.map((entry) =>
        added
          ? { where: at(now.indexOf(entry)), before: undefined, after: entry }
          : { where: at(old.indexOf(entry)), before: entry, after: undefined },
      ),
    );
}

export interface Clash {
  where: string[];
  mine: unknown;
  theirs: unknown;
}

/** Both people's changes to `base`. `settle` picks where both changed the same thing. */
export function merge(
  base: unknown,
  mine: unknown,
  theirs: unknown,
  settle: (clash: Clash) => unknown,
  where: string[] = [],
): unknown {
  if (equal(mine, base)) return theirs;
  if (equal(theirs, base) || equal(mine, theirs)) return mine;

  if (isFields(base) && isFields(mine) && isFields(theirs) && areAlike(mine, theirs, where)) {
    const entries = keysOfAll(theirs, mine).map((key) => [
      key,
      merge(member(base, key), member(mine, key), member(theirs, key), settle, [...where, key]),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const lists = listsOf(base, mine, theirs) ?? [];
  const [baseById, mineById, theirsById] = lists.map(byId);
  if (!baseById || !mineById || !theirsById)
    return (where.at(-1) === "solids" && mergeUnordered(lists)) || settle({ where, mine, theirs });
  const [lead, other] = sameOrder(baseById, mineById)
    ? [theirsById, mineById]
    : [mineById, theirsById];
  return [...new Set([...lead.keys(), ...other.keys()])]
    .map((id) =>
      merge(baseById.get(id), mineById.get(id), theirsById.get(id), settle, [...where, id]),
    )
    .filter((entry) => entry !== undefined);
}

/** The fields of two kinds of place, or of a box and a sphere, do not mix. */
function areAlike(mine: Fields, theirs: Fields, where: string[]): boolean {
  if (where.length === 0) return true;
  return mine.type === theirs.type && "box" in mine === "box" in theirs;
}

/** Walls need no ids, and their order means nothing. Undefined if both people changed the same one. */
function mergeUnordered([base = [], mine = [], theirs = []]: unknown[][]): unknown[] | undefined {
  const notIn = (list: unknown[]) => {
    const texts = new Set(list.map((entry) => JSON.stringify(entry)));
    return (entry: unknown) => !texts.has(JSON.stringify(entry));
  };
  const removed = base.filter(notIn(mine));
  if (removed.some(notIn(theirs))) return undefined;
  return [...theirs.filter(notIn(removed)), ...mine.filter(notIn([...base, ...theirs]))];
}
