// What makes a player or a room go to another node, and what must not.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { makeToken } from "../support/server.mjs";
import { eventually, sleep } from "../support/wait.mjs";
import { act, press, startTown, units } from "./town.mjs";

let cluster;
let first;
let second;
const roomOf = async (id) => (await first.must("GET", `/players/${id}`)).room;

before(async () => {
  cluster = await startTown(null, { nodes: 2 });
  [first, second] = cluster.nodes;
});
after(async () => {
  await cluster.audit().finally(() => cluster.close());
});

test("a join that another node refuses leaves the player where they were", async () => {
  await second.player("inmate", { room: "cell1", layout: "cell" });
  const ada = await first.player("ada", "hall0");
  const full = await ada.refused("room_full", "join", { room: "cell1" });
  assert.equal(full.detail.max_players, 1);
  assert.equal((await press(ada, "visit", { room: "cell1" })).reason, "room_full");
  await second.http("GET", "/rooms/nowhere");
  await ada.refused("unknown_room", "join", { room: "nowhere" });
  await ada.refused("unknown_room", "join", { room: "nowhere", layout: "no_such_layout" });
  assert.deepEqual(ada.all("left"), []);
  assert.equal(await roomOf("ada"), "hall0");
  await ada.must("join", { room: "nowhere", layout: "hall" });
  assert.equal(await roomOf("ada"), "nowhere");
});

test("of those who race from another node for one place, the losers keep their room", async () => {
  await second.must("POST", "/rooms", { id: "cell2", layout: "cell" });
  const racers = await Promise.all([1, 2, 3].map((n) => first.player(`racer${n}`, "hall0")));
  const replies = await Promise.all(
    racers.map((racer) => racer.request("join", { room: "cell2" })),
  );
  assert.deepEqual(replies.map(({ reason }) => reason ?? "ok").sort(), [
    "ok",
    "room_full",
    "room_full",
  ]);
  const rooms = await Promise.all([1, 2, 3].map((n) => roomOf(`racer${n}`)));
  assert.deepEqual(rooms.sort(), ["cell2", "hall0", "hall0"]);
});

test("a teleport to a room on another node keeps items, settings and keys", async () => {
  const bo = await first.player("bo", "hall0");
  await act(first, "/players/bo", { type: "give", item: "rope", count: 3 });
  await bo.must("configure", { tracking: "on_demand" });
  const request = {
    object: "desk",
    option: "visit",
    params: { room: "hall1" },
    idempotency_key: "k",
  };
  const { epoch } = bo;
  bo.forget();
  await bo.must("interact", request);
  await bo.next("left", { cause: "travel" });
  await bo.next("room", { room: "hall1" });
  assert.ok((await bo.next("correction")).epoch > epoch);
  assert.equal((await bo.must("interact", request)).replayed, true);
  assert.equal(units(bo.inventory, "rope"), 3);
  assert.deepEqual(bo.all("view"), []);
  assert.equal(await roomOf("bo"), "hall1");
});

test("changing nodes does not clear what a player has used of a limit", async () => {
  const raider = await first.player("raider", "hall0");
  await eventually(async () => {
    await sleep(70); // More than 16 teleports in a second count as a loop.
    return (await press(raider, "raid")).reason === "limit_reached";
  });
  await raider.must("join", { room: "hall1" });
  const replies = [await press(raider, "raid"), await press(raider, "raid")];
  assert.ok(replies.some(({ reason }) => reason === "limit_reached"));
});

test("teleports from one node to another's last place are not both granted", async () => {
  await second.must("POST", "/rooms", { id: "cell3", layout: "cell" });
  const [one, other] = await Promise.all([1, 2].map((n) => first.player(`caller${n}`, "hall0")));
  assert.ok((await press(one, "visit", { room: "cell3" })).ok);
  assert.equal((await press(other, "visit", { room: "cell3" })).reason, "room_full");
});

test("a room that is made in another node's group is made there", async () => {
  await first.must("POST", "/rooms", { id: "annex", layout: "cell", group: "hall1" });
  const holders = await cluster.database.sql(
    "SELECT count(DISTINCT node) FROM leases WHERE id IN ('annex', 'hall1')",
  );
  assert.equal(holders.trim(), "1");
});

test("a guest who plays on one node signs in through another", async () => {
  const guest = await first.guest("Cy", "hall0");
  const signedIn = await second.connect();
  const token = await makeToken({ sub: "cy" });
  const reply = await signedIn.must("hello", { protocol: 1, token, guest_token: guest.token });
  assert.equal(reply.player, guest.player);
  await guest.next("closing", { reason: "replaced" });
});

test("a stack is returned from a player on another node, who plays on", async () => {
  const [di, thief] = await Promise.all([
    first.player("di", "hall0"),
    second.player("thief", "hall1"),
  ]);
  await act(second, "/players/thief", { type: "give", item: "sword" });
  const { id } = await thief.until(() => thief.carried("sword"));
  await second.must("POST", `/instances/${id}/return`, { player: "di" });
  await di.until(() => di.carried("sword")?.id === id);
  await thief.until(() => !thief.carried("sword"));
  assert.ok((await press(thief, "red_to_blue")).ok);
});

test("a destroyed stack that two nodes are asked for at once is made again once", async () => {
  await Promise.all([first.player("ed"), second.player("flo")]);
  const { instances } = await act(first, "/players/ed", { type: "give", item: "sword" });
  await act(first, "/players/ed", { type: "take", item: "sword" });
  const ask = (node, player) =>
    node.http("POST", `/instances/${instances[0].id}/return`, { player });
  const answers = await Promise.all([ask(first, "ed"), ask(second, "flo")]);
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 409]);
});

test("an erasure reaches what names the player on every node", async () => {
  await second.must("POST", "/rooms", { id: "far", layout: "hall" });
  const [, owner] = await Promise.all([first.player("smith-7"), second.player("owner", "far")]);
  const signed = { type: "give", item: "sword", vars: { maker: "smith-7" } };
  await act(second, "/players/owner", signed);
  await act(second, "/stores/guild/blue", { ...signed, to: { type: "store" } });
  const { alias } = await first.must("DELETE", "/players/smith-7");
  const { data } = await second.must("GET", "/instances?item=sword");
  assert.equal(data.filter(({ vars }) => vars?.maker === alias).length, 2);
  assert.doesNotMatch((await second.http("GET", "/events?limit=1000")).text, /smith-7/);
  assert.ok((await press(owner, "red_to_blue")).ok);
});
