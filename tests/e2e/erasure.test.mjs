// Erasing a player, and exporting what is held about them.

import assert from "node:assert/strict";
import test from "node:test";
import { allPages, openStream, refused } from "../support/admin.mjs";
import { makeToken, runLatch } from "../support/server.mjs";
import { dump, onPostgres, restartAfter, savedText, sql } from "../support/stored.mjs";
import { hall, playerPath, startDesk } from "../support/tickets.mjs";
import { eventually } from "../support/wait.mjs";
import { startReceiver, status, webhookSecret } from "../support/webhook.mjs";

const feed = (server) => allPages(server, "/events?type=item,use,money,emit,join,leave&limit=1000");

async function assertNowhere(server, ...terms) {
  const rows = (await dump(server)).split("\n");
  const saved = await savedText(server);
  for (const term of terms) {
    assert.deepEqual(
      rows.filter((row) => row.includes(term)),
      [],
    );
    assert.ok(!saved.includes(Buffer.from(term).toString("latin1")), `${term} is in the files`);
  }
}

/** A guest who plays, signs in, and is copied into everything that can hold text. */
async function leaveTraces({ server, act, give }, name, login) {
  const guest = await server.guest(name, { room: "den", layout: "hall" });
  const id = guest.player;
  const bo = await server.player("bo", "den");
  const me = { id: "player" };
  await give(id, "gem", { count: 9 });
  await guest.must("drop", { instance: guest.carried("gem").id, count: 2, idempotency_key: "k1" });
  await guest.must("interact", { object: "sign", option: "read" });
  await act(
    id,
    { type: "give", item: "bar", vars: { maker: me }, to: { type: "mail", player: "bo" } },
    { type: "give", item: "gem", to: { type: "mail" } },
    { type: "give", item: "gem", count: 4, to: { type: "store", store: "bank", key: me } },
    { type: "adjust", scope: "store", store: "bank", key: "guild", var: "founder", to: me },
    { type: "adjust", scope: "object", object: "sign", var: "text", to: `${name} was here` },
    { type: "spawn", placed: { interactable: "crate", name: `${name}'s crate`, pos: [1, 0, 1] } },
    {
      type: "after",
      ms: 3_600_000,
      actions: [{ type: "emit", name: "late", data: { who: name } }],
    },
    { type: "emit", name: "score", data: { by: name, of: id } },
  );
  await give("bo", "bar", { vars: { maker: `"${name}"` } });
  await act("bo", { type: "adjust", scope: "player", var: "rival", to: id });
  const headers = { "idempotency-key": `order-${id}` };
  await server.must(
    "POST",
    `${playerPath(id)}/actions`,
    { actions: [], ref: `for ${id}` },
    { headers },
  );
  await server.must("GET", playerPath(id));
  await server.must(
    "POST",
    "/rooms/den/actions",
    { actions: [], target: id },
    { headers: { "idempotency-key": "2" } },
  );

  const client = await server.connect();
  await client.must("hello", {
    protocol: 1,
    token: await makeToken({ sub: login }),
    guest_token: guest.token,
  });
  await client.must("join", { room: `home-${id}`, layout: "hall" });
  await client.must("drop", { instance: client.carried("gem").id, count: 1 });
  await server.must("POST", `${playerPath(login)}/release`);
  return { id, client, bo };
}

