import { api, type List, type Schema, useResource } from "../api/index.ts";
import { href } from "../shell/router.ts";
import { inCluster } from "./cluster.ts";

type Subject = Pick<Schema<"Lease">, "kind" | "id">;

const POLL_MS = 2000;

/** Which node has a room, a player or a store. Nothing on a single server. */
export function Owner(subject: Subject) {
  return inCluster.value ? <NodeLink {...subject} /> : null;
}

function NodeLink({ kind, id }: Subject) {
  const read = () => api.get<List<Schema<"Lease">>>("/leases", { kind, id });
  const lease = useResource(read, [kind, id], POLL_MS).data?.data[0];
  return lease ? (
    <a class="badge" data-tone="neutral" href={href(["nodes", String(lease.node)])}>
      On node {lease.node}
    </a>
  ) : null;
}
