// The socket itself: framing, bad input, order, paging and content.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { makeToken, runLatch, startServer, station } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";

describe("on the demo", () => {
  let server;
  before(async () => {
    server = await startServer(null);
  });
  after(() => server.close());

  test("it listens on the address given, and on no other", () => {
    const port = Number(new URL(server.gameUrl).port).toString(16).toUpperCase().padStart(4, "0");
    const listeners = (table) =>
      readFileSync(`/proc/net/${table}`, "utf8")
        .split("\n")
        .map((line) => line.trim().split(/\s+/))
        .filter(([, local, , state]) => state === "0A" && local.endsWith(`:${port}`))
        .map(([, local]) => local);
    const tables = ["tcp", "tcp6"].filter((table) => existsSync(`/proc/net/${table}`));
    assert.deepEqual(tables.flatMap(listeners), [`0100007F:${port}`]);
  });

  test("a port that is taken is a clear error", async () => {
    const args = ["--data", `${server.data}/second`, "--admin", "127.0.0.1:0"];
    const { status, stderr } = await runLatch(["serve", "--game", server.game, ...args]);
    assert.equal(status, 1);
    assert.match(
      stderr,
      /game port cannot listen on 127.0.0.1:\d+: Address already in use.*--game/,
    );
  });

  test("plain HTTP is told what the port is for, and large cookies do no harm", async () => {
    const response = await fetch(`http://${server.game}/`);
    assert.equal(response.status, 426);
    assert.match(await response.text(), /WebSocket/);
    await server.connect({ headers: { cookie: `a=${"x".repeat(8000)}` } });
  });

  test("any path will do, and so will the subprotocols that engines offer", async () => {
    for (const protocol of ["latch", "ws", "wss"]) {
      const client = await connect(`${server.gameUrl}/any/path?x=1`, protocol);
      await client.must("hello", { protocol: 1, guest: protocol });
      await client.close();
    }
  });

  test("what cannot be parsed gets a reply without an id, and the socket stays open", async () => {
    const client = await server.player("garbler", "station");
    const frames = [
      ["", /not JSON/],
      ['{"type":"ping","id":1', /ends too soon/],
      ['{"type":"ping","id":1} x', /more after/],
      ['{"type":"ping","type":"ping","id":1}', /repeated/],
      ['{"type":"ping","id":"a\\u0000b"}', /u0000/],
      ['{"type":"move","pos":[1e999,0,0]}', /too large/],
      [Buffer.from('{"type":"ping","id":"\xff"}', "latin1"), /UTF-8/],
      ["[]", /JSON object/],
      ["null", /JSON object/],
      ['{"messages":7}', /needs "type"/],
      ['{"messages":[7]}', /JSON object/],
      ['{"type":"ping","id":{}}', /"id" must be/],
    ];
    for (const [frame, message] of frames) {
      client.socket.send(frame);
      const reply = await client.next("reply", { ok: false });
      assert.deepEqual([reply.id, reply.reason], [undefined, "bad_request"]);
      assert.match(reply.message, message);
    }
    await client.must("ping");
  });

  test("an unknown message or a wrong field is named in the reply", async () => {
    const client = await server.player("fumbler", "station");
    const messages = [
      ["dance", {}, /Unknown message type "dance"/],
      ["kick", {}, /Unknown message type/],
      [7, {}, /needs "type"/],
      ["move", {}, /"pos" is missing/],
      ["move", { pos: [0, 0] }, /"pos" must be/],
      ["move", { pos: [0, "0", 0] }, /"pos" must be/],
      ["move", { pos: [1e7, 0, 0] }, /"pos" must be/],
      ["move", { pos: [0, 0, -3], epoch: 0.5 }, /"epoch" must be/],
      ["join", { room: "../x" }, /"room" must be/],
      ["interact", { object: 3, option: "pry" }, /"object" must be/],
      ["interact", { object: "a", option: "b", input: "jump" }, /"input" must be/],
      ["choose", { choice: "a", idempotency_key: "é".repeat(33) }, /"idempotency_key" must be/],
      ["cancel", { cause: "move" }, /"cause" must be/],
      ["select", { slot: -1 }, /"slot" must be/],
      ["transfer", { instance: "a", to: { type: "void" } }, /"to" must be/],
      ["use_item", { instance: "a", target: { player: "a", object: "b" } }, /"target" must be/],
    ];
    for (const [type, fields, message] of messages) {
      const reply = await client.requestUnchecked(type, fields);
      assert.equal(reply.reason, "bad_request", type);
      assert.match(reply.message, message);
    }
  });

  test("a malformed message is answered in its turn, behind those that wait for the disk", async () => {
    const client = await server.connect();
    const messages = [
      { type: "hello", protocol: 1, guest: "Hasty" },
      { type: "dance" },
      { type: "join", room: "hasty", layout: "station" },
      { type: "move" },
      { type: "act", actions: [] },
      { type: "interact", object: "lamp_1", option: "pick_up", idempotency_key: "lamp" },
      { type: "select" },
    ].map((message, id) => ({ id, ...message }));
    client.socket.send(JSON.stringify({ messages }));
    await client.until(() => client.all("reply").length === messages.length);
    assert.deepEqual(
      client.all("reply").map(({ id, ok }) => [id, ok]),
      messages.map(({ id }) => [id, [0, 2, 5].includes(id)]),
    );
  });

  test("a bad count is refused on every message that takes one, and changes nothing", async () => {
    const host = await server.host();
    const player = "counter";
    await host.must("join", { player, room: "station" });
    await host.must("act", { player, actions: [{ type: "give", item: "wire", count: 5 }] });
    const before = host.inventory.instances;
    const instance = before[0].id;
    const act = (action) => ({ type: "act", actions: [{ item: "wire", count: "N", ...action }] });
    const messages = [
      { type: "drop", instance, count: "N" },
      { type: "transfer", instance, to: { type: "carried", slot: 5 }, count: "N" },
      act({ type: "give" }),
      act({ type: "take" }),
      act({ type: "move_items", from: { type: "carried" }, to: { type: "stash" } }),
    ];
    const sendWith = (count, message) => {
      host.forget();
      host.socket.send(JSON.stringify({ id: "n", player, ...message }).replace('"N"', count));
      return host.next("reply");
    };
    for (const message of messages)
      for (const count of ["-1", "0", "0.5", '"1"', "null", "1e999", "9007199254740992"])
        assert.equal((await sendWith(count, message)).reason, "bad_request", count);
    assert.equal((await sendWith("6", messages[0])).reason, "not_enough");
    assert.deepEqual((await server.must("GET", `/players/${player}`)).instances.length, 1);
    assert.deepEqual(host.inventory.instances, before);

    assert.ok((await sendWith("3.0", messages[0])).ok);
    assert.equal(host.carried("wire").count, 2);
  });

  test("one binary frame may hold hello and all that follows, answered in order", async () => {
    const client = await server.connect();
    const messages = [
      { type: "hello", id: 1, protocol: 1, token: await makeToken({ sub: "hasty" }) },
      { type: "join", id: "two", room: "station" },
      { type: "move", pos: [1, 0, -2] },
      { type: "interact", id: 3.5, object: "lamp_1", option: "pick_up" },
      { type: "select", slot: 0 },
      { type: "interact", object: "lamp_1", option: "pick_up" },
      { type: "ping", id: "" },
    ];
    client.socket.send(Buffer.from(JSON.stringify({ messages })));
    await client.next("reply", { id: "" });
    assert.deepEqual(
      client.all("reply").map(({ id, reason }) => reason ?? id),
      [1, "two", 3.5, "no_object", ""],
    );
    const place = (type, match) => client.messages.indexOf(client.all(type, match)[0]);
    const told = place("inventory", ({ instances }) => instances.length === 1);
    assert.ok(told >= 0 && told < place("reply", { id: 3.5 }));
  });

  test("a bad move gets a correction, and moves of the old epoch are ignored", async () => {
    const client = await server.player("jumper", "station");
    const { epoch, pos } = client;
    client.send({ type: "move", pos: [3, 0, 8], epoch });
    const refusal = await client.next("reply", { ok: false });
    assert.deepEqual([refusal.request, refusal.reason], ["move", "blocked"]);
    assert.deepEqual((await client.next("correction")).pos, pos);
    assert.ok(client.epoch > epoch);
    await client.must("move", { pos: [3, 0, 8], epoch });
    assert.equal(client.all("correction").length, 1);
  });

  test("a player whom an admin removes is told why", async () => {
    const client = await server.player("rowdy", "station");
    await server.must("POST", "/players/rowdy/kick");
    await client.next("left", { cause: "admin" });
    await client.next("closing", { reason: "kicked" });
    assert.equal(await client.closed, 1000);
  });

  test("clients get all content on hello, and then what changed, without its rules", async () => {
    const client = await server.player("reader");
    const stranger = await server.connect();
    const first = await client.next("content");
    assert.ok(first.full);
    assert.equal(first.items.length, station().items.length);
    assert.deepEqual(
      first.interactables.find(({ id }) => id === "sealed_door"),
      {
        id: "sealed_door",
        name: "Sealed door",
        props: {},
        shape: { box: [1.4, 3, 0.2] },
        states: ["sealed", "open"],
        blocks: ["sealed"],
      },
    );

    const wire = station().items.find(({ id }) => id === "wire");
    await server.must("PUT", "/items/wire", { ...wire, name: "Fil de cuivre é" });
    const change = await client.next("content");
    assert.deepEqual([change.full, change.revision], [false, first.revision + 1]);
    assert.deepEqual(
      change.items.map(({ name }) => name),
      ["Fil de cuivre é"],
    );
    assert.deepEqual(change.interactables, []);
    await stranger.refused("unauthorized", "ping");
    assert.deepEqual(stranger.all("content"), []);
    const late = await (await server.player("late")).next("content");
    assert.equal(late.items.find(({ id }) => id === "wire").name, "Fil de cuivre é");
  });
});

