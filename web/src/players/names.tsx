/** Records name players by id. People know them by name. */
import { type Signal, signal } from "@preact/signals";
import { api, type List } from "../api/index.ts";
import { find, pack } from "../content/store.ts";
import { Glyph } from "../map/glyph.tsx";
import { href } from "../shell/router.ts";
import { humanize } from "../ui/index.ts";

const names = new Map<string, Signal<string>>();
let lastLookUp: Promise<unknown> | undefined;

export function learnName(id: string, name: string): void {
  const known = names.get(id) ?? signal(id);
  names.set(id, known);
  known.value = name || id;
}

/** The name if it has been heard, without asking for it. */
export const knownName = (id: string) => names.get(id)?.value ?? id;

/** The id stands in until the name is found. Look-ups go one at a time, to spare the server. */
export function nameOfPlayer(id: string): string {
  if (!names.has(id)) {
    names.set(id, signal(id));
    // On a small server the first page has everybody.
    lastLookUp = (lastLookUp ?? learnNames())
      .then(() => (knownName(id) === id ? learnNames(id) : undefined))
      .catch(() => names.delete(id));
  }
  return knownName(id);
}

async function learnNames(id?: string) {
  const found = await api.get<List<{ id: string; name: string }>>("/players", { id });
  for (const player of found.data) learnName(player.id, player.name);
}

export function PlayerLink({ id }: { id: string }) {
  return (
    <a href={href(["players", id])} title={id}>
      {nameOfPlayer(id)}
    </a>
  );
}

export const nameOfItem = (id: string) => find("items", id)?.name ?? id;

/** The kind of store that a mailbox is. Its key is the player's id. */
export const MAIL = "mail";

export function nameOfStore(kind: string): string {
  const declared = pack.value.rules?.stores?.find(({ id }) => id === kind);
  return declared?.name ?? (kind === MAIL ? "Mail" : kind);
}

/** What is done, and to what. A use of no object is the player's own option, or an item's. */
export function describeUse(use: { option: string; item?: string }, objectName?: string): string {
  const subject = objectName ?? (use.item && nameOfItem(use.item));
  return subject ? `${humanize(use.option)}: ${subject}` : humanize(use.option);
}

const itemsOfInstances = new Map<string, Signal<string | undefined>>();
let lastInstanceLookUp: Promise<unknown> = Promise.resolve();

export function learnInstance({ id, item }: { id: string; item: string }): void {
  const known = itemsOfInstances.get(id) ?? signal(item);
  itemsOfInstances.set(id, known);
  known.value = item;
}

/** A place names a bag by its id. One that has ended is only "item", unless it has been heard of. */
export function InstanceLink({ id }: { id: string }) {
  if (!itemsOfInstances.has(id)) {
    itemsOfInstances.set(id, signal(undefined));
    lastInstanceLookUp = lastInstanceLookUp
      .then(() => api.get<List<{ id: string; item: string }>>("/instances", { id }))
      .then(({ data }) => data.forEach(learnInstance))
      .catch(() => itemsOfInstances.delete(id));
  }
  const item = itemsOfInstances.get(id)?.value;
  return (
    <a href={href(["instances", id])} title={id}>
      {item ? nameOfItem(item) : "item"}
    </a>
  );
}

export function ItemName({ id }: { id: string }) {
  return (
    <span class="row">
      <Glyph of={find("items", id) ?? { id }} size={20} />
      <span class="truncate">{nameOfItem(id)}</span>
    </span>
  );
}
