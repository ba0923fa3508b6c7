// Finding one's way among the nodes of a cluster, through the HTTP API.

import { startCluster } from "./cluster.mjs";
import { adminKey } from "./server.mjs";
import { eventually } from "./wait.mjs";

/** As startCluster(), once each node has its `id` and lists all the others. */
export async function startAcquainted(t, options) {
  const cluster = await startCluster(t, options);
  for (const node of cluster.nodes) {
    node.id = (await node.must("GET", "/status")).node;
    await eventually(
      async () => (await node.must("GET", "/nodes")).data.length === cluster.nodes.length,
    );
  }
  return cluster;
}

/** The nodes, with the one that has that lease first. */
export async function ownerFirst(nodes, kind, id) {
  const path = `/leases?kind=${kind}&id=${encodeURIComponent(id)}`;
  const lease = await eventually(async () => (await nodes[0].must("GET", path)).data[0], path);
  return nodes.toSorted((a, b) => (b.id === lease.node) - (a.id === lease.node));
}

/** One figure of /metrics, or undefined. */
export async function metricOf(node, name) {
  const headers = { authorization: `Bearer ${adminKey}` };
  const text = await (await fetch(`${node.adminUrl}/metrics`, { headers })).text();
  const [, value] = new RegExp(`^latch_${name} (.*)$`, "m").exec(text) ?? [];
  return value && Number(value);
}

export async function isReady(node) {
  const response = await fetch(`${node.adminUrl}/readyz`);
  await response.text();
  return response.ok;
}

/** Runs `meanwhile` while the node's process is stopped. */
export async function whilePaused(node, meanwhile) {
  node.process.kill("SIGSTOP");
  try {
    return await meanwhile();
  } finally {
    node.process.kill("SIGCONT");
  }
}
