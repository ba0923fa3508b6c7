// What a hello and a join cost: content as a difference, and snapshots that joiners share.

import assert from "node:assert/strict";
import test from "node:test";
import { adminKey, makeToken, startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const ids = (list) => list.map(({ id }) => id);

async function contentFor(server, digest) {
  const client = await server.connect();
  await client.must("hello", {
    protocol: 1,
    token: await makeToken({ sub: "ada" }),
    content_digest: digest,
  });
  await client.close();
  return client.next("content");
}

const rename = (server, id, name) =>
  server.must("PATCH", "/content", {
    items: [{ ...station().items.find((item) => item.id === id), name }],
  });

async function queuedBytes(server) {
  const headers = { authorization: `Bearer ${adminKey}` };
  const text = await (await fetch(`${server.adminUrl}/metrics`, { headers })).text();
  return Number(/^latch_send_queue_bytes (\d+)/m.exec(text)[1]);
}

test("a client that says which content it has gets only what has changed since", async (t) => {
  const server = await startServer(t, { content: station() });
  const first = await contentFor(server);
  assert.equal(first.full, true);
  const same = await contentFor(server, first.digest);
  assert.deepEqual([same.full, same.items, same.interactables], [false, [], []]);

  await rename(server, "lamp", "Lantern");
  const second = await contentFor(server, first.digest);
  await rename(server, "wire", "Cable");
  assert.deepEqual(ids(second.items), ["lamp"]);
  assert.deepEqual(ids((await contentFor(server, second.digest)).items), ["wire"]);
  const third = await contentFor(server, first.digest);
  assert.deepEqual(ids(third.items), ["lamp", "wire"]);

  await server.restart();
  const restarted = await contentFor(server, third.digest);
  assert.deepEqual([restarted.full, restarted.digest, restarted.items], [false, third.digest, []]);
  for (const unknown of [first.digest, "0".repeat(16), "not a digest"])
    assert.equal((await contentFor(server, unknown)).full, true);
});

test("the same revision number on another server is not taken for the same content", async (t) => {
  const other = station();
  other.items[0].name = "Something else";
  const [one, two] = await Promise.all(
    [station(), other].map((content) => startServer(t, { content })),
  );
  const had = await contentFor(one);
  const got = await contentFor(two, had.digest);
  assert.deepEqual([got.revision, got.full], [had.revision, true]);
});

function withHall(objects, more) {
  const content = station();
  const props = { text: "a".repeat(1000) };
  const place = (i) => ({
    id: `o${i}`,
    interactable: "lever",
    pos: [i % 100, 0, 50 + i / 100],
    props,
  });
  content.layouts = [{ id: "hall", on_demand: true, objects: many(objects, place), ...more }];
  return content;
}

test("joiners who are slow to read wait for one copy of a large room, and get all of it", async (t) => {
  const server = await startServer(t, { content: withHall(2000) });
  const players = await Promise.all(many(8, (i) => server.player(`p${i}`)));
  for (const player of players) player.socket.pause();
  const joins = players.map((player) => player.must("join", { room: "hall", layout: "hall" }));
  await eventually(async () => {
    const { body } = await server.http("GET", "/rooms/hall");
    return body.players?.length === players.length;
  });
  const queued = await queuedBytes(server);
  assert.ok(queued > 0 && queued < 3_000_000, `${queued} bytes are queued`);

  for (const player of players) player.socket.resume();
  await Promise.all(joins);
  for (const player of players) assert.equal(player.objects.size, 2000);
});

test("a player who does not read is later told where the others are, not where they were", async (t) => {
  const rules = { movement: "trusted" };
  const server = await startServer(t, { content: withHall(3000, { rules }) });
  const [slow, host] = await Promise.all([server.player("slow"), server.host()]);
  await host.must("join", { player: "walker", room: "hall", layout: "hall" });
  slow.socket.pause();
  const joined = slow.must("join", { room: "hall" });
  await host.until(() => host.players.has("slow"));

  const at = (x) => (message) => message.poses.some(({ pos }) => pos[0] === x);
  for (let x = 1; x <= 10; x++) {
    host.send({ type: "move", player: "walker", pos: [x, 0, 0] });
    await host.next("poses", at(x));
  }
  slow.socket.resume();
  await joined;
  await slow.next("poses", at(10));
  assert.equal(slow.all("poses").length, 1);
});
