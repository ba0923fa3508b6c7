import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field, replaceCode, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

test("a colleague's edit gives a conflict view, and both people's work is kept", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/items/lamp", { refusals: [412] });
  await field(page, "Value").fill("11");
  await field(page, "Name").fill("Torch");

  const lamp = await server.must("GET", "/items/lamp");
  const theirs = { ...lamp, value: 99, weight_kg: 0.7 };
  await server.must("PUT", "/items/lamp", theirs);
  await button(page, "Save").click();

  const conflict = dialog(page, "Somebody else changed this");
  assert.ok(await button(conflict, "Merge and save").isDisabled());
  assert.deepEqual(await server.must("GET", "/items/lamp"), theirs);
  await assertAccessible(page);

  // Backing out does not count as having seen it.
  await button(conflict, "Keep editing").click();
  await button(page, "Save").click();
  await conflict.getByRole("radio", { name: "Yours 11" }).check();
  await button(conflict, "Merge and save").click();
  await button(page, "Save now").click();
  await page.getByText("Saved Torch.").waitFor();
  assert.deepEqual(await server.must("GET", "/items/lamp"), {
    ...theirs,
    name: "Torch",
    value: 11,
  });
});

test("unsaved work warns before leaving, and survives a reload and an outage", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/rules", { outages: true });
  await field(page, "Reach (m)").fill("3.5");

  await page.getByRole("link", { name: "Effects" }).click();
  await button(dialog(page, "Leave without saving?"), "Keep editing").click();
  assert.match(page.url(), /#\/rules$/);

  const warned = page.waitForEvent("dialog").then((warning) => warning.accept());
  await page.reload();
  await warned;
  assert.equal(await field(page, "Reach (m)").inputValue(), "3.5");

  await page.context().setOffline(true);
  await button(page, "Save").click();
  await page.getByText("The server cannot be reached.").waitFor();
  await page.context().setOffline(false);
  await save(page, { review: true });
  assert.equal((await server.must("GET", "/status")).rules.interactor.reach_m, 3.5);

  await field(page, "Reach (m)").fill("9");
  await page.getByRole("link", { name: "Effects" }).click();
  await button(page, "Discard changes").click();
  await page.getByRole("link", { name: "Rules" }).click();
  assert.equal(await field(page, "Reach (m)").inputValue(), "3.5");
});

test("the JSON tab and the form edit one draft; a revision shows its diff and is undone", async (t) => {
  const server = await startServer(t);
  const before = await server.must("GET", "/effects/stunned");
  const page = await openPage(t, server, "/#/effects/stunned?tab=json", { refusals: [422] });

  await replaceCode(page, "JSON", '{"id": "stunned", "tags": 5}');
  await page.getByText("tags must be of the type array").waitFor();
  await replaceCode(page, "JSON", '{"id": "stunned",\n"duration": 1,\n"duration_ms": 750}');
  await button(page, "Save").click();
  await page.locator(".cm-line:has-text('\"duration\"') + .fault").waitFor();

  await page.getByRole("tab", { name: "Form" }).click();
  assert.equal(await field(page, "Duration (ms)").inputValue(), "750");
  await field(page, "duration").fill("");
  await save(page, { review: true });

  await page.goto("/#/revisions/2");
  await page.locator("del", { hasText: "2000" }).waitFor();
  await page.locator("ins", { hasText: "750" }).waitFor();
  await page.goto("/#/revisions/1");
  await button(page, "Restore this revision").click();
  await dialog(page, "Restore revision 1?").getByText("effects › stunned").waitFor();
  await button(page, "Restore").click();
  await page.getByText("Restored, as revision 3.").waitFor();
  assert.deepEqual(await server.must("GET", "/effects/stunned"), before);
});

test("a slow save does not pull the user back, and unreadable JSON is not left unasked", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/effects/stunned?tab=json");
  await replaceCode(page, "JSON", '{"id": ');
  await page.goto("/#/items");
  await button(dialog(page, "Leave the unfinished JSON?"), "Keep editing").click();

  await replaceCode(page, "JSON", '{"id": "stunned"}');
  const reads = [];
  await page.route("/api/v1/content", (route) =>
    route.request().method() === "GET" ? reads.push(route) : route.continue(),
  );
  await save(page, { review: true });
  await page.goto("/#/revisions");
  await page.getByRole("heading", { name: "Revisions" }).waitFor();
  await eventually(() => reads.length);
  for (const read of reads) await read.continue();
  await page.getByText("Saved as revision 2.").waitFor();
  assert.match(page.url(), /revisions/);
});

test("a link that is followed just as an editor closes is not overruled", async (t) => {
  const page = await openPage(t, await startServer(t), "/#/effects/stunned");
  await button(page, "Close").evaluate((close) => {
    location.hash = "#/revisions";
    close.click();
  });
  await page.getByRole("heading", { name: "Revisions" }).waitFor();
});

test("a viewer can look and is offered no way to save", async (t) => {
  const server = await startServer(t);
  const { key } = await server.must("POST", "/keys", { name: "guest", role: "viewer" });
  const page = await openPage(t, server, "/#/items/lamp", { key });
  await page.getByText("Viewers cannot save").waitFor();
  assert.equal(await page.getByRole("button", { name: /Save|New item|Archive|Choose/ }).count(), 0);

  await page.goto("/#/");
  await page.getByRole("link", { name: "Watch it live" }).waitFor();
  assert.equal(await page.getByRole("link", { name: /Make an item|API keys/ }).count(), 0);
});

test("a save stands when its answer, or the reading after it, is lost", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/rules", { outages: true, refusals: [412] });
  const plainContent = (url) => url.pathname === "/api/v1/content" && !url.search;
  await field(page, "Reach (m)").fill("3.5");
  await page.route(plainContent, (route) =>
    route.request().method() === "GET" ? route.abort() : route.continue(),
  );
  await save(page, { review: true });
  await page.getByText("Saved as revision 2.").waitFor();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 200)))");
  assert.equal(await field(page, "Reach (m)").inputValue(), "3.5");
  await page.unroute(plainContent);

  await page.goto("/#/items/~new");
  await field(page, "Name").fill("Opal");
  const loseAnswer = (route) => route.fetch().then(() => route.abort());
  await page.route(plainContent, loseAnswer, { times: 1 });
  await button(page, "Save").click();
  await page.getByText("Saved Opal.").waitFor();
  await button(page, "New item").click();
  assert.equal(await field(page, "Name").inputValue(), "");
});
