import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addName,
  button,
  dialog,
  field,
  group,
  noteOf,
  save,
  suggestionsOf,
} from "../support/admin-pages.mjs";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { workshop } from "../support/workshop.mjs";

const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const lastEntry = (within) => within.locator(".entry").last();
const summary = (page, text) => page.locator(".entry-toggle").getByTitle(text, { exact: true });

/** As a press of Ctrl+V in `cell` does. */
function pasteInto(cell, text) {
  return cell.evaluate((input, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    input.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
}

test("a shop is typed and pasted, and a player buys what the table says", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/interactables", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await button(page, "New interactable").click();
  await page.getByRole("link", { name: "Shop or workbench" }).click();
  await page.getByText("The menu has no rows").waitFor();
  await assertAccessible(page);
  await button(page, "Add row").click();
  await page.locator('[aria-label="Row 1 verb"]:focus').waitFor();
  for (const text of ["Buy", "Ore", "12 credits", "2x iron ores", "", "10", "3"]) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }

  // A cell that cannot be read says why, and is not saved as something else.
  const gives = field(page, "Row 1 gives");
  assert.match(await noteOf(gives), /“iron ores”. Is it “Iron ore”/);
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("under Gives").waitFor();
  await assertAccessible(page);
  await gives.fill("2x iron ore");
  await gives.press("Tab");
  assert.equal(await gives.inputValue(), "2 × Iron ore");

  await pasteInto(gives, 'Item\tPrice\tNotes\r\nHelmet\t"1,100"\tnew\r\nRifel\t400\t\r\n');
  const paste = dialog(page, "Paste from a sheet");
  await paste.getByText("C1: Say what this column holds").waitFor();
  await field(paste, "Column C: Notes").selectOption("Leave it out");
  await paste.getByText("A3: No item or attribute is called “Rifel”").waitFor();
  assert.ok(await button(paste, "Use these rows").isDisabled());
  await assertAccessible(page);
  await field(paste, "Cells").fill(
    (await field(paste, "Cells").inputValue()).replace("fel", "fle"),
  );
  await paste.getByRole("status").getByText("2 new").waitFor();
  await button(paste, "Use these rows").click();
  await button(page, "Move row 3 up").click();
  await button(page, "Duplicate row 1").click();
  await field(page, "Row 2 stock").fill("9");
  await button(page, "Remove row 2").click();
  await save(page);
  await page.waitForURL(/interactables\/shop\?tab=menu/);

  await button(page, "Copy as a sheet").click();
  await page.getByText("Copied 3 rows.").waitFor();
  assert.deepEqual((await page.evaluate("navigator.clipboard.readText()")).split("\n"), [
    "Verb\tName\tTakes\tGives\tTime\tAt once\tStock\tId",
    "Buy\tOre\t12 credits\t2 × Iron ore\t\t10\t3\tbuy_ore",
    "Buy\tRifle\t400 credits\tRifle\t\t\t\tbuy_rifle",
    "Buy\tHelmet\t1100 credits\tHelmet\t\t\t\tbuy_helmet",
    "",
  ]);
  assert.deepEqual((await server.must("GET", "/interactables/shop")).vars, { stock_buy_ore: 3 });

  const objects = [{ id: "shop", interactable: "shop", pos: [0, 0, 1.2] }];
  await server.must("PUT", "/layouts/mall", { id: "mall", on_demand: true, objects });
  const ada = await server.player("ada", { room: "mall", layout: "mall" });
  await ada.must("interact", { object: "shop", option: "browse" });
  assert.equal((await ada.next("menu")).rows.length, 3);
  const buy = { object: "shop", option: "buy_ore", input: "menu", params: { n: 2 } };
  await ada.must("interact", buy);
  assert.equal((await ada.request("interact", buy)).ok, false);
  const { attributes, instances } = await server.must("GET", "/players/ada");
  assert.deepEqual([attributes.credits, instances[0].count], [1176, 4]);
});

