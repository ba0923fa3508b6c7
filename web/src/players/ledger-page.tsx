import { BookText, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, useLoadedOnce } from "../api/index.ts";
import { usePack } from "../content/store.ts";
import type { Entry, EventsPage, JoinOrLeave } from "../live/types.ts";
import { currentQuery, setQuery, useQuery } from "../shell/router.ts";
import { Button, Card, Empty, Page, Paged, SearchInput, Select, useSearch } from "../ui/index.ts";
import { Timeline } from "./entries.tsx";
import { nameOfStore } from "./names.tsx";

const PAGE_SIZE = 200;
/** A filter may pass nothing for many pages of the feed. This many are read for one press. */
const REQUESTS_MAX = 25;
const TYPES = [
  { value: "", label: "Items, money and emitted" },
  { value: "item", label: "Items" },
  { value: "money", label: "Money" },
  { value: "emit", label: "Emitted" },
  { value: "join,leave", label: "Joins and leaves" },
];

interface Found {
  data: (Entry | JoinOrLeave)[];
  next: string | null;
}

async function search(filters: object, before?: Found): Promise<Found> {
  const data: Found["data"] = [];
  let after = before?.next ?? null;
  for (let asked = 0; asked < REQUESTS_MAX && data.length < PAGE_SIZE; asked++) {
    const page: EventsPage = await api.get("/events", { ...filters, limit: PAGE_SIZE, after });
    for (const event of page.data) if (event.type !== "use") data.push(event);
    after = page.next;
    if (!after) break;
  }
  return { data: [...(before?.data ?? []), ...data], next: after };
}

/** The lasting record, oldest first: for finding what became of an order, or of a player's money. */
export function LedgerPage() {
  usePack("ledger");
  const [type, setType] = useQuery("type");
  const [player, setPlayer] = useQuery("player");
  const [ref, setRef] = useQuery("ref");
  const { store, key } = currentQuery();
  const filters = {
    type: type || undefined,
    player: useSearch(player),
    ref: useSearch(ref),
    store,
    key,
  };
  const first = useLoadedOnce(() => search(filters), [JSON.stringify(filters)]);
  const [grown, setGrown] = useState<{ from?: Found; to: Found }>();
  const data = grown && grown.from === first.data ? grown.to : first.data;
  const more = async () => setGrown({ from: first.data, to: await search(filters, data) });

  const empty = data?.next ? (
    <p class="muted">Nothing so far, but there is more to search.</p>
  ) : (
    <Empty
      icon={BookText}
      title={type || player || ref || store ? "No entries match" : "Nothing has been entered yet"}
      text="Every change to an item or a balance is listed here, with what content emits."
    />
  );
  return (
    <Page title="Ledger">
      <div class="row wrap">
        <Select aria-label="Kind" options={TYPES} value={type} onChange={setType} />
        <SearchInput label="A player’s id" value={player} onChange={setPlayer} />
        <SearchInput label="A reference, such as an order’s id" value={ref} onChange={setRef} />
        {store && (
          <Button
            icon={X}
            title="Show every store"
            onClick={() => setQuery({ store: null, key: null })}
          >
            <span class="truncate">
              Only {nameOfStore(store)} {key && `“${key}”`}
            </span>
          </Button>
        )}
      </div>
      <Paged pages={{ ...first, data, more }} empty={empty}>
        {(entries) => (
          <Card title="Oldest first" class="timeline-card">
            <Timeline entries={entries} />
          </Card>
        )}
      </Paged>
    </Page>
  );
}
