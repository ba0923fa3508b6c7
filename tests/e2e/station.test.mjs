// One player works through the whole demo, walking honestly under checked movement.

import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.mjs";
import { sleep } from "../support/wait.mjs";
import { walk } from "../support/walk.mjs";

async function complete(client, object, option, input) {
  const { use } = await client.must("interact", { object, option, input });
  assert.equal((await client.next("use", { use, phase: "finished" })).outcome, "completed");
}

async function open(client, object, option) {
  const { use } = await client.must("interact", { object, option });
  await client.next("use", { use, phase: "open" });
}

test("the station can be played from the lever to the vent", async (t) => {
  const server = await startServer(t);
  const ada = await server.guest("Ada", "station");
  const stateOf = (id) => ada.objects.get(id).state;
  const rowsOf = async (id) =>
    (await ada.must("refresh")).view.near.find(({ object }) => object === id).rows;

  await t.test("lever", async () => {
    await walk(ada, [4.5, 0, 1.5]);
    await complete(ada, "airlock_lever", "pull");
    assert.equal(stateOf("airlock_door"), "open");
    await ada.next("cue", { name: "klaxon" });
  });
  const pulledMs = performance.now();

  await t.test("pry", async () => {
    await walk(ada, [-1, 0, -1]);
    await complete(ada, "pry_bar_1", "pick_up");
    await walk(ada, [-6, 0, 2]);
    assert.equal((await rowsOf("store_door"))[0].verb, "Locked");
    await sleep(500); // Speed is checked before walls, so the step must be affordable.
    await ada.refused("blocked", "move", { pos: [-6, 0, 4] });
    await ada.must("select", { slot: 0 });
    await complete(ada, "store_door", "pry");
  });

  await t.test("crate", async () => {
    await walk(ada, [-6, 0, 4], [-8, 0, 7]);
    await open(ada, "store_crate", "search");
    for (const { id } of (await ada.next("container")).instances)
      await ada.must("transfer", { instance: id, to: { type: "carried" } });
    await ada.must("close");
    assert.equal(ada.character.attributes.max_carry_kg, 30);
  });

  await t.test("trade", async () => {
    await walk(ada, [-6, 0, 4], [-6, 0, 2], [7, 0, -2]);
    await open(ada, "quartermaster", "talk");
    await ada.must("choose", { choice: "trade" });
    await ada.must("choose", { choice: "bye" });
    assert.deepEqual([ada.carried("wire").count, ada.carried("vault_key").count], [7, 1]);
  });

  await t.test("unlock and kick", async () => {
    await walk(ada, [0, 0, 1.7]);
    await ada.refused("no_sight", "interact", { object: "relay_2", option: "pick_up" });
    await complete(ada, "vault_door", "unlock");
    assert.equal(ada.carried("vault_key"), undefined);
    const kicked = complete(ada, "vault_door", "kick", "secondary");
    await walk(ada, (await ada.next("use", { phase: "moving" })).spot);
    await kicked;
    assert.equal(stateOf("vault_door"), "open");
    await walk(ada, [0, 0, 7]);
    await complete(ada, "core_1", "pick_up");
  });

  await t.test("refill and bank", async () => {
    await walk(ada, [0, 0, 0], [-4, 0, -4], [-4, 0, -4.5]);
    await complete(ada, "air", "refill");
    assert.equal(ada.character.attributes.oxygen, 100);
    await walk(ada, [4, 0, -4.5]);
    await complete(ada, "locker", "bank", "secondary");
    assert.equal(ada.carried("core"), undefined);
  });

  await t.test("vent", async () => {
    await ada.until(() => !ada.objects.has("cutter_1"));
    assert.ok(performance.now() - pulledMs > 15_000);
    assert.equal((await server.must("GET", "/rooms/station")).vars.air, 440);
    assert.equal(ada.all("correction").length, 1);
    assert.ok((await server.must("GET", "/audit")).ok);
  });
});
