import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { makeToken } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { approach, carried, LatchClient, record, settings, sharedYard } from "./support.mjs";

describe("losing the connection", { timeout: 300_000 }, () => {
  const yard = sharedYard();

  async function withWire(t, options) {
    const made = await yard.enter(t, options);
    await (await approach(made.client, "wire")).press();
    return { ...made, wire: made.client.inventory.instances[0].id };
  }

  for (const fault of ["resetAfter", "resetBefore"]) {
    test(`${fault} a drop: it happens once`, async (t) => {
      const { client, proxy, wire } = await withWire(t);
      const statuses = record(client, "status");
      proxy[fault]("drop");
      const object = await client.drop(wire, { count: 3 });
      assert.deepEqual(carried(client), ["7 wire"]);
      assert.equal(client.room.objects.get(object).instance.count, 3);
      assert.deepEqual(statuses, ["status:reconnecting", "status:online"]);
      const [first, second] = proxy.all("drop");
      assert.equal(first.idempotency_key, second.idempotency_key);
    });
  }

  test("a guest who signs in keeps their things, and their token is sent only until that works", async (t) => {
    const { client: guest } = await withWire(t, { token: undefined, guest: "Guest" });
    const { client, proxy } = await yard.client(t, { linkGuest: guest.guestToken });
    await client.join(guest.room.id);
    assert.deepEqual([client.id, carried(client)], [guest.id, ["10 wire"]]);
    assert.equal(client.guestToken, undefined);

    const statuses = record(client, "status");
    proxy.reset();
    await eventually(() => statuses.includes("status:online"));
    assert.deepEqual(
      proxy.all("hello").map((hello) => hello.guest_token),
      [guest.guestToken, undefined],
    );
    assert.equal(client.id, guest.id);
    assert.throws(
      () => new LatchClient({ ...settings, url: proxy.url, guest: "G", linkGuest: "x" }),
      /needs a `token`/,
    );
  });

  test("a reset just after a deposit: one deposit, and the first answer", async (t) => {
    const { client, proxy, wire } = await withWire(t);
    await (await approach(client, "locker")).press();
    proxy.resetAfter("transfer");
    await client.transfer(wire, { type: "stash" }, { count: 4 });
    assert.deepEqual([carried(client), client.container, client.use], [["6 wire"], null, null]);
    await client.interact("locker", "open");
    assert.equal(client.container.instances[0].count, 4);
  });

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

  test("a token for one room follows its player through a teleport and a reset", async (t) => {
    const token = await makeToken({ sub: "bound", room: "only" });
    const { client, proxy } = await yard.client(t, { token });
    await client.join("only", { layout: "yard" });
    await (await approach(client, "hatch")).press();
    proxy.reset();
    await client.refresh();
    assert.equal(client.room.layout, "cellar");
  });

  test("a reset just after a teleport does not undo it", async (t) => {
    const { client, proxy } = await yard.enter(t);
    await approach(client, "hatch");
    const log = record(client, "left");
    proxy.resetAfter("interact");
    assert.equal((await client.press()).outcome, "completed");
    assert.deepEqual([client.room.layout, log], ["cellar", ["left:travel"]]);
  });

  test("a reset just after leaving does not bring the player back", async (t) => {
    const { client, proxy } = await yard.enter(t);
    proxy.resetAfter("leave");
    await client.leave();
    assert.deepEqual([client.room, proxy.all("join").length], [null, 1]);
  });

  test("a hold ends with its true outcome, heard or not", async (t) => {
    const { client, proxy } = await yard.enter(t);
    await approach(client, "winch");
    const hauling = await client.press("secondary");
    proxy.reset();
    assert.equal((await hauling.finished).outcome, "cancelled");

    const winding = await client.interact("winch", "wind");
    proxy.mute();
    await eventually(() => proxy.received.some(({ outcome }) => outcome === "completed"));
    proxy.reset();
    assert.equal((await winding.finished).outcome, "completed");
    assert.equal(client.interacting, false);
  });

  test("a guest comes back from a kill as the same player, and requests wait", async (t) => {
    const { client, proxy, wire } = await withWire(t, { token: undefined, guest: "Guest" });
    const { id } = client;
    await client.configure({ tracking: "on_demand" });
    await yard.server.kill();
    await eventually(() => client.status === "reconnecting");
    const dropped = client.drop(wire, { count: 1 });
    await yard.server.start();
    await dropped;
    assert.deepEqual([client.id, carried(client)], [id, ["9 wire"]]);
    assert.equal(proxy.all("configure").at(-1).tracking, "on_demand");
    assert.ok(proxy.all("configure").length >= 2);

    const statuses = record(client, "status");
    await yard.server.restart();
    await client.refresh();
    assert.deepEqual(statuses, ["status:reconnecting", "status:online"]);
  });

  test("a silent server is noticed", async (t) => {
    const { client, proxy } = await yard.enter(t, { silenceMs: 2000 });
    proxy.mute();
    await client.select(1);
    assert.equal(client.inventory.selected, 1);
    assert.ok(proxy.all("ping").length > 0 && proxy.all("hello").length > 1);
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

  test("a request with no answer times out", async (t) => {
    const { client, proxy } = await yard.client(t, { requestTimeoutMs: 50 });
    await client.connect();
    proxy.mute();
    await assert.rejects(client.refresh(), { reason: "timeout" });
  });

  test("a newer login ends the older for good", async (t) => {
    const { client, token } = await yard.enter(t);
    const errors = [];
    client.on("status", (status, error) => errors.push([status, error?.reason]));
    await (await yard.client(t, { token })).client.connect();
    await eventually(() => errors.length);
    assert.deepEqual([errors, client.room], [[["closed", "replaced"]], null]);
    await assert.rejects(client.refresh(), { reason: "disconnected" });
  });

  test("a ban is final, whether it closes the socket or meets a reconnection", async (t) => {
    for (const offline of [false, true]) {
      const { client, proxy } = await yard.enter(t, { reconnectMinMs: 500 });
      const errors = [];
      client.on("status", (status, error) => status === "closed" && errors.push(error));
      if (offline) proxy.reset();
      await yard.server.must("PUT", `/players/${client.id}/ban`, { reason: "Spam" });
      await eventually(() => errors.length);
      assert.deepEqual([errors[0].reason, errors[0].message], ["banned", "Banned: Spam"]);
    }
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

  test("a room that went meanwhile is left", async (t) => {
    await yard.server.must("POST", "/rooms", { id: "doomed", layout: "yard" });
    const { client, proxy } = await yard.client(t);
    await client.join("doomed");
    proxy.block();
    await eventually(() => client.status === "reconnecting");
    await yard.server.must("DELETE", "/rooms/doomed");
    proxy.unblock();
    assert.equal(await client.once("left"), "unknown_room");
  });

  test("`moved` is followed", async (t) => {
    const { client, proxy } = await yard.enter(t);
    proxy.inject({ type: "closing", reason: "moved", message: "", url: yard.server.gameUrl });
    await client.once("correction");
    await client.refresh();
    assert.equal(proxy.connectedAtMs.length, 1);
  });

  test("mistakes in setting up are told at once", async (t) => {
    assert.throws(() => new LatchClient({ ...settings, url: "127.0.0.1", guest: "G" }), /ws:/);
    assert.throws(() => new LatchClient({ ...settings, url: yard.server.gameUrl }), /token/);
    const { client } = await yard.client(t, { url: `ws://${yard.server.admin}` });
    await assert.rejects(client.join("station"), { reason: "disconnected" });
  });
});
