// Clients whose sockets are on one node, and whose players are on another.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { give } from "../support/admin.mjs";
import { makeToken } from "../support/server.mjs";
import { holdCommits } from "../support/stored.mjs";
import { eventually, sleep } from "../support/wait.mjs";
import { metric, relayContent, roomOnEach, startYards, unique } from "./relay-support.mjs";

const shout = { type: "cue", name: "noise", to: "room", data: { text: "x".repeat(900) } };
const hello = async (node, credentials) =>
  (await node.connect()).request("hello", { protocol: 1, ...credentials });

describe("through another node", () => {
  let cluster, front, owner, third;
  before(async () => {
    const flags = ["--guests", "--max-messages-per-second", "100000"];
    cluster = await startYards(null, { flags: [...flags, "--max-send-queue-bytes", "300000"] });
    [front, owner, third] = cluster.nodes;
  });
  after(() => cluster.audit().finally(() => cluster.close()));

  /** Each lap's presses tell whether the silent move before them has run, and none after. */
  function laps(rooms, count, player) {
    const read = { type: "interact", player, object: "sign", option: "read" };
    return Array.from({ length: count }, (_, lap) => [
      [{ type: "join", player, room: rooms[lap % rooms.length] }, "ok"],
      [read, "out_of_reach"],
      [{ type: "move", player, pos: [30, 0, 0], look: [0, 0, 1] }],
      [read, "ok"],
      [{ type: "move", player, pos: [0, 0, 0] }],
      [{ type: "select", player, slot: "none" }, "bad_request"],
      [read, "out_of_reach"],
    ]).flat();
  }

  async function sendAll(client, steps, prefix, batch) {
    const messages = steps.map(([message, outcome], i) =>
      outcome ? { ...message, id: `${prefix}${i}` } : message,
    );
    for (let at = 0; at < messages.length; at += batch) {
      client.socket.send(JSON.stringify({ messages: messages.slice(at, at + batch) }));
      // So that some are on their way each time that the player moves on.
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    const replies = () => client.all("reply", ({ id }) => `${id}`.startsWith(prefix));
    const expected = steps.flatMap(([, outcome], i) => (outcome ? [[prefix + i, outcome]] : []));
    await client.until(() => replies().length >= expected.length);
    assert.deepEqual(client.all("reply", { id: undefined }), [], "No move was refused");
    return [replies().map(({ id, reason }) => [id, reason ?? "ok"]), expected];
  }

  test("a player's messages run once and in order, however often they change node", async () => {
    const rooms = await roomOnEach(cluster);
    for (const batch of [1, 500]) {
      const ada = await front.player(unique("ada"));
      assert.deepEqual(...(await sendAll(ada, laps(rooms, 18), "a", batch)));
      assert.equal(ada.all("cue", { name: "text" }).length, 18);
      const moves = ada.messages.filter(({ type }) => ["room", "left", "cue"].includes(type));
      const lap = (i) => ["room", "cue", "left"].map((type) => `${type} ${rooms[i % 3]}`);
      assert.deepEqual(
        moves.map(({ type, room }) => `${type} ${room}`),
        Array.from({ length: 18 }, (_, i) => lap(i))
          .flat()
          .slice(0, -1),
      );
      await ada.close();
    }
  });

  test("so do those of each of a host's players", async () => {
    const rooms = await roomOnEach(cluster);
    const host = await front.host();
    const plays = [0, 1, 2, 3].map(async (i) => {
      const theirs = i % 2 ? rooms : [...rooms].reverse();
      const steps = laps(theirs, 9, unique("npc")).filter(([, it]) => it !== "bad_request");
      assert.deepEqual(...(await sendAll(host, steps, `p${i}-`, 3)));
    });
    await Promise.all(plays);
    for (const room of rooms) {
      await host.must("act", { room, actions: [{ type: "cue", name: "bell", to: "room" }] });
      await host.refused("bad_request", "act", { room, actions: [{ type: "nothing" }] });
    }
    await host.close();
  });

  test("a refusal waits for nothing more than a move before it", async () => {
    const [, room] = await roomOnEach(cluster);
    const ada = await front.player(unique("ada"), room);
    ada.send({ type: "move", pos: [1, 0, 0] });
    assert.equal((await ada.requestUnchecked("dance")).reason, "bad_request");
    await ada.close();
  });

  test("a key is the same request through any node", async () => {
    const [, room] = await roomOnEach(cluster);
    const id = unique("ada");
    const direct = await owner.player(id, room);
    await owner.must("POST", `/players/${id}/actions`, give("wire", 5));
    const { instances } = await owner.must("GET", `/players/${id}`);
    const drop = { instance: instances[0].id, count: 1, idempotency_key: "k" };
    const { object } = await direct.must("drop", drop);
    const relayed = await front.player(id);
    assert.equal((await relayed.must("drop", drop)).object, object);
    await relayed.refused("key_reused", "drop", { ...drop, count: 2 });
    await relayed.close();
  });

  test("the newest login wins, and a guest keeps their things when they sign in", async () => {
    const [, room] = await roomOnEach(cluster);
    const guest = await front.guest("Gus", room);
    await third.must("POST", `/players/${guest.player}/actions`, give("wire", 3));

    const again = await third.connect();
    const reply = await again.must("hello", { protocol: 1, token: guest.token });
    assert.equal(reply.player, guest.player);
    assert.deepEqual(
      again.messages.map(({ type }) => type),
      ["content", "reply"],
    );
    await guest.next("closing", { reason: "replaced" });

    const token = await makeToken({ sub: unique("login") });
    const linked = await hello(front, { token, guest_token: reply.token });
    assert.equal(linked.player, guest.player);
    await again.next("closing", { reason: "replaced" });
    assert.equal((await hello(third, { token: guest.token })).reason, "unauthorized");

    const back = await third.connect();
    await back.must("hello", { protocol: 1, token });
    await back.must("join", { room });
    back.send({ type: "move", pos: [3, 0, 0] });
    await back.must("ping");
    assert.deepEqual([back.player, back.carried("wire").count], [guest.player, 3]);
    assert.deepEqual((await owner.must("GET", `/players/${guest.player}`)).pos, [3, 0, 0]);
    await back.close();
  });

  test("a ban and a kick reach the socket, and a refused hello can be followed by another", async () => {
    const [, room] = await roomOnEach(cluster);
    const id = unique("ada");
    const ada = await front.player(id, room);
    await third.must("PUT", `/players/${id}/ban`, { reason: "Spam", until_ms: 4102444800000 });
    const message = "Banned until 2100-01-01 00:00 UTC: Spam";
    await ada.next("closing", { reason: "banned", message });
    assert.equal(await ada.closed, 1008);

    const client = await front.connect();
    const token = await makeToken({ sub: id });
    const refusal = await client.refused("banned", "hello", { protocol: 1, token });
    assert.deepEqual([refusal.message, refusal.detail], [message, { until_ms: 4102444800000 }]);
    await client.refused("unauthorized", "ping");
    await client.must("hello", { protocol: 1, guest: "Other" });
    await client.must("join", { room });
    await owner.must("POST", `/players/${client.player}/kick`);
    await client.next("closing", { reason: "kicked" });
  });

  test("new content comes before anything that names it", async () => {
    const [, room] = await roomOnEach(cluster);
    const ada = await front.player(unique("ada"), room);
    const pack = relayContent();
    pack.items.push({ id: "comet" });
    const yard = pack.layouts.find(({ id }) => id === "yard");
    yard.objects.push({ id: "comet", item: "comet", pos: [1, 0, 1] });
    ada.forget();
    await owner.must("PUT", "/content", pack);
    await ada.until(() => ada.objects.has("comet"));
    const naming = ada.messages.filter((message) => JSON.stringify(message).includes("comet"));
    assert.equal(naming[0].type, "content");
    await ada.close();
  });

  test("a client that does not read is closed, and holds nobody up", async () => {
    const [, room] = await roomOnEach(cluster);
    const [slow, quick] = [await front.player("slow", room), await front.player("quick", room)];
    const host = await owner.host();
    slow.socket.pause();
    let shouts = 0;
    await eventually(async () => {
      await host.must("act", { room, actions: Array(30).fill(shout) });
      await quick.must("refresh");
      shouts += 30;
      return /slow from 127.0.0.1: too_slow/.test(front.stderr);
    });
    assert.equal(quick.all("cue").length, shouts);
    slow.socket.terminate();
    await Promise.all([quick.close(), host.close()]);
  });

  test("a client that is behind is spared stale poses, and then told where all stand", async () => {
    const [, room] = await roomOnEach(cluster);
    const [slow, walker] = [await front.player("behind", room), await owner.player("walker", room)];
    const [host, watcher] = [await owner.host(), await owner.player("watcher", room)];
    slow.socket.pause();
    await eventually(async () => {
      await host.must("act", { room, actions: Array(30).fill(shout) });
      await watcher.must("refresh");
      // A tick's cues come at once, and wait for the pace even if the socket has room.
      const queued = await metric(front, "send_queue_bytes");
      if (queued < 100000) return false;
      await sleep(200);
      return (await metric(front, "send_queue_bytes")) >= queued;
    });
    const xOf = (poses) => poses.poses.find(({ player }) => player === "walker")?.pos[0];
    for (let x = 1; x <= 10; x++) {
      walker.send({ type: "move", pos: [x, 0, 0] });
      await watcher.next("poses", (poses) => xOf(poses) === x);
    }
    slow.socket.resume();
    await slow.next("poses", (poses) => xOf(poses) === 10);
    assert.ok(slow.all("poses", xOf).length <= 3);
    await Promise.all([slow, walker, watcher, host].map((client) => client.close()));
  });

  test("nothing is kept for clients that have gone", async () => {
    const [, room] = await roomOnEach(cluster);
    const id = unique("ada");
    const before = await metric(owner, "relay_channels");
    const ada = await front.player(id, room);
    assert.equal(await metric(owner, "relay_channels"), before + 1);
    await ada.close();
    await eventually(async () => (await metric(owner, "relay_channels")) === before);
    assert.equal((await third.must("GET", `/players/${id}`)).online, false);
  });
});

test("no more of a relayed player's messages wait at their owner than of its own", async (t) => {
  const cluster = await startYards(t, { nodes: 2, flags: ["--max-messages-per-second", "100"] });
  const [, room] = await roomOnEach(cluster);
  const ada = await cluster.nodes[0].player("ada", room);
  const ids = Array.from({ length: 530 }, (_, i) => `ping${i}`);
  const ping = (some) =>
    ada.socket.send(JSON.stringify({ messages: some.map((id) => ({ type: "ping", id })) }));

  const release = await holdCommits(t, cluster.nodes[1]);
  ada.send({ type: "join", room: "unloaded", layout: "yard" });
  ping(ids.slice(0, 400));
  await sleep(1500); // The rate allows 500 at once, and the rest only by now.
  ping(ids.slice(400));
  const refused = `refusals_total{reason="overloaded"}`;
  await eventually(async () => (await metric(cluster.nodes[1], refused)) === 31);
  await release();

  await ada.next("reply", { id: ids.at(-1) });
  assert.deepEqual(
    ada.all("reply", ({ id }) => ids.includes(id)).map(({ id, reason }) => [id, reason]),
    ids.map((id, i) => [id, i < 499 ? undefined : "overloaded"]),
  );
});
