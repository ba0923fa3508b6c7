// Rooms, players and instances over HTTP, and safe retries.

import assert from "node:assert/strict";
import { test } from "node:test";
import { allPages, give, refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";
import { onPostgres } from "../support/stored.mjs";
import { walkUpTo } from "../support/walk.mjs";

const once = (key) => ({ headers: { "idempotency-key": key } });

async function held(server, player, item) {
  const { instances } = await server.must("GET", `/players/${player}`);
  return instances.filter((it) => it.item === item).reduce((sum, { count }) => sum + count, 0);
}

test("a room is made, acted on, reset and deleted", async (t) => {
  const server = await startServer(t);
  const door = (room) => room.objects.find(({ id }) => id === "store_door").state;
  const made = await server.http("POST", "/rooms", { id: "match", layout: "station" });
  assert.deepEqual([made.status, door(made.body)], [201, "sealed"]);
  await refused(
    server.http("POST", "/rooms", { id: "match", layout: "station" }),
    409,
    "room_exists",
  );
  await refused(
    server.http("POST", "/rooms", { id: "a b", layout: "station" }),
    400,
    "bad_request",
  );
  const unknown = await server.http("POST", "/rooms", { layout: "nowhere" });
  assert.ok(unknown.status >= 400 && unknown.status < 500, unknown.text);
  assert.deepEqual(
    (await allPages(server, "/rooms?limit=1")).map(({ id }) => id),
    ["match", "station"],
  );

  const open = { object: "store_door", actions: [{ type: "set_state", state: "open" }] };
  assert.equal(door(await server.must("POST", "/rooms/match/actions", open)), "open");
  assert.equal(door(await server.must("POST", "/rooms/match/reset")), "sealed");
  assert.equal((await server.http("DELETE", "/rooms/match")).status, 204);
  for (const [method, path] of [
    ["GET", ""],
    ["DELETE", ""],
    ["POST", "/reset"],
    ["GET", "/live"],
  ])
    await refused(server.http(method, `/rooms/match${path}`), 404, "unknown_room");
  assert.deepEqual((await server.must("GET", "/instances?room=match")).data, []);
  assert.equal((await server.must("GET", "/audit")).ok, true);
});

test("a reset may send players to the spawn, and forgets deleted objects", async (t) => {
  const server = await startServer(t);
  await server.player("ada", "station");
  const posAfter = async (path, body) => (await server.must("POST", path, body)).players[0].pos;
  const actions = [{ type: "teleport", who: "room", pos: [0, 0, 6] }];
  await server.must("POST", "/rooms/station/actions", { actions });

  const [layout] = (await server.must("GET", "/content")).layouts;
  layout.objects = layout.objects.filter(({ id }) => id !== "lamp_1");
  await server.must("PATCH", "/content", { layouts: [layout] });
  const roomsWith = async (id) => (await server.must("GET", `/rooms?object=${id}`)).data.length;
  assert.deepEqual(await Promise.all(["lamp_1", "air", "lamp_2"].map(roomsWith)), [1, 1, 0]);

  assert.deepEqual(await posAfter("/rooms/station/reset"), [0, 0, 6]);
  assert.equal(await roomsWith("lamp_1"), 0);
  await refused(server.http("POST", "/rooms/station/reset?to_spawn=dock"), 400, "bad_request");
  assert.deepEqual(await posAfter("/rooms/station/reset?to_spawn=1"), [0, 0, -3]);
});

test("the playground's first level stays first when another is added", async (t) => {
  const server = await startServer(t);
  await server.must("PATCH", "/content", { layouts: [{ id: "attic", on_demand: true }] });
  const { layouts } = await server.must("GET", "/play");
  assert.deepEqual(
    layouts.map(({ id }) => id),
    ["station", "attic"],
  );
});

test("actions on a player apply whole or not at all, and are on record", async (t) => {
  const server = await startServer(t);
  const id = "steam:76 é?";
  const path = `/players/${encodeURIComponent(id)}`;
  await refused(server.http("GET", path), 404, "unknown_player");
  const player = await server.must("POST", `${path}/actions`, give("wire", 3));
  assert.deepEqual([player.id, player.online, player.instances[0].count], [id, false, 3]);

  const actions = [...give("relay").actions, { type: "take", item: "wire", count: 4 }];
  await refused(server.http("POST", `${path}/actions`, { actions }), 409, "not_enough");
  for (const count of [-1, 0, 0.5, "1", null, 2 ** 53]) {
    const bad = server.http("POST", `${path}/actions`, give("wire", count));
    assert.match((await refused(bad, 422, "invalid_content")).errors[0].path, /\[0\]\.count$/);
  }
  await refused(server.http("POST", `${path}/actions`, {}), 400, "bad_request");
  assert.deepEqual((await server.must("GET", path)).instances, player.instances);

  const [instance] = (await server.must("GET", `/instances?player=${encodeURIComponent(id)}`)).data;
  const [created] = (await server.must("GET", `/instances/${instance.id}/history`)).data;
  assert.deepEqual([created.kind, created.actor, created.to.player], ["create", "admin key", id]);
  const counts = await allPages(server, "/item-counts?limit=3");
  assert.equal(counts.find(({ item }) => item === "wire").count, 13);
  const log = (await server.must("GET", "/admin-log")).data;
  assert.deepEqual(
    log.map(({ action, detail }) => [action, detail]),
    [[`POST /players/${id}/actions`, give("wire", 3)]],
  );
});

test("an admin sees why an option is refused, frees a claim and kicks", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  await server.must("POST", "/players/away/actions", give("wire"));
  const listed = (await server.must("GET", "/players?search=A")).data;
  assert.deepEqual(
    listed.map(({ id, online }) => [id, online]),
    [
      ["ada", true],
      ["away", false],
    ],
  );

  await walkUpTo(ada, "locker", 3.5);
  const why = (await server.must("GET", "/players/ada/explain")).data;
  const { reason, detail } = why.find(
    ({ object, option }) => object === "locker" && option === "open",
  );
  const press = { object: "locker", option: "open" };
  assert.deepEqual(detail, (await ada.refused(reason, "interact", press)).detail);

  await walkUpTo(ada, "locker");
  await ada.must("interact", press);
  await server.must("POST", "/players/ada/release");
  assert.equal((await ada.next("use", { phase: "finished" })).cause, "admin");
  await server.must("POST", "/players/ada/kick");
  await ada.closed;
  assert.equal((await server.must("GET", "/players/ada")).room, null);
});

