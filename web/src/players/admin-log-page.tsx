import { ScrollText } from "lucide-preact";
import type { List } from "../api/index.ts";
import { href } from "../shell/router.ts";
import {
  ask,
  Button,
  type Column,
  Dialog,
  Empty,
  formatTime,
  PagedListPage,
  usePages,
} from "../ui/index.ts";
import "./players.css";

interface Change {
  at_ms: number;
  actor: string;
  action: string;
  detail: { revision?: number } | null;
}

function showDetail({ action, detail }: Change) {
  void ask<void>((done) => (
    <Dialog title={action} size="wide" onClose={done}>
      <pre class="log-detail">{JSON.stringify(detail, null, 2)}</pre>
    </Dialog>
  ));
}

/** Just the values, which mostly speak for themselves: "give wire 3". */
const gist = (value: unknown): string =>
  value && typeof value === "object" ? Object.values(value).map(gist).join(" ") : `${value}`;

function Detail({ change }: { change: Change }) {
  const { detail } = change;
  if (!detail || Object.keys(detail).length === 0) return null;
  if (detail.revision)
    return <a href={href(["revisions", `${detail.revision}`])}>Revision {detail.revision}</a>;
  return (
    <div class="row">
      <span class="grow truncate muted">{gist(detail).slice(0, 200)}</span>
      <Button small onClick={() => showDetail(change)}>
        Show
      </Button>
    </div>
  );
}

const columns: Column<Change>[] = [
  { id: "when", header: "When", width: 220, cell: (change) => formatTime(change.at_ms) },
  { id: "who", header: "Who", width: 140, cell: (change) => change.actor },
  { id: "what", header: "What", cell: ({ action }) => <code title={action}>{action}</code> },
  { id: "detail", header: "Detail", cell: (change) => <Detail change={change} /> },
];

export function AdminLogPage() {
  const pages = usePages<List<Change>>("/admin-log");
  const empty = (
    <Empty
      icon={ScrollText}
      title="Nobody has changed anything"
      text="Each change made here or through the API is listed, with who made it."
    />
  );
  return (
    <PagedListPage
      title="Admin log"
      label="Changes"
      pages={pages}
      columns={columns}
      empty={empty}
    />
  );
}
