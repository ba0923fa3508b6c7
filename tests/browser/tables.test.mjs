import assert from "node:assert/strict";
import { test } from "node:test";
import { addName, button, field, group, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";
import { workshop } from "../support/workshop.mjs";

/** Waits for the chart to read so, from its first item to its total. */
async function chartShows(page, lines) {
  const rows = page.getByRole("table", { name: "Odds" }).locator("tbody tr, tfoot tr");
  const read = async () =>
    (await rows.allInnerTexts()).map((text) => text.trim().split(/\s+/).join(" "));
  await eventually(async () => `${await read()}` === `${lines}`).catch(() => {});
  assert.deepEqual(await read(), lines);
}

test("the odds and the worth of a draw follow a table as it is typed", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/tables", { refusals: [422] });
  await button(page, "New table").click();
  await field(page, "Row 1 weight").fill("70");
  await field(page, "Row 1 item").fill("ore");
  await field(page, "Row 1 count").pressSequentially("1-5");
  await chartShows(page, ["Iron ore 100% 3 12", "Expected worth of one draw 12"]);

  await button(page, "Add row").click();
  await page.keyboard.type("10");
  await field(page, "Row 2 kind").selectOption("Table");
  await field(page, "Row 2 table").fill("rare");
  await button(page, "Add row").click();
  await page.keyboard.type("20");
  await chartShows(page, [
    "Iron ore 70% 2.1 8.4",
    "Helmet 7.5% 0.075 9",
    "Rifle 2.5% 0.025 10",
    "Expected worth of one draw 27.4",
  ]);
  await assertAccessible(page);

  await field(page, "Name").fill("Military");
  await save(page);
  assert.deepEqual((await server.must("GET", "/tables/military")).rows, [
    { weight: 70, item: "ore", count: { random: [1, 5] } },
    { weight: 10, table: "rare" },
    { weight: 20 },
  ]);
  await page.getByRole("link", { name: "Tables" }).last().click();
  await page.getByRole("row", { name: /Military.*Iron ore\s*Rare/ }).waitFor();
});

test("odds that depend on the game, or cannot be worked out, say so", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/tables/rare", {
    refusals: [422],
    colorScheme: "dark",
  });
  await button(page, "More of row 1").click();
  const row = group(page, "Row 1");
  await field(row, "Weight: kind").selectOption("the player’s attribute");
  await field(row, "Weight: attribute").fill("health");
  await page.getByText("These odds are estimates").waitFor();
  await button(page, "Row 1 weight varies").waitFor();
  await assertAccessible(page);

  await field(page, "Row 2 count").fill("1.5");
  await page.getByText(/from before your last change. Row 2, count/).waitFor();
  await field(page, "Row 2 count").fill("");
  await field(page, "Row 2 kind").selectOption("Table");
  await field(page, "Row 2 table").fill("rare");
  await page.getByText(/Row 2, table: .*rare/).waitFor();
  await button(page, "Save").click();
  await page.locator(".field-error").getByText("go round in a circle").waitFor();
  await assertAccessible(page);

  await button(page, "Remove row 2").click();
  await row.waitFor();
  await save(page);
  assert.deepEqual((await server.must("GET", "/tables/rare")).rows, [
    { item: "rifle", weight: { attribute: "health" } },
  ]);
});

test("a long table is paged, and a refused save turns to the row at fault", async (t) => {
  const content = workshop();
  content.tables[0].rows = Array.from({ length: 120 }, () => ({ item: "ore" }));
  const server = await startServer(t, { content });
  const page = await openPage(t, server, "/#/tables/rare", { refusals: [422] });
  await button(page, "Add row").click();
  await field(page, "Row 121 item").fill("nothing_at_all");
  await field(page, "Rows shown").selectOption("1 to 50");
  await field(page, "Row 121 item").waitFor({ state: "detached" });
  await button(page, "Save").click();
  await field(page, "Row 121 item").fill("meat");
  await save(page);
  assert.deepEqual((await server.must("GET", "/tables/rare")).rows.slice(119), [
    { item: "ore" },
    { item: "meat" },
  ]);
});

test("from an empty database, a chest is made that rolls its loot", async (t) => {
  const server = await startServer(t, { flags: ["--guests"] });
  const page = await openPage(t, server, "/#/items/~new", { refusals: [422] });
  await field(page, "Name").fill("Sword");
  await button(page, "Variables").click();
  await addName(page, "Variables", "edge");
  await save(page);

  await page.goto("/#/tables/~new");
  await field(page, "Name").fill("Loot");
  await field(page, "Row 1 item").fill("sword");
  await button(page, "More of row 1").click();
  await button(page, "Variables").click();
  await addName(page, "Variables", "edge");
  await field(page, "edge: kind").selectOption("a random number");
  await field(page, "edge: to").fill("20");
  await field(page, "edge: from").fill("10");
  await button(page, "More of row 1").click();
  await page.getByText("edge = a random number from 10 to 20").waitFor();
  await save(page);

  await page.goto("/#/interactables/~new?template=crate");
  await button(page, "Wiring").click();
  await field(page, "Add event").selectOption("When it is made or reset");
  await field(page, "Add action").selectOption("Roll");
  await field(page, "Table").fill("loot");
  await field(page, "Times").fill("3");
  await button(page, "To").click();
  await field(page, "Kind").selectOption("Container");
  await save(page);
  await page.getByRole("link", { name: "Place", exact: true }).click();
  await page.getByRole("application").press("Enter");
  await page.keyboard.press("ControlOrMeta+s");
  await page.getByText("Saved Level.").waitFor();

  await server.must("POST", "/rooms", { id: "cave", layout: "level" });
  await page.goto("/#/rooms/cave");
  await page.locator(".map").getByRole("button", { name: "Crate" }).press("Enter");
  const edges = page.getByRole("region", { name: "Contents" }).getByText(/^edge (1\d|20)$/);
  await edges.first().waitFor();
  assert.equal(await edges.count(), 3);
});
