// Shared stores and mail, used from rooms that different nodes hold.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { eventually } from "../support/wait.mjs";
import { act, press, startTown, units } from "./town.mjs";

let cluster;
let players;
const stock = (count) =>
  act(cluster.nodes[2], "/stores/guild/red", {
    type: "give",
    item: "rope",
    count,
    to: { type: "store" },
  });

before(async () => {
  cluster = await startTown(null);
  players = await Promise.all(
    cluster.nodes.map((node, place) => node.player(`p${place}`, `hall${place}`)),
  );
});
after(async () => {
  await cluster.audit().finally(() => cluster.close());
});

test("players on three nodes race for a store's last units, and each goes to one", async () => {
  await stock(20);
  const replies = await Promise.all(
    players.flatMap((player) => Array.from({ length: 10 }, () => press(player, "take_rope"))),
  );
  assert.equal(replies.filter(({ ok }) => ok).length, 20);
  assert.equal(
    players.reduce((sum, { inventory }) => sum + units(inventory, "rope"), 0),
    20,
  );
  assert.deepEqual((await cluster.nodes[0].must("GET", "/stores/guild/red")).instances, []);
});

test("a prompt follows a store that another node holds", async () => {
  const usable = ({ view }) =>
    view?.near.find(({ object }) => object === "dispenser").rows[0].usable;
  await Promise.all(players.map((player) => player.until(() => usable(player) === false)));
  await stock(1);
  await Promise.all(players.map((player) => player.until(() => usable(player))));
  assert.ok((await press(players[1], "take_rope")).ok);
  await Promise.all(players.map((player) => player.until(() => usable(player) === false)));
});

test("a bank that is open on two nodes shows each the other's changes", async () => {
  const [ada, bo] = players;
  await act(cluster.nodes[0], "/players/p0", { type: "give", item: "sword" });
  await ada.until(() => ada.carried("sword"));
  for (const player of [ada, bo]) assert.ok((await press(player, "open")).ok);
  const instance = ada.carried("sword").id;

  await ada.must("transfer", { instance, to: { type: "store" } });
  await bo.until(() => units(bo.container, "sword"));
  await bo.must("transfer", { instance, to: { type: "carried" } });
  // Her node's copy may still show it, but the request decides.
  await ada.refused("no_instance", "transfer", { instance, to: { type: "carried" } });
  await ada.until(() => !units(ada.container, "sword"));
  assert.equal(bo.carried("sword").id, instance);
  for (const player of [ada, bo]) await player.must("close");
});

test("changes that need two stores, in opposite orders, all go through", async () => {
  const pays = async (player, option) => {
    for (let i = 0; i < 15; i++) assert.ok((await press(player, option)).ok);
  };
  await Promise.all([
    pays(players[0], "red_to_blue"),
    pays(players[1], "blue_to_red"),
    pays(players[2], "red_to_blue"),
  ]);
  const coins = async (key) => (await cluster.nodes[1].must("GET", `/stores/guild/${key}`)).vars;
  assert.deepEqual([await coins("red"), await coins("blue")], [{ coins: -15 }, { coins: 15 }]);
});

test("mail reaches a player on another node who has their mailbox open", async () => {
  const [, bo, cy] = players;
  assert.ok((await press(cy, "read_mail")).ok);
  const instance = bo.carried("sword").id;
  assert.ok((await press(bo, "post", { what: instance, to: "p2" })).ok);
  await cy.until(() => units(cy.container, "sword"));
  await cy.must("transfer", { instance, to: { type: "carried" } });
  await cy.must("close");
  assert.equal(cy.carried("sword").id, instance);
});

test("a timer fetches a store that has gone to another node since it was set", async () => {
  assert.ok((await press(players[0], "post_later")).ok);
  const ropes = async () => units(await cluster.nodes[1].must("GET", "/stores/guild/red"), "rope");
  await eventually(async () => (await ropes()) === 1);
});
