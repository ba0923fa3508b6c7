// What one store holds, for its own page and for a player's mail.
import { api, path, useResource } from "../api/index.ts";
import type { Instance, Store } from "../live/types.ts";
import { type Keeper, StackDialog } from "../players/give-take.tsx";
import { knownName, MAIL, nameOfStore } from "../players/names.tsx";
import { byBag, Contents } from "../players/tree.tsx";
import { ask, formatNumber, plural } from "../ui/index.ts";

const REST_MS = 2000;

async function readStore(kind: string, key: string): Promise<Store> {
  // A browser would take these for steps in the path, and ask for something else.
  if (key === "." || key === "..")
    throw new Error(`“${key}” cannot stand for a key in an address.`);
  return api.get<Store>(path`/stores/${kind}/${key}`);
}

export const useStore = (kind: string, key: string) =>
  useResource(() => readStore(kind, key), [kind, key], REST_MS);

export function keeperOf({ store, key, sections = [], instances }: Store): Keeper {
  const places = [
    { label: "Wherever it fits", place: { type: "store" } },
    ...sections.map(({ id }) => ({
      label: `The section “${id}”`,
      place: { type: "store", section: id },
    })),
  ];
  const name = store === MAIL ? `${knownName(key)}’s mail` : `${nameOfStore(store)} “${key}”`;
  return { name, route: path`/stores/${store}/${key}/actions`, instances, places };
}

const outermost = ({ instances }: Store) => instances.filter(({ place }) => !place.instance);

export function Fullness({ store }: { store: Store }) {
  return (
    <span class="muted">
      {formatNumber(outermost(store).length)} of {plural(store.slots, "slot")}
    </span>
  );
}

export function Holdings(props: { store: Store; nowMs: number; changed: () => void }) {
  const { store, nowMs, changed } = props;
  if (store.instances.length === 0) return <p class="muted">Nothing.</p>;
  const onOpen = (instance: Instance) =>
    ask<void>((done) => (
      <StackDialog keeper={keeperOf(store)} {...{ instance, nowMs, done }} />
    )).then(changed);
  const nesting = { inside: byBag(store.instances), nowMs, onOpen, senders: store.senders };
  return <Contents of={store} stacks={outermost(store)} nesting={nesting} />;
}