test("a repeated Idempotency-Key has one effect: at once, later, and after a crash", async (t) => {
  const server = await startServer(t);
  const grant = (body = give("wire", 2)) =>
    server.http("POST", "/players/ada/actions", body, once("order-1"));
  const answers = await Promise.all(Array.from({ length: 12 }, () => grant()));
  assert.equal(answers.filter(({ headers }) => !headers.has("idempotent-replayed")).length, 1);

  await server.kill();
  await server.start();
  answers.push(
    await grant(),
    await grant('{ "actions": [{"count":2,"item":"wire","type":"give"}] }'),
  );
  for (const { status, text } of answers) assert.deepEqual([status, text], [200, answers[0].text]);
  await refused(grant(give("wire", 3)), 409, "key_reused");
  await refused(
    server.http("POST", "/players/bo/actions", give("wire", 2), once("order-1")),
    409,
    "key_reused",
  );
  assert.equal(await held(server, "ada", "wire"), 2);

  const { key } = await server.must("POST", "/keys", { name: "shop", role: "admin" });
  await server.must("POST", "/players/ada/actions", give("wire", 2), { key, ...once("order-1") });
  assert.equal(await held(server, "ada", "wire"), 4);
  await refused(
    server.http("POST", "/backups", undefined, once("k".repeat(65))),
    400,
    "bad_request",
  );
});

test("requests cut off by a crash, and retried with their keys, each happen once", async (t) => {
  const server = await startServer(t);
  const grant = (n) =>
    server.must("POST", "/players/ada/actions", give("wire"), once(`order-${n}`));
  const orders = Array.from({ length: 60 }, (_, n) => n);
  const firstTries = orders.map(grant);
  const settled = Promise.allSettled(firstTries);
  await Promise.any(firstTries);
  await server.kill();
  await settled;
  await server.start();
  await Promise.all(orders.map(grant));
  assert.equal(await held(server, "ada", "wire"), 60);
});

test("a refusal or a dry run does not use up a key, and each kind of POST keeps one", async (t) => {
  const server = await startServer(t);
  const take = { actions: [{ type: "take", item: "wire" }] };
  await refused(server.http("POST", "/players/ada/actions", take, once("a")), 409, "not_enough");
  await server.must("POST", "/players/ada/actions", give("wire"));
  await server.must("POST", "/players/ada/actions", take, once("a"));
  await server.must("POST", "/import?dry_run=1", "id\ngem\n", once("/import"));

  for (const [path, body] of [
    ["/rooms", { layout: "station" }],
    ["/rooms/station/reset"],
    ["/import", "id\ngem\n"],
    ["/revisions/1/restore"],
    ...(onPostgres ? [] : [["/backups"]]),
    ["/accounts", { name: "ada", password: "correct horse", role: "admin" }],
    ["/keys", { name: "shop", role: "viewer" }],
  ]) {
    const first = await server.http("POST", path, body, once(path));
    const second = await server.http("POST", path, body, once(path));
    const { key: _secret, ...told } = first.body;
    assert.ok(first.status < 300, first.text);
    assert.deepEqual([second.status, second.body], [first.status, told], path);
    assert.equal(second.headers.get("idempotent-replayed"), "true");
  }
  assert.equal((await server.must("GET", "/rooms")).data.length, 2);
  if (!onPostgres) assert.equal((await server.must("GET", "/backups")).data.length, 1);
});
