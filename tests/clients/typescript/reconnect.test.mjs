import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { makeToken } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { approach, carried, LatchClient, settings, sharedYard } from "./support.mjs";

describe("losing the connection", { timeout: 300_000 }, () => {
  const yard = sharedYard();

  async function withWire(t, options) {
    const made = await yard.enter(t, options);
    await (await approach(made.client, "wire")).press();
    return { ...made, wire: made.client.inventory.instances[0].id };
  }

  test("bursts of requests through many resets each take effect once", async (t) => {
    const { client, proxy, wire } = await withWire(t);
    for (let round = 0; round < 4; round++) {
      const fault = ["resetAfter", "resetBefore"][round % 2];
      proxy[fault]("drop");
      const dropped = await Promise.all([1, 2, 3].map((count) => client.drop(wire, { count })));
      assert.deepEqual(carried(client), ["4 wire"]);
      await eventually(() => dropped.every((id) => client.room.objects.get(id).enabled));
      proxy[fault]("interact");
      await Promise.all(dropped.map((id) => client.interact(id, "pick_up")));
      assert.deepEqual([carried(client), client.interacting], [["10 wire"], false]);
    }
  });

  test("delays grow, and a request that outlasts its patience can be asked after", async (t) => {
    const { client, proxy, wire } = await withWire(t, { reconnectMinMs: 40, reconnectMaxMs: 400 });
    proxy.mute();
    const unheard = client.drop(wire, { count: 2 }).catch((error) => error);
    await eventually(() => proxy.received.some(({ type, object }) => type === "reply" && object));
    proxy.block();
    await eventually(() => proxy.connectedAtMs.length > 4);
    assert.ok(proxy.connectedAtMs[4] - proxy.connectedAtMs[3] >= 155);

    const { id: room } = client.room;
    client.disconnect();
    const { reason, idempotencyKey } = await unheard;
    assert.equal(reason, "disconnected");
    proxy.unblock();
    await client.join(room);
    await client.drop(wire, { count: 2, idempotencyKey });
    assert.deepEqual(carried(client), ["8 wire"]);
  });

  test("a token is fetched for each connection, and a bad one is final", async (t) => {
    const tokens = [
      await makeToken({ sub: "renewed" }),
      await makeToken({ sub: "renewed", exp: 1 }),
    ];
    const { client, proxy } = await yard.enter(t, { token: async () => tokens.shift() });
    proxy.reset();
    await assert.rejects(client.refresh(), { reason: "unauthorized" });
    assert.equal(client.status, "closed");
  });

  test("mistakes in setting up are told at once", async (t) => {
    assert.throws(() => new LatchClient({ ...settings, url: "127.0.0.1", guest: "G" }), /ws:/);
    assert.throws(() => new LatchClient({ ...settings, url: yard.server.gameUrl }), /token/);
    const linking = { ...settings, url: yard.server.gameUrl, guest: "G", linkGuest: "x" };
    assert.throws(() => new LatchClient(linking), /needs a `token`/);
    const { client } = await yard.client(t, { url: `ws://${yard.server.admin}` });
    await assert.rejects(client.join("station"), { reason: "disconnected" });
  });
});
