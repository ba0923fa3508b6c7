// Answering a ticket from the player's page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, field } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { hall, startDesk } from "../support/tickets.mjs";

const step = (page, text) => page.locator(".timeline > li").filter({ hasText: text });
const inDialog = (page, name) =>
  page.getByRole("dialog").last().getByRole("button", { name, exact: true });
const itemsOf = async (server, id) =>
  (await server.must("GET", `/players/${id}`)).instances.map(({ item }) => item).sort();

test("the history says what was lost and where it is, and one click returns it", async (t) => {
  const { server, act, give, assertAuditClean } = await startDesk(t);
  const ada = await server.player("ada", hall);
  const [bar, gems, bag] = [
    await give("ada", "bar"),
    await give("ada", "gem", { count: 5 }),
    await give("ada", "bag"),
  ];
  await ada.must("drop", { instance: bar.id });
  await act("ada", { type: "take", instance: gems.id, count: 5 });
  await act("ada", {
    type: "move_items",
    instance: bag.id,
    from: { type: "carried" },
    to: { type: "mail", player: "bo" },
  });

  const page = await openPage(t, server, "/#/players/ada");
  await step(page, "Dropped Pry bar ×1 on the ground in hall.")
    .getByText("It is now on the ground")
    .waitFor();
  await step(page, "Gained 30 credits").waitFor();
  await assertAccessible(page);
  await button(page, "Return Pry bar ×1").click();
  await step(page, "Got back Pry bar ×1").getByText("hands slot 1").waitFor();
  await button(page, "Return Gem ×5").click();
  await step(page, "Lost Gem ×5, which was destroyed.")
    .getByRole("link", { name: "made again" })
    .waitFor();
  await button(page, "Return Bag ×1").click();
  await inDialog(page, "Return it").click();
  await step(page, "Got back Bag ×1").waitFor();
  assert.equal(await page.getByRole("button", { name: /^Return/ }).count(), 0);
  assert.deepEqual(await itemsOf(server, "ada"), ["bag", "bar", "gem"]);

  await field(page, "Which item").fill("pry BAR");
  await step(page, "Gem").first().waitFor({ state: "detached" });
  await step(page, "Dropped Pry bar").waitFor();
  await field(page, "Last day").fill("2001-01-01");
  await page.getByText("Nothing was gained or lost that matches.").waitFor();

  await act("bo");
  await page.goto(`${server.adminUrl}/#/instances/${bar.id}`);
  await button(page, "Return to a player").click();
  await field(page, "Player’s id").fill("bo");
  await page.keyboard.press("Enter");
  await step(page, "to bo’s hands").waitFor();
  await assertAuditClean();
});

test("Enter on a stack destroys nothing, however often it is pressed", async (t) => {
  const { server, give } = await startDesk(t);
  await give("ada", "bar");
  const page = await openPage(t, server, "/#/players/ada");
  await page.locator("button.slot").press("Enter");
  await field(page, "How many to take").press("Enter");
  await inDialog(page, "Destroy").waitFor();
  await page.keyboard.press("Enter");
  await inDialog(page, "Destroy").waitFor({ state: "detached" });
  assert.deepEqual(await itemsOf(server, "ada"), ["bar"]);
});

test("a ban puts a player out of the playground, which says why, until it is lifted", async (t) => {
  const server = await startServer(t);
  const game = await openPage(t, server, "/play");
  await game.locator(".play-stage").waitFor();
  const [{ id }] = (await server.must("GET", "/players")).data;
  const page = await openPage(t, server, `/#/players/${id}`);
  await button(page, "Ban").click();
  await field(page, "Reason").fill("Walking through <b>walls</b>");
  await page.keyboard.press("Enter");
  const why = /Banned until .*: Walking through <b>walls<\/b>/;
  await page.getByText(why).waitFor();
  await page.getByText("Banned", { exact: true }).waitFor();
  await game.getByText(why).waitFor();
  await game.reload();
  await game.getByText(why).waitFor();

  await button(page, "Lift the ban").click();
  await button(page, "Ban").waitFor();
  await button(game, "Join again").click();
  await game.locator(".play-stage").waitFor();
});

test("a player's data is exported, and then erased", async (t) => {
  const { server, give } = await startDesk(t);
  const { player: id } = await server.guest("Élodie", hall);
  await give(id, "bar");
  const page = await openPage(t, server, "/#/players?search=élodie");
  await page.getByRole("link", { name: "Élodie" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Export").click(),
  ]);
  const { players, events } = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.deepEqual([players[0].name, events.at(-1).item], ["Élodie", "bar"]);

  await button(page, "Erase").click();
  await page.keyboard.press("Enter");
  await page.getByText("Type “erase” to go on.").waitFor();
  await page.keyboard.type("erase\n");
  await page.getByText("No players yet").waitFor();
  await page.goto(`${server.adminUrl}/#/ledger?type=join,leave`);
  await step(page, /erased-\w+ joined hall/).waitFor();
  await step(page, /erased-\w+ left hall/).waitFor();
});
