// The browser tests use Chromium. This is one walk in Firefox, for what only it would do otherwise.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { fillServer, MAIN_PAGES, sidewaysOverflow } from "../support/main-pages.mjs";
import { adminKey, root, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const screenshots = join(root, "build/firefox");
const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 844 };

test("the admin and the playground work in Firefox", async (t) => {
  const server = await startServer(t);
  await fillServer(server);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    defaultViewport: DESKTOP,
  });
  server.beforeClose(() => browser.close());
  const page = await browser.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(`${page.url()}: ${error.message}`));
  page.on("console", (message) => {
    if (["error", "warn"].includes(message.type())) complaints.push(message.text());
  });

  const shows = (text) =>
    eventually(
      () =>
        page.evaluate(
          (text) =>
            !document.querySelector(".loading") &&
            (document.querySelector("dialog[open]") ?? document.querySelector("main"))?.textContent
              .toLowerCase()
              .includes(text.toLowerCase()),
          text,
        ),
      `"${text}" on ${page.url()}`,
    );
  async function visit(path) {
    await page.goto(`${server.adminUrl}/#${path}`);
    await page.reload();
    await shows(MAIN_PAGES[path]);
  }
  async function chord(modifier, key) {
    await page.keyboard.down(modifier);
    await page.keyboard.press(key);
    await page.keyboard.up(modifier);
  }
  mkdirSync(screenshots, { recursive: true });
  const photograph = (name) =>
    page.screenshot({ path: join(screenshots, `${name.replace(/\W/g, "-")}.png`) });

  await t.test("signing in by keyboard", async () => {
    await page.goto(server.adminUrl);
    await page.locator("::-p-text(Use a key instead)").click();
    await page.locator("input[type=password]").fill(adminKey);
    await page.keyboard.press("Enter");
    await shows(MAIN_PAGES["/"]);
  });

  for (const viewport of [PHONE, DESKTOP])
    await t.test(`every page at ${viewport.width} px`, async () => {
      await page.setViewport(viewport);
      const faults = {};
      for (const path of Object.keys(MAIN_PAGES)) {
        await visit(path);
        await photograph(`${viewport.width}${path}`);
        const overflow = await page.evaluate(sidewaysOverflow);
        if (overflow.length > 0) faults[path] = overflow;
      }
      assert.deepEqual(faults, {});
    });

  await t.test("an item is edited and saved by keyboard", async () => {
    await visit("/items/pry_bar");
    await page.locator("::-p-aria(Name[role='textbox'])").click();
    await chord("Control", "a");
    await page.keyboard.type("Crowbar");
    await chord("Control", "s");
    await page.waitForSelector("::-p-text(Save now)");
    await page.keyboard.press("Enter");
    await eventually(async () => (await server.must("GET", "/items/pry_bar")).name === "Crowbar");
    await page.waitForSelector(".toast");
  });

  await t.test("a crate is placed in the layout editor, and saved", async () => {
    const count = async () => (await server.must("GET", "/layouts/station")).objects.length;
    const before = await count();
    await visit("/layouts/station");
    await page.locator("::-p-aria(Crate[role='button'])").click();
    const { x, y, width, height } = await (await page.waitForSelector("canvas")).boundingBox();
    await page.mouse.click(x + width * 0.3, y + height * 0.65);
    await page.keyboard.press("Escape");
    await photograph("placed");
    await chord("Control", "s");
    await shows("Cancel");
    await page.keyboard.press("Enter");
    await eventually(async () => (await count()) === before + 1);
    await page.waitForSelector(".toast");
  });

  await t.test("an arrow key changes no role", async () => {
    await visit("/settings/accounts");
    await page.focus("select[aria-label='Role of boss']");
    await page.keyboard.press("ArrowUp");
    await shows("Change the role of boss");
    await photograph("role");
    await page.keyboard.press("Escape");
    await eventually(() => page.$eval("main select", ({ value }) => value === "admin"));
  });

  await t.test("the feed follows the game", async () => {
    await visit("/rooms/station");
    const bob = await server.player("bob", "station");
    await bob.refused("out_of_reach", "interact", { object: "store_door", option: "pry" });
    await shows("Pry: Store door");
  });

  await t.test("a player walks in the playground", async () => {
    await page.goto(`${server.adminUrl}/play?room=station`);
    const me = await page.waitForSelector('.map-player[data-selected="true"]');
    const id = await me.evaluate(({ dataset }) => dataset.player);
    const position = async () => `${(await server.must("GET", `/players/${id}`)).pos}`;
    const start = await position();
    await page.keyboard.down("d");
    await eventually(async () => (await position()) !== start);
    await page.keyboard.up("d");
    await photograph("play");
  });

  assert.deepEqual(complaints, []);
});
