// What relayed clients see when the node that holds their room dies, stalls or stops.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  carried,
  LatchClient,
  LatchHost,
  record,
  settings,
} from "../clients/typescript/support.mjs";
import { give } from "../support/admin.mjs";
import { makeToken } from "../support/server.mjs";
import { eventually, sleep } from "../support/wait.mjs";
import { roomOnEach, startYards, timesLogged } from "./relay-support.mjs";

async function connect(t, Endpoint, node, claims) {
  const endpoint = new Endpoint({ ...settings, url: node.gameUrl, token: await makeToken(claims) });
  t.after(() => endpoint.disconnect());
  return endpoint;
}

const wires = ({ inventory }) => inventory.instances.reduce((sum, { count }) => sum + count, 0);
const toStash = [{ type: "give", item: "wire", to: { type: "stash" } }];
const stashed = async (node, { id }) =>
  (await node.must("GET", `/players/${id}`)).instances
    .filter(({ place }) => place.type === "stash")
    .reduce((sum, { count }) => sum + count, 0);

// They mostly wait, so they run together.
describe("when a node fails", { concurrency: true }, () => {
  test("when an owner is killed, its players are back within 10 s, and no others notice", async (t) => {
    const cluster = await startYards(t);
    const [front, owner] = cluster.nodes;
    const rooms = await roomOnEach(cluster);
    const ada = await connect(t, LatchClient, front, { sub: "ada" });
    await ada.join(rooms[1]);
    await front.must("POST", "/players/ada/actions", give("wire", 3));
    const host = await front.host();
    await host.must("join", { player: "cy", room: rooms[1] });
    await host.must("join", { player: "di", room: rooms[2] });
    const bystander = await front.player("bo", rooms[2]);

    const killedMs = performance.now();
    await owner.kill();
    await host.next("closing", { reason: "shutdown" });
    await bystander.must("refresh");
    await ada.drop(ada.inventory.instances[0].id, { count: 1 });
    const backMs = performance.now() - killedMs;
    t.diagnostic(`Back after ${Math.round(backMs)} ms`);
    assert.ok(backMs < 10_000);
    assert.deepEqual([ada.room.id, carried(ada)], [rooms[1], ["2 wire"]]);
    await bystander.must("refresh");
    await cluster.audit();
  });

  test("requests for an owner that lives and cannot be reached are refused after 8 s", async (t) => {
    const cluster = await startYards(t, { nodes: 1 });
    const [owner] = cluster.nodes;
    await owner.player("ada", { room: "yard", layout: "yard" });
    // Each now advertises a port of its own that is no peer port.
    await cluster.database.sql(`UPDATE nodes SET peer = '${owner.admin}'`);
    const flags = ["--guests", "--peer-advertise", owner.admin];
    const front = await cluster.addNode({ flags });

    const host = await front.host();
    const startMs = performance.now();
    const [join, login] = await Promise.all([
      host.request("join", { player: "ada", room: "yard" }),
      (await front.connect()).request("hello", {
        protocol: 1,
        token: await makeToken({ sub: "ada" }),
      }),
      host.must("join", { player: "bo", room: "other", layout: "yard" }),
    ]);
    assert.deepEqual([join.reason, login.reason], ["overloaded", "overloaded"]);
    assert.ok(performance.now() - startMs > 7900);
    assert.equal(timesLogged(front, "peer_linked"), 0);
    await host.must("refresh", { player: "bo" });
  });

  test("a frozen owner's clients are sent away, and it exits when it wakes", async (t) => {
    const cluster = await startYards(t, { nodes: 2 });
    const [front, owner] = cluster.nodes;
    const [, room] = await roomOnEach(cluster);
    const ada = await front.player("ada", room);
    const frozen = owner.process;
    owner.process = undefined;
    t.after(() => frozen.kill("SIGKILL"));
    frozen.kill("SIGSTOP");
    ada.send({ type: "move", pos: [9, 0, 0] });
    await ada.next("closing", { reason: "shutdown" });
    await front.player("ada", room);
    frozen.kill("SIGCONT");
    assert.equal(await owner.exited, 1);
    assert.deepEqual((await front.must("GET", "/players/ada")).pos, [0, 0, 0]);
  });

  test("a node that reaches neither of two others drains, until it reaches one", async (t) => {
    const cluster = await startYards(t, { nodes: 2 });
    const [first] = cluster.nodes;
    const { sql } = cluster.database;
    const peer = await sql("SELECT peer FROM nodes WHERE id = 1");
    await sql(`UPDATE nodes SET peer = '${first.admin}'`);
    const alone = await cluster.addNode({ flags: ["--peer-advertise", first.admin] });
    const isReady = async (node) => (await fetch(`${node.adminUrl}/readyz`)).ok;
    await eventually(async () => timesLogged(alone, "cut_off") && !(await isReady(alone)));
    assert.equal(await isReady(first), true);
    await sql(`UPDATE nodes SET peer = '${peer}' WHERE id = 1`);
    await eventually(() => isReady(alone));
  });
});

test("restarting each node in turn loses no request, and closes only that node's sockets", async (t) => {
  const cluster = await startYards(t);
  const rooms = await roomOnEach(cluster);
  const [front, ...others] = cluster.nodes;
  const host = await connect(t, LatchHost, front, { sub: "host", role: "host" });
  const ada = await connect(t, LatchClient, front, { sub: "ada" });
  const hosted = rooms.map((_, i) => host.player(`npc${i}`));
  for (const [i, each] of hosted.entries()) await each.join(rooms[i]);
  await ada.join(rooms[1]);
  await front.must("POST", "/players/ada/actions", give("wire", 1));
  // The host has no more to do with this one, which must not tie it to that node.
  await host.player("gone").join(rooms[2]);
  await host.remove("gone");
  const statuses = [host, ada].map((each) => record(each, "status"));

  let restarting = true;
  const granted = hosted.map(() => 0);
  async function repeat(step) {
    for (; restarting; await sleep(5)) await step();
  }
  async function restartEach() {
    for (const node of others) await node.restart();
    assert.deepEqual(statuses, [[], []]);
    await front.restart({ samePorts: true });
    await Promise.all([ada, ...hosted].map((each) => each.refresh()));
  }
  await Promise.all([
    restartEach().finally(() => {
      restarting = false;
    }),
    repeat(async () => {
      await ada.transfer(ada.inventory.instances[0].id, { type: "carried", slot: 1 });
      await ada.transfer(ada.inventory.instances[0].id, { type: "carried", slot: 0 });
    }),
    ...hosted.map((each, i) =>
      repeat(async () => {
        each.move([granted[i] % 7, 0, 0]);
        await each.act(toStash);
        granted[i]++;
      }),
    ),
  ]);
  assert.deepEqual(await Promise.all(hosted.map((each) => stashed(front, each))), granted);
  assert.equal(wires(ada), 1);
  for (const node of cluster.nodes) assert.doesNotMatch(node.stderr, /drain_unfinished/);
  await cluster.audit();
});
