import { History } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, type List, useResource } from "../../api/index.ts";
import { href, navigate, type Params } from "../../shell/router.ts";
import {
  Badge,
  Button,
  type Column,
  Empty,
  formatTime,
  LinkButton,
  Loaded,
  Page,
  Table,
} from "../../ui/index.ts";
import { describeChanges } from "../editing/review.tsx";
import type { Revision } from "../model/types.ts";
import { RevisionPanel } from "./panel.tsx";

const PAGE_SIZE = 100;
const NAMED_MAX = 6;

function columnsFor(current?: number): Column<Revision>[] {
  return [
    {
      id: "revision",
      header: "Revision",
      width: 140,
      cell: ({ revision }) => (
        <div class="row">
          <a href={href(["revisions", `${revision}`])}>#{revision}</a>
          {revision === current && <Badge tone="success">In use</Badge>}
        </div>
      ),
    },
    { id: "at", header: "Saved", width: 210, cell: ({ at_ms }) => formatTime(at_ms) },
    { id: "author", header: "By", width: 150, cell: ({ author }) => author },
    {
      id: "changes",
      header: "Changes",
      width: 190,
      cell: ({ changes }) => describeChanges(changes),
    },
    {
      id: "what",
      header: "To",
      cell: ({ changes: { entries } }) => (
        <span class="muted">
          {entries
            .slice(0, NAMED_MAX)
            .map(({ id, collection }) => id ?? collection)
            .join(", ")}
          {entries.length > NAMED_MAX && ", …"}
        </span>
      ),
    },
  ];
}

export function RevisionsPage({ params: { number } }: { params: Params }) {
  const newest = useResource(() => api.get<List<Revision>>("/revisions", { limit: PAGE_SIZE }), []);
  const [older, setOlder] = useState<List<Revision>>();
  const current = newest.data?.data[0]?.revision;
  const next = (older ?? newest.data)?.next;

  async function showMore() {
    const page = await api.get<List<Revision>>("/revisions", { limit: PAGE_SIZE, after: next });
    setOlder({ data: [...(older?.data ?? []), ...page.data], next: page.next });
  }

  function restored() {
    setOlder(undefined);
    newest.reload();
    navigate("#/revisions");
  }

  return (
    <Page title="Revisions">
      <Loaded resource={newest}>
        {({ data }) =>
          data.length === 0 ? (
            <Empty
              icon={History}
              title="Nothing has been saved yet"
              text="Every save is kept here, to compare and to go back to."
            >
              <LinkButton kind="primary" href="#/items">
                Make an item
              </LinkButton>
            </Empty>
          ) : (
            <Table
              label="Revisions"
              columns={columnsFor(current)}
              rows={[...data, ...(older?.data ?? [])]}
              rowKey={({ revision }) => revision}
              onRowClick={({ revision }) => navigate(href(["revisions", `${revision}`]))}
            />
          )
        }
      </Loaded>
      {next && (
        <div class="row">
          <Button onClick={showMore}>Show older</Button>
        </div>
      )}
      {number && current !== undefined && (
        <RevisionPanel
          key={number}
          number={Number(number)}
          current={current}
          onRestored={restored}
        />
      )}
    </Page>
  );
}
