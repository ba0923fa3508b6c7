import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import { objectIn, region } from "../support/playground.mjs";
import { startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const SEARCH = { object: "store_crate", option: "search" };
const PRY = { object: "store_door", option: "pry" };

const act = (server, player, ...actions) =>
  server.must("POST", `/players/${player}/actions`, { actions });

async function playerAt(server, id, pos) {
  const client = await server.player(id, "station");
  await act(server, id, { type: "teleport", pos });
  return client;
}

const feedLine = (page, text) =>
  region(page, "Feed").getByRole("listitem").filter({ hasText: text });
const onMap = (page, name) => page.locator(".map").getByRole("button", { name, exact: true });
const confirm = (page, name) => page.getByRole("dialog").getByRole("button", { name }).click();

function setHidden(page, value) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);
}

test("two players contend for a crate, and an admin frees it", async (t) => {
  const server = await startServer(t);
  const content = station();
  content.interactables.find(({ id }) => id === "crate").options[0].duration_ms = 120_000;
  await server.must("PUT", "/content", content);
  const ada = await playerAt(server, "ada", [-8, 0, 6.5]);
  const bob = await playerAt(server, "bob", [-6.6, 0, 8]);
  await ada.must("interact", SEARCH);

  // The use began before the page was opened. It may still ask about a player just kicked.
  const page = await openPage(t, server, "/#/rooms/station", { refusals: [409] });
  await page.locator('[data-player="ada"] .ring').waitFor();
  await page.locator('[data-object="store_crate"][data-in-use="true"]').waitFor();
  await bob.refused("occupied", "interact", SEARCH);
  await feedLine(page, /bob.*Search: Crate.*occupied/).waitFor();

  await onMap(page, "bob").click();
  await region(page, "Crate").getByText("occupied", { exact: true }).waitFor();
  await assertAccessible(page);

  await onMap(page, "ada").press("Enter");
  await page.getByRole("button", { name: "Force release" }).click();
  await feedLine(page, /ada.*cancelled: admin/).waitFor();
  await bob.must("interact", SEARCH);
  await page.locator('[data-player="bob"] .ring').waitFor();
  assert.equal(await page.locator('[data-player="ada"] .ring').count(), 0);

  await page.getByRole("button", { name: "Kick" }).click();
  await confirm(page, "Kick");
  await onMap(page, "ada").waitFor({ state: "detached" });
  assert.equal((await ada.next("closing")).reason, "kicked");
});

test("explain gives the numbers and follows the player; states can be set and reset", async (t) => {
  const server = await startServer(t);
  const ada = await playerAt(server, "ada", [-6, 0, 0]);
  const page = await openPage(t, server, "/#/rooms/station?player=ada", { colorScheme: "dark" });
  const door = region(page, "Store door");
  await door.getByText("distance_m 2.9 · limit_m 2.25").waitFor();
  await ada.must("move", { pos: [-6, 0, 2] });
  await door.getByText("Door.Sealed").first().waitFor();
  await act(server, "ada", { type: "give", item: "pry_bar" });
  await ada.must("select", { slot: 0 });
  await door.getByText("offered").waitFor();
  await page.locator('[data-player="ada"] .map-held').waitFor();
  await assertAccessible(page);

  await onMap(page, "Vault door locked").press("Enter");
  const state = page.getByLabel("State", { exact: true });
  await state.press("ArrowDown");
  await page.getByRole("dialog", { name: /^Change Vault door from locked/ }).waitFor();
  await page.keyboard.press("Enter");
  await eventually(async () => (await state.inputValue()) === "locked");
  assert.equal(ada.objects.get("vault_door").state, "locked");
  await state.selectOption("open");
  await confirm(page, "Change state");
  await objectIn(page, "vault_door", "open").waitFor();
  await ada.until(() => ada.objects.get("vault_door").state === "open");
  await page.getByRole("button", { name: "Reset station" }).click();
  await confirm(page, "Reset");
  await objectIn(page, "vault_door", "locked").waitFor();
});

