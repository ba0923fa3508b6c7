import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addName,
  button,
  field,
  group,
  replaceCode,
  save,
  suggestionsOf,
} from "../support/admin-pages.mjs";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { workshop } from "../support/workshop.mjs";

const summary = (page, text) => page.locator(".entry-toggle").getByText(text, { exact: true });
const lastEntry = (within) => within.locator(".entry").last();

test("values are written as sentences, and read back in words", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/interactables/~new?template=crate");
  await field(page, "Name").fill("Trader");

  await button(page, "Actions").click();
  await field(page, "Add action").selectOption("Adjust");
  await field(page, "Quantity: attribute").fill("credits");
  await field(page, "By: kind").focus();
  await field(page, "By: kind").selectOption("the worth of");
  await page.locator('[aria-label="By: kind"]:focus').waitFor();
  await field(page, "By: of what").selectOption("everything tagged");
  await field(page, "By: item tag").fill("Ore");
  await field(page, "By: place").selectOption("the container");
  await button(page, "By: add times").click();
  await field(page, "By: times").fill("");
  await field(page, "By: times").fill("0.5");
  await button(page, "By: add plus").click();
  await field(page, "By: plus: kind").selectOption("a random number");
  await field(page, "By: plus: to").fill("3");
  await summary(
    page,
    "credits · by the worth of everything tagged Ore in the container, times 0.5, plus a random number from 1 to 3",
  ).waitFor();

  await field(page, "Add action").selectOption("Give");
  const give = lastEntry(page);
  await field(give, "Item").fill("rifle");
  await button(give, "Variables").click();
  assert.deepEqual(await suggestionsOf(field(give, "New name in Variables")), ["wear", "maker"]);
  await addName(give, "Variables", "maker");
  await field(give, "maker: kind").selectOption("the id of");
  await summary(page, "rifle · maker = the id of the player").waitFor();

  await button(page, "Usable when").click();
  const usable = group(page, "Usable when");
  await field(usable, "Add condition").selectOption("Compare");
  await field(usable, "Quantity: kind").selectOption("the variable");
  await field(usable, "Quantity: whose").selectOption("a carried");
  await field(usable, "Quantity: item").fill("rifle");
  const variable = field(usable, "Quantity: variable");
  assert.deepEqual(await suggestionsOf(variable), ["wear", "maker", "charges", "count"]);
  await variable.fill("wear");
  await field(usable, "Below").fill("50");
  assert.doesNotMatch(await field(usable, "Below: kind").innerHTML(), /random/);
  await field(page, "Compare: wear of a carried rifle · below 50").waitFor();

  await assertAccessible(page);
  await page.setViewportSize(NARROW);
  assert.ok(
    await page.locator(".editor-body").evaluate((body) => body.scrollWidth <= body.clientWidth),
  );
  await save(page);
  const [option] = (await server.must("GET", "/interactables/trader")).options;
  assert.deepEqual(option.usable, [
    { type: "compare", var: "wear", scope: "item", item: "rifle", below: 50 },
  ]);
  assert.deepEqual(option.actions, [
    {
      type: "adjust",
      attribute: "credits",
      by: {
        worth: { tag: "Ore", in: { type: "container" } },
        times: 0.5,
        plus: { random: [1, 3] },
      },
    },
    { type: "give", item: "rifle", vars: { maker: { id: "player" } } },
  ]);
});

test("an item gets variables, a section and a shelf life", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/items/~new", { colorScheme: "dark" });
  await field(page, "Name").fill("Cool box");
  assert.equal(await field(page, "Shown variables").count(), 0);

  await button(page, "Variables").click();
  await addName(page, "Variables", "cold");
  await field(page, "cold").fill("5");
  await addName(page, "Variables", "code");
  await field(page, "code: kind").selectOption("a text");
  await field(page, "code").fill("007");
  await field(page, "Shown variables").fill("cold ");

  await button(page, "Sections").click();
  await button(page, "Add section").click();
  const section = group(page, "Sections");
  await field(section, "Slots").fill("3");
  await field(section, "More fields").selectOption("Wiring");
  await field(section, "Add event").selectOption("When an item is put in");
  await field(section, "Add action").selectOption("Emit");
  await field(group(page, "On put"), "Name").fill("chilled");
  await button(section, "Give Data named fields").click();
  await addName(section, "Data", "degrees");
  await field(section, "degrees").fill("4");

  await button(page, "Section effects").click();
  await addName(page, "Section effects", "head");
  await field(page, "head").fill("armoured");
  await button(page, "Spoils").click();
  await field(page, "After (ms)").fill("60000");
  await field(page, "Into").fill("pouch");
  await assertAccessible(page);
  await save(page);

  const on = { put: [{ type: "emit", name: "chilled", data: { degrees: 4 } }] };
  assert.deepEqual(await server.must("GET", "/items/cool_box"), {
    id: "cool_box",
    name: "Cool box",
    vars: { cold: 5, code: "007" },
    show: ["cold"],
    sections: [{ id: "section", slots: 3, on }],
    section_effects: { head: "armoured" },
    spoil: { after_ms: 60000, into: "pouch" },
  });
});

