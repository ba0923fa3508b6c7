// The outpost example, as `latch serve --example outpost` serves it: played whole by two honest
// guests under checked movement, and then by cheats.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { root, runLatch, startServer } from "../support/server.mjs";
import { onPostgres, setDatabaseClock } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";
import { walk, walkUpTo } from "../support/walk.mjs";

const outpost = JSON.parse(readFileSync(`${root}schema/examples/outpost.json`, "utf8"));
const flags = ["--example", "outpost"];
const options = [outpost.rules, ...outpost.interactables].flatMap(({ options = [] }) => options);

const credits = (client) => client.character.attributes.credits;
const roomOf = (client) => client.all("room").at(-1).room;
const itemsOf = ({ instances }) => instances.map(({ item }) => item).sort();
const find = (client, fits) => client.until(() => [...client.objects.values()].find(fits));
const bodyOf = async (client, other) =>
  (await find(client, ({ player }) => player === other.player)).id;
const arrival = (client, landmark) => client.until(() => client.objects.has(landmark));

function press(object, option, params) {
  return { object, option, params, input: options.find(({ id }) => id === option).input };
}

/** Sees a request through until it has completed, or has opened something. */
async function complete(client, type, fields) {
  const reply = await client.must(type, fields);
  const settled = ({ use, phase }) => use === reply.use && ["open", "finished"].includes(phase);
  const end = settled(reply) ? reply : await client.next("use", settled);
  assert.notEqual(end.outcome, "cancelled", JSON.stringify(end));
  await client.must("refresh");
}

const use = (client, ...what) => complete(client, "interact", press(...what));
const barred = (client, ...what) => client.refused("condition_failed", "interact", press(...what));
const move = (client, item, to) =>
  client.must("transfer", { instance: client.carried(item).id, to });

async function empty(client, object, option, to = { type: "carried" }) {
  await use(client, object, option);
  const { instances } = client.container;
  for (const { id } of instances) await client.must("transfer", { instance: id, to });
  await client.must("close");
  return instances;
}

async function assertSound(server) {
  const { status, stdout } = await runLatch(["audit", ...server.storeFlags]);
  assert.equal(status, 0, stdout);
  assert.doesNotMatch(server.stderr, /content_fault/);
}

