import { History } from "lucide-preact";
import type { List } from "../../api/index.ts";
import { href, navigate, type Params } from "../../shell/router.ts";
import {
  Badge,
  type Column,
  Empty,
  formatTime,
  LinkButton,
  Page,
  Paged,
  Table,
  usePages,
} from "../../ui/index.ts";
import { describeChanges } from "../editing/review.tsx";
import type { Revision } from "../model/types.ts";
import { RevisionPanel } from "./panel.tsx";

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
  const pages = usePages<List<Revision>>("/revisions");
  const current = pages.data?.data[0]?.revision;

  function changed() {
    pages.reload();
    navigate("#/revisions");
  }

  const empty = (
    <Empty
      icon={History}
      title="Nothing has been saved yet"
      text="Every save is kept here, to compare and to go back to."
    >
      <LinkButton kind="primary" href="#/items">
        Make an item
      </LinkButton>
    </Empty>
  );
  return (
    <Page title="Revisions">
      <Paged pages={pages} empty={empty}>
        {(rows) => (
          <Table
            label="Revisions"
            columns={columnsFor(current)}
            rows={rows}
            rowKey={({ revision }) => revision}
            onRowClick={({ revision }) => navigate(href(["revisions", `${revision}`]))}
          />
        )}
      </Paged>
      {number && current !== undefined && (
        <RevisionPanel key={number} number={Number(number)} current={current} onChanged={changed} />
      )}
    </Page>
  );
}
