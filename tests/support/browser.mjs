// Real Chromium, on a server from server.mjs. One browser serves all the tests of a file.
//
//   const server = await startServer(t);
//   const page = await openPage(t, server, "/#/items");
//   await page.getByRole("button", { name: "New item" }).click();
//   await assertAccessible(page);
//
// A test fails if any page that it opened throws, or logs an error or a warning.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after } from "node:test";
import { launchChromium } from "./chromium.mjs";
import { adminKey } from "./server.mjs";

const patienceMs = 30_000;
const axeSource = readFileSync(
  createRequire(import.meta.url).resolve("axe-core/axe.min.js"),
  "utf8",
);

export const NARROW = { width: 400, height: 800 };

let launched;
after(async () => (await launched)?.close());

const STOPPING = 503;

/** Chromium logs every refused request and every lost connection as an error. */
function isExpected(text, { refusals = [], outages }) {
  const status = Number(/^Failed to load resource: .* status of (\d+)/.exec(text)?.[1]);
  if (status) return refusals.includes(status) || (outages && status === STOPPING);
  return outages && /net::ERR_|^WebSocket connection to/.test(text);
}

/**
 * Opens `path` as a new visitor, with no cookies or storage from any other.
 *   key       signs in with it first; by default the admin key, and null stays signed out
 *   refusals  the HTTP statuses that the test provokes, such as [412, 422]
 *   outages   true if the test cuts connections or stops the server
 * Other options are Playwright's, such as viewport and colorScheme.
 */
export async function openPage(t, server, path, options = {}) {
  const { key = adminKey, refusals, outages, ...contextOptions } = options;
  launched ??= launchChromium();
  const context = await (await launched).newContext({
    baseURL: server.adminUrl,
    viewport: { width: 1360, height: 860 },
    ...contextOptions,
  });
  context.setDefaultTimeout(patienceMs);

  const complaints = [];
  context.on("weberror", (thrown) => complaints.push(thrown.error().stack));
  context.on("console", (message) => {
    const expected = isExpected(message.text(), { refusals, outages });
    if (["error", "warning"].includes(message.type()) && !expected)
      complaints.push(`${message.text()} (${message.location().url})`);
  });
  // A page that outlived its server, or the players that it shows, would complain of that.
  server.beforeClose(() => context.close());
  t.after(async () => {
    await context.close();
    assert.deepEqual(complaints, [], "The browser's console is not clean");
  });

  if (key) {
    const response = await context.request.post("/api/v1/session", { data: { key } });
    assert.ok(response.ok(), await response.text());
  }
  const page = await context.newPage();
  await page.goto(path);
  return page;
}

/** Fails on whatever axe finds serious or critical in the page as it is now. */
export async function assertAccessible(page) {
  // axe only asks for a review of these, though they give labels to the wrong things.
  const ids = await page.locator("[id]").evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(
    ids.filter((id, index) => ids.indexOf(id) !== index),
    [],
    "Ids are repeated",
  );

  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axeSource);
  const { violations } = await page.evaluate(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  assert.deepEqual(serious, [], `${page.url()}\n${serious.join("\n")}`);
}