test("two guests play all of the outpost", async (t) => {
  const server = await startServer(t, { flags });
  const both = [await server.guest("Ada", "outpost"), await server.guest("Bo", "outpost")];
  const [ada, bo] = both;
  const each = (play) => Promise.all(both.map(play));

  await t.test("they read their mail, and make bandages by hand", async () => {
    await each(async (client) => {
      await walkUpTo(client, "mailbox", 1.5);
      await empty(client, "mailbox", "read_mail");
      await use(client, undefined, "roll_bandage");
      assert.deepEqual(itemsOf(client.inventory), ["bandage", "cloth"]);
    });
  });

  await t.test("one posts a parcel to the other's address", async () => {
    await use(bo, "mailbox", "rent_address", { address: "Bo's" });
    await barred(ada, "mailbox", "rent_address", { address: "Bo's" });
    const what = ada.carried("cloth").id;
    await barred(ada, "mailbox", "send_parcel", { what, address: "Bos" });
    await use(ada, "mailbox", "send_parcel", { what, address: "Bo's" });
    await empty(bo, "mailbox", "read_mail");
    assert.equal(bo.carried("cloth").count, 4);
  });

  await t.test("they buy, sell and trade", async () => {
    await each((client) => walkUpTo(client, "trader", 2));
    await use(ada, "trader", "shop");
    assert.equal((await ada.next("menu")).rows.length, 7);
    await use(ada, "trader", "buy_scrap", { n: 6 });
    await use(ada, "trader", "sell_scrap", { n: 1 });
    await use(ada, "trader", "buy_backpack");
    await move(ada, "backpack", { type: "carried", section: "back" });
    await use(bo, "trader", "buy_keycard");
    await use(bo, "trader", "sell", { what: bo.carried("cloth").id });
    assert.deepEqual(bo.objects.get("trader").vars, { stock_keycard: 3, stock_backpack: 3 });

    await use(ada, await bodyOf(ada, bo), "trade");
    await ada.must("offer", { amounts: { credits: 15 } });
    await bo.must("offer", { items: [{ instance: bo.carried("keycard").id }] });
    const { version } = bo.all("trade").at(-1);
    await each((client) => client.must("accept", { version }));
    await each((client) => client.next("trade", { outcome: "completed" }));
    await each((client) => client.must("refresh"));
    assert.deepEqual([credits(ada), credits(bo), ada.carried("keycard").charges], [30, 84, 2]);
  });

  await t.test("they make a chest kit, and share a guild bank", async () => {
    await walk(ada, [-7.5, 0, 3.5]);
    await use(ada, "workbench", "make_chest_kit");
    await each((client) => walk(client, [-3.5, 0, 4.5], [0, 0, 4.5], [0, 0, 7.5]));
    await use(ada, "guild_bank", "found_guild", { name: "Owls" });
    await use(ada, await bodyOf(ada, bo), "invite_to_guild");
    await use(bo, await bodyOf(bo, ada), "join_guild");
    assert.equal(bo.character.vars.guild_name, "Owls");
    await use(ada, "guild_bank", "open_bank");
    await move(ada, "scrap", { type: "store" });
    await ada.must("close");
    await empty(bo, "guild_bank", "open_bank");
    assert.equal(bo.carried("scrap").count, 1);
  });

  await t.test("one builds a chest, which the other opens with its code", async () => {
    const build = {
      instance: ada.carried("chest_kit").id,
      params: { at: [6.5, 0, 7.5], code: "2468" },
    };
    await each((client) => walk(client, [0, 0, 4], [6.5, 0, 3.5], [6.5, 0, 6]));
    await complete(ada, "use_item", build);
    const chest = (await find(bo, ({ interactable }) => interactable === "chest")).id;
    await barred(bo, chest, "open");
    await use(bo, chest, "enter_code", { code: "2468" });
    await barred(bo, chest, "change_code", { code: "0000" });
    await barred(bo, chest, "pack_up");
    await use(bo, chest, "open");
    await move(bo, "scrap", { type: "container" });
    await use(ada, chest, "change_code", { code: "1357" });

    await use(bo, chest, "enter_code", { code: "2468" });
    await barred(bo, chest, "open");
    await barred(bo, chest, "enter_code", { code: "1357" });
    assert.deepEqual(itemsOf({ instances: await empty(ada, chest, "open") }), ["scrap"]);
    assert.doesNotMatch(JSON.stringify(bo.messages), /"(2468|1357)"/);
  });

  await t.test("their party launches a raid", async () => {
    await use(ada, await bodyOf(ada, bo), "invite_to_party");
    await use(bo, await bodyOf(bo, ada), "join_party");
    await each((client) => walk(client, [6.5, 0, -1]));
    await use(ada, "pad", "launch");
    await each((client) => arrival(client, "exit"));
    assert.equal(roomOf(ada), roomOf(bo));
  });

  await t.test("one loots the vault and goes down, and the other revives her", async () => {
    const lootCrate = async () => {
      await walkUpTo(bo, "south_crate", 2);
      assert.ok((await empty(bo, "south_crate", "search")).length > 0);
      await walk(bo, [0, 0, 1.5]);
    };
    const lootVault = async () => {
      await walk(ada, [0, 0, 1.5], [3, 0, 1.5], [6, 0, 4]);
      await use(ada, "vault_door", "swipe");
      await walk(ada, [6, 0, 7.5]);
      await empty(ada, "safe", "search", { type: "item", instance: ada.carried("backpack").id });
      await walk(ada, [6, 0, 4], [3, 0, 1.5], [1.2, 0, 1.5]);
    };
    await Promise.all([lootCrate(), lootVault()]);
    assert.equal(ada.carried("keycard").charges, 1);
    await ada.until(() => ada.character.effects.downed);
    await ada.refused("blocked_tag", "use_item", { instance: ada.carried("bandage").id });
    await use(bo, await bodyOf(bo, ada), "revive");
    await ada.until(() => !ada.character.effects.downed);
    assert.equal(ada.character.attributes.health, 40);
  });

  await t.test("she extracts, and he dies with something in his pouch", async () => {
    const { id, item } = bo.inventory.instances[0];
    await move(bo, item, { type: "carried", section: "secure_pouch" });
    // Once hurts, twice downs him, and a third time kills.
    await walk(bo, [2, 0, 1.5], [1.4, 0, 1.5], [1.6, 0, 1.5], [1.4, 0, 1.5]);
    await bo.must("move", { pos: [1.6, 0, 1.5], epoch: bo.epoch });
    await walk(ada, [-5, 0, 6]);
    await use(ada, "exit", "extract");
    await each((client) => arrival(client, "trader"));
    await each((client) => client.must("refresh"));

    assert.deepEqual(both.map(roomOf), ["outpost", "outpost"]);
    assert.deepEqual(
      bo.inventory.instances.map((instance) => instance.id),
      [id],
    );
    assert.deepEqual([bo.character.attributes.health, bo.character.effects], [100, {}]);
    assert.deepEqual([credits(ada), ada.carried("core")], [110, undefined]);
    assert.ok(ada.carried("chip") ?? ada.carried("crystal"));
  });

  await t.test("the leader claims the quota's reward, once", async () => {
    await each((client) => walkUpTo(client, "quota", 2));
    await use(bo, "quota", "see_quota");
    assert.deepEqual(bo.container.vars, { delivered: 100, goal: 100 });
    await bo.must("close");
    await barred(bo, "quota", "claim");
    await use(ada, "quota", "claim");
    await barred(ada, "quota", "claim");
    assert.equal(credits(ada), 160);
    assert.deepEqual(itemsOf(await server.must("GET", `/stores/mail/${ada.player}`)), ["keycard"]);
  });

  await assertSound(server);
});

