// HTTP requests for rooms and players that another node owns.

import assert from "node:assert/strict";
import { test } from "node:test";
import { allPages, give, openStream, refused } from "../support/admin.mjs";
import { metricOf, ownerFirst, startAcquainted } from "../support/nodes.mjs";
import { eventually } from "../support/wait.mjs";

const keyed = (key) => ({ headers: { "idempotency-key": key } });

async function countOf(node, player, item) {
  const { data } = await node.must("GET", `/item-counts?player=${player}&item=${item}`);
  return data[0]?.count ?? 0;
}

/** Ada is in the station, and connected to its owner, which is first of the nodes. */
async function startWithAda(t, count) {
  const cluster = await startAcquainted(t, { nodes: count });
  const nodes = await ownerFirst(cluster.nodes, "room", "station");
  return { cluster, nodes, ada: await nodes[0].player("ada", "station") };
}

test("requests through a node that is not the owner", async (t) => {
  const { cluster, nodes, ada } = await startWithAda(t, 3);
  const [owner, front, other] = nodes;

  await t.test("reads, refusals and parameters are the owner's", async () => {
    assert.equal((await front.must("GET", "/players/ada")).online, true);
    assert.equal((await front.must("GET", "/rooms/station")).players[0].id, "ada");
    const bad = [front, owner].map((node) => node.http("POST", "/players/ada/actions", give("x")));
    const [relayed, direct] = await Promise.all(bad);
    assert.ok(relayed.status >= 400);
    assert.deepEqual([relayed.status, relayed.body], [direct.status, direct.body]);
    await front.must("POST", "/rooms/station/reset?to_spawn=1");
    const [line] = (await other.must("GET", "/admin-log")).data;
    assert.deepEqual([line.action, line.detail], ["POST /rooms/station/reset", { to_spawn: true }]);
  });

  await t.test("a write is logged once, under its caller's name", async () => {
    const { key } = await other.must("POST", "/keys", { name: "shop", role: "admin" });
    await front.must("POST", "/players/ada/actions", give("wire", 2), { key });
    assert.equal(await countOf(other, "ada", "wire"), 2);
    const lines = (await other.must("GET", "/admin-log")).data;
    assert.equal(lines.filter(({ actor }) => actor === "shop (key)").length, 1);
  });

  await t.test("the same key sent to every node at once acts once", async () => {
    for (const player of ["ada", "offline"]) {
      const before = await countOf(other, player, "wire");
      for (let order = 1; order <= 3; order++) {
        const path = `/players/${player}/actions`;
        const options = keyed(`${player}-${order}`);
        const answers = await Promise.all(
          [...nodes, ...nodes].map((node) => node.http("POST", path, give("wire"), options)),
        );
        assert.deepEqual(new Set(answers.map(({ status, text }) => `${status} ${text}`)).size, 1);
        assert.equal(
          answers.filter(({ headers }) => !headers.has("idempotent-replayed")).length,
          1,
        );
        assert.equal(await countOf(other, player, "wire"), before + order);
      }
    }
    const reused = front.http("POST", "/players/ada/actions", give("wire", 5), keyed("ada-1"));
    await refused(reused, 409, "key_reused");
    assert.deepEqual((await front.must("GET", "/leases?kind=key")).data, []);
  });

  await t.test("a test player is teleported", async () => {
    const { player } = await other.must("POST", "/play/token", {});
    await owner.player(player, "station");
    const moved = await front.must("POST", "/play/teleport", { player, pos: [1, 0, 1] });
    assert.deepEqual(moved.pos, [1, 0, 1]);
  });

  await t.test("a stack is returned, and a player erased", async () => {
    await other.must("POST", "/rooms", { id: "annex", layout: "station" });
    await other.player("bo", "annex");
    const { instances } = await front.must("POST", "/players/bo/actions", give("pry_bar"));
    await front.must("POST", `/instances/${instances[0].id}/return`, { player: "ada" });
    assert.equal(await countOf(front, "ada", "pry_bar"), 1);
    assert.match((await front.must("DELETE", "/players/bo")).alias, /^erased-/);
    await refused(owner.http("GET", "/players/bo"), 404, "unknown_player");
  });

  await t.test("a room is watched, until the watcher goes or the room does", async () => {
    const stream = await openStream(front, "/rooms/station/live");
    await stream.find(({ type }) => type === "room");
    await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
    await stream.find(({ type, player }) => type === "use" && player === "ada");

    const brief = await openStream(other, "/rooms/station/live");
    assert.equal(await metricOf(owner, "http_relayed_requests"), 2);
    brief.close();
    await eventually(async () => {
      await owner.must("POST", "/rooms/station/reset");
      return (await metricOf(owner, "http_relayed_requests")) === 1;
    });

    await other.must("DELETE", "/rooms/station");
    await stream.find(({ type, reason }) => type === "closing" && reason === "deleted");
    await stream.ended;
  });

  await cluster.audit();
});

test("a room that moves while it is watched and written to", async (t) => {
  const { cluster, nodes } = await startWithAda(t, 2);
  const [owner, front] = nodes;
  const streams = await Promise.all(nodes.map((node) => openStream(node, "/rooms/station/live")));
  let stopped = false;
  const stopping = owner.stop().finally(() => (stopped = true));
  let sent = 0;
  for (; !stopped; sent++)
    await front.must("POST", "/players/ada/actions", { actions: [{ type: "emit", name: "tick" }] });
  await stopping;

  for (const stream of streams)
    await stream.find(({ type, reason }) => type === "closing" && reason === "shutdown");
  await (await openStream(front, "/rooms/station/live")).find(({ type }) => type === "room");
  assert.equal((await allPages(front, "/events?type=emit")).length, sent);
  await cluster.audit();
});

test("an owner that dies", async (t) => {
  const { cluster, nodes } = await startWithAda(t, 2);
  const [owner, front] = nodes;
  const stream = await openStream(front, "/rooms/station/live");

  // So that the owner is killed while it saves.
  await cluster.database.sql(`
    CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN PERFORM pg_sleep(1.5); RETURN NEW; END';
    CREATE TRIGGER dawdle BEFORE INSERT ON admin_log FOR EACH ROW
      WHEN (NEW.detail LIKE '%wire%') EXECUTE FUNCTION dawdle()`);
  const order = () => front.http("POST", "/players/ada/actions", give("wire"), keyed("order"));
  const withKey = order();
  const withoutKey = front.http("POST", "/rooms/station/actions", {
    actions: [{ type: "emit", name: "wire" }],
  });
  await eventually(async () => (await metricOf(owner, "http_relayed_requests")) === 3);
  await owner.kill();

  const { message } = await refused(withoutKey, 502, "outcome_unknown");
  assert.match(message, /Idempotency-Key/);
  await stream.find(({ type, reason }) => type === "closing" && reason === "shutdown");

  // It never reaches the dead node, so it waits for the takeover, or is known not to have run.
  const later = await front.http("POST", "/players/ada/actions", give("pry_bar"));
  assert.ok([200, 503].includes(later.status), later.text);
  assert.equal(await countOf(front, "ada", "pry_bar"), later.status === 200 ? 1 : 0);

  if ((await withKey).status !== 200) await eventually(async () => (await order()).status === 200);
  assert.equal(await countOf(front, "ada", "wire"), 1);
  await (await openStream(front, "/rooms/station/live")).find(({ type }) => type === "room");
  await cluster.audit();
});
