// What a player or a group must not gain or lose on the way to another node.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { makeToken } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";
import { act, press, startTown, town, units } from "./town.mjs";

const [{ objects }] = town.layouts;
const sendsOnTo = (room) => ({ join: [{ type: "teleport", room }] });
const countsLeavers = {
  leave: [{ type: "adjust", scope: "store", store: "guild", key: "red", var: "coins", by: 1 }],
};
const content = {
  ...town,
  layouts: [
    ...town.layouts,
    { id: "arena", objects, rules: { rejoin_ms: 0 } },
    { id: "here", on: sendsOnTo("there") },
    { id: "there", on: sendsOnTo("here") },
    { id: "turnstile", on: countsLeavers },
  ],
};

let cluster;
let first;
let second;
const roomOf = async (id) => (await first.must("GET", `/players/${id}`)).room;

before(async () => {
  cluster = await startTown(null, { content });
  [first, second] = cluster.nodes;
});
after(async () => {
  await cluster.audit().finally(() => cluster.close());
});

test("after a player arrives in no room, the next press still waits for its store", async () => {
  const ada = await first.player("ada");
  const bo = await second.player("bo", "hall1");
  await second.http("GET", "/rooms/nowhere");
  await act(first, "/stores/guild/red", { type: "give", item: "sword", to: { type: "store" } });
  await ada.refused("unknown_room", "join", { room: "nowhere" });
  assert.equal((await press(bo, "take_rope")).ok, false);
});

test("a teleport to another node's room is no disconnection, however short rejoin_ms is", async () => {
  await second.must("POST", "/rooms", { id: "arena", layout: "arena" });
  const front = cluster.nodes[2];
  const cy = await front.player("cy", "hall0");
  cy.forget();
  // So that she arrives before her connection does.
  front.process.kill("SIGSTOP");
  try {
    await act(first, "/players/cy", { type: "teleport", room: "arena" });
    await eventually(async () => (await roomOf("cy")) === "arena");
  } finally {
    front.process.kill("SIGCONT");
  }
  await cy.next("room", { room: "arena" });
  assert.equal(await roomOf("cy"), "arena");
  await cy.close();
  await eventually(async () => !(await roomOf("cy")));
});

test("nor is the move of a group from a node that stops", async () => {
  const leaving = await cluster.addNode();
  await leaving.must("POST", "/rooms", { id: "arena2", layout: "arena" });
  const di = await first.player("di", "arena2");
  await leaving.stop();
  assert.ok((await press(di, "red_to_blue")).ok);
  assert.deepEqual(di.all("left"), []);
});

test("rooms on two nodes that teleport to each other are stopped as a loop", async () => {
  await first.must("POST", "/rooms", { id: "here", layout: "here" });
  await second.must("POST", "/rooms", { id: "there", layout: "there" });
  await first.player("ed", "here");
  await eventually(async () => /Is there a loop/.test((await first.http("GET", "/faults")).text));
});

/** Runs `work` while two other nodes want the red store all the time. */
async function whileRedIsContended(work) {
  let busy = true;
  let presses = 0;
  const rivals = [1, 2, 1, 2, 1, 2].map(async (place, n) => {
    const rival = await cluster.nodes[place].player(`rival${n}`, `hall${place}`);
    for (; busy; presses++) assert.ok((await press(rival, "red_to_blue")).ok);
  });
  try {
    await eventually(() => presses > 20);
    await work();
  } finally {
    busy = false;
    await Promise.all(rivals);
  }
}

test("what needs both a read and a busy store gets its turn", async () => {
  await first.must("POST", "/rooms", { id: "turnstile", layout: "turnstile" });
  const flo = await first.player("flo", "turnstile");
  const { instances } = await first.must("GET", "/stores/guild/red");
  await whileRedIsContended(async () => {
    for (const layout of ["hall", "turnstile", "cell", "turnstile", "hall"]) {
      flo.forget();
      await act(first, "/players/flo", { type: "teleport", layout });
      await flo.next("room", { layout });
    }
    await first.must("POST", `/instances/${instances[0].id}/return`, { player: "flo" });
  });
  await flo.until(() => units(flo.inventory, "sword"));
});

test("mail for a login is not sent on to an erased player by a copy of its mailbox", async () => {
  const guest = await first.guest("Gus");
  const token = await makeToken({ sub: "gus" });
  const signedIn = await first.connect();
  await signedIn.must("hello", { protocol: 1, token, guest_token: guest.token });
  await second.must("GET", "/stores/mail/gus");
  await first.must("DELETE", `/players/${guest.player}`);
  await act(second, "/stores/mail/gus", { type: "give", item: "rope", to: { type: "store" } });
  assert.equal(units(await first.must("GET", "/stores/mail/gus"), "rope"), 1);
});

test("a node that cannot compile the content hands over all, even what it was loading", async (t) => {
  const mixed = await startTown(t, { nodes: 1 });
  const [outdated] = mixed.nodes;
  const hal = await outdated.player("hal", "hall0");
  const [sword] = (await act(outdated, "/players/hal", { type: "give", item: "sword" })).instances;
  await mixed.database.sql(`
    INSERT INTO chunks (id, digest, height, bytes) VALUES (1000000, 'x', 0, '{"format":99}');
    INSERT INTO revisions (number, at_ms, changes, pack_root) VALUES (9, 0, '{}', 1000000)`);
  await eventually(() => /content_refused/.test(outdated.stderr));
  hal.send({
    type: "interact",
    id: 99,
    object: "desk",
    option: "post",
    params: { what: sword.id, to: "ivy" },
  });
  await eventually(async () => /ivy/.test(await mixed.database.sql("SELECT id FROM leases")));

  // The next node can compile it, as one of a later release would.
  await mixed.database.sql(`
    UPDATE revisions SET pack_root =
      (SELECT pack_root FROM revisions WHERE number < 9 ORDER BY number DESC LIMIT 1)
    WHERE number = 9`);
  const upgraded = await mixed.addNode();
  await eventually(async () => units(await upgraded.must("GET", "/stores/mail/ivy"), "sword"));
  assert.equal(units(await upgraded.must("GET", "/players/hal"), "sword"), 0);
  await mixed.audit();
});