test("the other goods can be bought and made, and a bandage heals", async (t) => {
  const server = await startServer(t, { flags });
  const ada = await server.player("ada", "outpost");
  await walk(ada, [-6.5, 0, 5.5]);
  await use(ada, "trader", "buy_cloth", { n: 6 });
  await use(ada, "trader", "buy_scrap", { n: 6 });
  await use(ada, "trader", "buy_bandage", { n: 1 });
  const actions = [
    { type: "give", item: "chip" },
    { type: "adjust", attribute: "health", to: 50 },
  ];
  await server.must("POST", "/players/ada/actions", { actions });
  await walk(ada, [-7.5, 0, 3.5]);
  await use(ada, "workbench", "strip_wire", { n: 2 });
  await use(ada, "workbench", "make_keycard");
  await use(ada, "workbench", "make_backpack");
  await complete(ada, "use_item", { instance: ada.carried("bandage").id });
  assert.deepEqual(itemsOf(ada.inventory), ["backpack", "keycard"]);
  assert.equal(ada.character.attributes.health, 90);
});

test("nothing is bought, made and sold at a profit", () => {
  const worth = new Map(outpost.items.map(({ id, value }) => [id, value]));
  const perUnit = (amount = 1) => (typeof amount === "number" ? amount : (amount.times ?? 1));
  const gainOf = ({ type, item, count, attribute, by }) => {
    if (attribute === "credits") return perUnit(by);
    return { give: 1, take: -1 }[type] * perUnit(count) * worth.get(item) || 0;
  };
  const rows = options.filter(({ input }) => input === "menu");
  for (const { id, actions } of rows.filter(({ id }) => id !== "sell"))
    assert.ok(actions.reduce((sum, action) => sum + gainOf(action), 0) <= 0, id);
  assert.ok(rows.find(({ id }) => id === "sell").actions[0].by.times <= 1);
});

