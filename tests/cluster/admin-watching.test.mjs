// What the admin watches is the whole cluster, from any node.

import assert from "node:assert/strict";
import { test } from "node:test";
import { allPages, openStream, refused } from "../support/admin.mjs";
import { isReady, metricOf, startAcquainted, whilePaused } from "../support/nodes.mjs";
import { runLatch } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";
import { emit } from "../support/webhook.mjs";

const refusals = (stream) =>
  stream.entries.filter(({ type }) => type === "refusal").map(({ player }) => player);

test("watching two nodes", async (t) => {
  const { nodes, database } = await startAcquainted(t, { nodes: 2 });
  const [first, second] = nodes;
  for (const node of nodes)
    await node.must("POST", "/rooms", { id: `room_${node.id}`, layout: "station" });
  const ada = await first.player("ada-lovelace", `room_${first.id}`);
  const bo = await second.player("bo", `room_${second.id}`);
  const fumble = (player) => player.request("interact", { object: "nothing", option: "open" });

  await t.test("the nodes, and what each has", async () => {
    await eventually(async () =>
      (await second.must("GET", "/nodes")).data.every(
        ({ state, players, revision }) => state === "ready" && players === 1 && revision === 1,
      ),
    );
    const players = await first.must("GET", `/leases?node=${second.id}&kind=player`);
    assert.deepEqual(players.data, [{ kind: "player", id: "bo", node: second.id }]);
    const all = (await first.must("GET", "/leases")).data;
    assert.ok(all.length > 4);
    assert.deepEqual(await allPages(second, "/leases?limit=2"), all);
    await refused(first.http("GET", "/leases?kind=rooms"), 400, "bad_request");
    await refused(first.http("GET", "/leases?id=bo"), 400, "bad_request");

    assert.ok(await isReady(first));
    assert.equal(await metricOf(first, "node_id"), first.id);
    assert.equal(await metricOf(first, "cluster_nodes"), 2);
    assert.equal(await metricOf(first, "players_online"), 1);
  });

  await t.test("who is online, and the statistics", async () => {
    await Promise.all([fumble(ada), fumble(bo)]);
    for (const node of nodes) {
      const { data } = await node.must("GET", "/players");
      assert.deepEqual(
        data.map(({ online }) => online),
        [true, true],
      );
      assert.equal((await node.must("GET", "/status")).players_online, 2);
      const stats = await eventually(async () => {
        const stats = await node.must("GET", "/stats");
        const sampled = stats.samples.reduce((sum, it) => sum + (it.refusals.no_object ?? 0), 0);
        return sampled === 2 && stats.samples.at(-1).players_online === 2 && stats;
      });
      assert.equal(stats.refusals.no_object, 2);
      const times = stats.samples.map(({ at_ms }) => at_ms);
      assert.deepEqual(times, [...new Set(times)].toSorted());
    }
  });

  await t.test("the live stream goes on from any node, with no gap or repeat", async () => {
    const stream = await openStream(first, "/live?after=now");
    await fumble(bo);
    await stream.until(() => refusals(stream).length === 1);
    await fumble(ada);
    await stream.until(() => refusals(stream).length === 2);
    stream.close();
    assert.deepEqual(refusals(stream), ["bo", "ada-lovelace"]);

    await Promise.all([fumble(ada), fumble(bo)]);
    const headers = { "last-event-id": stream.lastId };
    const resumed = await openStream(second, "/live", { headers });
    await resumed.until((entries) => entries.length >= 2);
    assert.deepEqual(refusals(resumed).toSorted(), ["ada-lovelace", "bo"]);
    assert.equal(resumed.entries.length, 2);

    const narrowed = await openStream(first, "/live?player=bo&type=refusal");
    await narrowed.until((entries) => entries.length >= 3);
    assert.deepEqual(refusals(narrowed), ["bo", "bo", "bo"]);
  });

  await t.test("the event feed's stream has other nodes' events", async () => {
    const stream = await openStream(first, "/events?after=now&type=emit");
    await emit(second, ["far"], { player: "bo" });
    await stream.find(({ name }) => name === "far");
  });

  await t.test("faults, newest first", async () => {
    const source = "return { run = function() error('out of cheese') end }";
    await first.must("PUT", "/scripts/broken", { source });
    const actions = [{ type: "script", script: "broken" }];
    for (const node of nodes) {
      const run = node.http("POST", `/rooms/room_${node.id}/actions`, { actions });
      await refused(run, 409, "content_error");
    }
    const { data } = await second.must("GET", "/faults");
    assert.deepEqual(
      data.map(({ room }) => room).toSorted(),
      nodes.map(({ id }) => `room_${id}`).toSorted(),
    );
    const times = data.map(({ at_ms }) => at_ms);
    assert.deepEqual(times, times.toSorted().toReversed());
  });

  await t.test("a node that does not answer is left out, and named", async () => {
    const { headers, body } = await whilePaused(second, async () => {
      await first.must("GET", "/stats");
      return first.http("GET", "/status");
    });
    assert.equal(headers.get("latch-nodes-missing"), `${second.id}`);
    assert.equal(body.players_online, 1);

    // It took no samples for those two seconds, and has the other's in their place.
    const timesAt = async (node) =>
      (await node.must("GET", "/stats")).samples.map(({ at_ms }) => at_ms);
    const times = await eventually(async () => {
      const times = await timesAt(first);
      return times.at(-1) > body.now_ms + 1000 && times;
    });
    assert.deepEqual((await timesAt(second)).slice(0, times.length), times);
  });

  await t.test("an erased player is in no node's live log", async () => {
    await ada.must("join", { room: `room_${second.id}` });
    await fumble(ada);
    const { alias } = await first.must("DELETE", "/players/ada-lovelace");
    const stream = await openStream(first, `/live?player=${alias}&type=refusal`);
    await stream.until((entries) => entries.length === 4);
    assert.doesNotMatch(JSON.stringify(stream.entries), /lovelace/);
  });

  await t.test("backups are refused, with the reason", async () => {
    for (const [method, path] of [
      ["GET", "/backups"],
      ["POST", "/backups"],
      ["GET", "/backups/a"],
    ])
      assert.match(
        (await refused(first.http(method, path), 404, "not_found")).message,
        /PostgreSQL/,
      );
    const serve = await runLatch(["serve", "--database", database.url, "--backup-every", "1h"]);
    assert.notEqual(serve.status, 0);
    assert.match(serve.stderr, /--backup-every.*PostgreSQL/);
  });
});
