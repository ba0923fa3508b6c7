// Menus, asking, trade and stores: what only real sockets, tokens and HTTP can show.

import assert from "node:assert/strict";
import test from "node:test";
import { makeToken, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const give = (item, more) => ({ type: "give", item, ...more });
const text = { param: "text" };
const asksText = { text: { type: "text", max: 128 } };

/** `rules` and `rest` are added to a hub whose players can trade. */
function town({ rules, items = [], ...rest } = {}) {
  return {
    format: 1,
    rules: {
      attributes: { credits: { ledger: true, start: 50 } },
      sections: [{ id: "pack", slots: 200 }],
      player_interactable: "mate",
      stores: [{ id: "guild", slots: 4, vars: { motto: "" }, show: ["motto"] }],
      ...rules,
    },
    items: [{ id: "gem" }, ...items],
    interactables: [{ id: "mate", options: [{ id: "trade", trade: true }] }],
    layouts: [
      { id: "hub", on_demand: true },
      { id: "raid", on_demand: true, entry: false },
    ],
    ...rest,
  };
}

const hub = { room: "hub", layout: "hub" };
const own = (option, params) => ({ option, input: "menu", params });
const act = (server, player, ...actions) =>
  server.must("POST", `/players/${player}/actions`, { actions });
const bodyOf = (client, player) =>
  client.until(() => [...client.objects.values()].find((object) => object.player === player)?.id);
const invite = async (client, player, more) =>
  client.must("interact", { object: await bodyOf(client, player), option: "trade", ...more });

test("a host trades and browses for its players, and hears whose each event is", async (t) => {
  const options = [{ id: "buy", input: "menu", actions: [give("gem")] }];
  const server = await startServer(t, { content: town({ rules: { options } }) });
  const host = await server.host();
  for (const player of ["ada", "bo"]) await host.must("join", { player, ...hub });
  await host.must("menu", { player: "ada" });
  assert.equal(host.menu.for_player, "ada");
  await host.must("interact", { player: "ada", ...own("buy") });
  const items = [{ instance: host.carried("gem").id }];

  await invite(host, "bo", { player: "ada" });
  await host.refused("no_instance", "offer", { player: "bo", items });
  await host.must("offer", { player: "ada", items });
  const { version } = host.trade;
  for (const player of ["ada", "bo"]) await host.must("accept", { player, version });
  for (const [for_player, other] of Object.entries({ ada: "bo", bo: "ada" }))
    await host.next("trade", { for_player, with: other, outcome: "completed" });
  assert.equal((await server.must("GET", "/players/bo")).instances[0].id, items[0].instance);

  const carol = await server.player("carol", hub);
  await invite(carol, "ada");
  host.socket.terminate();
  await carol.next("trade", { outcome: "cancelled" });
});

test("a retried offer or acceptance has no second effect, even in a later trade", async (t) => {
  const server = await startServer(t, { content: town() });
  let [ada, bo] = [await server.player("ada", hub), await server.player("bo", hub)];
  await invite(ada, "bo");
  const offer = { amounts: { credits: 20 }, idempotency_key: "offer" };
  await ada.must("offer", offer);
  const { version } = ada.trade;
  await bo.must("accept", { version });
  assert.ok((await ada.must("offer", offer)).replayed);
  await ada.refused("key_reused", "offer", { ...offer, amounts: { credits: 21 } });
  const accept = { version, idempotency_key: "accept" };
  await ada.must("accept", accept);
  assert.equal(ada.trade.outcome, "completed");

  await server.kill();
  await server.start();
  [ada, bo] = [await server.player("ada", hub), await server.player("bo", hub)];
  await invite(ada, "bo");
  await ada.must("offer", { amounts: { credits: 5 } });
  await bo.must("accept", { version: ada.trade.version });
  assert.ok((await ada.must("accept", accept)).replayed);
  assert.ok((await ada.must("offer", offer)).replayed);
  assert.deepEqual([ada.trade.outcome, ada.trade.mine.amounts], [undefined, { credits: 5 }]);
  assert.equal((await server.must("GET", "/players/bo")).attributes.credits, 70);
});

test("an idempotency key covers a request's params", async (t) => {
  const actions = [give("gem", { count: { param: "n" } })];
  const options = [{ id: "buy", input: "menu", ask: { n: { type: "count" } }, actions }];
  const server = await startServer(t, { content: town({ rules: { options } }) });
  const ada = await server.player("ada", hub);
  const buy = (n) => ({ ...own("buy", { n }), idempotency_key: "k" });
  await ada.must("interact", buy(2));
  assert.ok((await ada.must("interact", buy(2))).replayed);
  await ada.refused("key_reused", "interact", buy(3));
  assert.equal(ada.inventory.instances.length, 2);
  for (const params of [null, 2, "n", [2]])
    assert.equal(
      (await ada.requestUnchecked("interact", own("buy", params))).reason,
      "bad_request",
    );
});

test("a closed level opens to a host, and to a token that names the room", async (t) => {
  const server = await startServer(t, { content: town() });
  const raid = { room: "raid-1", layout: "raid" };
  const invited = await server.connect();
  const token = await makeToken({ sub: "ada", room: raid.room });
  await invited.must("hello", { protocol: 1, token });
  await invited.refused("forbidden", "join", raid);

  const host = await server.host();
  await host.must("join", { player: "bo", ...raid });
  await invited.must("join", { room: raid.room });
  const stranger = await server.player("eve");
  await stranger.refused("forbidden", "join", { room: raid.room });
  const claim = { room: raid.room, invited: true };
  assert.equal((await stranger.requestUnchecked("join", claim)).reason, "forbidden");
});

test("a menu of 500 rows comes in pages, and again when it changes", async (t) => {
  const options = Array.from({ length: 500 }, (_, price) => ({
    id: `buy_${price}`,
    input: "menu",
    name: `A gem for ${price}`,
    actions: [{ type: "adjust", attribute: "credits", by: -price }, give("gem")],
  }));
  const server = await startServer(t, { content: town({ rules: { options } }) });
  const ada = await server.player("ada", hub);
  const affordable = () => ada.menu.rows.filter(({ usable }) => usable).length;
  const framesBefore = ada.frames.length;
  await ada.must("menu");
  assert.ok(ada.frames.length > framesBefore + 2);
  assert.deepEqual(
    ada.menu.rows.map(({ option }) => option),
    options.map(({ id }) => id),
  );
  assert.equal(affordable(), 51);
  await ada.must("interact", own("buy_30"));
  await ada.until(() => affordable() === 21);
  assert.equal(ada.menu.rows.length, 500);
});

test("a trade of 64 full bags a side comes in pages, and 65 are too many", async (t) => {
  const items = [{ id: "sack", slots: 6 }];
  const server = await startServer(t, { content: town({ items }) });
  const [ada, bo] = [await server.player("ada", hub), await server.player("bo", hub)];
  await invite(ada, "bo");
  const offered = new Map();
  for (const client of [bo, ada]) {
    const { instances } = await act(server, client.player, give("sack", { count: 65 }));
    const fill = ({ id }) => give("gem", { count: 6, to: { type: "item", instance: id } });
    await act(server, client.player, ...instances.map(fill));
    const sacks = instances.map(({ id }) => ({ instance: id }));
    assert.equal((await client.requestUnchecked("offer", { items: sacks })).reason, "bad_request");
    await client.must("offer", { items: sacks.slice(1) });
    offered.set(client, sacks.slice(1));
  }
  const { version, mine, theirs } = ada.trade;
  const sacksIn = (side) =>
    side.items.filter(({ item }) => item === "sack").map(({ id }) => ({ instance: id }));
  assert.deepEqual([sacksIn(mine), sacksIn(theirs)], [offered.get(ada), offered.get(bo)]);
  assert.deepEqual([mine.items.length, theirs.items.length], [64 * 7, 64 * 7]);
  for (const client of [ada, bo]) await client.must("accept", { version });
  await ada.next("trade", { outcome: "completed" });
  assert.equal(bo.inventory.instances.length, 65 * 7);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("an offer may have eight currencies, and a menu 5,000 rows", async (t) => {
  const coins = (count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`coin_${i}`, value]));
  const rows = (length) => Array.from({ length }, (_, i) => ({ id: `row_${i}`, input: "menu" }));
  const withRows = (count) =>
    town({ rules: { attributes: coins(9, { ledger: true, start: 1 }), options: rows(count) } });
  const server = await startServer(t, { content: withRows(5000) });
  assert.equal((await server.http("PUT", "/content", withRows(5001))).status, 422);
  const ada = await server.player("ada", hub);
  await server.player("bo", hub);
  await invite(ada, "bo");
  await ada.refused("bad_request", "offer", { amounts: coins(9, 1) });
  await ada.must("offer", { amounts: coins(8, 1) });
  await ada.must("menu");
  assert.equal(ada.menu.rows.length, 5000);
});

test("an item's definition tells a game what its use needs", async (t) => {
  const use = { duration_ms: 900, ask: { n: { type: "count" } }, target: { kind: "player" } };
  const server = await startServer(t, { content: town({ items: [{ id: "needle", use }] }) });
  const ada = await server.player("ada");
  const told = (await ada.next("content")).items.find(({ id }) => id === "needle").use;
  assert.deepEqual(
    [told.duration_ms, told.ask, told.target],
    [900, { n: { type: "count", min: 1, max: 1e6 } }, { kind: "player", required: false }],
  );
});

test("a player's text stays text in Lua, the log, stores and the feed", async (t) => {
  const source = `return { run = function(ctx)
    print(ctx.asked.text)
    return {{ type = "adjust", scope = "player", var = "echo", to = ctx.asked.text }}
  end }`;
  const sign = [
    give("note", { vars: { words: text } }),
    { type: "adjust", scope: "store", store: "guild", key: "red", var: "motto", to: text },
    { type: "script", script: "echo" },
  ];
  const file = [give("gem", { to: { type: "store", store: "guild", key: text } })];
  const options = Object.entries({ sign, file }).map(([id, actions]) => ({
    id,
    actions,
    input: "menu",
    ask: asksText,
  }));
  const content = town({
    rules: { options },
    items: [{ id: "note", vars: { words: "" }, show: ["words"] }],
    scripts: [{ id: "echo", source }],
  });
  const server = await startServer(t, { content });
  const ada = await server.player("ada", hub);
  const keys = [
    '"]] error("ran") --',
    "'); DROP TABLE instances; --",
    "=HYPERLINK(1)",
    "<img src=x onerror=alert(1)>",
    '{"attribute": "credits"}',
    "$text %s%n ?a=b#c+d",
  ];
  const lines = "one\nforged line\u001b[2J\r";
  for (const words of [...keys, lines]) {
    await ada.must("interact", own("sign", { text: words }));
    assert.equal(ada.inventory.instances.at(-1).vars.words, words);
    assert.equal((await server.must("GET", "/players/ada")).vars.echo, words);
    assert.equal((await server.must("GET", "/stores/guild/red")).vars.motto, words);
  }
  await eventually(() => server.stderr.includes("forged line"));
  assert.doesNotMatch(server.stderr, /^forged line/m);
  assert.ok(!server.stderr.includes("\u001b[2J"));
  await ada.refused("no_store", "interact", own("file", { text: lines }));
  ada.send({ type: "interact", ...own("sign", { text: "cut\u0000short" }) });
  await ada.next("reply", { reason: "bad_request" });

  for (const key of keys) await ada.must("interact", own("file", { text: key }));
  await server.restart();
  const { data: entries } = await server.must("GET", "/events?store=guild&item=gem");
  assert.deepEqual(
    entries.map(({ to }) => to.key),
    keys,
  );
  for (const key of keys) {
    const store = await server.must("GET", `/stores/guild/${encodeURIComponent(key)}`);
    assert.deepEqual([store.key, store.instances.length], [key, 1]);
  }
  // An export is content, which no player's words reach.
  for (const path of ["/export", "/export?format=csv"])
    assert.doesNotMatch((await server.http("GET", path)).text, /HYPERLINK/);
});
