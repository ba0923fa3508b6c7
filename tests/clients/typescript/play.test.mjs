import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { makeToken } from "../../support/server.mjs";
import { eventually, sleep } from "../../support/wait.mjs";
import { startProxy } from "../proxy.mjs";
import {
  approach,
  LatchError,
  LatchHost,
  ObjectHandle,
  settings,
  sharedYard,
  unique,
} from "./support.mjs";

describe("playing", { timeout: 300_000 }, () => {
  const yard = sharedYard();

  test("a refusal carries its facts, and is safe to ignore", async (t) => {
    const { client } = await yard.enter(t);
    client.interact("door", "open");
    const error = await client.interact("door", "open").catch((error) => error);
    assert.ok(error instanceof LatchError);
    assert.deepEqual([error.reason, error.request], ["out_of_reach", "interact"]);
    assert.equal(error.detail.limit_m, 2.25);
    assert.equal(await client.press(), null);
  });

  test("a game supplies handle classes, for all objects and for one interactable", async (t) => {
    class Prop extends ObjectHandle {}
    class Sign extends ObjectHandle {
      constructor(player, id) {
        super(player, id);
        this.on("enter", () => {
          this.label = this.object.name;
        });
      }
    }
    const { client } = await yard.enter(t, { handleClass: Prop, handleClasses: { sign: Sign } });
    assert.equal((await approach(client, "sign")).label, "Sign");
    assert.ok(client.handles.get("lever") instanceof Prop);
  });

  test("a hold tells its progress, which stops where it was released", async (t) => {
    const { client } = await yard.enter(t);
    await approach(client, "winch");
    const hauling = await client.press("secondary");
    await eventually(() => hauling.progress > 0);
    await client.release();
    const stoppedAt = hauling.progress;
    assert.ok(stoppedAt < 1);
    const winding = await (await client.press()).finished;
    assert.deepEqual([winding.progress, hauling.progress], [1, stoppedAt]);
  });

  test("a menu's row is not pressed once the menu has shut", async (t) => {
    const { client, proxy } = await yard.enter(t);
    await assert.rejects(client.pressMenuRow({ option: "buy" }), { reason: "no_option" });
    assert.deepEqual(proxy.all("interact"), []);
  });

  test("a host's players' moves share a frame", async (t) => {
    const proxy = await startProxy(t, yard.server);
    const token = await makeToken({ sub: unique("host"), role: "host" });
    const host = new LatchHost({ ...settings, url: proxy.url, token });
    t.after(() => host.disconnect());
    const players = [1, 2, 3].map(() => host.player(unique("player")));
    await Promise.all(players.map((player) => player.join(unique("room"), { layout: "yard" })));
    await Promise.all(players.map((player) => approach(player, "door")));
    const frames = proxy.all("move").map(({ frame }) => frame);
    assert.deepEqual(frames, Array(3).fill(frames[0]));
  });

  test("repeating the key of a running use gives that same use", async (t) => {
    const { client } = await yard.enter(t);
    await approach(client, "winch");
    const haul = () =>
      client.interact("winch", "haul", { input: "secondary", idempotencyKey: "once" });
    assert.equal(await haul(), await haul());
    await client.release();
    assert.equal(client.interacting, false);
  });

  test("moves are throttled, and the last one always goes", async (t) => {
    const { client, proxy } = await yard.enter(t, { moveIntervalMs: 100 });
    const startMs = performance.now();
    for (let step = 1; step <= 100; step++) {
      client.move([step / 100, 0, 0]);
      await sleep(2);
    }
    await eventually(() => proxy.all("move").at(-1).pos[0] === 1);
    assert.ok(proxy.all("move").length <= 2 + (performance.now() - startMs) / 100);
  });
});
