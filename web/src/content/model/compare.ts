// What differs between two versions of some content, and how two people's edits combine.
import { diffArrays } from "diff";
import { equal, freeId, isFields, keysOfAll, member } from "./json.ts";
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

/** Tags, states and the like: each word is its own id. A vector of params is not such a list. */
function byWord(list: unknown[]): Map<string, unknown> | undefined {
  const words = new Map(list.map((word) => [word as string, word]));
  const areWords = list.every((word) => typeof word === "string" && !word.startsWith("$"));
  return areWords && words.size === list.length ? words : undefined;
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

/** Objects whose members the designer names. One that is left out is an empty one. */
const NAMED = ["props", "vars", "params", "on", "attributes"];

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

  const baseIsFields = isFields(base) || (base === undefined && NAMED.includes(where.at(-1) ?? ""));
  if (baseIsFields && isFields(mine) && isFields(theirs) && areAlike(mine, theirs, where)) {
    const entries = keysOfAll(theirs, mine).map((key) => [
      key,
      merge(member(base, key), member(mine, key), member(theirs, key), settle, [...where, key]),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const lists = listsOf(base, mine, theirs) ?? [];
  const [baseById, given, theirsById] = lists.map((list) => byId(list) ?? byWord(list));
  if (!baseById || !given || !theirsById)
    return (
      (where.at(-1) === "solids" ? mergeUnordered(lists) : mergeOrdered(lists)) ??
      settle({ where, mine, theirs })
    );
  const mineById = where.at(-1) === "choices" ? keptApart(baseById, given, theirsById) : given;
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
  if (where.length === 0 || NAMED.includes(where.at(-1) ?? "")) return true;
  return mine.type === theirs.type && "box" in mine === "box" in theirs;
}

/** Walls need no ids, and their order means nothing. Undefined if both people changed the same one. */
function mergeUnordered([base, mine, theirs]: unknown[][]): unknown[] | undefined {
  if (!base || !mine || !theirs) return undefined;
  const notIn = (list: unknown[]) => {
    const texts = new Set(list.map((entry) => JSON.stringify(entry)));
    return (entry: unknown) => !texts.has(JSON.stringify(entry));
  };
  const removed = base.filter(notIn(mine));
  if (removed.some(notIn(theirs))) return undefined;
  return [...theirs.filter(notIn(removed)), ...mine.filter(notIn([...base, ...theirs]))];
}

/** Two people's new replies are both called "choice". Nothing refers to one, so mine is renamed. */
function keptApart(
  base: Map<string, unknown>,
  mine: Map<string, unknown>,
  theirs: Map<string, unknown>,
) {
  const taken = new Set([...mine.keys(), ...theirs.keys()]);
  return new Map(
    [...mine].map(([id, entry]) => {
      if (base.has(id) || !theirs.has(id) || equal(entry, theirs.get(id))) return [id, entry];
      const free = freeId(id, (wanted) => taken.has(wanted));
      taken.add(free);
      return [free, { ...(entry as Fields), id: free }];
    }),
  );
}

/** `entries` take the place of those of the base from `start` up to `end`. */
interface Splice {
  start: number;
  end: number;
  entries: unknown[];
}

function splicesOf(base: unknown[], edited: unknown[]): Splice[] {
  const runs = diffArrays(base, edited, { comparator: equal, maxEditLength: 200 });
  if (!runs) return [{ start: 0, end: base.length, entries: edited }];
  const splices: Splice[] = [];
  let at = 0;
  for (const { added, removed, value } of runs) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = splices.at(-1)?.end === start ? splices.pop() : undefined;
    const entries = [...(last?.entries ?? []), ...(added ? value : [])];
    splices.push({ start: last?.start ?? start, end: at, entries });
  }
  return splices;
}

/** Actions, conditions and a table's rows. Undefined if both people changed the same entry. */
function mergeOrdered([base, mine, theirs]: unknown[][]): unknown[] | undefined {
  if (!base || !mine || !theirs || ![...base, ...mine, ...theirs].every(isFields)) return undefined;
  const ofTheirs = splicesOf(base, theirs);
  const ofMine = splicesOf(base, mine).filter((own) => !ofTheirs.some((it) => equal(own, it)));
  const merged: unknown[][] = [];
  let at = 0;
  for (const splice of [...ofTheirs, ...ofMine].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    if (splice.start < at) return undefined;
    merged.push(base.slice(at, splice.start), splice.entries);
    at = splice.end;
  }
  return [...merged, base.slice(at)].flat();
}