for (const how of ["loaded", "unloaded", "pruned"]) {
  test(`nothing names an erased player, and others keep their things: ${how}`, async (t) => {
    const desk = await startDesk(t);
    const { server, history, assertAuditClean } = desk;
    const [name, login] = ["Élodie Durand", "auth0|8f3k2"];
    const { id, client, bo } = await leaveTraces(desk, name, login);
    if (how === "pruned") {
      await server.restart({ flags: ["--prune-history-after", "1ms"] });
      await eventually(async () => (await history(id)).data.length === 0);
    }
    if (how !== "loaded") await server.restart({ flags: [] });
    const before = await feed(server);

    const { alias, compacted } = await server.must("DELETE", playerPath(login));
    assert.equal(compacted, !onPostgres);
    await assertNowhere(server, id, name, login);
    if (how === "loaded") {
      await client.next("closing", { reason: "kicked" });
      await bo.until(() =>
        [...bo.objects.values()].some((object) => object.name === `${alias}'s crate`),
      );
    }
    await assertAuditClean();
    const cursors = (events) => events.map(({ cursor }) => cursor);
    assert.deepEqual(cursors(await feed(server)).slice(0, before.length), cursors(before));
    for (const gone of [id, login]) {
      await refused(server.http("GET", playerPath(gone)), 404, "unknown_player");
      await refused(server.http("DELETE", playerPath(gone)), 404, "unknown_player");
    }
    const { data: log } = await server.must("GET", "/admin-log");
    assert.ok(log.some(({ action }) => action === `DELETE /players/${alias}`));

    // What was in memory must not bring them back when it is next saved.
    await server.must("POST", "/rooms/den/actions", {
      actions: [{ type: "set_enabled", object: "sign", enabled: false }],
    });
    await desk.act("bo", {
      type: "move_items",
      item: "bar",
      from: { type: "carried" },
      to: { type: "stash" },
    });
    await server.restart();
    await assertNowhere(server, id, name, login);
    const makers = (await server.must("GET", "/instances?player=bo")).data.map(
      ({ vars }) => vars.maker,
    );
    assert.deepEqual(makers.sort(), [`"${alias}"`, alias]);
    assert.equal((await server.must("GET", `/stores/bank/${alias}`)).instances[0].count, 4);
    const den = await server.must("GET", "/rooms/den");
    assert.deepEqual([den.objects.length, den.timers.length > 0], [3, true]);
    assert.equal((await server.player(login, hall)).player, login);
    await assertAuditClean();
  });
}

test("a short id, or a name that others or the game use, leaves others' text alone", async (t) => {
  const { server, act, give, assertAuditClean } = await startDesk(t);
  const login = async (sub, name) =>
    (await server.connect()).must("hello", { protocol: 1, token: await makeToken({ sub, name }) });
  await login("a", "open");
  await login("ada", "Sam");
  await login("ada-2", "Sam");
  await server.player("bo", hall);
  const texts = {
    mine: "a",
    sign: "a sword from Canada",
    door: "open",
    pal: "ada-2",
    friend: "Sam",
    hers: "ada",
  };
  for (const [name, to] of Object.entries(texts))
    await act("bo", { type: "adjust", scope: "player", var: name, to });
  await give("a", "gem");

  const [a, ada] = await Promise.all(
    ["a", "ada"].map((id) => server.must("DELETE", playerPath(id))),
  );
  assert.deepEqual((await server.must("GET", "/players/bo")).vars, {
    ...texts,
    mine: a.alias,
    hers: ada.alias,
  });
  assert.equal((await server.must("GET", "/players/ada-2")).name, "Sam");
  await assertAuditClean();
});

const addBatches = (count, events) =>
  `WITH added AS (INSERT INTO batches (events) SELECT ${events} FROM generate_series(1, ${count}) RETURNING id)`;

test("play goes on during a long erasure, and a crash only delays it", async (t) => {
  const { server, give, assertAuditClean } = await startDesk(t);
  await give("longtimer", "gem");
  await restartAfter(server, {
    sqlite: `INSERT INTO uses SELECT value + (SELECT max(seq) FROM ledger), unixepoch() * 1000, 'u', 'hall', 'longtimer', 'sign', 'read'
     FROM generate_series(1, 300000)`,
    postgres: `${addBatches(100, 200)} INSERT INTO uses
     SELECT id, n, clock_ms(), 'u', 'hall', 'longtimer', 'sign', 'read' FROM added, generate_series(0, 199) AS n`,
  });
  const bo = await server.player("bo", hall);

  const erasing = server.http("DELETE", "/players/longtimer").catch(() => {});
  await eventually(
    async () => (await server.must("GET", "/players?id=longtimer")).data.length === 0,
  );
  await bo.must("interact", { object: "sign", option: "read" });
  await server.kill();
  await erasing;
  assert.ok((await sql(server, "SELECT count(*) FROM uses WHERE player = 'longtimer'")) > 0);
  assert.match((await runLatch(["audit", ...server.storeFlags])).stderr, /being erased/);

  await server.start();
  await eventually(() => server.stderr.includes("player_erased"));
  await assertNowhere(server, "longtimer");
  await assertAuditClean();
});

