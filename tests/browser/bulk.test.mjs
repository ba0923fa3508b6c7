// Ticking rows of a list, and editing them together.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field } from "../support/admin-pages.mjs";
import { openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";

const GEMS = [3, 1, 4, 2, 5].map((value) => ({ id: `gem_${value}`, name: `Gem ${value}`, value }));

async function openGems(t, options) {
  const server = await startServer(t);
  await server.must("PATCH", "/content", { items: GEMS });
  const page = await openPage(t, server, "/#/items?search=gem_&sort=value", options);
  const values = async () => {
    const { items } = await server.must("GET", "/content");
    return [1, 2, 3, 4, 5].map((gem) => items.find(({ id }) => id === `gem_${gem}`).value);
  };
  return { page, values };
}

async function multiply(page, by) {
  await field(page, "Change").selectOption("Multiply by");
  await field(page, "Multiply by").fill(by);
  await field(page, "Multiply by").press("Enter");
}

test("Shift ticks a range as it is sorted, and ticks that a search hides still count", async (t) => {
  const { page, values } = await openGems(t, { refusals: [422] });
  await field(page, "Select Gem 1").click();
  await field(page, "Select Gem 3").click({ modifiers: ["Shift"] });
  await field(page, "Search items").fill("gem_5");
  await page.getByText("3 not shown").waitFor();
  await field(page, "Select all").click();
  await button(page, "Edit").click();

  await multiply(page, "");
  await page.getByText("Give a number.").waitFor();
  await multiply(page, "1e12");
  const refusal = dialog(page, "Cannot change 4 items");
  await refusal.getByText(/^Gem 3, value: /).waitFor();
  await button(refusal, "Close").click();
  await multiply(page, "10");
  await button(page, "Change").click();
  await page.getByText("Changed 4 items.").waitFor();
  assert.deepEqual(await values(), [10, 20, 30, 4, 50]);
});

test("a multiplication whose answers are lost happens once, and says so", async (t) => {
  const { page, values } = await openGems(t, { outages: true });
  const isSave = (url) => url.pathname === "/api/v1/content" && !url.search;
  await page.route(isSave, (route) =>
    route.request().method() === "GET" ? route.continue() : route.fetch().then(() => route.abort()),
  );
  await field(page, "Select all").click();
  await button(page, "Edit").click();
  await multiply(page, "2");
  await button(page, "Change").click();
  await dialog(page, "The server did not answer").waitFor();
  await page.unroute(isSave);
  await button(page, "Try again").click();
  await page.getByText("Changed 5 items.").waitFor();
  assert.deepEqual(await values(), [2, 4, 6, 8, 10]);
});

test("at 1280 px the list shows whole names and all its columns", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/items/warhammer", { name: "Mammoth warhammer" });
  const page = await openPage(t, server, "/#/items", { viewport: { width: 1280, height: 800 } });
  const overflow = (element) => element.scrollWidth - element.clientWidth;
  assert.equal(await page.getByRole("link", { name: "Mammoth warhammer" }).evaluate(overflow), 0);
  assert.equal(await page.locator(".table-scroll").evaluate(overflow), 0);
});
