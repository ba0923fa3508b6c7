// Loads each pack in docs/recipes.md as the page says to, and plays it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { followers } from "../../schema/generate/reference.mjs";
import { makeToken, root, startServer } from "../support/server.mjs";
import { setDatabaseClock } from "../support/stored.mjs";

const packsIn = (name) =>
  [...readFileSync(join(root, "docs", name), "utf8").matchAll(/```json\n([^`]+)```/g)].map(
    ([, json]) => JSON.parse(json),
  );
const recipes = packsIn("recipes.md");

const press = (object, option) => ({ object, option });
const stateOf = (client, id) => client.objects.get(id).state;

async function rowOf(client, object) {
  const { view } = await client.must("refresh");
  return view.near.find((near) => near.object === object).rows[0];
}

const allOf = (client, item) => client.inventory.instances.filter((stack) => stack.item === item);
const act = (server, player, ...actions) =>
  server.must("POST", `/players/${player}/actions`, { actions });

/** For a recipe that replaces the rules, or that needs the server to itself. */
async function serverWith(t, layout) {
  const server = await startServer(t, { flags: [] });
  const recipe = recipes.find((pack) => pack.layouts[0].id === layout);
  await server.must("POST", "/import", recipe);
  const enter = async (sub) => {
    const client = await server.connect();
    const token = await makeToken({ sub, exp: Date.UTC(2100, 0) }); // The clock may be set ahead.
    await client.must("hello", { protocol: 1, token });
    await client.must("join", { room: layout, layout });
    return client;
  };
  return { server, enter };
}

/** kill -9, and a start with the clock set to a time in UTC. */
async function crashUntil(server, time) {
  await server.kill();
  await setDatabaseClock(server, Date.parse(`${time}Z`));
  await server.start({
    env: {
      LD_PRELOAD: "/usr/$LIB/faketime/libfaketimeMT.so.1",
      FAKETIME: `@${time}`,
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      ASAN_OPTIONS: "verify_asan_link_order=0",
      TZ: "UTC",
    },
  });
}

test("the content reference and OpenAPI are up to date with the schema", () => {
  for (const { file, update } of followers) {
    const text = readFileSync(file, "utf8");
    assert.ok(text === update(text), `${file} is out of date. Run: make reference`);
  }
});

describe("recipes", () => {
  let server;
  before(async () => {
    server = await startServer(null);
    for (const pack of [...recipes, ...packsIn("content.md")])
      if (!pack.rules) await server.must("POST", "/import", pack);
  });
  after(() => server.close());
  const enter = (layout, player = layout) => server.player(player, { room: layout, layout });

  test("each is played here", () => {
    assert.deepEqual(
      recipes.map((pack) => pack.layouts[0].id),
      [
        ...["lever_room", "key_room", "fence_room", "air_room", "galley", "range", "card_room"],
        ...["camp", "armoury", "vault", "forge", "pay_office", "hull"],
      ],
    );
  });

  test("a lever opens and shuts a door", async () => {
    const ada = await enter("lever_room");
    await ada.must("interact", press("lever", "pull"));
    assert.equal(stateOf(ada, "gate"), "open");
    await ada.must("interact", press("lever", "push"));
    assert.equal(stateOf(ada, "gate"), "closed");
  });

  test("a keyed door takes its own key", async () => {
    const ada = await enter("key_room");
    await server.must("POST", "/players/key_room/actions", {
      actions: [{ type: "give", item: "iron_key" }],
    });
    assert.equal((await rowOf(ada, "door")).verb, "Locked");
    await ada.refused("condition_failed", "interact", press("door", "unlock"));
    await ada.must("interact", press("key", "pick_up"));
    await ada.must("interact", press("door", "unlock"));
    assert.equal(stateOf(ada, "door"), "open");
    assert.deepEqual(
      ada.inventory.instances.map(({ item }) => item),
      ["iron_key"],
    );
  });

  test("a hold needs its tool in hand", async () => {
    const ada = await enter("fence_room");
    await ada.must("interact", press("cutters", "pick_up"));
    assert.equal((await rowOf(ada, "fence")).reason_tag, "Tool.Needed");
    await ada.must("select", { slot: 0 });
    const { use } = await ada.must("interact", press("fence", "cut"));
    assert.equal((await ada.next("use", { use, phase: "finished" })).outcome, "completed");
    await ada.until(() => stateOf(ada, "fence") === "cut");
  });

  test("a terminal fills one player, and runs dry on the next", async () => {
    for (const [name, oxygen, cause] of [
      ["ada", 100, undefined],
      ["bo", 70, "source_empty"],
    ]) {
      const player = await enter("air_room", name);
      const { use } = await player.must("interact", press("air", "refill"));
      assert.equal((await player.next("use", { use, phase: "finished" })).cause, cause);
      await player.until(() => Math.abs(player.character.attributes.oxygen - oxygen) < 0.001);
      assert.equal((await rowOf(player, "air")).reason_tag, cause ? "Air.Empty" : "Air.Full");
    }
  });

  test("an NPC gives its gift once", async () => {
    const ada = await enter("galley");
    await ada.must("interact", press("cook", "talk"));
    await ada.must("choose", { choice: "ask" });
    assert.equal(ada.carried("ration").count, 2);
    await ada.must("choose", { choice: "bye" });
    await ada.next("cue", { name: "wave" });
    await ada.must("interact", press("cook", "talk"));
    assert.deepEqual(
      ada.dialogue.choices.map(({ id }) => id),
      ["bye"],
    );
  });

  test("a gun fires what it is loaded with, until it is worn out", async () => {
    const ada = await enter("range");
    await ada.must("interact", press("rifle", "pick_up"));
    await ada.must("interact", press("rounds", "pick_up"));
    const rifle = ada.carried("rifle");
    assert.ok(rifle.vars.wear >= 0 && rifle.vars.wear <= 20);
    const magazine = { type: "item", instance: rifle.id, section: "magazine", slot: 0 };
    const fire = () => ada.request("use_item", { instance: rifle.id });
    const loaded = () => allOf(ada, "round").find(({ place }) => place.type === "item")?.count;
    const reload = () => {
      const spare = allOf(ada, "round").find(({ place }) => place.type === "carried");
      return ada.must("transfer", { instance: spare.id, to: magazine });
    };
    assert.equal((await fire()).reason_tag, "Gun.Empty");

    await act(server, "range", { type: "give", item: "brick" });
    const brick = { instance: (await ada.until(() => ada.carried("brick"))).id, to: magazine };
    assert.equal((await ada.request("transfer", brick)).reason_tag, "Gun.WrongAmmo");

    await reload();
    await fire();
    await ada.next("cue", { name: "shot" });
    assert.deepEqual([loaded(), ada.carried("rifle").vars.wear], [29, rifle.vars.wear + 2]);
    await reload();
    assert.equal(loaded(), 30);

    await act(server, "range", {
      type: "adjust",
      scope: "item",
      item: "rifle",
      var: "wear",
      to: 98,
    });
    assert.ok((await fire()).ok);
    assert.equal((await fire()).reason_tag, "Gun.Worn");
    assert.deepEqual([loaded(), ada.carried("rifle").id], [29, rifle.id]);
  });

  test("a limited key opens two doors under one id, and is then gone", async () => {
    const ada = await enter("card_room");
    await ada.must("interact", press("card", "pick_up"));
    const card = ada.carried("keycard");
    await ada.must("interact", press("left", "swipe"));
    assert.deepEqual(ada.carried("keycard"), { ...card, charges: 1 });
    await ada.must("interact", press("middle", "swipe"));
    assert.equal(ada.carried("keycard"), undefined);
    assert.equal((await rowOf(ada, "right")).verb, "Needs a card");
    assert.deepEqual(
      ["left", "middle", "right"].map((door) => stateOf(ada, door)),
      ["open", "open", "locked"],
    );
  });

  test("a backpack takes what it can bear, but no other bag, and is dropped full", async () => {
    const ada = await enter("camp");
    await ada.must("interact", press("rucksack", "pick_up"));
    await ada.must("interact", press("bricks", "pick_up"));
    const bag = ada.carried("rucksack");
    const pack = ({ id }) =>
      ada.request("transfer", { instance: id, to: { type: "item", instance: bag.id } });
    const replies = await Promise.all(allOf(ada, "brick").map(pack));
    assert.deepEqual(
      replies.map(({ reason }) => reason),
      [undefined, undefined, "no_room"],
    );
    await act(server, "camp", { type: "give", item: "rucksack" });
    await ada.until(() => allOf(ada, "rucksack").length === 2);
    const spare = allOf(ada, "rucksack").find(({ id }) => id !== bag.id);
    assert.equal((await pack(spare)).reason_tag, "Bag.NoBags");

    assert.equal(ada.inventory.weight_kg, 8);
    await ada.must("drop", { instance: bag.id });
    assert.equal(ada.inventory.weight_kg, 3);

    await act(server, "camp", { type: "give", item: "mug", count: 11 });
    await ada.until(() => allOf(ada, "mug").length === 11);
    assert.equal(allOf(ada, "mug").filter(({ place }) => place.instance === spare.id).length, 1);
  });

  test("a loot chest is filled once for each room, and has the odds that the manual gives", async () => {
    const shown = packsIn("http.md").find((answer) => answer.exact);
    const { text } = await server.http("GET", "/tables/supplies/odds");
    const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(9)) : value);
    assert.deepEqual(JSON.parse(text, rounded), shown);
    const seen = [];
    for (const name of ["ada", "bo"]) {
      const player = await enter("vault", name);
      await player.must("interact", press("chest", "open"));
      seen.push(player.container.instances);
      await player.must("close");
    }
    assert.deepEqual(seen[0], seen[1]);

    const draws = async () => {
      const events = await server.must("GET", "/events?room=vault&type=item");
      return events.data.filter(({ kind }) => kind === "create").length;
    };
    assert.equal(await draws(), 3);
    await server.must("POST", "/rooms/vault/reset");
    assert.equal(await draws(), 6);
  });

  test("a breach takes what lies near, and what is dropped until it is patched", async () => {
    const ada = await enter("hull");
    await ada.must("interact", press("window", "break"));
    assert.deepEqual(ada.all("objects").at(-1).causes, { near_mug: "breach" });
    await ada.must("interact", press("far_mugs", "pick_up"));
    const drop = async () => (await ada.must("drop", { instance: ada.carried("mug").id })).object;

    const lost = await drop();
    await ada.next("objects", ({ set }) => set.some(({ id }) => id === lost));
    await ada.next("objects", { causes: { [lost]: "breach" } });
    const { data } = await server.must("GET", "/events?room=hull&item=mug");
    assert.deepEqual(
      data.filter(({ kind }) => kind === "destroy").map(({ cause }) => cause),
      ["breach", "breach"],
    );
    await ada.must("interact", press("window", "patch"));
    const kept = await drop();
    await ada.must("refresh");
    assert.ok(ada.objects.has(kept));
  });
});

test("only the helmet that is worn protects, and the room sees it", async (t) => {
  const { enter } = await serverWith(t, "armoury");
  const [ada, bo] = [await enter("ada"), await enter("bo")];
  await ada.must("interact", press("helmets", "pick_up"));
  assert.equal(ada.character.attributes.armour, 0);
  for (const { id } of allOf(ada, "helmet")) {
    await ada.must("transfer", { instance: id, to: { type: "carried", section: "head", slot: 0 } });
    assert.deepEqual([ada.character.attributes.armour, ada.character.max], [20, { health: 110 }]);
    await bo.next("appearance", ({ instances }) => instances[0]?.id === id);
  }
});

test("a furnace makes up for the time that the server was down, and goes out", async (t) => {
  const { server, enter } = await serverWith(t, "forge");
  await crashUntil(server, "2040-01-01 12:00:00");
  let ada = await enter("ada");
  await ada.must("interact", press("ore", "pick_up"));
  await ada.must("interact", press("furnace", "open"));
  await ada.must("transfer", { instance: ada.carried("ore").id, to: { type: "container" } });
  assert.equal(stateOf(ada, "furnace"), "lit");

  // The patience of a wait is under a minute, so only turns that were missed can satisfy it.
  for (const [time, contents, state] of [
    ["12:07:30", "13 ore, 7 ingot", "lit"],
    ["18:00:00", "20 ingot", "cold"],
  ]) {
    await crashUntil(server, `2040-01-01 ${time}`);
    ada = await enter("ada");
    await ada.must("interact", press("furnace", "open"));
    const inside = () => ada.container.instances.map(({ count, item }) => `${count} ${item}`);
    await ada.until(() => inside().join(", ") === contents && stateOf(ada, "furnace") === state);
  }
  const { timers } = await server.must("GET", "/rooms/forge");
  assert.ok(!timers.some(({ object }) => object === "furnace"));
  assert.deepEqual((await server.must("GET", "/faults")).data, []);
});

test("a daily reward is paid once a day, and grows", async (t) => {
  const { server, enter } = await serverWith(t, "pay_office");
  for (const [time, credits, claims] of [
    ["2040-01-01 23:00:00", 100, 1],
    ["2040-01-02 01:00:00", 210, 2],
  ]) {
    await crashUntil(server, time);
    const ada = await enter("ada");
    await ada.must("interact", press("paymaster", "claim"));
    assert.deepEqual([ada.character.attributes.credits, ada.character.vars], [credits, { claims }]);
    assert.equal((await rowOf(ada, "paymaster")).verb, "Come back tomorrow");
    await ada.refused("condition_failed", "interact", press("paymaster", "claim"));
  }
  const feed = async (type) => (await server.must("GET", `/events?type=${type}`)).data;
  assert.deepEqual(
    (await feed("money")).map(({ amount, cause }) => `${amount} ${cause}`),
    ["100 daily", "110 daily"],
  );
  assert.deepEqual(
    (await feed("emit")).map(({ name, player }) => `${name} ${player}`),
    ["daily_claimed ada", "daily_claimed ada"],
  );
});
