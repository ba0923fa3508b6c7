// A dedicated server that speaks for many players, and what each role may send.

import assert from "node:assert/strict";
import test from "node:test";
import { schema } from "../support/protocol.mjs";
import { makeToken, startServer, station } from "../support/server.mjs";

const pry = { object: "store_door", option: "pry" };
const give = (item) => [{ type: "give", item }];

async function hostWith(server, rooms) {
  const host = await server.host();
  for (const [player, room] of Object.entries(rooms))
    await host.must("join", { player, room, layout: "station", name: player.toUpperCase() });
  return host;
}

test("each message, against each role", async (t) => {
  // What a joined player is told, and what a host is told when it speaks for one.
  const table = [
    ["hello", { protocol: 1, guest: "Again" }, "bad_request", "bad_request"],
    ["join", { room: "station" }, "ok", "ok"],
    ["join", { room: "station", name: "Eve" }, "forbidden", "ok"],
    ["join", { room: "station", group: "party" }, "forbidden", "ok"],
    ["ping", {}, "ok", "ok"],
    ["move", { pos: [0, 0, -2.5] }, "ok", "ok"],
    ["interact", pry, "out_of_reach", "out_of_reach"],
    ["interact", { ...pry, validation: "no_geometry" }, "forbidden", "condition_failed"],
    ["interact", { option: "craft", input: "menu" }, "no_option", "no_option"],
    ["menu", { object: "store_door" }, "out_of_reach", "out_of_reach"],
    ["offer", { items: [] }, "no_option", "no_option"],
    ["accept", { version: 1 }, "no_option", "no_option"],
    ["close", { only: "trade" }, "ok", "ok"],
    ["release", {}, "ok", "ok"],
    ["close", {}, "ok", "ok"],
    ["cancel", { cause: "damage" }, "ok", "ok"],
    ["choose", { choice: "bye" }, "no_option", "no_option"],
    ["select", { slot: null }, "ok", "ok"],
    ["use_item", { instance: "none" }, "no_instance", "no_instance"],
    ["drop", { instance: "none" }, "no_instance", "no_instance"],
    ["drop", { instance: "none", pos: [0, 0, 0] }, "forbidden", "no_instance"],
    ["transfer", { instance: "none", to: { type: "carried" } }, "no_instance", "no_instance"],
    ["configure", { detection: "nearest" }, "ok", "ok"],
    ["refresh", {}, "ok", "ok"],
    ["act", { actions: give("wire") }, "forbidden", "ok"],
    ["leave", {}, "ok", "ok"],
  ];
  const tested = new Set(table.map(([type]) => `#/$defs/client_${type}`));
  assert.deepEqual(tested, new Set(schema.$defs.client_message.oneOf.map(({ $ref }) => $ref)));

  const server = await startServer(t);
  const stranger = await server.connect();
  const player = await server.player("ada", "station");
  const host = await hostWith(server, { bob: "station" });
  for (const [type, fields, forPlayer, forHost] of table) {
    const answer = async (client, more) =>
      (await client.requestUnchecked(type, { ...fields, ...more })).reason ?? "ok";
    const row = `${type} ${JSON.stringify(fields)}`;
    assert.equal(await answer(player), forPlayer, row);
    assert.equal(await answer(host, { player: "bob" }), forHost, row);
    if (type === "hello") continue;
    assert.equal(await answer(stranger), "unauthorized", row);
    assert.equal(await answer(player, { player: "bob" }), "forbidden", row);
    assert.equal(await answer(host), type === "ping" ? "ok" : "bad_request", row);
    if (!["join", "ping", "leave"].includes(type))
      assert.equal(await answer(host, { player: "ada" }), "not_joined", row);
  }

  await player.must("join", { room: "station" });
  await host.refused("not_joined", "leave", { player: "ada" });
  assert.equal((await server.must("GET", "/players/ada")).room, "station");
});

test("a host hears each room's events once, and a player's own with for_player", async (t) => {
  const server = await startServer(t);
  const host = await hostWith(server, { ada: "one", bob: "one", cy: "two" });
  assert.deepEqual(
    host.all("room").map(({ room }) => room),
    ["one", "two"],
  );
  host.forget();
  const press = { player: "bob", object: "pry_bar_1", option: "pick_up" };
  assert.equal((await host.must("interact", press)).for_player, "bob");
  await host.must("refresh", { player: "ada" });

  const gone = host.all("objects", ({ removed }) => removed.includes("pry_bar_1"));
  assert.deepEqual(
    gone.map(({ room, for_player }) => [room, for_player]),
    [["one", undefined]],
  );
  assert.equal(host.all("use", { phase: "finished" }).length, 1);
  assert.deepEqual(
    host.all("inventory").map(({ for_player }) => for_player),
    ["bob"],
  );
  await host.must("interact", { ...press, player: "cy" });
});

