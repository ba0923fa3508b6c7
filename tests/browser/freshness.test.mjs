// Pages keep up with what is done elsewhere, with nobody touching them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";

const password = "correct horse battery";
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function openAs(t, server, name, path, options) {
  const page = await openPage(t, server, "/healthz", { key: null, ...options });
  await page.request.post("/api/v1/session", { data: { name, password } });
  await page.goto(path);
  return page;
}

test("buttons follow a promotion and a demotion, and signing out reaches every tab", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  await server.must("POST", "/accounts", { name: "bob", password, role: "viewer" });
  const page = await openAs(t, server, "bob", "/#/rooms", { refusals: [401] });
  await page.getByRole("heading", { name: "Rooms", exact: true }).waitFor();
  assert.equal(await button(page, "New room").count(), 0);

  await server.must("PATCH", "/accounts/bob", { role: "designer" });
  await button(page, "New room").first().waitFor();
  await server.must("PATCH", "/accounts/bob", { role: "viewer" });
  await button(page, "New room").first().waitFor({ state: "detached" });

  const otherTab = await page.context().newPage();
  await otherTab.goto("/#/items");
  await button(otherTab, "Sign out").click();
  await page.getByText("Your session has ended").waitFor();
});

test("a room and a key that are deleted elsewhere leave their lists", async (t) => {
  const server = await startServer(t);
  const [layout] = (await server.must("GET", "/layouts")).data;
  await server.must("POST", "/rooms", { id: "raid", layout: layout.id });
  const key = await server.must("POST", "/keys", { name: "backend", role: "viewer" });
  const rooms = await openPage(t, server, "/#/rooms");
  const keys = await openPage(t, server, "/#/settings/keys");
  const shown = [rooms.getByRole("link", { name: "raid" }), button(keys, "Revoke backend")];
  for (const each of shown) await each.waitFor();

  await server.must("DELETE", "/rooms/raid");
  await server.must("DELETE", `/keys/${key.id}`);
  for (const each of shown) await each.waitFor({ state: "detached" });
});

test("a list that was made longer stays so as it refreshes", async (t) => {
  const server = await startServer(t);
  const [layout] = (await server.must("GET", "/layouts")).data;
  const create = (id) => server.must("POST", "/rooms", { id, layout: layout.id });
  for (let number = 100; number < 305; number++) await create(`raid_${number}`);
  const page = await openPage(t, server, "/#/rooms?search=raid");
  const refreshed = () => page.waitForResponse(/\/rooms\?.*after=/);
  await Promise.all([refreshed(), button(page, "Show more").click()]);
  await button(page, "Show more").waitFor({ state: "detached" });

  await create("raid_305");
  await refreshed();
  await page.locator("table[aria-rowcount='207']").waitFor();
});

test("what is costly is not asked for again on coming back to the window", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/healthz");
  for (const [address, route] of [
    ["admin-log?search=key", "/admin-log"],
    ["players?search=ada", "/players"],
    ["economy", "/economy"],
    ["items", "/item-counts"],
    ["audit", "/audit"],
  ]) {
    const isCostly = ({ pathname }) => pathname === `/api/v1${route}`;
    const answered = page.waitForResponse((response) => isCostly(new URL(response.url())));
    await page.goto(`/#/${address}`);
    await (await answered).finished();
    let repeats = 0;
    page.on("request", (request) => {
      if (isCostly(new URL(request.url()))) repeats++;
    });
    for (let visit = 0; visit < 2; visit++)
      await Promise.all([
        page.waitForResponse("**/api/v1/session"),
        page.evaluate(() => dispatchEvent(new Event("focus"))),
      ]);
    assert.equal(repeats, 0, route);
  }
});

test("a colleague's save moves neither the scroll position, the focus nor what is typed", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/", { viewport: { width: 1280, height: 400 } });
  const last = page.getByRole("link", { name: "OpenAPI" });
  await last.focus();
  const before = await last.boundingBox();
  await server.must("PUT", "/items/gem", { name: "Gem" });
  await page.getByRole("link", { name: "Items defined 11" }).waitFor();
  await page.getByRole("link", { name: "Content revision 2" }).waitFor();
  assert.deepEqual(await last.and(page.locator(":focus")).boundingBox(), before);

  await page.goto("/#/items/gem");
  const value = page.getByLabel("Value", { exact: true });
  await value.pressSequentially("12e");
  await server.must("PUT", "/items/ruby", { name: "Ruby" });
  await page.locator("table[aria-rowcount='13']").waitFor({ state: "attached" });
  await page.keyboard.type("2");
  assert.equal(await value.inputValue(), "12e2");
});