test("a room of 5,000 objects and a large catalogue come in paced pages", async (t) => {
  const content = station();
  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  content.items.push(...many(1000, (i) => ({ id: `scrap_${i}`, name: "Scrap", type: "salvage" })));
  content.layouts[0].objects = many(5000, (i) => ({
    id: `lever_${i}`,
    interactable: "lever",
    pos: [(i % 100) * 2, 0, 20 + Math.floor(i / 100) * 2],
  }));
  const server = await startServer(t, { content });
  const client = await server.player("ada");
  assert.equal((await client.next("content")).items.length, content.items.length);

  const [startMs, framesBefore] = [performance.now(), client.frames.length];
  await client.must("join", { room: "big", layout: "station" });
  assert.equal(client.objects.size, 5000);
  const full = client.frames.slice(framesBefore).filter(({ size }) => size > 16 * 1024);
  assert.ok(full.length > 20);
  assert.ok(full.at(-1).atMs - startMs >= (full.length - 2) * 20);
});

test("a character with a thousand effects comes in pages", async (t) => {
  const content = station();
  const ids = Array.from({ length: 1000 }, (_, i) => `${i}`.padStart(64, "e"));
  content.effects.push(...ids.map((id) => ({ id, tags: [id] })));
  const server = await startServer(t, { content });
  for (let at = 0; at < ids.length; at += 200) {
    const actions = ids.slice(at, at + 200).map((effect) => ({ type: "apply_effect", effect }));
    await server.must("POST", "/players/ada/actions", { actions });
  }
  const { character } = await server.player("ada", { room: "one", layout: "station" });
  assert.deepEqual(new Set(character.tags), new Set(ids));
  assert.deepEqual(character.effects, Object.fromEntries(ids.map((id) => [id, 1])));
  assert.equal(character.attributes.health, 100);
});

test("the largest object fits a frame, however many are using it", async (t) => {
  const props = (key) => ({ [key]: "x".repeat(8180) });
  const options = [{ id: "sit", verb: "Sit", duration_ms: 600_000 }];
  const name = "\u0001".repeat(200);
  const content = {
    format: 1,
    interactables: [{ id: "bench", exclusive: false, props: props("a"), options }],
    layouts: [
      {
        id: "park",
        on_demand: true,
        max_players: 100,
        objects: [{ id: "bench", interactable: "bench", name, pos: [0, 0, 1], props: props("b") }],
      },
    ],
  };
  const server = await startServer(t, { content });
  const host = await server.host();
  for (let i = 1; i <= 100; i++) {
    const player = `${i}`.padStart(128, '"');
    await host.must("join", { player, room: "park", layout: "park", poses: false });
    await host.must("interact", { player, object: "bench", option: "sit" });
    const { users, user_count } = host.objects.get("bench");
    assert.deepEqual([users.length, user_count], i > 16 ? [16, i] : [i, undefined]);
  }
  assert.equal((await server.must("GET", "/rooms/park")).objects[0].users.length, 100);
});