test("cheats get nothing from the outpost", async (t) => {
  const server = await startServer(t, { flags });
  const act = (client, ...actions) =>
    server.must("POST", `/players/${client.player}/actions`, { actions });
  async function at(pos, name, room = "outpost") {
    const client = await server.player(name, { room, layout: "outpost" });
    await act(client, { type: "teleport", pos });
    await client.must("refresh");
    return client;
  }
  const [trader, bank, pad] = [
    [-6.5, 0, 6],
    [0, 0, 7.5],
    [7.5, 0, -3.5],
  ];

  await t.test("the stock runs out, and a hub of one's own has none", async () => {
    const buyers = await Promise.all([..."abcdef"].map((name) => at(trader, name)));
    const buy = (client) => client.request("interact", press("trader", "buy_keycard"));
    const replies = await Promise.all(buyers.map(buy));
    assert.equal(replies.filter(({ ok }) => ok).length, 4);
    assert.equal((await buy(await at(trader, "hermit", "private"))).reason, "not_enough");
  });

  await t.test("what is sold is gone, with all that was in it", async () => {
    const client = await at(trader, "seller");
    await act(
      client,
      { type: "give", item: "backpack" },
      { type: "give", item: "crystal", to: { type: "item", item: "backpack" } },
    );
    await client.until(() => client.carried("crystal"));
    const [bag, crystal] = ["backpack", "crystal"].map((item) => client.carried(item).id);
    await use(client, "trader", "sell", { what: bag });
    for (const what of [bag, crystal])
      await client.refused("bad_request", "interact", press("trader", "sell", { what }));
    await client.refused("bad_request", "interact", press("trader", "buy_cloth", { n: -1 }));
    assert.deepEqual([credits(client), client.inventory.instances], [140, []]);
  });

  await t.test("a chest stands only in the yard, and packs up into one kit", async () => {
    const client = await at([0, 0, -2], "builder");
    await act(client, { type: "give", item: "chest_kit" });
    const { id } = await client.until(() => client.carried("chest_kit"));
    const build = (pos) => ({ instance: id, params: { at: pos, code: "2468" } });
    await client.refused("condition_failed", "use_item", build([0, 0, -0.5]));
    await act(client, { type: "teleport", pos: [6.5, 0, 6] });
    await complete(client, "use_item", build([6.5, 0, 7.5]));
    const chest = (await find(client, ({ interactable }) => interactable === "chest")).id;
    await act(client, { type: "give", item: "wire", to: { type: "container", object: chest } });
    await use(client, chest, "pack_up");
    assert.deepEqual(itemsOf(client.inventory), ["chest_kit", "wire"]);
    assert.ok(!client.objects.has(chest));
  });

  await t.test("the welcome comes once", async () => {
    const client = await at(trader, "returner");
    await eventually(async () => (await server.must("GET", "/stores/mail/returner")).instances[0]);
    await client.must("leave");
    await client.must("join", { room: "outpost" });
    const { instances } = await server.must("GET", "/stores/mail/returner");
    assert.deepEqual(
      instances.map(({ count }) => count),
      [4],
    );
  });

  await t.test("a guild opens only to those it invites, and only once", async () => {
    const [founder, thief] = [await at(bank, "founder"), await at(bank, "thief")];
    const [her, him] = [await bodyOf(thief, founder), await bodyOf(founder, thief)];
    await use(founder, "guild_bank", "found_guild", { name: "Owls" });
    const reserve = { type: "store", store: "guild", key: "founder", section: "reserve" };
    await act(founder, { type: "give", item: "crystal", to: reserve });
    await barred(thief, her, "join_guild");
    await barred(thief, "guild_bank", "open_bank");
    await use(thief, "guild_bank", "found_guild", { name: "founder" });
    assert.deepEqual(await empty(thief, "guild_bank", "open_bank"), []);
    await barred(thief, her, "expel");
    await use(thief, "guild_bank", "leave_guild");

    await use(founder, him, "invite_to_guild");
    await use(thief, her, "join_guild");
    const opened = await thief.must("interact", press("guild_bank", "open_bank"));
    const instance = thief.container.instances[0].id;
    await thief.refused("condition_failed", "transfer", { instance, to: { type: "carried" } });
    await thief.refused("condition_failed", "drop", { instance });
    await use(founder, him, "expel");
    await thief.next("use", { use: opened.use, phase: "finished" });
    await barred(thief, her, "join_guild");
    assert.equal((await empty(founder, "guild_bank", "open_bank")).length, 1);
  });

  await t.test("nobody joins a raid, or is taken on one, unasked", async () => {
    const [leader, stranger] = [await at(pad, "leader"), await at(pad, "stranger")];
    await barred(stranger, await bodyOf(stranger, leader), "join_party");
    await use(leader, await bodyOf(leader, stranger), "invite_to_party");
    await use(leader, "pad", "launch");
    await arrival(leader, "exit");
    await stranger.refused("forbidden", "join", { room: roomOf(leader) });
    await stranger.refused("forbidden", "join", { room: "mine", layout: "depot" });
    assert.equal(roomOf(stranger), "outpost");
  });

  await t.test("a party that is left or lost takes a new invitation", async () => {
    const leader = await at(trader, "captain");
    const partyOf = async (name) => (await server.must("GET", `/players/${name}`)).vars.party;
    for (const name of ["deserter", "outcast"]) {
      const member = await at(trader, name);
      const [her, him] = [await bodyOf(member, leader), await bodyOf(leader, member)];
      await use(leader, him, "invite_to_party");
      await use(member, her, "join_party");
      assert.equal(await partyOf(name), "captain");
      await barred(member, her, "dismiss");
      if (name === "outcast") await use(leader, him, "dismiss");
      else await use(member, undefined, "leave_party");
      await barred(member, her, "join_party");
      assert.equal(await partyOf(name), name);
    }
  });

  await t.test("however a raid is quit, only the pouch comes home", async () => {
    await server.must("PUT", "/rules", { rules: { ...outpost.rules, rejoin_ms: 1000 } });
    const ways = {
      leaver: (client) => client.must("leave"),
      jumper: (client) => client.must("join", { room: "outpost" }),
      async bleeder(client) {
        await act(client, { type: "adjust", attribute: "health", by: -100 });
        await act(client, { type: "adjust", attribute: "health", to: 1 });
      },
      unplugger: (client) => client.close(),
      async reconnecter(client) {
        await client.close();
        await server.player(client.player, "outpost");
      },
    };
    const tryWay = async ([name, quit]) => {
      const client = await at(pad, name);
      await use(client, "pad", "launch");
      await arrival(client, "exit");
      await act(
        client,
        ...["core", "keycard"].map((item) => ({ type: "give", item })),
        { type: "give", item: "backpack", to: { type: "carried", section: "back" } },
        { type: "give", item: "wire", to: { type: "item", item: "backpack" } },
        { type: "give", item: "chip", to: { type: "carried", section: "secure_pouch" } },
      );
      await quit(client);
      const carried = async () => itemsOf(await server.must("GET", `/players/${name}`));
      await eventually(async () => `${await carried()}` === "chip", `${name} to lose the rest`);
    };
    await Promise.all(Object.entries(ways).map(tryWay));
  });

  await t.test("a crash saves nobody who is down, and they wake up well", async () => {
    const client = await at(pad, "survivor");
    await use(client, "pad", "launch");
    await arrival(client, "exit");
    await act(
      client,
      { type: "give", item: "core" },
      { type: "adjust", attribute: "health", by: -100 },
    );
    await server.kill();
    await server.start();
    const back = await server.player("survivor", "outpost");
    await back.until(() => back.character.attributes.health === 100);
    assert.deepEqual([back.inventory.instances, back.character.effects], [[], {}]);
  });

  await assertSound(server);
});

