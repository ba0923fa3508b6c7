import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { region } from "../support/playground.mjs";
import { makeToken, startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const PRY = { object: "store_door", option: "pry" };
const lines = (page, text) => region(page, "Feed").getByRole("listitem").filter({ hasText: text });

/** Waits until the feed has lines of just these players, whose ids are their links' titles. */
async function showsOnly(page, ...ids) {
  const links = lines(page).locator("a[title]");
  const shown = () => links.evaluateAll((all) => all.map(({ title }) => title).sort());
  await eventually(async () => `${await shown()}` === `${ids}`, `lines of ${ids}`);
}

async function refusedAs(server, sub, name) {
  const client = await server.connect();
  await client.must("hello", { protocol: 1, token: await makeToken({ sub, name }) });
  await client.must("join", { room: "station" });
  await client.refused("out_of_reach", "interact", PRY);
}

test("a restart ends a hold in the feed, shows under a filter, and shortens the charts", async (t) => {
  const server = await startServer(t);
  const content = station();
  content.interactables.find(({ id }) => id === "crate").options[0].duration_ms = 120_000;
  await server.must("PUT", "/content", content);
  const ada = await server.player("ada", "station");
  await ada.refused("out_of_reach", "interact", PRY);
  const teleport = { type: "teleport", pos: [-8, 0, 6.5] };
  await server.must("POST", "/players/ada/actions", { actions: [teleport] });
  await ada.must("interact", { object: "store_crate", option: "search" });
  const page = await openPage(t, server, "/#/activity?kind=use&search=crate", { outages: true });
  await lines(page, /Search: Crate.*acting/).waitFor();
  await page.locator(".charts").getByText("out_of_reach").waitFor();

  await server.kill();
  await server.start({ samePorts: true });
  await lines(page, /Search: Crate.*ended/).waitFor();
  await lines(page, "The server restarted").waitFor();
  await page.getByText(/^None since .*, when the server started/).waitFor();
  await page.getByLabel("Filter").fill("no such thing");
  await page.getByText("Nothing matches.").waitFor();
  assert.equal(await lines(page, "The server restarted").count(), 1);
});

test("a player is picked by name, and filtered by id, through a reload", async (t) => {
  const server = await startServer(t);
  const players = { p1: "Bot 1", p12: "Bot 12", p3: "Bot 3", p4: "Bot 3" };
  for (const [id, name] of Object.entries(players)) await refusedAs(server, id, name);
  const page = await openPage(t, server, "/#/activity?search=bot+1");
  await showsOnly(page, "p1");
  await lines(page, "Pry: Store door").waitFor();

  await page.getByLabel("Filter").fill("");
  await showsOnly(page, "p1", "p12", "p3", "p4");
  await page.getByLabel("Whose").selectOption("Bot 3 (p4)");
  await showsOnly(page, "p4");
  await page.reload();
  await showsOnly(page, "p4");
  assert.equal(await page.getByLabel("Whose").inputValue(), "p4");
  await assertAccessible(page);

  await page.goto("/#/rooms/station");
  await page.locator(".map").getByRole("button", { name: "Bot 12", exact: true }).press("Enter");
  await showsOnly(page, "p12");
  await page.getByLabel("Whose").selectOption("Everybody");
  await showsOnly(page, "p1", "p12", "p3", "p4");
});

test("what was dropped is named in the feed of every room", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  const page = await openPage(t, server, "/#/activity");
  await page.waitForResponse(/\/events\?/);
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  const [{ id }] = (await server.must("GET", "/players/ada")).instances;
  await ada.must("drop", { instance: id });
  const { objects } = await server.must("GET", "/rooms/station");
  const dropped = objects.find(({ instance }) => instance?.id === id);
  await ada.request("interact", { object: dropped.id, option: "knock" });
  await lines(page, "Knock: Pry bar").waitFor();
  assert.equal(await lines(page, "pry_bar_1").count(), 0);
});

test("what was dropped and picked up before the page opened has its name too", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  const [{ id }] = (await server.must("GET", "/players/ada")).instances;
  await ada.must("drop", { instance: id });
  const { objects } = await server.must("GET", "/rooms/station");
  const dropped = objects.find(({ instance }) => instance?.id === id);
  await ada.until(() => ada.objects.get(dropped.id)?.enabled);
  await ada.must("interact", { object: dropped.id, option: "pick_up" });

  const page = await openPage(t, server, "/#/players/ada");
  await page.getByText("Pick up on Pry bar").nth(1).waitFor();
  await page.goto("/#/activity");
  await lines(page, "Pick up: Pry bar").nth(1).waitFor();
  assert.equal(await lines(page, dropped.id).count(), 0);
});
