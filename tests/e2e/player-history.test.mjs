// "I lost my pry bar yesterday": a player's history, and giving a stack back.

import assert from "node:assert/strict";
import test from "node:test";
import { allPages, refused } from "../support/admin.mjs";
import { hall, startDesk } from "../support/tickets.mjs";
import { eventually } from "../support/wait.mjs";

const told = ({ data }) =>
  data.map(({ direction, kind, count, item, amount }) =>
    item ? `${direction} ${kind} ${count} ${item}` : `${direction} ${amount}`,
  );
const take = (instance, count = 1) => ({ type: "take", instance, count });
const mail = (player) => ({ type: "mail", player });

test("a history has gains and losses, and not moves between a player's own places", async (t) => {
  const { server, act, give, history } = await startDesk(t);
  const ada = await server.player("ada", hall);
  await act("bo");
  const bag = await give("ada", "bag");
  const bar = await give("ada", "bar");
  await ada.must("transfer", { instance: bar.id, to: { type: "item", instance: bag.id } });
  await act("ada", {
    type: "move_items",
    instance: bag.id,
    from: { type: "carried" },
    to: { type: "stash" },
  });
  await act("ada", {
    type: "move_items",
    instance: bag.id,
    from: { type: "stash" },
    to: mail("bo"),
  });
  const gems = await give("ada", "gem", { count: 5 });
  await give("ada", "gem", { count: 2 });
  await ada.must("drop", { instance: gems.id, count: 3 });
  await act("ada", take(gems.id, 4), { type: "adjust", attribute: "credits", by: -7 });

  const all = await history("ada");
  assert.deepEqual(told(all), [
    "lost -7",
    "lost destroy 4 gem",
    "lost split 3 gem",
    "gained create 2 gem",
    "gained create 5 gem",
    "lost move 1 bar",
    "lost move 1 bag",
    "gained create 1 bar",
    "gained create 1 bag",
    "gained 30",
  ]);
  const [, destroyed, dropped, merged, , mailed] = all.data.map(({ now }) => now);
  assert.deepEqual([destroyed.exists, destroyed.count], [false, 4]);
  assert.deepEqual([dropped.place.place.type, dropped.place.room], ["ground", "hall"]);
  assert.deepEqual([merged.merged, merged.instance], [true, gems.id]);
  assert.deepEqual([mailed.place.player, mailed.place.place.instance], ["bo", bag.id]);
  assert.deepEqual(told(await history("bo")), [
    "gained move 1 bar",
    "gained move 1 bag",
    "gained 30",
  ]);

  assert.deepEqual(await allPages(server, "/players/ada/history?limit=3"), all.data);
  assert.deepEqual(told(await history("ada", "item=bar")), [
    "lost move 1 bar",
    "gained create 1 bar",
  ]);
  const [since, until] = [all.data[6].at_ms, all.data[1].at_ms];
  assert.deepEqual(
    (await history("ada", `since_ms=${since}&until_ms=${until}`)).data,
    all.data.filter(({ at_ms }) => at_ms >= since && at_ms < until),
  );
  await refused(server.http("GET", "/players/nobody/history"), 404, "unknown_player");
  await refused(server.http("GET", "/players/ada/history?since_ms=yesterday"), 400, "bad_request");
});

test("a stack comes back as itself from a room, a store, mail or a player, loaded or not", async (t) => {
  const { server, act, give, giveBack, assertAuditClean } = await startDesk(t);
  await server.player("ada", hall);
  const bo = await server.player("bo", { room: "far", layout: "hall" });
  const bag = await give("bo", "bag");
  await give("bo", "bar", { to: { type: "item", instance: bag.id } });
  await bo.must("drop", { instance: bag.id });
  const stacks = [bag];
  for (const to of [{ type: "store", store: "bank", key: "x" }, mail("cy"), { type: "stash" }]) {
    const { id } = await give("bo", "gem", { count: 2 });
    await act("bo", { type: "move_items", instance: id, from: { type: "carried" }, to });
    stacks.push({ id });
  }
  await server.restart();

  const ada = await server.player("ada", hall);
  const watcher = await server.player("bo", "far");
  const places = [];
  for (const { id } of stacks) {
    const { body } = await giveBack(id, "ada");
    assert.deepEqual([body.id, body.player, body.remakes], [id, "ada", undefined]);
    places.push(body.place.type);
  }
  assert.deepEqual(places, ["carried", "carried", "carried", "item"]);
  await ada.until(() => ada.carried("bag"));
  await watcher.until(() => watcher.objects.size === 1);
  assert.equal((await server.must("GET", "/instances?player=ada")).data.length, 5);
  assert.equal((await giveBack(bag.id, "ada")).body.place.slot, 0);
  await assertAuditClean();
});