test("--example names its games, and never replaces another", async (t) => {
  const unknown = await runLatch(["serve", "--example", "castle"]);
  assert.equal(unknown.status, 2);
  assert.match(unknown.stderr, /one of station\|outpost, not "castle"/);

  const server = await startServer(t);
  if (!onPostgres)
    await eventually(() =>
      server.stdout.includes(`--example outpost --data ${server.data}/outpost`),
    );
  const before = await server.must("GET", "/content");
  await server.stop();
  const ports = ["--game", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
  const refused = await runLatch(["serve", ...server.storeFlags, ...ports, ...flags]);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /holds another game/);

  await server.start({ flags: ["--example", "station"] });
  assert.deepEqual(await server.must("GET", "/content"), before);
  await server.guest("Ada", "station");
});

test("the playground leads to the hub, and the stock is refilled across a restart", async (t) => {
  const server = await startServer(t, { flags });
  await eventually(() => server.stdout.includes(`${server.adminUrl}/play?layout=outpost\n`));
  assert.deepEqual((await server.must("GET", "/play")).layouts, [
    { id: "outpost", name: "Outpost" },
  ]);
  assert.deepEqual(await server.must("GET", "/examples/outpost"), outpost);
  assert.equal((await server.http("GET", "/examples/castle")).status, 404);

  const stock = (client) => client.objects.get("trader").vars.stock_keycard;
  const ada = await server.player("ada", "outpost");
  await walk(ada, [-6, 0, 6]);
  for (let bought = 0; bought < 3; bought++) await use(ada, "trader", "buy_keycard");
  assert.equal(stock(ada), 1);
  await server.stop();
  await setDatabaseClock(server, Date.now() + 10 * 60_000);
  await server.start({
    env: {
      LD_PRELOAD: "/usr/$LIB/faketime/libfaketimeMT.so.1",
      FAKETIME: "+10m",
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      ASAN_OPTIONS: "verify_asan_link_order=0",
    },
  });
  const bo = await server.guest("Bo", "outpost");
  await bo.until(() => stock(bo) === 4);
});
