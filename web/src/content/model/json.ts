// JSON values are never changed in place, so that undo, diffs and redraws can compare by identity.
import transliterate from "@sindresorhus/transliterate";
import type { Fields } from "./types.ts";

export type Path = readonly (string | number)[];

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An own member only: a designer may call a prop "constructor". */
export function member(value: unknown, key: string | number): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key)
    ? (value as Fields)[key]
    : undefined;
}

export function keysOfAll(...values: Fields[]): string[] {
  return [...new Set(values.flatMap(Object.keys))];
}

export function equal(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((entry, index) => equal(entry, b[index]));
  return (
    isFields(a) &&
    isFields(b) &&
    keysOfAll(a, b).every((key) => equal(member(a, key), member(b, key)))
  );
}

export function getAt(value: unknown, path: Path): unknown {
  return path.reduce(member, value);
}

/** A copy of `root` with `value` at `path`. Undefined removes the member or the list entry. */
export function setAt<T>(root: T, [key, ...rest]: Path, value: unknown): T {
  if (key === undefined) return value as T;
  const child = setAt(member(root, key), rest, value);
  if (typeof key === "number") {
    const list = Array.isArray(root) ? root : [];
    return (child === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 1, child)) as T;
  }
  const fields: Fields = { ...root, [key]: child };
  if (child === undefined) delete fields[key];
  return fields as T;
}

/** As the server writes it: `options[0].actions`. */
export function formatPath(path: Path): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key))
    .join("");
}

/** The reverse. Keys may hold dots, so `root` decides where one ends. */
export function parsePath(text: string, root: unknown): Path {
  if (text === "") return [];
  const index = /^\[(\d+)\]/.exec(text);
  const startsWith = (key: string) =>
    text.startsWith(key) && /^($|[.[])/.test(text.slice(key.length));
  const known = isFields(root) ? Object.keys(root).filter(startsWith) : [];
  const written = index?.[0] ?? known.sort().at(-1) ?? /^.[^.[]*/s.exec(text)?.[0] ?? text;
  const key = index ? Number(index[1]) : written;
  return [key, ...parsePath(text.slice(written.length).replace(/^\./, ""), member(root, key))];
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((key, index) => path[index] === key);
}

/** "Rusty key" as "rusty_key", and "Меч" as "mech". Empty if it has no Latin spelling. */
export function slug(name: string): string {
  const withoutAccents = name
    .normalize("NFKC")
    .replace(/\p{Script=Latin}/gu, (letter) => letter.normalize("NFD").charAt(0));
  return transliterate(withoutAccents)
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "")
    .slice(0, 56);
}

/** `wanted`, or failing that `wanted_2`, `wanted_3` and so on. */
export function freeId(wanted: string, isTaken: (id: string) => boolean): string {
  const stem = wanted.replace(/_\d+$/, "").slice(0, 56);
  let id = wanted;
  for (let number = 2; isTaken(id); number++) id = `${stem}_${number}`;
  return id;
}
