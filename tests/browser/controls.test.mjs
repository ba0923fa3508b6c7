// What every page gets from the shared controls: numbers, writes and dialogs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addName, button, dialog, field, noteOf, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";

async function type(control, text) {
  await control.selectText();
  await control.pressSequentially(text);
}

test("a number is saved as it was meant, or holds up the save with an error by its field", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/items/gem", { name: "Gem", value: 50 });
  const page = await openPage(t, server, "/#/items/gem");
  const value = field(page, "Value");
  await value.click();
  await page.mouse.wheel(0, 300);
  await field(page, "Name").fill("Ruby");
  assert.equal(await value.inputValue(), "50");

  for (const [typed, complaint] of [
    ["1221e", "“1221e” is not a number."],
    ["1,500", "“1,500” could be 1500 or 1.5. Write one of those."],
    ["12345678901234567890", "“12345678901234567890” has too many digits to be kept exactly."],
  ]) {
    await type(value, typed);
    await button(page, "Save").click();
    await page.getByText(complaint).waitFor();
    assert.equal(await noteOf(value), complaint);
    assert.ok(await value.evaluate((input) => input === document.activeElement));
  }
  await assertAccessible(page);
  assert.equal((await server.must("GET", "/items/gem")).name, "Gem");

  await type(value, "1 200");
  await value.press("ArrowUp");
  await type(field(page, "Weight (kg)"), "1,5");
  await save(page);
  const saved = await server.must("GET", "/items/gem");
  assert.deepEqual([saved.value, saved.weight_kg], [1201, 1.5]);
});

test("a prop that a number would alter is refused, and kept as text in quotes", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/items/gem", { name: "Gem", props: { cut: 1 } });
  const page = await openPage(t, server, "/#/items/gem");
  await addName(page, "Props", "serial");
  await type(field(page, "cut"), "1.10");
  await type(field(page, "serial"), "12345678901234567890");
  await page.getByText("As a number, 1.10 would be saved as 1.1.").waitFor();
  await page.getByText("would be saved as 12345678901234567000.").waitFor();
  await type(field(page, "cut"), '"1.10"');
  await type(field(page, "serial"), '"12345678901234567890"');
  await save(page);
  assert.deepEqual((await server.must("GET", "/items/gem")).props, {
    cut: "1.10",
    serial: "12345678901234567890",
  });
});

test("Back closes a dialog and leaves the page, and a link closes it too", async (t) => {
  const page = await openPage(t, await startServer(t), "/#/items");
  await page.getByRole("link", { name: "Rooms" }).click();
  await button(page, "New room").first().click();
  await dialog(page, "New room").waitFor();
  await page.evaluate("history.back()");
  await dialog(page, "New room").waitFor({ state: "hidden" });
  await page.waitForURL(/#\/rooms$/);

  await button(page, "New room").first().click();
  await page.goto("/#/effects");
  await page.getByRole("heading", { name: "Effects" }).waitFor();
  assert.equal(await page.getByRole("dialog").count(), 0);
  await page.goBack();
  await page.goBack();
  await page.getByRole("heading", { name: "Items" }).waitFor();
});

test("a bad address says so, and asks the server only a few times", async (t) => {
  const page = await openPage(t, await startServer(t), "/#/items", { refusals: [400, 404] });
  await button(page, "New item").waitFor();
  let requests = 0;
  page.on("request", () => requests++);
  const lists = ["revisions", "items", "layouts", "rooms", "players", "instances", "stores"];
  const bad = [
    ...lists.map((list) => `${list}/abc%`),
    "revisions/999",
    "revisions/1e3",
    "economy?days=abc",
  ];
  for (const address of bad) {
    requests = 0;
    await page.goto(`/#/${address}`);
    await page.locator("main h1").first().waitFor();
    for (let turn = 0; turn < 20; turn++) await page.evaluate("new Promise(requestAnimationFrame)");
    assert.ok(requests < 12, `${address} made ${requests} requests`);
    assert.doesNotMatch(await page.locator("main").innerText(), /NaN|undefined|ran into a problem/);
  }
  await page.goto("/#/revisions/abc");
  await page.getByText("There is no such page").waitFor();
});