test("the feed resumes with no gap or repeat, and the map after a restart", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  await ada.refused("out_of_reach", "interact", PRY);
  const page = await openPage(t, server, "/#/rooms/station", { outages: true });
  await feedLine(page, "out_of_reach").waitFor();
  await onMap(page, "Pry bar").waitFor();

  // Stopping the page's loads cuts its streams, and being offline keeps them down.
  await page.context().setOffline(true);
  await page.evaluate("window.stop()");
  await region(page, "Feed").getByText("Reconnecting").waitFor();
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await page.context().setOffline(false);
  await feedLine(page, /Pick up: Pry bar.*completed/).waitFor();
  await onMap(page, "Pry bar").waitFor({ state: "detached" });
  assert.equal(await feedLine(page, "out_of_reach").count(), 1);

  // A tab out of sight holds no stream open, and catches up when it is back.
  const streamEnded = page.waitForEvent("requestfailed", (request) =>
    /v1\/live/.test(request.url()),
  );
  await setHidden(page, true);
  await streamEnded;
  await ada.must("move", { pos: [1, 0, -2] });
  await ada.must("interact", { object: "lamp_1", option: "pick_up" });
  await setHidden(page, false);
  await feedLine(page, /Pick up: Hand lamp.*completed/).waitFor();
  assert.equal(await feedLine(page, "out_of_reach").count(), 1);

  await page.getByRole("button", { name: "Pause" }).click();
  await ada.refused("no_option", "interact", { ...PRY, option: "knock" });
  await page.locator(".charts").getByText("no_option").waitFor();
  assert.equal(await feedLine(page, "no_option").count(), 0);
  await page.getByRole("button", { name: "Resume" }).click();
  await feedLine(page, "no_option").waitFor();
  await page.getByLabel("Kind").selectOption("Refusals");
  await eventually(async () => (await feedLine(page, "ada").count()) === 2);
  await page.getByLabel("Filter").fill("knock");
  await eventually(async () => (await feedLine(page, "ada").count()) === 1);

  await page.getByLabel("Filter").fill("");
  await page.getByLabel("Kind").selectOption("");
  await server.restart({ samePorts: true });
  const bob = await server.player("bob", "station");
  await bob.refused("out_of_reach", "interact", PRY);
  await onMap(page, "bob").waitFor();
  await feedLine(page, /bob.*out_of_reach/).waitFor();
});

test("markup in a player's name stays text on every page", async (t) => {
  const server = await startServer(t);
  const name = '<img src=x onerror="alert(1)"><b>Eve';
  const eve = await server.guest(name, "station");
  await eve.must("interact", { object: "pry_bar_1", option: "pick_up" });
  const [{ id }] = (await server.must("GET", "/players")).data;
  const instance = eve.carried("pry_bar").id;

  const page = await openPage(t, server, "/#/", { viewport: NARROW });
  const addresses = [
    "rooms/station",
    "activity",
    "players",
    `players/${id}`,
    "instances",
    "ledger",
  ];
  for (const address of [...addresses, `instances/${instance}`]) {
    await page.goto(`/#/${address}`);
    await page.reload();
    await page.getByText(name).filter({ visible: true }).first().waitFor();
    assert.equal(await page.locator('img[src="x"]').count(), 0, address);
    await assertAccessible(page);
  }
  await page.goto("/play");
  await page.locator(".map").getByText("<img src=x").waitFor();
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});

test("give and take show in slots, history, the audit and the admin log", async (t) => {
  const server = await startServer(t);
  await server.player("ada", "station");
  await server.player("bob", "station");
  const page = await openPage(t, server, "/#/players", { refusals: [409] });
  await page.getByRole("link", { name: "bob" }).waitFor();
  await page.getByLabel("Search by name or id").fill("AD");
  await page.getByRole("link", { name: "bob" }).waitFor({ state: "detached" });
  await page.getByRole("link", { name: "ada" }).click();

  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Give an item" }).click();
  await dialog.getByLabel("Item").fill("Wire spool");
  await dialog.getByLabel("Count").fill("500");
  await confirm(page, "Give");
  await dialog.getByRole("alert").waitFor();
  await dialog.getByLabel("Count").fill("7");
  await dialog.getByLabel("Into").selectOption("Their stash");
  await confirm(page, "Give");
  await page.getByRole("button", { name: "Wire spool ×7" }).click();
  await dialog.getByLabel("How many to take").fill("2");
  await confirm(page, "Take");
  await page.getByRole("button", { name: "Destroy" }).click();
  await page.getByRole("button", { name: "Wire spool ×5" }).click();
  await dialog.getByRole("link", { name: "See its history" }).click();
  await page.getByText("Created ×7 in ada’s stash slot 1").waitFor();
  await page.getByText("Destroyed ×2 from ada’s stash slot 1").waitFor();

  await page.getByRole("link", { name: "Audit" }).click();
  await page.getByRole("heading", { name: "Everything adds up" }).waitFor();
  await page.getByRole("link", { name: "Admin log" }).click();
  await page.getByText("admin key gave 7 × Wire spool to ada.").waitFor();
  await page.getByText("admin key took 2 of a stack of Wire spool from ada.").waitFor();
  await assertAccessible(page);
});

test("rooms are made and deleted, and an empty server offers the next step", async (t) => {
  const server = await startServer(t, { flags: [] });
  const page = await openPage(t, server, "/#/rooms", { refusals: [404] });
  await page.getByRole("link", { name: "Draw a layout first" }).waitFor();
  await server.must("PUT", "/content", station());
  await page.reload();

  await page.getByRole("button", { name: "New room" }).first().click();
  await page.getByLabel("Id", { exact: true }).fill("raid");
  await confirm(page, "Create room");
  await objectIn(page, "store_door", "sealed").waitFor();
  await page.getByRole("button", { name: "Delete raid" }).click();
  await confirm(page, "Delete");
  await page.getByRole("heading", { name: "No rooms yet" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "There is no such room" }).waitFor();
});
