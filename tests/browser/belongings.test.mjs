import assert from "node:assert/strict";
import { test } from "node:test";
import { button, field } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { region } from "../support/playground.mjs";
import { startServer } from "../support/server.mjs";
import { workshop } from "../support/workshop.mjs";

const REPAIR = { object: "bench", option: "repair" };
const MARKUP = '<img src=x onerror="alert(1)">';

async function shop(t) {
  const server = await startServer(t, { content: workshop() });
  const ada = await server.player("ada", { room: "shop", layout: "shop" });
  const act = (...actions) => server.must("POST", "/players/ada/actions", { actions });
  return { server, ada, act };
}

const card = (page, name) =>
  page.locator(".card").filter({ has: page.getByRole("heading", { name, exact: true }) });
/** The branch of a tree whose own line has this text. */
const branch = (within, text) => within.locator(`.tree > li:has(> .tree-line:has-text("${text}"))`);

test("bags show as a tree, and what is inside them can be traced and taken", async (t) => {
  const { server, act } = await shop(t);
  await act(
    { type: "give", item: "backpack" },
    { type: "give", item: "pouch", to: { type: "item", item: "backpack", section: "side" } },
    { type: "give", item: "meat", count: 3, to: { type: "item", item: "pouch" } },
    { type: "give", item: "helmet", to: { type: "carried", section: "head" } },
    { type: "adjust", scope: "player", var: "title", to: MARKUP },
    { type: "after", scope: "player", timer: "daily", ms: 86_400_000, repeat: true, actions: [] },
  );
  const page = await openPage(t, server, "/#/players/ada");
  const meat = branch(branch(branch(page, "Backpack"), "Pouch"), "Meat ×3");
  await meat.getByText(/spoils in (2 h|1 h 5\d min)/).waitFor();
  await page.getByText("Side · 1 of 2").waitFor();
  await page.getByText("100 of 150").waitFor();
  await card(page, "Variables").getByText(MARKUP).waitFor();
  await card(page, "Timers").getByText("then every 1 d").waitFor();
  await assertAccessible(page);

  await button(meat, "Meat ×3").click();
  await field(page, "How many to take").fill("1");
  await button(page, "Take").click();
  await button(page, "Destroy").click();
  await button(page, "Meat ×2").click();
  await page.getByRole("link", { name: "See its history" }).click();
  await page.getByText("Destroyed ×1 from ada’s Pouch slot 1").waitFor();
  await card(page, "Now").getByRole("link", { name: "Pouch" }).click();
  await card(page, "Now").getByText("Pouch: ada’s Backpack, side slot 1").waitFor();
  await card(page, "Now").getByRole("link", { name: "Backpack" }).click();
  await branch(branch(card(page, "Inside it"), "Pouch"), "Meat ×2").waitFor();
  await assertAccessible(page);
});

test("an item is given with variables, and its history shows them change", async (t) => {
  const { server, ada } = await shop(t);
  const page = await openPage(t, server, "/#/players/ada", { colorScheme: "dark" });
  await button(page, "Give an item").click();
  await field(page, "Item").fill("Rifle");
  await field(page, "Wear").fill("7");
  await field(page, "Maker").fill("42");
  await field(page, "Reference").fill("ticket-9");
  await assertAccessible(page);
  await button(page, "Give").click();
  await branch(page, "Rifle").getByText("maker “42”").waitFor();

  await ada.until(() => ada.carried("rifle"));
  const { id } = ada.carried("rifle");
  await ada.must("use_item", { instance: id });
  await page.goto(`/#/instances/${id}`);
  const history = card(page, "History");
  await history.getByText("charges 30, maker “42”, wear 7").waitFor();
  await history.getByText("ref ticket-9").waitFor();
  await history.getByText("wear 7 → 8").waitFor();
  await history.getByText("charges 30 → 29").waitFor();
  await assertAccessible(page);
});

test("a balance is adjusted, and the ledger finds that by its reference", async (t) => {
  const { server } = await shop(t);
  const page = await openPage(t, server, "/#/players/ada", { refusals: [409] });
  await button(page, "Adjust credits").click();
  await field(page, "Amount").fill("1.5");
  await button(page, "Adjust").click();
  await page.getByText("Give a whole number other than 0.").waitFor();
  await field(page, "Amount").fill("-5000");
  await button(page, "Adjust").click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await field(page, "Amount").fill("-150");
  await field(page, "Reference").fill("refund-3");
  await assertAccessible(page);
  await button(page, "Adjust").click();
  await card(page, "Balances").getByText("1,050").waitFor();

  await page.getByRole("link", { name: "History" }).click();
  const opening = page.getByText("+1,200 credits for ada");
  await opening.waitFor();
  await field(page, "A reference, such as an order’s id").fill("refund-3");
  await opening.waitFor({ state: "detached" });
  await page.getByText("−150 credits for ada, who now has 1,050").waitFor();
  await assertAccessible(page);
});

test("a room's page shows texts, sections and timers, and its feed money and changes", async (t) => {
  const { server, ada, act } = await shop(t);
  const [pouch] = (await server.must("GET", "/instances?item=pouch")).data;
  await server.must("POST", "/players/ada/actions", {
    object: "bench",
    actions: [{ type: "give", item: "ore", count: 9, to: { type: "item", instance: pouch.id } }],
  });
  await act({ type: "give", item: "rifle", vars: { wear: 12 } });
  const page = await openPage(t, server, "/#/rooms");
  // The feed has the ledger from when it first asks.
  const following = page.waitForResponse(/events\?room=shop/);
  await page.goto("/#/rooms/shop");
  await following;
  await region(page, "Variables").getByText("“rain”").waitFor();

  await ada.must("interact", REPAIR);
  const lines = region(page, "Feed").getByRole("listitem");
  await lines.filter({ hasText: /−25 credits for ada.*Repair on Bench/ }).waitFor();
  await lines.filter({ hasText: /Changed Rifle.*wear 12 → 0/ }).waitFor();
  await lines.filter({ hasText: /Emitted repaired.*"tier":2/ }).waitFor();
  assert.equal(await region(page, "Timers").count(), 0);

  await page.locator(".map").getByRole("button", { name: "Bench" }).press("Enter");
  await region(page, "Variables").getByText("“ada”").waitFor();
  await region(page, "Timers").getByText("then every 10 min").waitFor();
  await region(page, "Contents").getByText("Fuel · 0 of 1").waitFor();
  await branch(branch(region(page, "Contents"), "Pouch"), "Iron ore ×9").waitFor();
  await assertAccessible(page);

  await field(page, "Kind").selectOption("Money");
  await lines.filter({ hasText: "Emitted" }).waitFor({ state: "detached" });
  assert.equal(await lines.count(), 1);
});
