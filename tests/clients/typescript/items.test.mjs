import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { campContent } from "../../../clients/scenarios/packs/camp.mjs";
import { makeToken } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { startProxy } from "../proxy.mjs";
import {
  blocks,
  contentsOf,
  LatchHost,
  outermost,
  record,
  settings,
  sharedYard,
  unique,
} from "./support.mjs";

const give = (item, more) => ({ type: "give", item, ...more });
const into = (section) => ({ to: { type: "carried", section } });
const items = (instances) => instances.map(({ item }) => item);
const find = (player, item) => player.inventory.instances.find((each) => each.item === item);

async function standAt(player, id) {
  player.move([player.room.objects.get(id).pos[0], 0, 2.4], [0, 0, 1]);
  return eventually(() => player.focus?.id === id && player.focus, `the focus on ${id}`);
}

describe("items with a state of their own", { timeout: 300_000 }, () => {
  const camp = sharedYard(campContent());

  async function act(player, ...actions) {
    await camp.server.must("POST", `/players/${player.id}/actions`, { actions });
    await player.refresh();
  }

  async function enter(t, ...actions) {
    const made = await camp.enter(t, { layout: "camp" });
    if (actions.length) await act(made.client, ...actions);
    return made;
  }

  test("bags nest, and what is in one is not taken for what is in hand", async (t) => {
    const { client } = await enter(t, give("coal", { count: 5 }), give("pouch"), give("rucksack"));
    const [coal, pouch, rucksack] = client.inventory.instances;
    await client.select(0);
    assert.equal(client.held.id, coal.id);

    await client.transfer(coal.id, { type: "item", instance: pouch.id, section: "quick", slot: 0 });
    await client.transfer(pouch.id, { type: "item", instance: rucksack.id });
    await client.select(0);
    const { instances } = client.inventory;
    assert.equal(client.held, undefined);
    assert.deepEqual(items(outermost(instances)), ["rucksack"]);
    assert.deepEqual(items(contentsOf(instances, rucksack.id)), ["pouch"]);
    assert.deepEqual(items(contentsOf(instances, rucksack.id, { deep: true })), ["pouch", "coal"]);

    await assert.rejects(client.transfer(rucksack.id, { type: "item", instance: pouch.id }), {
      reason: "too_deep",
    });
    await client.transfer(coal.id, { type: "carried" });
    assert.deepEqual(contentsOf(client.inventory.instances, pouch.id), []);
  });

  test("shown variables, freshness, balances and moved maxima are mirrored", async (t) => {
    const { client } = await enter(t, give("rifle", { vars: { maker: "Ada" } }), give("meat"));
    await client.useItem(find(client, "rifle").id);
    assert.deepEqual(find(client, "rifle").vars, { wear: 10, maker: "Ada" });
    const freshMs = find(client, "meat").spoils_ms - client.serverNowMs;
    assert.ok(Math.abs(freshMs - client.content.items.get("meat").spoil.after_ms) < 300_000);
    assert.deepEqual(client.room.vars, { alarm: 0 });
    assert.deepEqual([client.maxOf("health"), client.maxOf("speed")], [100, undefined]);

    const heard = client.once("vars");
    await act(
      client,
      give("helmet", into("head")),
      { type: "adjust", attribute: "credits", to: 2 ** 53 - 1 },
      { type: "adjust", scope: "player", var: "kills", by: 2 },
      { type: "adjust", scope: "room", var: "alarm", to: "red" },
    );
    assert.deepEqual([await heard, client.room.vars], [{ alarm: "red" }, { alarm: "red" }]);
    assert.deepEqual(client.character.vars, { kills: 2 });
    assert.equal(client.maxOf("health"), 120);
    assert.deepEqual(Object.fromEntries(client.balances), { credits: 2 ** 53 - 1, tokens: 0 });
    assert.equal(client.balance("constructor"), 0);
  });

  test("the room sees what a player holds and wears, until they leave", async (t) => {
    const { client } = await enter(t, give("flare"), give("helmet", into("head")));
    const { client: other, proxy } = await camp.client(t);
    const room = await other.join(client.room.id);
    assert.deepEqual(items(room.appearances.get(client.id).instances), ["helmet"]);
    assert.equal(room.heldBy(client.id), undefined);

    const heard = other.once("appearance");
    await client.select(0);
    assert.deepEqual((await heard).effects, { burning_flare: 1 });
    assert.equal(room.heldBy(client.id).item, "flare");

    proxy.reset();
    await eventually(() => other.room !== room && other.room.heldBy(client.id)?.item === "flare");
    await client.leave();
    await eventually(() => !other.room.players.has(client.id));
    assert.equal(other.room.appearances.has(client.id), false);
  });

  test("a container has sections, and an object shows its variables and contents", async (t) => {
    const { client } = await enter(t, give("coal", { count: 5 }));
    const furnace = await standAt(client, "furnace");
    await client.press();
    assert.deepEqual(
      client.container.sections.map(({ id, fill }) => [id, fill]),
      [
        ["input", undefined],
        ["fuel", false],
      ],
    );
    const { id } = find(client, "coal");
    await client.transfer(id, { type: "container" }, { count: 1 });
    await client.transfer(id, { type: "container", section: "fuel" });
    assert.deepEqual(furnace.object.vars, { heat: 120 });
    assert.deepEqual(
      furnace.object.contents.map(({ count }) => count),
      [4],
    );
    assert.deepEqual(
      client.room.solids.slice(-3).map((each) => [blocks(each, "movement"), blocks(each, "sight")]),
      [
        [true, true],
        [true, false],
        [false, true],
      ],
    );
  });

  test("a merged row presses its own part, and its parent's handle hears of it", async (t) => {
    const { client } = await enter(t);
    const panel = await standAt(client, "console");
    assert.deepEqual(
      panel.rows.map(({ object, usable }) => [object, usable]),
      [
        [undefined, false],
        ["button", true],
        ["valve", true],
      ],
    );
    assert.equal(client.handleFor("valve"), panel);
    const log = record(panel, "phase", "refused");

    assert.equal((await client.press()).object, "button");
    await assert.rejects(panel.pressRow(panel.rows[0]), { reason: "condition_failed" });
    assert.deepEqual(log.slice(-2), ["phase:finished", "refused:condition_failed"]);

    // All three options are called `push`, and only the valve's is on this input.
    const turning = client.interact("valve", "push", { optimistic: true });
    assert.equal(client.use.details.duration_ms, 400);
    assert.equal((await (await turning).finished).outcome, "completed");
    const states = ["console", "button", "valve"].map((id) => client.room.objects.get(id).state);
    assert.deepEqual(states, ["off", "on", "on"]);
  });

  test("a host sees every variable, hears an appearance once, and names its orders", async (t) => {
    const proxy = await startProxy(t, camp.server);
    const token = await makeToken({ sub: unique("host"), role: "host" });
    const host = new LatchHost({ ...settings, url: proxy.url, token });
    t.after(() => host.disconnect());
    const [buyer, friend] = [1, 2].map(() => host.player(unique("player")));
    const { id: room } = await friend.join(unique("room"), { layout: "camp" });
    await buyer.join(room);
    const logs = [host, friend].map((hearer) => record(hearer, "appearance"));

    const pay = { type: "adjust", attribute: "credits", by: -20 };
    await buyer.act([pay, give("rifle"), give("helmet", into("head"))], { ref: "order-1" });
    assert.deepEqual([buyer.balance("credits"), friend.balance("credits")], [5, 25]);
    assert.deepEqual(
      logs.map((log) => log.length),
      [1, 1],
    );
    assert.deepEqual(buyer.room.vars, { alarm: 0, code: 1234 });
    assert.equal(find(buyer, "rifle").vars.serial, 7);

    const stock = give("coal", { to: { type: "container", section: "fuel" } });
    await host.act(room, [stock], "furnace", { ref: "order-2" });
    const [coal] = await eventually(() => buyer.room.objects.get("furnace").contents);
    for (const [{ id }, ref] of [
      [find(buyer, "rifle"), "order-1"],
      [coal, "order-2"],
    ]) {
      const { data } = await camp.server.must("GET", `/instances/${id}/history`);
      assert.equal(data[0].ref, ref);
    }
  });
});
