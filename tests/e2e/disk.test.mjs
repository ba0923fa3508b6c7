// The real binary on a disk that stalls, fails or fills.

import assert from "node:assert/strict";
import test from "node:test";
import { badDisk } from "../soak/bad-disk.mjs";
import { atWell, giveCoins, inMarket, market } from "../soak/market.mjs";
import { openBooks } from "../soak/traders.mjs";
import { startServer } from "../support/server.mjs";
import { within } from "../support/wait.mjs";

const draw = { type: "interact", id: "draw", ...atWell("draw"), idempotency_key: "once" };

/** Ada and Bob in one room, with all that they have heard so far forgotten. */
async function openSquare(t) {
  const disk = badDisk(t);
  const server = await startServer(t, { content: market(), env: disk.env });
  const ada = await server.player("ada", inMarket("square"));
  const bob = await server.player("bob", inMarket("square"));
  await ada.must("interact", { ...atWell("draw"), idempotency_key: "first" });
  for (const client of [ada, bob]) {
    await client.must("refresh");
    client.forget();
  }
  return { disk, server, ada, bob };
}

const seesAt = (client, x) =>
  client.next("poses", ({ poses }) => poses.some(({ pos }) => pos[0] === x));
const newsOf = (client) => client.messages.filter(({ type }) => type !== "poses");

test("while a sync is held, poses and pings flow and nobody hears of the change", async (t) => {
  const { disk, server, ada, bob } = await openSquare(t);
  await disk.hold(() => ada.send(draw));
  let read;
  const reading = server.must("GET", "/players/ada").then((body) => (read = body));

  for (const x of [1, 2, 3]) {
    ada.send({ type: "move", pos: [x, 0, 0] });
    await seesAt(bob, x);
  }
  const pong = await bob.must("ping");
  assert.deepEqual([newsOf(ada), newsOf(bob), read], [[], [pong], undefined]);

  disk.mend("held");
  assert.ok((await ada.next("reply", { id: "draw" })).ok);
  await bob.next("use", { phase: "committed" });
  assert.equal((await reading).instances[0].count, 2);
});

test("a backlog behind the disk is refused as overloaded, and changes nothing", async (t) => {
  const { disk, server, ada, bob } = await openSquare(t);
  await server.must("PUT", "/items/pebble", { name: "Pebble" });
  const host = await server.host();
  await host.must("join", { player: "cy", room: "square" });
  host.forget();
  await disk.hold(() => ada.send(draw));

  // Each leaves one coin, and makes 201 ledger entries, so that 100,000 records are soon waiting.
  const actions = [
    ...giveCoins(1).actions,
    { type: "give", item: "pebble", count: 100, to: { type: "stash" } },
    { type: "move_items", from: { type: "stash" }, to: { type: "void" } },
  ];
  const acts = 510;
  for (let id = 0; id < acts; id++) host.send({ type: "act", id, player: "cy", actions });
  // These wait for a player to be loaded, and one client may have 10,000 waiting.
  const ping = { type: "ping", player: "absent" };
  host.send(...Array(10_000).fill(ping), { ...ping, id: "one too many" });
  host.send({ type: "move", player: "cy", pos: [5, 0, 0] });
  await seesAt(bob, 5);

  disk.mend("held");
  assert.equal((await host.next("reply", { id: "one too many" })).reason, "overloaded");
  const replies = host.all("reply", ({ id }) => Number.isInteger(id));
  const done = replies.findIndex(({ ok }) => !ok);
  assert.ok(done > 100, `${done} were taken`);
  assert.deepEqual(
    replies.slice(done).map(({ reason }) => reason),
    Array(acts - done).fill("overloaded"),
  );
  await host.must("act", { player: "cy", ...giveCoins(1) });
  assert.equal((await server.must("GET", "/players/cy")).instances[0].count, done + 1);
});

for (const [fault, cause] of [
  ["broken", /disk I\/O error/],
  ["full", /disk is full/],
]) {
  test(`a ${fault} disk stops the server, which says nothing of the change`, async (t) => {
    const { disk, server, ada, bob } = await openSquare(t);
    disk.become(fault);
    ada.send(draw);
    assert.equal(await within(server.exited, "the server to end"), 1);
    await Promise.all([ada.closed, bob.closed]);
    assert.deepEqual([newsOf(ada), newsOf(bob)], [[], []]);
    assert.match(/ error store_failed.*/.exec(server.stderr)[0], cause);

    disk.mend(fault);
    await server.start();
    const back = await server.player("ada", "square");
    back.send(draw);
    assert.ok((await back.next("reply", { id: "draw" })).ok);
    assert.equal(back.carried("coin").count, 2);
  });

  test(`a ${fault} disk under load loses nothing that was acknowledged`, async (t) => {
    const disk = badDisk(t);
    const books = await openBooks(t, 1, { env: disk.env });
    for (let round = 0; round < 2; round++) {
      const trading = books.tradeUntilOutage();
      await within(Promise.race([books.progress(30), trading]), "trade");
      disk.become(fault);
      assert.equal(await within(books.server.exited, "the server to end"), 1);
      await trading;
      disk.mend(fault);
      await books.server.start();
      await books.check();
    }
    await books.audit();
  });
}
