import { useEffect, useState } from "preact/hooks";
import { ApiError, api, signedOut } from "../api/index.ts";
import { nameOfItem } from "../players/names.tsx";
import type { Happening } from "./happenings.ts";
import { learnObjectName } from "./object-names.ts";
import { type Entry, type EventsPage, isEntry } from "./types.ts";

const KEPT_MAX = 2000;
const PAGE_SIZE = 1000;
const REST_MS = 1000;
const CURSOR_EXPIRED = 410;

export type KeyedEntry = Entry & { key: string };

/** What lies on the ground is an object that is named for its item. */
function learnGround(entry: Entry): void {
  if (entry.type !== "item") return;
  for (const end of [entry.from, entry.to])
    if (end?.room && end.place.type === "ground" && end.place.object)
      learnObjectName(end.room, end.place.object, nameOfItem(entry.item));
}

/**
 * What has been entered in the ledger or emitted since the page opened, newest first.
 * It polls: a browser opens only six connections to a server, and a room's page holds two already.
 */
export function useEntries(room?: string): (KeyedEntry | Happening)[] {
  const [all, setAll] = useState<(KeyedEntry | Happening)[]>([]);
  useEffect(() => {
    let after = "now";
    let timer: number | undefined;
    let stopped = false;
    setAll([]);

    async function read() {
      const page = await api.get<EventsPage>("/events", { room, after, limit: PAGE_SIZE });
      const fresh: (KeyedEntry | Happening)[] = page.data
        .filter(isEntry)
        .map((entry) => ({ ...entry, key: entry.cursor ?? "" }));
      fresh.filter(isEntry).forEach(learnGround);
      after = page.cursor;
      // Where more is saved than can be read, the present matters more than the backlog.
      const last = page.data[PAGE_SIZE - 1];
      if (last) {
        after = "now";
        fresh.push({ type: "gap", at_ms: last.at_ms, key: `gap ${page.cursor}` });
      }
      if (fresh.length > 0 && !stopped)
        setAll((last) => [...fresh.toReversed(), ...last].slice(0, KEPT_MAX));
    }

    async function poll() {
      // The stream's badge already says when the server is out of reach.
      if (!document.hidden && !signedOut.peek())
        await read().catch((error) => {
          if (error instanceof ApiError && error.status === CURSOR_EXPIRED) after = "now";
        });
      if (!stopped) timer = setTimeout(poll, REST_MS);
    }

    void poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [room]);
  return all;
}
