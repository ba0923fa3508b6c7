// For tests of the relay: rooms that are known to be on different nodes, and who holds what.

import assert from "node:assert/strict";
import { yardContent } from "../../clients/scenarios/packs/yard.mjs";
import { startCluster } from "../support/cluster.mjs";
import { adminKey } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

export async function metric(node, name) {
  const headers = { authorization: `Bearer ${adminKey}` };
  const text = await (await fetch(`${node.adminUrl}/metrics`, { headers })).text();
  return Number(text.split(`\nlatch_${name} `)[1].split("\n")[0]);
}

export const timesLogged = (node, event) => node.stderr.split(` ${event}: `).length - 1;

export const allLinked = ({ nodes }) =>
  eventually(() => nodes.every((node) => timesLogged(node, "peer_linked") >= nodes.length - 1));

/** The yard of the clients' tests, where players can trade. */
export function relayContent() {
  const pack = yardContent();
  pack.interactables.push({
    id: "person",
    exclusive: false,
    shape: { box: [0.6, 1.8, 0.6] },
    options: [{ id: "trade", trade: true }],
  });
  pack.rules.player_interactable = "person";
  return pack;
}

let count = 0;
export const unique = (prefix) => `${prefix}-${++count}`;

/** A new room on each node, in the order of the nodes. */
export async function roomOnEach(cluster, layout = "yard") {
  const rooms = cluster.nodes.map(() => unique("room"));
  for (const [i, node] of cluster.nodes.entries())
    await node.must("POST", "/rooms", { id: rooms[i], layout });
  const holders = await cluster.database.sql(
    `SELECT count(DISTINCT node) FROM leases WHERE kind = 'room' AND id IN ('${rooms.join("', '")}')`,
  );
  assert.equal(holders, `${rooms.length}`, "Each room is on a node of its own");
  return rooms;
}

export async function startYards(t, options) {
  const cluster = await startCluster(t, { content: relayContent(), ...options });
  await allLinked(cluster);
  return cluster;
}
