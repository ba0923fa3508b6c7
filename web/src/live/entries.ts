import { useEffect, useState } from "preact/hooks";
import { ApiError, api, signedOut } from "../api/index.ts";
import type { Entry, EventsPage } from "./types.ts";

const KEPT_MAX = 2000;
const PAGE_SIZE = 1000;
const REST_MS = 1000;
const CURSOR_EXPIRED = 410;

export type KeyedEntry = Entry & { key: string };

/**
 * What has been entered in the ledger or emitted since the page opened, newest first.
 * It polls: a browser opens only six connections to a server, and a room's page holds two already.
 */
export function useEntries(room?: string): KeyedEntry[] {
  const [all, setAll] = useState<KeyedEntry[]>([]);
  useEffect(() => {
    let after = "now";
    let timer: number | undefined;
    let stopped = false;
    setAll([]);

    async function read() {
      const page = await api.get<EventsPage>("/events", { room, after, limit: PAGE_SIZE });
      // Where more is saved than can be read, the present matters more than the backlog.
      after = page.data.length === PAGE_SIZE ? "now" : page.cursor;
      const fresh = page.data.flatMap((event) =>
        event.type === "use" ? [] : { ...event, key: event.cursor },
      );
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