test("moves come in one batch, and a refused one says whose it was", async (t) => {
  const server = await startServer(t);
  const host = await hostWith(server, { ada: "station", bob: "station" });
  const watcher = await server.player("watcher", "station");
  assert.equal(watcher.players.get("ada").name, "ADA");
  host.send(
    { type: "move", player: "ada", pos: [1, 0, -3] },
    { type: "move", player: "nobody", pos: [2, 0, -3] },
    { type: "move", player: "bob", pos: [-1.25, 0, -3], look: [1, 0, 0] },
  );
  const refusal = await host.next("reply", { ok: false });
  assert.deepEqual([refusal.for_player, refusal.reason], ["nobody", "not_joined"]);
  const seenAt = (player, x) =>
    watcher.all("poses", ({ poses }) => poses.some((p) => p.player === player && p.pos[0] === x));
  await watcher.until(() => seenAt("ada", 1).length && seenAt("bob", -1.25).length);
});

test("act applies all of its actions or none, for a player or in a room", async (t) => {
  const server = await startServer(t);
  const host = await hostWith(server, { ada: "station" });
  const player = "ada";
  const typo = await host.refused("bad_request", "act", { player, actions: give("wyre") });
  assert.match(typo.errors[0].path, /\[0\]\.item$/);
  const rambling = Array(20).fill({ type: "give", item: "wire", ["x".repeat(4000)]: 1 });
  await host.refused("bad_request", "act", { player, actions: rambling });
  const tooMuch = [...give("wire"), { type: "take", item: "core" }];
  await host.refused("not_enough", "act", { player, actions: tooMuch });

  const once = { player, actions: give("wire"), idempotency_key: "reward" };
  await host.must("act", once);
  assert.ok((await host.must("act", once)).replayed);
  assert.equal(host.carried("wire").count, 1);

  const open = [{ type: "set_state", object: "store_door", state: "open" }];
  await host.must("act", { room: "station", actions: open });
  assert.equal(host.objects.get("store_door").state, "open");
});

test("a host does not displace its player's own socket", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  const host = await hostWith(server, { ada: "station" });
  await host.must("act", { player: "ada", actions: give("lamp") });
  await ada.until(() => ada.carried("lamp"));
  await ada.must("select", { slot: 0 });
  await host.next("inventory", { for_player: "ada", selected: 0 });
});

test("a lost host frees its players' claims, and can come back", async (t) => {
  const server = await startServer(t);
  const watcher = await server.player("watcher", "station");
  const lost = await hostWith(server, { ada: "station" });
  const search = { player: "ada", object: "store_crate", option: "search", validation: "off" };
  await lost.must("act", { player: "ada", actions: give("core") });
  const { use } = await lost.must("interact", search);
  lost.socket.terminate();
  assert.equal((await watcher.next("use", { use, phase: "finished" })).cause, "left");

  const back = await hostWith(server, { ada: "station" });
  assert.ok(back.carried("core"));
  await back.must("interact", search);
});

test("a host's token may keep it to one room", async (t) => {
  const server = await startServer(t);
  const host = await server.connect();
  const token = await makeToken({ sub: "match-7", role: "host", room: "mine" });
  assert.equal((await host.must("hello", { protocol: 1, token })).role, "host");
  await host.refused("forbidden", "join", { player: "ada", room: "station" });
  await host.refused("forbidden", "act", { room: "station", actions: [] });
  await host.must("join", { player: "ada", room: "mine", layout: "station" });
});

test("with movement left to the host, a player's own socket cannot move them", async (t) => {
  const content = station();
  content.rules.movement = "host";
  const server = await startServer(t, { content });
  const host = await hostWith(server, { ada: "one" });
  const ada = await server.player("ada", "one");
  await ada.refused("forbidden", "move", { pos: [0, 0, -2] });
  await host.must("move", { player: "ada", pos: [0, 0, 7] });
  await ada.must("interact", { object: "core_1", option: "pick_up" });
});
