// Shared stores and mail, as a backend sees them.

import assert from "node:assert/strict";
import test from "node:test";
import { allPages, refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";

const guild = { id: "guild", name: "Guild bank", slots: 4, vars: { dues: 0 } };
const sections = [
  { id: "top", slots: 1 },
  { id: "bottom", slots: 2 },
];
const rules = {
  attributes: { credits: { start: 100, min: 0, ledger: true } },
  stores: [guild, { id: "shelf", sections }],
  mail_slots: 8,
  player_interactable: "person",
};
const content = {
  format: 1,
  rules,
  items: [
    { id: "rope", stack: 20 },
    { id: "bag", slots: 2 },
  ],
  interactables: [
    {
      id: "bank",
      options: [{ id: "open", container: { type: "store", store: "guild", key: "red" } }],
    },
    { id: "person", options: [{ id: "trade", trade: true }] },
  ],
  layouts: [{ id: "hall", objects: [{ id: "bank", interactable: "bank", pos: [0, 0, 1] }] }],
};

const put = (count, to = { type: "store" }) => ({ type: "give", item: "rope", count, to });
const dues = (by) => ({ type: "adjust", scope: "store", var: "dues", by });
const counts = ({ instances, data }) => (instances ?? data).map(({ count }) => count);

async function start(t) {
  const server = await startServer(t, { content });
  const act = (path, ...actions) => server.must("POST", `${path}/actions`, { actions });
  const list = async (path) => (await server.must("GET", path)).data;
  return { server, act, list };
}

test("the kinds come from the rules, and a store that was never used is empty", async (t) => {
  const { server, list } = await start(t);
  assert.deepEqual(await allPages(server, "/stores?limit=2"), [
    guild,
    { id: "mail", name: "Mail", slots: 8, vars: {} },
    { id: "shelf", name: "shelf", slots: 3, vars: {} },
  ]);
  assert.deepEqual(await server.must("GET", "/stores/guild/red"), {
    store: "guild",
    key: "red",
    slots: 4,
    instances: [],
    vars: { dues: 0 },
  });
  const shelf = await server.must("GET", "/stores/shelf/1");
  assert.deepEqual(
    shelf.sections.map(({ id, slots }) => ({ id, slots })),
    sections,
  );
  assert.deepEqual(await list("/stores/guild"), [], "Reading one does not make it.");

  for (const path of ["/stores/vault/red", `/stores/${"v".repeat(200)}/red`, "/stores/guild/"])
    await refused(server.http("GET", path), 404, "not_found");
  const actions = [put(1)];
  await refused(server.http("POST", "/stores/vault/red/actions", { actions }), 404, "not_found");
  for (const key of ["k".repeat(129), "a%0Ab", "a%2Fb", "a%00", "%FF"])
    await refused(server.http("GET", `/stores/guild/${key}`), 400, "bad_request");
});

test("actions on a store are all or nothing, act once, and outlast a kill", async (t) => {
  const { server, list } = await start(t);
  const path = "/stores/guild/red/actions";
  const order = { actions: [put(25), dues(5)], ref: "order-1" };
  const once = { headers: { "idempotency-key": "order-1" } };
  const first = await server.must("POST", path, order, once);
  assert.deepEqual([counts(first), first.vars], [[20, 5], { dues: 5 }]);
  await refused(server.http("POST", path, { actions: [dues(1), put(56)] }), 409, "no_room");
  await refused(server.http("POST", path, { actions: [{ type: "fly" }] }), 422, "invalid_content");
  await refused(server.http("POST", path, { actions: [], target: "ada" }), 400, "bad_request");

  await server.kill();
  await server.start();
  const again = await server.http("POST", path, order, once);
  assert.deepEqual([again.headers.get("idempotent-replayed"), again.body], ["true", first]);
  await refused(server.http("POST", "/stores/guild/blue/actions", order, once), 409, "key_reused");
  assert.deepEqual(await server.must("GET", "/stores/guild/red"), first);
  assert.deepEqual(await list("/stores/guild"), [{ key: "red", instances: 2, units: 25 }]);
  assert.deepEqual(
    (await list("/events?ref=order-1")).map(({ to, cause }) => [to, cause]),
    [0, 1].map((slot) => [{ place: { type: "store", slot }, store: "guild", key: "red" }, "admin"]),
  );
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("requests that race for a store that is not in memory take each unit once", async (t) => {
  const { server, act } = await start(t);
  await act("/stores/guild/red", put(3));
  await server.restart();
  const actions = [{ type: "take", item: "rope", from: { type: "store" } }];
  const answers = await Promise.all(
    Array.from({ length: 8 }, () => server.http("POST", "/stores/guild/red/actions", { actions })),
  );
  assert.deepEqual(
    answers.map(({ status }) => status).sort(),
    [200, 200, 200, 409, 409, 409, 409, 409],
  );
  assert.equal((await server.must("GET", "/economy/items/rope")).exists, 0);
});

test("a key is only ever text", async (t) => {
  const { server, act, list } = await start(t);
  const keys = [`O'Neil" OR 1=1; --`, "<b>%s%n", "a+b c?d#e&f=%41\\", "actions", "é".repeat(64)];
  for (const [index, key] of keys.entries()) {
    const encoded = encodeURIComponent(key);
    assert.equal((await act(`/stores/guild/${encoded}`, put(index + 1))).key, key);
    const [logged] = await list("/admin-log?limit=1");
    assert.equal(logged.action, `POST /stores/guild/${key}/actions`);
    const instances = await list(`/instances?store=guild&key=${encoded}`);
    assert.deepEqual([counts({ instances }), instances[0].key], [[index + 1], key]);
    assert.deepEqual(await list(`/stores/guild?search=${encoded}`), [
      { key, instances: 1, units: index + 1 },
    ]);
  }
  const listed = await allPages(server, "/stores/guild?limit=2");
  assert.deepEqual(
    listed.map(({ key }) => key),
    keys.toSorted(),
  );
  await server.restart();
  assert.deepEqual(counts(await server.must("GET", "/stores/guild/actions")), [4]);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("a player who has a store open sees what a backend does to it", async (t) => {
  const { server, act, list } = await start(t);
  await server.must("POST", "/rooms", { id: "hall", layout: "hall" });
  const ada = await server.player("ada", "hall");
  await ada.must("interact", { object: "bank", option: "open" });
  const [rope] = (await act("/stores/guild/red", put(2))).instances;
  await ada.until(() => ada.all("container").at(-1).instances.length === 1);
  await ada.must("transfer", { instance: rope.id, to: { type: "carried" } });

  const [, taken] = await list(`/instances/${rope.id}/history`);
  assert.deepEqual([taken.from.store, taken.from.key, taken.to.player], ["guild", "red", "ada"]);
  assert.equal((await list("/events?store=guild&key=red")).length, 2);
  assert.deepEqual(await list("/stores/guild"), []);
});

test("mail counts as its player's, who need not exist", async (t) => {
  const { server, act, list } = await start(t);
  await act("/stores/mail/cy", put(2));
  await act("/stores/guild/red", put(1), put(30, { type: "mail", player: "cy" }));
  assert.deepEqual(await list("/players"), []);
  assert.deepEqual(await list("/stores/mail"), [{ key: "cy", instances: 2, units: 32 }]);
  const [{ player, store, key, place }] = await list("/instances?player=cy");
  assert.deepEqual([player, store, key, place.type], ["cy", "mail", "cy", "mail"]);
  assert.deepEqual(counts(await server.must("GET", "/item-counts?player=cy")), [32]);
  const received = await list("/events?player=cy");
  assert.equal(
    received.reduce((sum, { kind, count }) => sum + (kind === "create" ? count : 0), 0),
    32,
  );
  const { impact } = await server.must("PUT", "/items/rope?dry_run=1", { stack: 10 });
  assert.deepEqual(impact, { instances: 3, players: 1, rooms: 0, stores: 1 });
});

test("a kind that leaves the rules keeps what it holds", async (t) => {
  const { server, act, list } = await start(t);
  await act("/stores/shelf/1", put(2));
  await server.must("PUT", "/rules", { rules: { ...rules, stores: [guild] } });
  await server.restart();
  assert.deepEqual(await list("/stores/shelf"), [{ key: "1", instances: 1, units: 2 }]);
  assert.deepEqual(counts(await server.must("GET", "/stores/shelf/1")), [2]);
  await refused(server.http("GET", "/stores/shelf/2"), 404, "not_found");
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("a trade moves money and items, and makes none", async (t) => {
  const { server, act, list } = await start(t);
  await server.must("POST", "/rooms", { id: "hall", layout: "hall" });
  const [ada, bo] = [await server.player("ada", "hall"), await server.player("bo", "hall")];
  const [rope] = (await act("/players/bo", put(2, { type: "carried" }))).instances;
  const before = await list("/economy");
  const { objects } = await server.must("GET", "/rooms/hall");
  const object = objects.find(({ player }) => player === "bo").id;
  await ada.must("interact", { object, option: "trade" });
  await ada.must("offer", { amounts: { credits: 30 } });
  await bo.must("offer", { items: [{ instance: rope.id }] });
  await ada.until(() => ada.all("trade").at(-1).theirs.items.length === 1);
  const { version } = ada.all("trade").at(-1);
  await ada.must("accept", { version });
  await bo.must("accept", { version });

  assert.equal((await server.must("GET", "/players/bo")).attributes.credits, 130);
  assert.deepEqual(await list("/economy"), before);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});