test("a return during an erasure does not bring the name back", async (t) => {
  const { server, act, give, giveBack } = await startDesk(t);
  await give("bo", "gem");
  await restartAfter(server, {
    sqlite: `INSERT INTO ledger (seq, at_ms, kind, item, count, instance, from_place, to_place, cause)
     SELECT seq + value, at_ms, 'move', item, count, instance, to_place, to_place, cause
     FROM ledger, generate_series(1, 100000)`,
    postgres: `${addBatches(500, 200)} INSERT INTO ledger (batch, n, at_ms, kind, item, count, instance, from_place, to_place, cause)
     SELECT id, place, at_ms, 'move', item, count, instance, to_place, to_place, cause
     FROM ledger, added, generate_series(0, 199) AS place`,
  });
  const bar = await give("longtimer", "bar", { vars: { maker: "longtimer" } });
  await act("longtimer", { type: "take", item: "bar" });
  const erasing = server.must("DELETE", "/players/longtimer");
  await eventually(async () => !(await server.must("GET", "/players?id=longtimer")).data.length);
  const remade = await eventually(async () => (await giveBack(bar.id, "bo")).body.vars);
  assert.equal(remade.maker, (await erasing).alias);
});

test("a login during its former guest's erasure starts afresh, under its own id", async (t) => {
  const desk = await startDesk(t);
  const { server } = desk;
  const { id } = await leaveTraces(desk, "Élodie Durand", "steam:7");
  // So that the search for mentions takes a while. Format 1 also left groups in others' facts.
  await restartAfter(
    server,
    `INSERT INTO store_facts SELECT 'bank/' || value, 'var', 'founder', 0, 'bo' FROM generate_series(1, 200000) AS value;
     INSERT INTO player_facts VALUES ('bo', 'group', 'home-${id}', 1, NULL)`,
  );
  const [client, again] = [await server.player("steam:7"), await server.connect()];
  const token = await makeToken({ sub: "steam:7" });
  const erasing = server.must("DELETE", playerPath(id));
  await client.next("closing", { reason: "kicked" });
  assert.equal((await again.must("hello", { protocol: 1, token })).player, "steam:7");
  await erasing;
  await assertNowhere(server, id);
  await desk.assertAuditClean();
});

test("an erasure reaches the live feed, a webhook's retry, its own key, and any cause", async (t) => {
  const receiver = await startReceiver(t, status(500));
  const { server, give } = await startDesk(t, { env: { LATCH_WEBHOOK_SECRET: webhookSecret } });
  const actions = [{ type: "take", item: "gem", cause: "return" }];
  await server.must("PUT", "/interactables/sign", { options: [{ id: "refund", actions }] });
  await server.restart({ flags: ["--webhook", receiver.origin] });
  await give("leaver", "gem");
  await receiver.request(0);
  const leaver = await server.player("leaver", hall);
  await leaver.must("interact", { object: "sign", option: "refund" });

  const headers = { "idempotency-key": "erase-leaver" };
  const { alias } = await server.must("DELETE", "/players/leaver", undefined, { headers });
  await assertNowhere(server, "leaver");
  const live = await openStream(server, `/live?player=${alias}&type=use`);
  assert.doesNotMatch(JSON.stringify(await live.find(({ type }) => type === "use")), /leaver/);

  const retry = await receiver.request(receiver.requests.length);
  assert.deepEqual([retry.id, retry.text.includes(alias)], [receiver.requests[0].id, true]);
  assert.doesNotMatch(retry.text, /leaver/);
});

test("an export has what is theirs and what names them, and no secret", async (t) => {
  const desk = await startDesk(t);
  const { id } = await leaveTraces(desk, "Élodie Durand", "auth0|8f3k2");
  const held = await desk.server.must("GET", `${playerPath("auth0|8f3k2")}/export`);
  assert.deepEqual(
    held.players.map(({ id, name, login }) => [id, name, login]),
    [[id, "Élodie Durand", "auth0|8f3k2"]],
  );
  assert.deepEqual(held.instances.map(({ place }) => place.type).sort(), [
    "carried",
    "carried",
    "mail",
    "mail",
    "store",
  ]);
  assert.ok(held.values.some(({ name, value }) => name === "credits" && value === 30));
  assert.ok(held.values.some(({ value }) => value === "Élodie Durand was here"));
  for (const part of ["timers", "rooms", "objects", "admin_log"])
    assert.ok(held[part].length > 0, part);
  assert.deepEqual(
    new Set(held.events.map(({ type }) => type)),
    new Set(["item", "money", "use", "emit", "join", "leave"]),
  );
  assert.ok(!held.events.some(({ type, player }) => type === "join" && player === "bo"));
  assert.doesNotMatch(JSON.stringify(held), /"seed"/);
});
