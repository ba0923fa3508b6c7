import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { HEAP_SIZE } from "../../../clients/scenarios/packs/yard.mjs";
import { eventually, sleep } from "../../support/wait.mjs";
import { approach, carried, LatchError, ObjectHandle, record, sharedYard } from "./support.mjs";

describe("playing", { timeout: 300_000 }, () => {
  const yard = sharedYard();

  test("a join resolves with the whole snapshot, its pages joined", async (t) => {
    const { client, proxy } = await yard.enter(t, { layout: "heap" });
    for (const type of ["objects", "solids", "character"]) {
      assert.ok(proxy.paged.includes(type));
    }
    assert.equal(client.room.objects.size, HEAP_SIZE);
    assert.equal(client.room.solids.length, HEAP_SIZE * 2);
    assert.equal(client.content.items.get("pry_bar").name, "Pry bar");
    const { attributes, tags, effects } = client.character;
    assert.deepEqual(
      [attributes.health, tags.length, Object.keys(effects).length],
      [100, 400, 200],
    );
  });

  test("items are mirrored from the ground, through a stash, and back", async (t) => {
    const { client } = await yard.enter(t);
    const wire = await approach(client, "wire");
    const log = record(wire, "phase", "exit");
    assert.equal((await client.press()).outcome, "completed");
    assert.deepEqual(carried(client), ["10 wire"]);
    assert.equal(client.room.objects.has("wire"), false);
    assert.ok(log.includes("phase:finished") && log.includes("exit"), `${log}`);

    await approach(client, "locker");
    assert.equal((await client.press()).phase, "open");
    const [{ id }] = client.inventory.instances;
    await client.transfer(id, { type: "stash" }, { count: 4 });
    assert.equal(client.container.instances[0].count, 4);
    await client.close();
    assert.equal(client.container, null);

    const dropped = await client.drop(id, { count: 1 });
    assert.equal(client.room.objects.get(dropped).instance.item, "wire");
    assert.deepEqual(carried(client), ["5 wire"]);
  });

  test("a tool is selected and used, and a dialogue followed", async (t) => {
    const { client } = await yard.enter(t);
    const actions = [{ type: "give", item: "lamp" }];
    await yard.server.must("POST", `/players/${client.id}/actions`, { actions });
    await client.select(0);
    await client.useItem(client.inventory.instances[0].id);
    assert.equal(client.inventory.selected, 0);
    assert.ok(client.character.tags.includes("State.Lit"));
    await client.select(null);
    assert.equal(client.inventory.selected, null);

    await (await approach(client, "quartermaster")).press();
    assert.equal(client.dialogue.node, "greet");
    await client.choose("bye");
    assert.equal(client.dialogue, null);
    assert.equal(client.interacting, false);
  });

  test("other players come, move, act and go", async (t) => {
    const { client } = await yard.enter(t);
    const { client: other } = await yard.client(t);
    await other.join(client.room.id);
    other.move([1, 0, 0]);
    await eventually(() => client.room.players.get(other.id)?.pos[0] === 1);
    await (await approach(other, "winch")).press("secondary");
    await eventually(() => client.room.uses.get(other.id)?.phase === "acting");
    assert.equal(client.interacting, false);
    await other.leave();
    assert.equal(other.room, null);
    await eventually(() => !client.room.players.has(other.id) && client.room.uses.size === 0);
  });

  test("a refusal carries its facts, and is safe to ignore", async (t) => {
    const { client } = await yard.enter(t);
    client.interact("door", "open");
    const error = await client.interact("door", "open").catch((error) => error);
    assert.ok(error instanceof LatchError);
    assert.deepEqual([error.reason, error.request], ["out_of_reach", "interact"]);
    assert.equal(error.detail.limit_m, 2.25);
    assert.equal(await client.press(), null);
  });

  test("a handle hears of range, visibility, side and focus", async (t) => {
    const { client } = await yard.enter(t);
    let log;
    client.on("enter", (handle) => {
      log = record(handle, "enter", "exit", "visible", "usable", "side", "focus");
    });
    const prompts = [];
    client.on("rows", (rows) => prompts.push(rows.map((row) => row.verb).join()));
    const focuses = record(client, "focus");
    const stand = (z, lookZ) => {
      client.move([10, 0, z], [0, 0, lookZ]);
      return client.refresh();
    };

    await stand(-2.2, 1);
    assert.deepEqual(log.splice(0), ["enter", "side:front"]);
    await stand(0, 1);
    assert.deepEqual(log.splice(0), ["visible:true", "usable:true", "focus:true"]);
    await stand(2.4, -1);
    assert.deepEqual(log.splice(0), ["side:back"]);
    await stand(30, 1);
    assert.deepEqual(log, ["side:null", "visible:false", "usable:false", "focus:false", "exit"]);
    assert.deepEqual(prompts, ["Open,Kick", "Open", ""]);
    assert.deepEqual(focuses, ["focus:door", "focus:null"]);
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

  test("a failed client condition hides the row, and the focus moves on", async (t) => {
    let onScreen = true;
    const { client } = await yard.enter(t, { conditions: { on_screen: () => onScreen } });
    const sign = await approach(client, "sign");
    onScreen = false;
    client.update();
    assert.deepEqual([sign.visible, sign.usable, sign.rows], [false, false, []]);
    assert.equal(client.focus.id, "lever");
    onScreen = true;
    client.update();
    assert.equal(client.focus, sign);
    const cues = [];
    client.on("cue", (cue) => cues.push(cue.name));
    await client.press();
    assert.deepEqual(cues, ["text"]);
  });

  test("a hold tells each phase and its progress", async (t) => {
    const { client } = await yard.enter(t);
    const winch = await approach(client, "winch");
    const phases = record(winch, "phase", "interrupted");
    const interacting = record(client, "interacting");

    const hauling = await client.press("secondary");
    await eventually(() => hauling.progress > 0);
    await client.release();
    assert.deepEqual([hauling.outcome, hauling.cause], ["cancelled", "release"]);
    const stoppedAt = hauling.progress;
    assert.ok(stoppedAt < 1);
    assert.deepEqual(phases.splice(0), [
      "phase:started",
      "phase:acting",
      "phase:finished",
      "interrupted:finished",
    ]);

    const winding = await (await client.press()).finished;
    assert.deepEqual(phases, [
      "phase:started",
      "phase:acting",
      "phase:committed",
      "phase:finished",
    ]);
    assert.deepEqual([winding.progress, hauling.progress], [1, stoppedAt]);
    assert.equal(winch.state, "taut");
    assert.deepEqual(
      interacting,
      [true, false, true, false].map((now) => `interacting:${now}`),
    );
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

  test("an admin's reset, deletion and kick reach the mirrors", async (t) => {
    const { client } = await yard.enter(t);
    const { id } = client.room;
    await (await approach(client, "wire")).press();
    await yard.server.must("POST", `/rooms/${id}/reset`);
    await eventually(() => client.room.objects.has("wire"));

    const hauling = await (await approach(client, "winch")).press("secondary");
    const log = record(client, "left", "status");
    await yard.server.must("DELETE", `/rooms/${id}`);
    assert.equal((await hauling.finished).outcome, "cancelled");
    await eventually(() => client.room === null && client.handles.size === 0);
    await yard.server.must("POST", `/players/${client.id}/kick`);
    await eventually(() => log.length === 2);
    assert.deepEqual(log, ["left:deleted", "status:closed"]);
  });

  test("an optimistic press shows at once, and is rolled back on a refusal", async (t) => {
    const { client } = await yard.enter(t);
    const door = await approach(client, "door");
    const log = record(door, "state", "refused");
    const optimistic = { state: "open" };

    client.move([10, 0, -2]);
    const refused = client.press("interact", { optimistic });
    const { use } = client;
    assert.deepEqual([use.predicted, door.state, door.object.state], [true, "open", "closed"]);
    await assert.rejects(refused, { reason: "out_of_reach" });
    assert.deepEqual([use.outcome, use.cause, client.use], ["cancelled", "out_of_reach", null]);
    assert.deepEqual(log.splice(0), ["state:open", "state:closed", "refused:out_of_reach"]);

    client.move([10, 0, 0]);
    const phases = record(door, "phase");
    await door.press("interact", { optimistic });
    assert.deepEqual(log, ["state:open"]);
    assert.equal(door.object.state, "open");
    assert.deepEqual(phases, ["phase:started", "phase:committed", "phase:finished"]);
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

  test("a refused move is corrected, and later ones carry the new epoch", async (t) => {
    const { client } = await yard.enter(t, { layout: "station" });
    const log = record(client, "correction", "refused");
    client.move([0, 0, -9]);
    await eventually(() => log.length === 2);
    assert.deepEqual(log, ["correction:0,0,-3", "refused:blocked"]);
    client.move([-1, 0, -2.5]);
    await client.refresh();
    assert.deepEqual((await yard.server.must("GET", `/players/${client.id}`)).pos, [-1, 0, -2.5]);
  });

  test("a teleport takes the mirrors to the other room", async (t) => {
    const { client } = await yard.enter(t);
    await approach(client, "hatch");
    const log = record(client, "left", "correction");
    assert.equal((await client.press()).outcome, "completed");
    await eventually(() => client.focus?.id === "pump");
    assert.deepEqual(log, ["left:travel", "correction:5,0,0"]);
    assert.deepEqual([client.room.layout, ...client.room.objects.keys()], ["cellar", "pump"]);
    client.move([5, 0, -9]);
    await eventually(() => client.handles.size === 0);
  });

  test("an edit to the content arrives, and an unknown message is ignored", async (t) => {
    const { client, proxy } = await yard.enter(t);
    proxy.inject({ type: "weather", room: client.room.id, rain: true });
    await yard.server.must("PUT", "/items/bolt", { id: "bolt", name: "Bolt", type: "salvage" });
    await eventually(() => client.content.items.has("bolt"));
    assert.ok(client.content.items.has("wire"));
  });
});
