import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { fillServer, MAIN_PAGES, sidewaysOverflow } from "../support/main-pages.mjs";
import { startServer } from "../support/server.mjs";

test("on a phone no table or toolbar runs off the side of the screen", async (t) => {
  const server = await startServer(t);
  await fillServer(server);
  const page = await openPage(t, server, "/", { viewport: { width: 390, height: 844 } });
  const faults = {};
  for (const [path, text] of Object.entries(MAIN_PAGES)) {
    await page.goto(`/#${path}`);
    await page.locator("main").getByText(text).filter({ visible: true }).first().waitFor();
    await page.locator(".loading").first().waitFor({ state: "detached" });
    const overflow = await page.evaluate(sidewaysOverflow);
    if (overflow.length > 0) faults[path] = overflow;
  }
  assert.deepEqual(faults, {});

  await page.goto("/#/settings/keys");
  await page.getByRole("button", { name: "Revoke backend" }).waitFor();
  await assertAccessible(page);
});
