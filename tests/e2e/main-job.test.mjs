// The main job, on the demo: pick up the bar, pry the door, and lose nothing to a crash.

import assert from "node:assert/strict";
import test from "node:test";
import { runLatch, startServer } from "../support/server.mjs";
import { sleep } from "../support/wait.mjs";
import { walk } from "../support/walk.mjs";

const pickUpBar = { object: "pry_bar_1", option: "pick_up" };
const pry = { object: "store_door", option: "pry" };
const atDoor = [-6, 0, 2];

async function playerWithTool(server, id) {
  const client = await server.player(id, "station");
  await server.must("POST", `/players/${id}/actions`, {
    actions: [{ type: "give", item: "cutter" }],
  });
  await client.must("select", { slot: 0 });
  await walk(client, atDoor);
  return client;
}

test("a guest and a token holder join, get the snapshot, move and see each other", async (t) => {
  const server = await startServer(t);
  const ada = await server.guest("Ada", "station");
  const types = ada.messages.map((message) => message.type);
  assert.deepEqual(types.slice(0, 3), ["content", "reply", "room"]);
  const snapshot = types.slice(2, types.indexOf("reply", 2));
  for (const type of ["solids", "objects", "players", "inventory", "character"])
    assert.ok(snapshot.includes(type), type);
  assert.deepEqual(ada.pos, [0, 0, -3]);
  assert.equal(ada.objects.size, 16);
  assert.equal(ada.objects.get("store_door").state, "sealed");
  assert.equal(ada.objects.get("relay_1").instance.count, 2);

  const bob = await server.player("bob", "station");
  assert.equal(bob.players.get(ada.player).name, "Ada");
  await ada.until(() => ada.players.has("bob"));
  await walk(bob, [2, 0, -2]);
  await ada.next("poses", ({ poses }) =>
    poses.some(({ player, pos }) => player === "bob" && `${pos}` === "2,0,-2"),
  );
  await bob.must("leave");
  await ada.until(() => !ada.players.has("bob"));
});

test("the bar opens the store door for everyone, and both survive kill -9", async (t) => {
  const server = await startServer(t);
  const ada = await server.guest("Ada", "station");
  const bob = await server.player("bob", "station");

  const far = await ada.refused("out_of_reach", "interact", pry);
  assert.deepEqual([Math.round(far.detail.distance_m), far.detail.limit_m], [8, 2.25]);
  await walk(bob, atDoor);
  const toolless = await bob.refused("condition_failed", "interact", pry);
  assert.equal(toolless.reason_tag, "Door.Sealed");

  assert.equal((await ada.must("interact", pickUpBar)).outcome, "completed");
  const bar = ada.carried("pry_bar");
  await ada.must("select", { slot: bar.place.slot });
  await walk(ada, atDoor);
  const startMs = performance.now();
  const { use, phase } = await ada.must("interact", pry);
  assert.equal(phase, "acting");
  await bob.refused("occupied", "interact", pry);
  await bob.until(() => bob.objects.get("store_door").state === "open");
  assert.ok(performance.now() - startMs >= 2999);
  assert.equal((await ada.next("use", { use, phase: "finished" })).outcome, "completed");

  await server.kill();
  await server.start();
  const back = await server.connect();
  await back.must("hello", { protocol: 1, token: ada.token });
  await back.must("join", { room: "station" });
  assert.deepEqual(back.inventory.instances, [bar]);
  assert.ok(!back.objects.has("pry_bar_1"));
  assert.equal(back.objects.get("store_door").state, "open");
  assert.equal((await runLatch(["audit", ...server.storeFlags])).status, 0);
});

test("a release, a step, a close or a reset cancels the hold and frees the door", async (t) => {
  const server = await startServer(t);
  const bob = await playerWithTool(server, "bob");
  const interruptions = {
    release: ["release", (client) => client.must("release")],
    close: ["left", (client) => client.close()],
    reset: ["left", (client) => client.socket.terminate()],
    step: [
      "move",
      async (client) => {
        // Drift counts only once lagging positions have had time to come.
        for (let i = 1; !client.all("use", { phase: "finished" }).length; i++) {
          await walk(client, [-6 + (i % 2) * 0.5, 0, 2]);
          await sleep(50);
        }
      },
    ],
  };
  for (const [name, [cause, interrupt]] of Object.entries(interruptions)) {
    const client = await playerWithTool(server, name);
    const { use } = await client.must("interact", pry);
    await interrupt(client);
    const end = await bob.next("use", { use, phase: "finished" });
    assert.deepEqual([end.outcome, end.cause], ["cancelled", cause], name);
    await bob.must("interact", pry);
    await bob.must("release");
    assert.equal(bob.objects.get("store_door").state, "sealed");
  }
});

test("of sixteen players pressing on one item together, exactly one gets it", async (t) => {
  const server = await startServer(t);
  const crowd = await Promise.all(
    Array.from({ length: 16 }, (_, i) => server.player(`p${i}`, "station")),
  );
  const replies = await Promise.all(crowd.map((client) => client.request("interact", pickUpBar)));
  assert.equal(replies.filter((reply) => reply.ok).length, 1);
  assert.equal(replies.filter((reply) => reply.reason === "no_object").length, 15);
  for (const client of crowd) await client.until(() => !client.objects.has("pry_bar_1"));
  assert.equal(crowd.filter((client) => client.carried("pry_bar")).length, 1);
});

test("a retry with its key has no second effect, also after a crash", async (t) => {
  const server = await startServer(t);
  const press = { ...pickUpBar, idempotency_key: "first" };
  const first = await (await server.player("ada", "station")).must("interact", press);
  await server.kill();
  await server.start();

  const ada = await server.player("ada", "station");
  const again = await ada.must("interact", { idempotency_key: "first", ...pickUpBar });
  assert.deepEqual([again.use, again.outcome, again.replayed], [first.use, "completed", true]);
  await ada.refused("key_reused", "interact", { ...press, object: "lamp_1" });
  assert.equal(ada.inventory.instances.length, 1);
});
