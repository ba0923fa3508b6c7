import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import {
  assertCorrections,
  clickThrough,
  hold,
  objectIn,
  readMap,
  region,
} from "../support/playground.mjs";
import { startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const carried = async (server, id) =>
  (await server.must("GET", `/players/${id}`)).instances
    .map(({ item, count }) => `${item} ${count}`)
    .sort();

test("a guest picks up the bar, pries the door, loots the crate and trades", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/play", { key: null });
  const { id } = await readMap(page);
  const prompt = region(page, "Prompt");
  const quick = region(page, "Quick slots");

  await hold(page, "Pick up", quick.getByRole("button", { name: "Slot 1: Pry bar" }));
  await region(page, "Character").getByText("2 / 20 kg").waitFor();

  await clickThrough(page, [-6, 0], [-6, 2]);
  await prompt.getByRole("button", { name: /Locked\s*Door sealed/ }).waitFor();
  await assertAccessible(page);
  await page.keyboard.press("1");
  await prompt.getByText("Pry open").waitFor();
  await page.keyboard.press("e");
  await page.getByText("Keep the key held").waitFor();
  await hold(page, "Pry open", objectIn(page, "store_door", "open"));

  await clickThrough(page, [-6, 4.5], [-7.2, 7]);
  const crate = region(page, "Crate");
  const backpack = region(page, "Backpack");
  await hold(page, "Search", crate);
  await crate
    .getByRole("button", { name: "Wire spool ×10" })
    .dragTo(backpack.getByRole("button", { name: "Slot 6: empty" }));
  await backpack.getByRole("button", { name: "Slot 6: Wire spool ×10" }).waitFor();

  await crate.getByRole("button", { name: "Med patch" }).press("Enter");
  await assertAccessible(page);
  await backpack.getByRole("button", { name: "Slot 1: empty" }).press("Enter");
  await page.getByRole("status").getByText("That does not go there.").waitFor();
  await crate.getByRole("button", { name: "Med patch" }).press("Enter");
  await page.getByLabel("How many").fill("1");
  await page.getByRole("button", { name: "Take" }).press("Enter");
  await quick.getByRole("button", { name: "Slot 2: Med patch" }).waitFor();
  await page.keyboard.press("Escape");
  await crate.waitFor({ state: "detached" });

  await clickThrough(page, [-6, 4.5], [-6, 1], [0, 0], [6.8, -2]);
  const dialogue = region(page, "Dialogue");
  await hold(page, "Talk", dialogue.getByText("Three spools of wire"));
  await dialogue.getByRole("button", { name: "Here you are." }).click();
  await dialogue.getByText("Mind the airlock.").waitFor();
  await page.keyboard.press("1");
  await dialogue.waitFor({ state: "detached" });

  assert.deepEqual(await carried(server, id), [
    "med_patch 1",
    "pry_bar 1",
    "vault_key 1",
    "wire 7",
  ]);
  await assertCorrections(page, 0);
});

test("walls stop the keys, a hint shows, and an approach walks itself", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/play?room=station&x=0.5&z=1", { colorScheme: "dark" });
  const { id } = await readMap(page);
  await eventually(async () => Math.abs((await readMap(page)).z - 1) < 0.01);

  await page.keyboard.down("w");
  await eventually(async () => (await readMap(page)).z > 2.59);
  await hold(page, "Open", page.getByRole("status").getByText("It is locked."));
  await page.keyboard.up("w");
  assert.ok((await readMap(page)).z < 2.61, "The door's face is at 2.9, and a player is 0.3 round");
  await assertAccessible(page);

  const actions = [{ type: "set_state", object: "vault_door", state: "closed" }];
  await server.must("POST", "/rooms/station/actions", { actions });
  await hold(page, "Kick", objectIn(page, "vault_door", "open"), "f");
  const { pos } = await server.must("GET", `/players/${id}`);
  assert.ok(Math.hypot(pos[0], pos[2] - 2.2) <= 0.05, `${pos} is not the door's spot`);
  // The only one is the teleport to where the address said.
  await assertCorrections(page, 1);
});

test("a prompt by the level's edge stays in reach of the mouse, and holds a channel", async (t) => {
  const server = await startServer(t);
  const viewport = { width: 1280, height: 720 };
  const page = await openPage(t, server, "/play", { key: null, viewport });
  const { id } = await readMap(page);
  await clickThrough(page, [-4, -3], [-4, -4.5]);
  await region(page, "Prompt").getByRole("button", { name: "Refill" }).hover();
  await page.mouse.down();
  await page.getByText("Tank full").waitFor();
  assert.equal((await server.must("GET", `/players/${id}`)).attributes.oxygen, 100);
});

test("two tabs are two players, and a player outlasts a reload and a restart", async (t) => {
  const server = await startServer(t);
  const options = { key: null, outages: true, viewport: NARROW };
  const page = await openPage(t, server, "/play?name=Ada", options);
  const { id } = await readMap(page);
  const [other] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Add a player" }).click(),
  ]);
  assert.notEqual((await readMap(other)).id, id);
  await other.locator(".map").getByText("Ada").waitFor();
  await other.close();

  const actions = [{ type: "give", item: "lamp" }];
  await server.must("POST", `/players/${id}/actions`, { actions });
  await page.reload();
  assert.equal((await readMap(page)).id, id);
  await page.getByRole("button", { name: "Slot 1: Hand lamp" }).click();
  await page.getByRole("button", { name: "Slot 1: Hand lamp", pressed: true }).waitFor();
  await assertAccessible(page);

  await server.stop();
  await page.getByText("Reconnecting").waitFor();
  await server.start({ samePorts: true });
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await page.keyboard.press("q");
  await page.getByRole("button", { name: "Hand lamp, 4 charges, switched on" }).waitFor();
  await page.keyboard.press("g");
  await page.getByRole("button", { name: "Slot 1: empty" }).waitFor();
  assert.deepEqual(await carried(server, id), []);

  await server.must("POST", `/players/${id}/kick`);
  await page.getByRole("button", { name: "Join again" }).waitFor();
});

test("without guests it takes a session, and makes a room that players could not", async (t) => {
  const content = station();
  content.layouts[0].on_demand = false;
  const server = await startServer(t, { content, flags: [] });
  const stranger = await openPage(t, server, "/play?layout=station", { key: null });
  await stranger.getByRole("heading", { name: "Sign in to play" }).waitFor();

  const page = await openPage(t, server, "/play?room=trial&layout=station");
  const { id } = await readMap(page);
  const { guest, room, online } = await server.must("GET", `/players/${id}`);
  assert.deepEqual({ guest, room, online }, { guest: false, room: "trial", online: true });
  await page.reload();
  assert.equal((await readMap(page)).id, id);
});

test("a new on-demand layout does not take over plain /play", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/layouts/arena", { on_demand: true });
  const { id } = await readMap(await openPage(t, server, "/play", { key: null }));
  assert.equal((await server.must("GET", `/players/${id}`)).room, "station");
});