test("what the table cannot say is shown, and outlives an edit", async (t) => {
  const server = await startServer(t, { flags: ["--example", "outpost"] });
  const before = await server.must("GET", "/interactables/trader");
  const page = await openPage(t, server, "/#/interactables/trader?tab=menu", { refusals: [422] });
  await page.getByText("Not a plain exchange").first().waitFor();
  await assertAccessible(page);

  // Retyped from nothing, and so for a while not there at all.
  const index = before.options.findIndex(({ id }) => id === "buy_scrap");
  const gives = page.locator(`[data-index="${index}"] [data-column=gives]`);
  await gives.fill("");
  await gives.pressSequentially("2 scrap");
  await save(page, { review: true });
  before.options[index].actions[1].count.times = 2;
  assert.deepEqual(await server.must("GET", "/interactables/trader"), before);

  await page.goto("/#/rules?tab=menu");
  await button(page, "More of row 1").click();
  await field(group(page, "Row 1"), "Cooldown (ms)").fill("-1");
  await button(page, "More of row 1").click();
  await button(page, "Save").click();
  await group(page, "Row 1").locator(".field-error").waitFor();
  await field(group(page, "Row 1"), "Cooldown (ms)").fill("");
  await field(page, "Row 1 time").fill("1.5");
  await page.setViewportSize(NARROW);
  await assertAccessible(page);
  await save(page, { review: true });
  const { options } = (await server.must("GET", "/content")).rules;
  assert.equal(options.find(({ input }) => input === "menu").duration_ms, 1500);
});

test("a menu of the largest size is pasted, searched and saved, a page at a time", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/interactables/bench?tab=menu", { refusals: [422] });
  await button(page, "Add row").click();
  const lines = Array.from(
    { length: 4998 },
    (_, index) => `Lot ${index}\t${index + 1} credits\tore\t\t\t${index < 900 ? 5 : ""}`,
  );
  await pasteInto(field(page, "Row 1 verb"), lines.join("\n"));
  await button(page, "Use these rows").click();
  await button(page, "Remove row 1").click();
  await button(page, "Add “Browse”").click();
  assert.equal(await page.getByRole("table", { name: "Menu" }).locator("tbody").count(), 50);
  assert.ok(await button(page, "Add row").isDisabled());

  await field(page, "Search the rows").fill("lot 4321");
  await field(page, "Row 4322 name").fill("Bargain");
  await button(page, "More of row 4322").click();
  await field(group(page, "Row 4322"), "Cooldown (ms)").fill("-1");
  await tab(page, "Form").click();
  assert.equal(await group(page, "Options").locator("> .entry").count(), 50);
  assert.equal(await group(page, "Variables").locator(".map-row").count(), 50);
  await button(page, "Save").click();
  await page.locator(".entry[data-faulty=true]").getByLabel("Cooldown (ms)").fill("5");
  await save(page);
  const { options } = await server.must("GET", "/interactables/bench");
  assert.deepEqual(
    [options.length, options[4323].name, options[4323].cooldown_ms],
    [5000, "Bargain", 5],
  );
});

