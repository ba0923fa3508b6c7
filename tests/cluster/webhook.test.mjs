// One node at a time sends the webhook, and it sends every node's events.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isReady, metricOf, ownerFirst, startAcquainted } from "../support/nodes.mjs";
import { startPostgres } from "../support/postgres.mjs";
import { eventually } from "../support/wait.mjs";
import {
  assertDelivered,
  emit,
  flagsFor,
  hang,
  reportWhen,
  startReceiver,
  status,
  webhookSecret,
} from "../support/webhook.mjs";

const optionsFor = (receiver) => ({
  flags: flagsFor(receiver, "--webhook-types", "emit"),
  env: { LATCH_WEBHOOK_SECRET: webhookSecret },
});

test("the sender dies with a batch out, and the next goes on from that batch", async (t) => {
  const receiver = await startReceiver(t);
  const cluster = await startAcquainted(t, { nodes: 3, ...optionsFor(receiver) });
  const [sender, ...others] = await ownerFirst(cluster.nodes, "job", "webhook");
  const emitOn = (node, name) => emit(node, [name], { player: `player_${node.id}` });

  await emitOn(others[0], "a");
  await emitOn(sender, "b");
  await emitOn(others[1], "c");
  await assertDelivered(others[0], receiver, ["a", "b", "c"]);
  assert.equal(new Set(receiver.requests.map(({ id }) => id)).size, receiver.requests.length);
  for (const node of cluster.nodes) {
    const { webhook } = await node.must("GET", "/webhook");
    assert.deepEqual([webhook.node, webhook.delivered_events], [sender.id, 3]);
    assert.equal(await metricOf(node, "webhook_sending"), Number(node === sender));
  }

  receiver.answer = hang;
  const sent = receiver.requests.length;
  await emitOn(others[0], "d");
  const unanswered = await receiver.request(sent);
  await sender.kill();
  receiver.answer = status(204);
  await emitOn(others[1], "e");
  assert.equal((await receiver.request(sent + 1)).id, unanswered.id);
  await assertDelivered(others[1], receiver, ["a", "b", "c", "d", "e"]);
});

test("a batch that waits loses the name of a player whom another node erases", async (t) => {
  const receiver = await startReceiver(t, status(503));
  const cluster = await startAcquainted(t, { nodes: 2, ...optionsFor(receiver) });
  const [, other] = await ownerFirst(cluster.nodes, "job", "webhook");
  await emit(other, ["a"], { player: "ada-lovelace" });
  await reportWhen(other, (webhook) => webhook.failing);
  const { alias } = await other.must("DELETE", "/players/ada-lovelace");
  const again = await eventually(() => receiver.requests.find(({ text }) => text.includes(alias)));
  assert.doesNotMatch(again.text, /lovelace/);
  assert.equal(again.id, receiver.requests[0].id);
});

test("a node that has lapsed sends nothing until it is back", async (t) => {
  const postgres = await startPostgres(t);
  const receiver = await startReceiver(t, hang);
  const cluster = await startAcquainted(t, { nodes: 1, postgres, ...optionsFor(receiver) });
  const [node] = cluster.nodes;
  await emit(node, ["a"]);
  const { response } = await receiver.request(0);
  await postgres.stop();
  await eventually(async () => !(await isReady(node)));

  receiver.answer = status(204);
  status(503)(response);
  // The retry is due within a second, and the backlog's age counts seconds.
  await eventually(async () => (await metricOf(node, "webhook_failures_total")) === 1);
  const age = await metricOf(node, "webhook_backlog_age_seconds");
  await eventually(async () => (await metricOf(node, "webhook_backlog_age_seconds")) >= age + 3);
  assert.equal(receiver.requests.length, 1);

  await postgres.start();
  await assertDelivered(node, receiver, ["a"]);
  await node.stop();
});
