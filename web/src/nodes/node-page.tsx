import { Server } from "lucide-preact";
import type { List, Schema } from "../api/index.ts";
import { href, type Params, useQuery } from "../shell/router.ts";
import { type Column, Empty, LinkButton, Page, PagedList, Tabs, usePages } from "../ui/index.ts";
import { StateBadge, useNodes } from "./nodes-page.tsx";

type Lease = Schema<"Lease">;

const PARENT = { label: "Nodes", href: "#/nodes" };

interface Kind {
  id: Lease["kind"];
  label: string;
  one: string;
  /** The parts of the address of its own page. */
  page?: (id: string) => string[];
}

const ROOMS: Kind = { id: "room", label: "Rooms", one: "Room", page: (id) => ["rooms", id] };
const KINDS: Kind[] = [
  ROOMS,
  { id: "player", label: "Players", one: "Player", page: (id) => ["players", id] },
  { id: "store", label: "Stores", one: "Store", page: (id) => ["stores", ...id.split("/")] },
  { id: "group", label: "Groups", one: "Group" },
  { id: "job", label: "Jobs", one: "Job" },
];

function Leases({ node, kind: { id: kind, label, one, page } }: { node: string; kind: Kind }) {
  const pages = usePages<List<Lease>>("/leases", { node, kind });
  const column: Column<Lease> = {
    id: "id",
    header: one,
    cell: ({ id }) => (page ? <a href={href(page(id))}>{id}</a> : id),
  };
  return (
    <PagedList
      label={label}
      pages={pages}
      columns={[column]}
      rowKey={(lease) => lease.id}
      empty={<Empty icon={Server} title={`This node has no ${label.toLowerCase()}`} />}
    />
  );
}

export function NodePage({ params: { number = "" } }: { params: Params }) {
  const [tab, setTab] = useQuery("kind", ROOMS.id);
  const kind = KINDS.find(({ id }) => id === tab) ?? ROOMS;
  const nodes = useNodes().data?.data;
  const node = nodes?.find(({ id }) => id === Number(number));
  const status = node && (
    <>
      <StateBadge state={node.state} />
      <code class="muted truncate">{node.peer}</code>
    </>
  );
  return (
    <Page title={`Node ${number}`} parent={PARENT} status={status}>
      {nodes && !node ? (
        <Empty
          icon={Server}
          title="There is no such node"
          text="It may have stopped. A server gets a new number each time that it starts."
        >
          <LinkButton href={PARENT.href}>See the nodes</LinkButton>
        </Empty>
      ) : (
        <>
          <Tabs label="What it has" tabs={KINDS} value={kind.id} onChange={setTab} />
          <Leases node={number} kind={kind} />
        </>
      )}
    </Page>
  );
}