test("a value typed as JSON shows as a sentence, with its fault beside it", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/items/ore?tab=json", { refusals: [422] });
  const where = [{ type: "compare", scope: "item", var: "wear", at_least: 10 }];
  const count = { count: { item: "rifel", in: { type: "carried", section: "hands" }, where } };
  const use = { actions: [{ type: "give", item: "ore", count, vars: {} }] };
  await replaceCode(page, "JSON", JSON.stringify({ id: "ore", vars: { grade: "A" }, use }));
  await page.getByRole("tab", { name: "Form" }).click();
  await button(page, "Save").click();

  const sentence = group(page, "Count");
  await sentence.locator(".field-error").first().filter({ hasText: "rifel" }).waitFor();
  assert.equal(await field(sentence, "Section").inputValue(), "hands");
  await summary(page, "wear of the item at hand · at least 10").waitFor();
  await field(sentence, "Count: item").fill("rifle");
  await assertAccessible(page);
  await save(page);
  count.count.item = "rifle";
  assert.deepEqual((await server.must("GET", "/items/ore")).use, use);
});

test("one placed object gets options, wiring and params of its own, and a wall becomes glass", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/layouts/shop?select=bench");
  const inspector = page.getByRole("region", { name: "Inspector" });
  await field(inspector, "More fields").last().selectOption("Options");
  await button(inspector, "Add option").click();
  await field(inspector, "Verb").fill("Kick");

  await button(inspector, "Wiring").click();
  const events = await field(inspector, "Add event").locator("option").allTextContents();
  assert.ok(events.includes("When “Kick” is done") && events.includes("When any option is done"));
  await field(inspector, "Add event").selectOption("When it is made or reset");
  const create = group(inspector, "On create");
  await field(create, "Add action").selectOption("Roll");
  assert.deepEqual(await suggestionsOf(field(create, "Table")), ["rare"]);
  await field(create, "Table").fill("rare");
  await button(create, "To").click();
  await field(create, "Kind").selectOption("Container");
  assert.deepEqual(await suggestionsOf(field(create, "Section")), ["tray", "fuel"]);
  await field(create, "Section").fill("tray");
  await summary(page, "rare · to tray of the container").waitFor();
  await assertAccessible(page);

  await page.getByRole("tab", { name: "Outline" }).click();
  await page.getByRole("button", { name: "Iron ore" }).click();
  await button(inspector, "Params").click();
  await field(inspector, "partial").check();
  await page.getByRole("button", { name: "Wall 1" }).click();
  await field(inspector, "Sight").uncheck();
  await inspector.getByRole("heading", { name: "Glass 1" }).waitFor();
  await save(page);

  const { objects, solids } = await server.must("GET", "/layouts/shop");
  assert.deepEqual(objects[0].options, [{ id: "option", verb: "Kick" }]);
  assert.deepEqual(objects[0].on.create, [
    { type: "roll", table: "rare", to: { type: "container", section: "tray" } },
  ]);
  assert.deepEqual(objects[1].params, { partial: true });
  assert.deepEqual(solids[0].blocks, ["movement"]);
});

test("a currency, and a timer that follows the player, are made in the rules", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/rules");
  await addName(page, "Attributes", "gems");
  await field(group(page, "gems"), "Is a currency").check();

  const health = group(page, "health");
  await button(health, "Wiring").click();
  await field(health, "Add event").selectOption("When it falls to its minimum");
  await field(health, "Add action").selectOption("After");
  await field(health, "Delay (ms)").fill("1000");
  await field(health, "Scope").selectOption("Player");
  assert.equal(await field(health, "Catch up").count(), 0);
  await field(health, "Repeat").check();
  await field(health, "Catch up").fill("3");
  await assertAccessible(page);
  await save(page);

  const { attributes } = (await server.must("GET", "/content")).rules;
  assert.deepEqual(attributes.gems, { ledger: true });
  assert.deepEqual(attributes.health.on.min, [
    { type: "after", actions: [], ms: 1000, scope: "player", repeat: true, catch_up: 3 },
  ]);
});
