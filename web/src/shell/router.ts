// The address after "#" is the whole of where the user is: page, selection, filter and sort.
import { signal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { openDialogs } from "../ui/open-dialogs.ts";

export type Params = Record<string, string>;
export type Query = Record<string, string | number | null | undefined>;
export type NavGroup = "" | "Content" | "Live" | "Manage";

export interface Route {
  /** Such as "/rooms/:id". A last part written ":id?" may be left out, and ":number" is digits. */
  path: string;
  page: ComponentType<{ params: Params }>;
  nav?: { group: NavGroup; label: string; icon: LucideIcon; shown?: () => boolean };
}

function parse(hash: string) {
  const [path, query] = hash.replace(/^#/, "").split("?", 2);
  return { path: path || "/", query: new URLSearchParams(query) };
}

export const address = signal(parse(location.hash));

/** A link to a page: `href(["rooms", id], { player })`. Parts are escaped. */
export function href(parts: string[], query: Query = {}): string {
  return withQuery(`/${parts.map(encodeURIComponent).join("/")}`, query);
}

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return `#${path}${given.length > 0 ? `?${search}` : ""}`;
}

export function navigate(to: string, { replace = false } = {}): void {
  // The user has just gone elsewhere, and `hashchange` has yet to say so. Their choice stands.
  if (parse(location.hash).path !== address.peek().path) return;
  if (replace) history.replaceState(history.state, "", to);
  else history.pushState(null, "", to);
  void follow();
}

export function currentQuery(): Params {
  return Object.fromEntries(address.value.query);
}

/** Changes some of the query, without adding to the browser's history. */
export function setQuery(changes: Query): void {
  navigate(withQuery(address.value.path, { ...currentQuery(), ...changes }), { replace: true });
}

/** Like useState, but kept in the address. */
export function useQuery(name: string, fallback = ""): [string, (value: string) => void] {
  return [
    address.value.query.get(name) ?? fallback,
    (value) => setQuery({ [name]: value === fallback ? null : value }),
  ];
}

export function match(pattern: string, path: string): Params | null {
  const expected = pattern.split("/").filter(Boolean);
  const actual = path.split("/").filter(Boolean);
  if (actual.length > expected.length) return null;
  const params: Params = {};
  for (const [index, part] of expected.entries()) {
    const given = actual[index];
    if (given === undefined) return part.endsWith("?") ? params : null;
    if (part.startsWith(":number") && !/^\d{1,15}$/.test(given)) return null;
    if (part.startsWith(":")) params[part.replace(/[:?]/g, "")] = decode(given);
    else if (part !== given) return null;
  }
  return params;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

type Guard = () => Promise<boolean>;
const guards = new Set<Guard>();

/** While `active`, leaving this path waits for `mayLeave`, and closing the tab warns. */
export function useLeaveGuard(active: boolean, mayLeave: Guard): void {
  useLayoutEffect(() => {
    if (!active) return;
    guards.add(mayLeave);
    return () => guards.delete(mayLeave);
  }, [active, mayLeave]);
}

/** When the history's present entry was made, which is how Back is told from a link. */
function entryTime(): number {
  if (history.state === null) history.replaceState(Date.now(), "");
  return history.state;
}

let shownEntryTime = entryTime();

async function follow(): Promise<void> {
  shownEntryTime = entryTime();
  const wanted = location.hash;
  const { path, query } = address.peek();
  if (guards.size > 0 && parse(wanted).path !== path) {
    history.replaceState(history.state, "", withQuery(path, Object.fromEntries(query)));
    for (const mayLeave of [...guards]) if (!(await mayLeave())) return;
    guards.clear();
    history.replaceState(history.state, "", wanted || "#/");
  }
  address.value = parse(wanted);
}

addEventListener("hashchange", () => {
  const top = openDialogs.at(-1);
  if (top && entryTime() < shownEntryTime) {
    // Back closes the dialog, and the page under it stays.
    history.forward();
    top.close();
    return;
  }
  if (parse(location.hash).path !== address.peek().path)
    for (const dialog of openDialogs.toReversed()) dialog.close();
  void follow();
});
addEventListener("beforeunload", (event) => {
  if (guards.size > 0) event.preventDefault();
});
