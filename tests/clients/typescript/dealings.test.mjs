import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MANY, marketContent } from "../../../clients/scenarios/packs/market.mjs";
import { makeToken } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { startProxy } from "../proxy.mjs";
import { approach, carried, LatchHost, settings, sharedYard, unique } from "./support.mjs";

const give = (item, count = 1, to = undefined) => ({ type: "give", item, count, to });
const find = (player, item) => player.inventory.instances.find((each) => each.item === item).id;
const options = (menu) => menu.rows.map(({ option }) => option);

describe("players who deal with one another", { timeout: 300_000 }, () => {
  const market = sharedYard(marketContent());
  const enter = (t, more) => market.enter(t, { layout: "market", ...more });

  async function act(player, ...actions) {
    await market.server.must("POST", `/players/${player.id}/actions`, { actions });
    await player.refresh();
  }

  /** Stands `b` in front of `a`, and returns a's handle of them. */
  async function face(a, b) {
    b.move([0, 0, 1], [0, 0, -1]);
    await b.refresh();
    await eventually(() => a.room.objectOf(b.id)?.pos[2] === 1, "the other to come near");
    return eventually(() => a.focus?.object.player === b.id && a.focus, "the focus on them");
  }

  async function pair(t) {
    const { client: a, proxy } = await enter(t);
    const { client: b } = await market.client(t);
    await b.join(a.room.id);
    return { a, b, proxy, handle: await face(a, b) };
  }

  const agreed = (a, b) =>
    eventually(() => a.trade && a.trade.version === b.trade?.version, "one version");

  test("a menu follows the wallet and the game's conditions, and says why it closed", async (t) => {
    let bold = false;
    const { client, proxy } = await enter(t, { conditions: { bold: () => bold } });
    client.move([-8, 0, 0]);
    const stall = await eventually(() => client.handles.get("stall"), "the stall");
    assert.equal(stall.hasMenu, true);
    const menu = await stall.openMenu();
    assert.deepEqual(options(menu), ["rope", "net"]);
    assert.deepEqual(menu.rows[0].takes, [{ attribute: "credits", count: 2 }]);
    bold = true;
    client.update();
    assert.deepEqual(options(client.menu), ["rope", "net", "haggle"]);

    await assert.rejects(client.pressMenuRow(menu.rows[0]), { reason: "bad_request" });
    await client.interact("stall", "rope", { params: { n: 3 } });
    await eventually(() => !client.menu.rows[1].usable, "the net to be too dear");

    const causes = [];
    client.on("menu", (now, cause) => now || causes.push(cause));
    proxy.resetAfter("interact");
    await client.pressMenuRow(menu.rows[0], { params: { n: 2 } });
    assert.deepEqual([carried(client), client.balance("credits")], [["5 rope"], 10]);
    await assert.rejects(client.pressMenuRow(menu.rows[0]), { reason: "no_option" });

    await client.openMenu("stall");
    await client.closeOnly("use");
    assert.ok(client.menu);
    await client.closeOnly("menu");
    await client.openMenu("stall");
    client.move([0, 0, 0]);
    await eventually(() => !client.menu, "the menu to close");
    await client.openMenu();
    await client.leave();
    assert.deepEqual(causes, ["disconnected", "close", "out_of_reach", "left"]);
  });

  test("a long menu comes whole", async (t) => {
    const { client, proxy } = await enter(t);
    client.move([-4, 0, 0]);
    assert.equal((await client.openMenu("catalogue")).rows.length, MANY);
    assert.ok(proxy.paged.includes("menu"));
  });

  test("a player's own options, an item and a choice take params and need no object", async (t) => {
    const { client } = await enter(t);
    await act(client, give("rope", 2), give("purse"));
    const knot = await client.interact(null, "knot", { input: "menu" });
    assert.equal((await knot.finished).outcome, "completed");
    assert.deepEqual([knot.object, knot.details.object], ["", ""]);
    assert.ok(carried(client).includes("1 net"));

    assert.equal(await client.pressItem(find(client, "purse"), { params: { n: 7 } }), null);
    assert.deepEqual([client.balance("credits"), client.use], [27, null]);

    await (await approach(client, "elder")).press();
    await client.choose("swear", { params: { motto: "Onward" } });
    assert.equal(client.character.vars.motto, "Onward");
  });

  test("an item's hold is a use, which happens once across a reset", async (t) => {
    const { a, b, proxy } = await pair(t);
    await act(a, give("splint"), give("salve", 3));
    const splinting = await a.pressItem(find(a, "splint"));
    assert.deepEqual([a.use, splinting.details.item], [splinting, "splint"]);
    await a.release();
    assert.equal((await splinting.finished).cause, "release");

    const salving = await a.pressItem(find(a, "salve"), { target: { player: b.id } });
    assert.equal((await salving.finished).outcome, "completed");
    await eventually(() => b.character.attributes.health === 60, "the salve to work");

    proxy.resetAfter("use_item");
    const cut = await a.pressItem(find(a, "splint"));
    assert.equal((await cut.finished).outcome, "cancelled");
    assert.deepEqual([carried(a), a.use], [["1 splint", "2 salve"], null]);
  });

  test("a player's object and its anchor follow them, and go with them", async (t) => {
    const { a, b, handle } = await pair(t);
    const height = handle.anchor[1];
    b.move([0.25, 0, 1.25], [1, 0, 0]);
    assert.deepEqual(b.room.objectOf(b.id).pos, [0.25, 0, 1.25]);
    await eventually(() => handle.object.pos[0] === 0.25, "the object to follow");
    assert.deepEqual([handle.anchor, handle.object.yaw_deg], [[0.25, height, 1.25], 90]);

    const removed = [];
    a.on("objectRemoved", ({ player }, _, cause) => removed.push([player, cause]));
    const exited = handle.once("exit");
    await b.leave();
    await exited;
    await a.refresh();
    assert.deepEqual([removed, a.room.objectOf(b.id)], [[[b.id, "left"]], undefined]);
  });

  test("a trade's pages are joined, and a repeated acceptance moves nothing twice", async (t) => {
    const { a, b, proxy, handle } = await pair(t);
    await act(a, give("sack"));
    await act(a, give("pebble", MANY, { type: "item", instance: find(a, "sack") }));
    await handle.press();
    const first = a.trade.version;
    await a.offer({ items: [{ instance: find(a, "sack") }] });
    await b.offer({ amounts: { credits: 5 } });
    await agreed(a, b);
    assert.ok(proxy.paged.includes("trade"));
    assert.deepEqual(
      [a.trade.mine.items.length, b.trade.theirs.items.length],
      [MANY + 1, MANY + 1],
    );
    await assert.rejects(a.accept(first), { reason: "stale" });

    const endings = [a, b].map((side) => side.once("tradeEnded"));
    await b.accept(b.trade.version);
    proxy.resetAfter("accept");
    await a.accept(a.trade.version);
    const [mine, theirs] = await Promise.all(endings);
    assert.deepEqual([mine.outcome, mine.cause], [undefined, "disconnected"]);
    assert.equal(theirs.outcome, "completed");
    assert.deepEqual([a.trade, b.trade, a.use], [null, null, null]);
    assert.deepEqual([carried(a), a.balance("credits")], [[], 25]);
    assert.equal(b.inventory.instances.length, MANY + 1);
  });

  test("a trade ends for both when a side leaves", async (t) => {
    const { a, b, handle } = await pair(t);
    await handle.press();
    await agreed(a, b);
    const endings = [a, b].map((side) => side.once("tradeEnded"));
    await b.leave();
    for (const { outcome } of await Promise.all(endings)) assert.equal(outcome, "cancelled");
    assert.deepEqual([a.trade, b.trade], [null, null]);
  });

  test("a store is shared between rooms, and mail names its sender", async (t) => {
    const { a, b, handle } = await pair(t);
    await act(a, give("net"), give("rope", 4));
    await handle.press("tertiary", { params: { what: find(a, "net") } });
    await b.interact(null, "mail", { input: "menu" });
    const { place, instances, senders } = b.container;
    assert.deepEqual([place, senders], ["mail", { [instances[0].id]: a.id }]);
    await b.transfer(instances[0].id, { type: "carried" });
    await assert.rejects(b.transfer(instances[0].id, { type: place }), { reason: "forbidden" });
    await b.close();
    assert.equal(b.container, null);

    const { client: far } = await enter(t);
    for (const each of [a, far]) await (await approach(each, "bank")).press();
    await a.transfer(find(a, "rope"), { type: a.container.place });
    await eventually(() => far.container.instances[0]?.count === 4, "the rope in the other room");
    assert.deepEqual([far.container.key, far.container.vars], ["all", { dues: 3 }]);
  });

  test("each of a host's players has their own menu and their own side", async (t) => {
    const proxy = await startProxy(t, market.server);
    const token = await makeToken({ sub: unique("host"), role: "host" });
    const host = new LatchHost({ ...settings, url: proxy.url, token });
    t.after(() => host.disconnect());
    const room = unique("room");
    const [a, b] = [1, 2].map(() => host.player(unique("player")));
    for (const each of [a, b]) await each.join(room, { layout: "market", poses: false });
    await b.openMenu();
    assert.deepEqual([a.menu, options(b.menu)], [null, ["knot", "mail"]]);

    await (await face(a, b)).press();
    await a.offer({ amounts: { credits: 4 } });
    await agreed(a, b);
    assert.deepEqual([a.trade.with, b.trade.theirs.amounts], [b.id, { credits: 4 }]);
    await Promise.all([a, b].map((side) => side.accept(side.trade.version)));
    await eventually(() => !a.trade && !b.trade, "the trade to end");
    assert.deepEqual([a.balance("credits"), b.balance("credits")], [16, 24]);
  });
});
