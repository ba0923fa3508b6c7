// What the playground tells somebody who has never seen Latch.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { clickThrough, hold, PHONE, readMap, region } from "../support/playground.mjs";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const act = (server, id, ...actions) => server.must("POST", `/players/${id}/actions`, { actions });
const hint = (page, text) => page.getByRole("status").getByText(text, { exact: true }).waitFor();

test("the tour follows the world, and so outlasts a reload", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/play", { key: null });
  const { id } = await readMap(page);
  const ticks = () =>
    page
      .locator(".play-guide li")
      .evaluateAll((steps) => steps.map(({ dataset }) => +(dataset.done === "true")).join(""));
  const ticked = (wanted) => eventually(async () => (await ticks()) === wanted, wanted);

  await clickThrough(page, [1.5, -3], [1.5, -2.5]);
  await hold(page, "Pick up", page.getByRole("button", { name: "Slot 1: Hand lamp" }));
  await clickThrough(page, [6.8, -2]);
  await hold(page, "Talk", region(page, "Dialogue"));
  await page.getByRole("button", { name: "Later." }).click();
  await region(page, "Dialogue").waitFor({ state: "detached" });
  assert.equal(await ticks(), "00000");

  const bo = await server.guest("Bo", "station");
  await bo.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await page.getByText("It has been taken.").waitFor();
  await act(
    server,
    id,
    { type: "give", item: "pry_bar" },
    { type: "give", item: "wire", count: 3 },
  );
  await ticked("10100");
  await act(
    server,
    id,
    { type: "take", item: "wire", count: 3 },
    { type: "give", item: "vault_key" },
  );
  await page.reload();
  await ticked("10110");
});

test("the loser of a race is told who won", async (t) => {
  const server = await startServer(t);
  const bo = await server.guest("Bo", "station");
  const page = await openPage(t, server, "/play", { key: null });
  // The page's press is held on the wire until Bo's has arrived.
  await page.routeWebSocket(/./, (socket) => {
    const game = socket.connectToServer();
    socket.onMessage(async (frame) => {
      if (frame.includes('"interact"'))
        await bo.must("interact", { object: "pry_bar_1", option: "pick_up" });
      game.send(frame);
    });
  });
  await page.reload();
  await hold(page, "Pick up", page.getByText("Bo took Pry bar first."));
});

test("a locked door says what it needs, and its prompt leaves the way through in sight", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/play", { key: null });
  await clickThrough(page, [-6, 0], [-6, 2]);
  const prompt = region(page, "Prompt");
  await prompt.getByRole("button", { name: "Locked" }).waitFor();
  await page.keyboard.press("e");
  await hint(page, "Locked. You need: pry tool. If you carry such a thing, take it in hand.");
  await page.keyboard.press("Backquote");
  await page.getByRole("status").getByText("has_tag Tool.Pry").waitFor();

  const door = await page.locator('[data-object="store_door"] > .map-body').boundingBox();
  const box = await prompt.boundingBox();
  assert.ok(box.x > door.x + door.width || box.x + box.width < door.x);
});

test("who is using a crate shows beside an item, and a last charge has its count", async (t) => {
  const server = await startServer(t);
  const bo = await server.guest("Bo", "station");
  await act(server, bo.player, { type: "teleport", pos: [-8, 0, 7] });
  await bo.must("interact", { object: "store_crate", option: "search" });
  const page = await openPage(t, server, "/play", { key: null });
  const { id } = await readMap(page);
  await act(
    server,
    id,
    { type: "teleport", pos: [-7, 0, 7] },
    { type: "spawn", placed: { item: "relay", pos: [-7, 0, 7.6] } },
    { type: "give", item: "lamp", charges: 1 },
    { type: "give", item: "med_patch" },
  );
  const prompt = region(page, "Prompt");
  await prompt.getByRole("button", { name: "Pick up" }).waitFor();
  await prompt.getByText("Crate: in use by Bo").waitFor();
  await page.locator(".map").getByText("In use by Bo").waitFor();
  const charges = (name) => page.getByRole("button", { name }).locator(".slot-charges");
  assert.equal(await charges("Hand lamp").getAttribute("data-mark"), "1");
  assert.equal(await charges("Med patch").count(), 0);
});

test("a phone is told of taps, and plays by them", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/play", { key: null, ...PHONE });
  await page.getByText("How to play").tap();
  await page.getByText("Tap the floor").waitFor();
  assert.equal(await page.locator("kbd").count(), 0);
  await assertAccessible(page);
  await page.getByText("How to play").tap();

  await page.locator('[data-object="lamp_1"] > .map-body').tap();
  const prompt = region(page, "Prompt");
  await prompt.getByText("Hand lamp").waitFor();
  await page.locator(".play-goal").waitFor({ state: "detached" });
  await prompt.getByRole("button", { name: "Pick up", exact: true }).tap();
  await page.getByRole("button", { name: "Slot 1: Hand lamp" }).waitFor();
});
