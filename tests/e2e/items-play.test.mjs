// Items with a state of their own, as two players, a host and a backend meet them.

import assert from "node:assert/strict";
import test from "node:test";
import { allPages, refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";

const secret = (owner) => `hush-${owner}`;

const content = {
  format: 1,
  rules: {
    drop_flight_ms: 0,
    show: ["rank"],
    attributes: { credits: { ledger: true, start: 50 } },
    sections: [
      { id: "hands", slots: 4 },
      { id: "head", slots: 1, fill: false, show: true },
    ],
  },
  effects: [{ id: "glowing", show: true }, { id: "cursed" }],
  items: [
    { id: "coin", stack: 50, value: 3 },
    { id: "hat" },
    { id: "bag", slots: 4 },
    { id: "milk", vars: { farm: "" }, show: ["farm"], spoil: { after_ms: 1, into: "cheese" } },
    { id: "cheese", vars: { farm: "" }, show: ["farm"], spoil: { after_ms: 3_600_000 } },
    {
      id: "rifle",
      charges: 30,
      vars: { wear: 0, maker: secret("rifle") },
      show: ["wear"],
      sections: [
        { id: "rail", slots: 1, show: true, fill: false },
        { id: "stock", slots: 1, fill: false },
      ],
      use: { actions: [{ type: "adjust", scope: "item", var: "wear", by: 1 }] },
    },
    {
      id: "probe",
      vars: { serial: "A7" },
      use: { actions: [{ type: "script", script: "report" }] },
    },
  ],
  tables: [{ id: "lucky", rows: [{ item: "rifle", vars: { wear: { random: [1, 1e9] } } }] }],
  scripts: [
    {
      id: "report",
      source: `return {run = function(ctx)
        local coin = ctx.definitions.items.coin
        return {{type = "cue", name = "report", data = {
          now_ms = ctx.now_ms, target = ctx.target.id, credits = ctx.target.attributes.credits,
          serial = ctx.instance.vars.serial, inside = ctx.instance.inside,
          spoils_ms = ctx.target.instances[1].spoils_ms, coins = ctx.player.items.coin,
          value = coin.value, unknown = ctx.definitions.items.nothing == nil}}}
      end}`,
    },
  ],
  interactables: [
    {
      id: "safe",
      slots: 2,
      vars: { dial: 7, code: secret("safe") },
      show: ["dial"],
      options: [
        { id: "open", container: "own" },
        {
          id: "guess",
          input: "secondary",
          usable: [
            {
              type: "compare",
              var: "code",
              equals: { scope: "player", var: "password" },
              reason_tag: "Safe.Wrong",
            },
          ],
        },
      ],
    },
  ],
  layouts: [
    {
      id: "yard",
      vars: { round: 1, traitor: secret("room") },
      show: ["round"],
      objects: [
        { id: "safe", interactable: "safe", pos: [0, 0, 1], contents: [{ item: "rifle" }] },
        { id: "rifle", item: "rifle", pos: [1, 0, 0], vars: { wear: 5 } },
      ],
    },
  ],
};

/** Ada and Bo play on sockets of their own, and the host has joined Cy. */
async function startYard(t) {
  const server = await startServer(t, { content });
  await server.must("POST", "/rooms", { id: "yard", layout: "yard" });
  const [ada, bo] = [await server.player("ada", "yard"), await server.player("bo", "yard")];
  const host = await server.host();
  await host.must("join", { player: "cy", room: "yard" });
  const act = (player, ...actions) =>
    server.must("POST", `/players/${player}/actions`, { actions });
  return { server, ada, bo, host, act };
}

const give = (item, fields) => ({ type: "give", item, ...fields });
const into = (item, section) => ({ to: { type: "item", item, section } });
const pay = (by) => ({ type: "adjust", attribute: "credits", by });
const carried = (client, item) => client.until(() => client.carried(item), `a carried ${item}`);

/** Waits for the last appearance of `player` to have these items. */
const looksLike = (client, player, items) =>
  client.until(() => {
    const last = client.all("appearance", { player }).at(-1);
    return last?.instances.map(({ item }) => item).join() === items.join() && last;
  }, `${player} to show ${items}`);

test("secret variables reach a host and the API, and never a player", async (t) => {
  const { server, ada, bo, host, act } = await startYard(t);
  const own = [
    { type: "adjust", scope: "player", var: "password", to: secret("player") },
    { type: "adjust", scope: "player", var: "rank", to: 2 },
  ];
  await act("ada", ...own);
  await host.must("act", { player: "cy", actions: own });
  assert.deepEqual(host.character.vars, { rank: 2, password: secret("player") });
  assert.deepEqual(host.objects.get("safe").vars, { dial: 7, code: secret("safe") });
  assert.deepEqual(host.objects.get("rifle").instance.vars, { wear: 5, maker: secret("rifle") });
  assert.deepEqual(host.all("vars")[0].vars, { round: 1, traitor: secret("room") });
  assert.deepEqual(bo.objects.get("safe").vars, { dial: 7 });
  assert.deepEqual(bo.objects.get("rifle").instance.vars, { wear: 5 });

  await ada.must("interact", { object: "rifle", option: "pick_up" });
  await ada.must("select", { slot: 0 });
  await ada.must("use_item", { instance: ada.carried("rifle").id });
  const guess = { object: "safe", option: "guess", input: "secondary" };
  await ada.refused("condition_failed", "interact", guess);
  await ada.must("interact", { object: "safe", option: "open" });
  await act("ada", { type: "adjust", scope: "room", var: "round", by: 1 });
  for (const player of [ada, bo]) await player.next("vars", { vars: { round: 2 } });

  assert.deepEqual(ada.character.vars, { rank: 2 });
  assert.deepEqual(ada.carried("rifle").vars, { wear: 6 });
  assert.deepEqual(ada.container.instances[0].vars, { wear: 0 });
  await bo.next("appearance", ({ instances }) => instances[0]?.vars.wear === 6);
  const all = { wear: 6, maker: secret("rifle") };
  const seen = await host.next("appearance", ({ instances }) => instances[0]?.vars.wear === 6);
  assert.deepEqual(seen.instances[0].vars, all);

  const player = await server.must("GET", "/players/ada");
  assert.deepEqual([player.vars.password, player.instances[0].vars], [secret("player"), all]);
  const room = await server.must("GET", "/rooms/yard");
  assert.equal(room.vars.traitor, secret("room"));
  assert.equal(room.objects.find(({ id }) => id === "safe").vars.code, secret("safe"));

  for (const client of [ada, bo, await server.player("di", "yard")])
    assert.doesNotMatch(JSON.stringify(client.messages), /hush|maker|traitor|password/);
});

test("the room sees what a player holds and wears, and a newcomer is told", async (t) => {
  const { server, ada, bo, host, act } = await startYard(t);
  await act(
    "ada",
    give("rifle"),
    give("coin", into("rifle", "rail")),
    give("bag", into("rifle", "stock")),
    give("hat"),
    { type: "apply_effect", effect: "cursed" },
  );
  const hat = await carried(ada, "hat");
  assert.deepEqual(ada.all("appearance"), []);

  await ada.must("transfer", { instance: hat.id, to: { type: "carried", section: "head" } });
  assert.equal((await looksLike(bo, "ada", ["hat"])).selected, null);
  await act("ada", { type: "apply_effect", effect: "glowing" });
  await ada.must("select", { slot: 0 });
  for (const client of [ada, bo, host]) {
    const { selected, effects } = await looksLike(client, "ada", ["rifle", "coin", "hat"]);
    assert.deepEqual([selected, effects], [0, { glowing: 1 }]);
  }

  const di = await server.player("di", "yard");
  assert.deepEqual(di.all("appearance"), bo.all("appearance").slice(-1));
  const order = di.messages.map(({ type }) => type);
  assert.ok(order.indexOf("players") < order.indexOf("appearance"));

  await ada.must("drop", { instance: hat.id });
  await ada.must("select", { slot: null });
  await looksLike(di, "ada", []);
});

test("a bag changes hands whole, and a crash loses none of it", async (t) => {
  const { server, ada, bo, act } = await startYard(t);
  await act("ada", give("bag"), give("rifle", { ...into("bag"), charges: 12, vars: { wear: 9 } }));
  await act("ada", give("coin", { ...into("rifle", "stock"), count: 7 }));
  const coin = await carried(ada, "coin");
  const before = ada.inventory.instances;
  assert.deepEqual(
    before.map(({ item, place }) => [item, place.instance]),
    [
      ["bag", undefined],
      ["rifle", before[0].id],
      ["coin", before[1].id],
    ],
  );

  const { object } = await ada.must("drop", { instance: before[0].id, count: 1 });
  assert.deepEqual(ada.inventory.instances, []);
  const lying = await bo.until(() => bo.objects.get(object));
  assert.equal(lying.contents, undefined, "A bag on the ground does not show what is in it");
  await bo.refused("no_instance", "transfer", { instance: coin.id, to: { type: "carried" } });
  await bo.must("interact", { object, option: "pick_up" });
  assert.deepEqual(bo.inventory.instances, before);

  await server.kill();
  await server.start();
  assert.deepEqual((await server.player("bo", "yard")).inventory.instances, before);
  assert.deepEqual((await server.player("ada", "yard")).inventory.instances, []);
  const inside = await server.must("GET", `/instances?inside=${before[1].id}`);
  assert.deepEqual(
    inside.data.map(({ id }) => id),
    [coin.id],
  );
  const entries = await allPages(server, "/events?item=coin");
  assert.deepEqual(
    entries.map(({ kind, to }) => `${kind} ${to.player ?? to.room}`),
    ["create ada", "move yard", "move bo"],
  );
  assert.equal((await server.must("GET", "/audit")).ok, true);
});

test("a purchase is in the feed under its ref, once however often it is sent", async (t) => {
  const { server, ada, act } = await startYard(t);
  const actions = [pay(-20), give("hat"), { type: "emit", name: "sold", data: { sku: 4 } }];
  const headers = { "idempotency-key": "order-1" };
  const order = (ref) => server.http("POST", "/players/ada/actions", { actions, ref }, { headers });
  const orderByHost = async () => {
    const host = await server.host("shop");
    await host.must("join", { player: "di", room: "yard" });
    return host.must("act", { player: "di", actions, ref: "order-2", idempotency_key: "order-2" });
  };
  assert.equal((await order("order-1")).status, 200);
  await orderByHost();
  await ada.until(() => ada.character.attributes.credits === 30);

  await server.kill();
  await server.start();
  assert.equal((await order("order-1")).headers.get("idempotent-replayed"), "true");
  assert.equal((await orderByHost()).replayed, true);
  await refused(order("another"), 409, "key_reused");
  const tooDear = { actions: [give("hat"), pay(-31)], ref: "order-1" };
  await refused(server.http("POST", "/players/ada/actions", tooDear), 409, "not_enough");

  for (const [player, ref] of [
    ["ada", "order-1"],
    ["di", "order-2"],
  ]) {
    const [money, item, emitted, ...rest] = await allPages(server, `/events?ref=${ref}`);
    assert.deepEqual(
      [money.type, money.player, money.attribute, money.amount, money.balance],
      ["money", player, "credits", -20, 30],
    );
    assert.deepEqual([item.kind, item.item, item.to.player], ["create", "hat", player]);
    assert.deepEqual([emitted.name, emitted.data, rest], ["sold", { sku: 4 }, []]);
  }
  await act("ada", { ...pay(5), cause: "refund" });
  const books = await allPages(server, "/events?type=money&player=ada");
  assert.deepEqual(
    books.map(({ balance }) => balance),
    [50, 30, 35],
  );
  assert.deepEqual([books[0].cause, books[2].cause], ["opening", "refund"]);
  assert.equal((await server.must("GET", "/audit")).ok, true);
});

test("a player's timer waits while they are away, and fires in the room that they join", async (t) => {
  const { server, act } = await startYard(t);
  const actions = [{ type: "roll", table: "lucky" }];
  await act("di", { type: "after", scope: "player", timer: "gift", ms: 1, actions });
  await server.kill();
  await server.start();
  const away = await server.must("GET", "/players/di");
  assert.deepEqual([away.instances, away.timers.map(({ name }) => name)], [[], ["gift"]]);
  const di = await server.player("di", "yard");
  assert.ok((await carried(di, "rifle")).vars.wear >= 1);
  assert.deepEqual((await server.must("GET", "/players/di")).timers, []);
});

test("no refusal depends on a draw", async (t) => {
  const { server, ada, act } = await startYard(t);
  const gamble = { actions: [pay({ random: [1, 51], times: -1 })] };
  await refused(server.http("POST", "/players/ada/actions", gamble), 409, "not_enough");

  await act("ada", give("hat", { count: 4 }), { type: "roll", table: "lucky" });
  const onGround = () => [...ada.objects.values()].filter(({ instance }) => instance);
  await ada.until(() => onGround().length === 2);
  assert.equal(ada.carried("rifle"), undefined);
});

test("a part's rows join its parent's, whose own still change", async (t) => {
  const options = (...ids) => ids.map((id) => ({ id, states: [id] }));
  const server = await startServer(t, {
    content: {
      format: 1,
      interactables: [
        { id: "door", states: ["shut", "ajar"], options: options("shut", "ajar") },
        { id: "bell", states: ["ring"], options: options("ring") },
      ],
      layouts: [
        {
          id: "porch",
          on_demand: true,
          objects: [
            { id: "door", interactable: "door", pos: [0, 0, 1] },
            {
              id: "bell",
              interactable: "bell",
              pos: [0, 0, 1],
              attached_to: "door",
              merge_rows: true,
            },
          ],
        },
      ],
    },
  });
  const ada = await server.player("ada", { room: "porch", layout: "porch" });
  const rows = () =>
    ada.view?.near.flatMap(({ object, rows }) =>
      rows.map((row) => `${object}: ${row.option} ${row.object ?? object}`),
    );
  await ada.until(() => rows()?.join() === "door: shut door,door: ring bell");
  const actions = [{ type: "set_state", object: "door", state: "ajar" }];
  await server.must("POST", "/rooms/porch/actions", { actions });
  await ada.until(() => rows().join() === "door: ajar door,door: ring bell");
});

test("what spoils in a bag becomes another item in its slot", async (t) => {
  const { server, ada, act } = await startYard(t);
  await act("ada", give("bag"), give("milk", { ...into("bag"), vars: { farm: { id: "room" } } }));
  const cheese = await carried(ada, "cheese");
  const [made] = await allPages(server, "/events?item=milk");
  assert.deepEqual(
    [cheese.vars, cheese.place.instance, cheese.spoils_ms],
    [{ farm: "yard" }, ada.carried("bag").id, made.at_ms + 1 + 3_600_000],
  );
  assert.equal((await allPages(server, "/events?item=cheese"))[0].cause, "spoil");
});

test("a script is told the time, the target, the instance and the definitions", async (t) => {
  const { ada, bo, act } = await startYard(t);
  await act("ada", give("bag"), give("probe", into("bag")), give("coin", into("bag")));
  await act("bo", give("cheese"));
  const [probe, cheese] = [await carried(ada, "probe"), await carried(bo, "cheese")];
  const from = await ada.must("ping");
  await ada.must("use_item", { instance: probe.id, target: { player: "bo" } });
  const until = await ada.must("ping");
  const { now_ms, ...data } = (await ada.next("cue")).data;
  assert.ok(from.now_ms <= now_ms && now_ms <= until.now_ms);
  assert.deepEqual(data, {
    target: "bo",
    credits: 50,
    serial: "A7",
    inside: ada.carried("bag").id,
    spoils_ms: cheese.spoils_ms,
    coins: 1,
    value: 3,
    unknown: true,
  });
});
