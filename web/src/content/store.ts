// The saved content. It is read whole, so that searching, sorting and pickers need no requests.
import { signal } from "@preact/signals";
import { type Resource, send, useResource } from "../api/index.ts";
import type { Collection, Definition, Pack } from "./model/types.ts";

export const pack = signal<Pack>({});
let etag: string | null = null;
let lastRefresh: Promise<unknown> = Promise.resolve();

/** Refreshes run in turn, so that an older answer never replaces a newer. */
export function refreshPack(): Promise<Pack> {
  const refresh = lastRefresh.then(async () => {
    const response = await send("GET", "/content", {
      headers: etag ? { "If-None-Match": etag } : {},
    });
    if (response.status !== 304) {
      pack.value = await response.json();
      etag = response.headers.get("ETag");
    }
    return pack.peek();
  });
  lastRefresh = refresh.catch(() => {});
  return refresh;
}

/** Saves `content` in place of the pack that was last read. It is refused if that has changed. */
export async function replacePack(content: Pack): Promise<void> {
  await send("PUT", "/content", { body: content, headers: etag ? { "If-Match": etag } : {} });
}

/** The pack, kept up with colleagues' changes, and checked at once when `page` changes. */
export function usePack(page: string): Resource<Pack> {
  const resource = useResource(refreshPack, [page]);
  const current = pack.value;
  return { ...resource, data: etag === null ? undefined : current };
}

type Member<C extends Collection> = NonNullable<Pack[C]>[number];
const indexes = new WeakMap<Definition[], Map<string, Definition>>();

export function find<C extends Collection>(collection: C, id: unknown): Member<C> | undefined {
  const list: Definition[] | undefined = pack.value[collection];
  if (!list) return undefined;
  if (!indexes.has(list)) indexes.set(list, new Map(list.map((entry) => [entry.id, entry])));
  return indexes.get(list)?.get(id as string) as Member<C> | undefined;
}

/** Those that are not archived. */
export function inUse<C extends Collection>(collection: C): Member<C>[] {
  const list: Definition[] = pack.value[collection] ?? [];
  return list.filter((definition) => !definition.archived) as Member<C>[];
}
