import { Server } from "lucide-preact";
import { api, type List, type Schema, useResource } from "../api/index.ts";
import { href, navigate } from "../shell/router.ts";
import {
  Badge,
  type Column,
  Empty,
  formatNumber,
  formatTime,
  Loaded,
  Page,
  Table,
} from "../ui/index.ts";

type Node = Schema<"Node">;

const POLL_MS = 2000;
/** From here a node leaves new groups of rooms to the others. */
const BUSY_PCT = 70;

export const useNodes = () => useResource(() => api.get<List<Node>>("/nodes"), [], POLL_MS);

export function StateBadge({ state }: Pick<Node, "state">) {
  if (state === "ready") return <Badge tone="success">Ready</Badge>;
  return state === "draining" ? (
    <Badge tone="warning">Draining</Badge>
  ) : (
    <Badge tone="danger">Silent</Badge>
  );
}

function Load({ id, load_pct: load }: Node) {
  return (
    <span class="node-load">
      <meter aria-label={`Load of node ${id}`} max={100} high={BUSY_PCT} optimum={0} value={load} />
      {load}%
    </span>
  );
}

const linkTo = ({ id }: Node) => href(["nodes", String(id)]);

const columns: Column<Node>[] = [
  {
    id: "id",
    header: "Node",
    width: 80,
    cell: (node) => <a href={linkTo(node)}>Node {node.id}</a>,
  },
  { id: "state", header: "State", width: 100, cell: (node) => <StateBadge state={node.state} /> },
  { id: "peer", header: "Address", cell: (node) => <code>{node.peer}</code> },
  { id: "load", header: "Load", width: 120, cell: (node) => <Load {...node} /> },
  {
    id: "rooms",
    header: "Rooms",
    width: 70,
    numeric: true,
    cell: (node) => formatNumber(node.rooms),
  },
  {
    id: "players",
    header: "Players",
    width: 74,
    numeric: true,
    cell: (node) => formatNumber(node.players),
  },
  { id: "revision", header: "Revision", width: 84, numeric: true, cell: (node) => node.revision },
  { id: "version", header: "Version", width: 76, cell: (node) => node.version },
  { id: "started", header: "Started", width: 190, cell: (node) => formatTime(node.started_ms) },
];

export function NodesPage() {
  return (
    <Page title="Nodes">
      <Loaded resource={useNodes()}>
        {({ data: nodes }) =>
          nodes.length > 0 ? (
            <>
              <p class="muted">
                Each room and player belongs to one node at a time, and any node passes requests on
                to it. A node that stays silent is taken over by the others, and leaves this list.
              </p>
              <Table
                label="Nodes"
                columns={columns}
                rows={nodes}
                rowKey={(node) => node.id}
                onRowClick={(node) => navigate(linkTo(node))}
              />
            </>
          ) : (
            <Empty
              icon={Server}
              title="This is a single server"
              text="It has every room and player. Servers that share a PostgreSQL database are listed here."
            />
          )
        }
      </Loaded>
    </Page>
  );
}