test("with full hands it goes to the stash, and with no room at all it stays", async (t) => {
  const { server, give, giveBack } = await startDesk(t);
  await give("ada", "bar", { count: 3 });
  await give("ada", "bar", { to: { type: "stash" } });
  const [first, second] = [await give("bo", "bar"), await give("bo", "bar")];
  assert.equal((await giveBack(first.id, "ada")).body.place.type, "stash");
  assert.equal((await giveBack(first.id, "ada")).body.place.type, "stash");
  await refused(giveBack(second.id, "ada"), 409, "no_room");
  await refused(giveBack(second.id, "nobody"), 404, "unknown_player");
  await refused(giveBack("nothing", "ada"), 404, "not_found");
  assert.equal((await server.must("GET", `/instances?id=${second.id}`)).data[0].player, "bo");
});

test("a destroyed stack is made again once, whoever asks and however often", async (t) => {
  const { server, act, give, history, giveBack, assertAuditClean } = await startDesk(t);
  await act("bo");
  const bar = await give("ada", "bar", { charges: 2, vars: { maker: "Smith" } });
  await act("ada", take(bar.id));

  const keyed = (player) => giveBack(bar.id, player, { headers: { "idempotency-key": player } });
  const answers = await Promise.all(
    ["ada", "bo", "ada", "bo"].map((player) => giveBack(bar.id, player)),
  );
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 409, 409, 409]);
  const again = answers.find(({ status }) => status === 200).body;
  assert.deepEqual([again.remakes, again.charges, again.vars], [bar.id, 2, { maker: "Smith" }]);
  const { data } = await server.must("GET", `/instances/${again.id}/history`);
  assert.deepEqual(
    data.map(({ kind, cause }) => `${kind} ${cause}`),
    ["create admin", "destroy admin", "create return"],
  );
  const { now } = (await history("ada", "item=bar")).data.at(-1);
  assert.deepEqual([now.instance, now.remade, now.exists], [again.id, true, true]);

  await act(again.player, take(again.id));
  await server.kill();
  await server.start();
  assert.equal((await refused(keyed("ada"), 409, "already_returned")).detail.instance, again.id);
  await assertAuditClean();

  await server.restart({ flags: ["--prune-history-after", "1ms"] });
  await eventually(async () => (await history("ada")).data.length === 0);
  for (const id of [bar.id, again.id]) await refused(giveBack(id, "ada"), 404, "not_found");
  await assertAuditClean();
});

test("units that were merged or split off are not made a second time", async (t) => {
  const { server, act, give, giveBack, assertAuditClean } = await startDesk(t);
  const ada = await server.player("ada", hall);
  const whole = await give("ada", "gem", { count: 10 });
  const slot = (index) => ({ type: "carried", section: "hands", slot: index });
  await ada.must("transfer", { instance: whole.id, count: 4, to: slot(1) });
  const part = (await server.must("GET", "/players/ada")).instances[1];
  await ada.must("transfer", { instance: part.id, to: slot(0) });
  assert.equal((await refused(giveBack(part.id, "ada"), 409, "merged")).detail.instance, whole.id);

  await ada.must("transfer", { instance: whole.id, count: 7, to: slot(1) });
  await act("ada", take(whole.id, 3));
  assert.equal((await giveBack(whole.id, "ada")).body.count, 3);
  assert.equal((await server.must("GET", "/item-counts")).data[0].count, 10);
  await assertAuditClean();
});

test("searches ignore case and accents in any script", async (t) => {
  const { server } = await startDesk(t);
  for (const name of ["Élodie", "Иван", "STRASSE"]) await server.guest(name);
  const found = async (path, search) =>
    (await server.must("GET", `${path}?search=${encodeURIComponent(search)}`)).data.map(
      ({ name, key }) => name ?? key,
    );
  for (const search of ["élodie", "ELODIE", "e\u0301lo"])
    assert.deepEqual(await found("/players", search), ["Élodie"]);
  assert.deepEqual(await found("/players", "иван"), ["Иван"]);
  assert.deepEqual(await found("/players", "straße"), ["STRASSE"]);
  const actions = [{ type: "give", item: "gem", to: { type: "store" } }];
  await server.must("POST", `/stores/bank/${encodeURIComponent("Волки")}/actions`, { actions });
  assert.deepEqual(await found("/stores/bank", "волк"), ["Волки"]);
});