test("asking, stores, mail and targets are all written without JSON", async (t) => {
  const server = await startServer(t, { content: workshop() });
  const page = await openPage(t, server, "/#/rules");
  await button(page, "Stores").click();
  await button(page, "Add store").click();
  const store = lastEntry(group(page, "Stores"));
  await field(store, "Id").fill("guild");
  await field(store, "Slots").fill("8");
  await button(store, "Variables").click();
  await addName(store, "Variables", "dues");
  await assertAccessible(page);
  await save(page);

  await page.goto("/#/interactables/~new?template=blank");
  await field(page, "Name").fill("Desk");
  await field(page, "Opens container").selectOption("A store");
  const opened = group(page, "Store to open");
  await field(opened, "Key: kind").selectOption("the variable");
  await field(opened, "Key: whose").selectOption("the player");
  await field(opened, "Key: variable").fill("guild");
  await button(page, "Asks for").click();
  for (const [name, type] of Object.entries({ n: "Count", to: "Text", at: "Pos" })) {
    await addName(page, "Asks for", name);
    await field(group(page, name), "Type").selectOption(type);
  }
  await summary(
    page,
    "Use · opens the store guild for the guild of the player · asks for n (count), to (text), at (pos)",
  ).waitFor();

  await button(page, "Actions").click();
  const actions = group(page, "Actions");
  await field(page, "Add action").selectOption("Adjust");
  await field(actions, "Quantity: kind").selectOption("the variable");
  await field(actions, "Quantity: whose").selectOption("the store");
  assert.deepEqual(await suggestionsOf(field(actions, "Quantity: store")), ["guild"]);
  await field(actions, "Quantity: store").fill("guild");
  assert.deepEqual(await suggestionsOf(field(actions, "Quantity: variable")), ["dues"]);
  await field(actions, "Quantity: variable").fill("dues");
  await field(actions, "Quantity: key: kind").selectOption("a number");
  await field(actions, "By: kind").selectOption("the answer to");
  await button(actions, "By: add times").click();
  await field(actions, "By: times: kind").selectOption("the player’s attribute");
  await field(actions, "By: times: attribute").fill("health");
  await button(actions, "By: times: for the target").click();
  await summary(
    page,
    "dues of the store guild for 1 · by the answer to “n”, times the target’s health",
  ).waitFor();

  await field(page, "Add action").selectOption("Give");
  await field(lastEntry(actions), "Item").fill("ore");
  await button(lastEntry(actions), "To").click();
  await field(lastEntry(actions), "Kind").selectOption("Mail");
  await field(lastEntry(actions), "Player: kind").selectOption("the answer to");
  await field(lastEntry(actions), "Player: param").fill("to");
  await summary(page, "ore · to the mail of the answer to “to”").waitFor();

  await field(page, "Add action").selectOption("Teleport");
  await button(lastEntry(actions), "Position").click();
  await field(actions, "Position kind").selectOption("Where the player asked");
  await summary(page, "position the answer to “at”").waitFor();
  await assertAccessible(page);
  await save(page);

  const [option] = (await server.must("GET", "/interactables/desk")).options;
  assert.deepEqual(option, {
    id: "use",
    verb: "Use",
    container: { type: "store", store: "guild", key: { var: "guild", scope: "player" } },
    ask: { n: { type: "count" }, to: { type: "text" }, at: { type: "pos" } },
    actions: [
      {
        type: "adjust",
        var: "dues",
        scope: "store",
        store: "guild",
        key: 1,
        by: { param: "n", times: { attribute: "health", who: "target" } },
      },
      { type: "give", item: "ore", to: { type: "mail", player: { param: "to" } } },
      { type: "teleport", pos: { param: "at" } },
    ],
  });
});

test("every part of the outpost has a form of its own, and is summed up in words", async (t) => {
  const server = await startServer(t, { flags: ["--example", "outpost"] });
  const { interactables, items } = await server.must("GET", "/content");
  const page = await openPage(t, server, "/#/");
  const routes = [
    ["rules", "Players"],
    ...interactables
      .filter(({ options }) => options)
      .map(({ id, name }) => [`interactables/${id}`, name ?? id]),
    ...items.filter(({ use }) => use).map(({ id, name }) => [`items/${id}`, name ?? id]),
  ];
  for (const [route, title] of routes) {
    await page.goto(`/#/${route}`);
    await page.getByRole("heading", { name: title, exact: true }).first().waitFor();
    const shown = await page.evaluate(async () => {
      const folded = () => document.querySelectorAll('.entry-toggle[aria-expanded="false"]');
      while (folded().length > 0) {
        for (const toggle of folded()) toggle.click();
        await new Promise(requestAnimationFrame);
      }
      const texts = document.querySelectorAll("main :is(input, .entry-toggle)");
      return [...texts].map((each) => each.value || each.textContent);
    });
    assert.deepEqual(
      shown.filter((text) => /\{"|\[object|undefined/.test(text)),
      [],
      route,
    );
  }
});
