import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { adminKey, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const password = "correct horse battery";
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
const link = (page, name) => page.getByRole("link", { name, exact: true }).first();

async function signIn(page, name, secret) {
  const form = page.getByRole("dialog", { name: "Sign in to Latch" });
  await form.getByLabel("Name").fill(name);
  await form.getByLabel("Password").fill(secret);
  await press(form, "Sign in");
}

test("one click on the printed link gets a newcomer in, and on to an account", async (t) => {
  const server = await startServer(t, { env: { LATCH_ADMIN_KEY: undefined } });
  const [setupLink] = await eventually(() =>
    /http\S+setup\?token=[\w-]+/.exec(server.stdout + server.stderr),
  );
  const page = await openPage(t, server, "/", { key: null, refusals: [401, 403] });
  await page.getByText("Open the setup link").waitFor();
  await assertAccessible(page);

  await page.goto(setupLink);
  await page.getByRole("link", { name: "Watch it live" }).waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await assertAccessible(page);

  await press(page, "Create your account");
  await page.getByLabel("Name").fill("ada");
  await page.getByLabel("New password").fill(password);
  await page.getByLabel("Repeat it").fill(`${password}!`);
  await press(page, "Create account");
  await page.getByText("The two passwords differ.").waitFor();
  await page.getByLabel("Repeat it").fill(password);
  await press(page, "Create account");
  await page.getByText("Made the account ada.").waitFor();

  await press(page, "Sign out");
  await page.getByRole("heading", { name: "Sign in to Latch" }).waitFor();
  await page.goto(setupLink);
  await page
    .getByRole("dialog")
    .getByText(/already/)
    .waitFor();
  await signIn(page, "ada", "not the password");
  await page.getByRole("alert").waitFor();
  await signIn(page, "ada", password);
  await page.getByRole("heading", { name: "Home" }).waitFor();
  await link(page, "Admin log").click();
  await page.getByText("ada made the first account, by the setup link.").waitFor();
});

test("an admin signs in by key and manages accounts, keys and backups", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  const page = await openPage(t, server, "/#/settings", { key: null, refusals: [409] });
  await press(page, "Use a key instead");
  await page.getByLabel("Admin key").fill(adminKey);
  await press(page, "Sign in");

  await press(page, "New account");
  await page.getByRole("dialog").getByLabel("Name").fill("bob");
  await page.getByLabel("New password").fill(password);
  await page.getByLabel("Repeat it").fill(password);
  await press(page, "Create account");
  await page.getByLabel("Role of bob").selectOption("viewer");
  await press(page, "Change role");
  await page.getByText("Changed the role of bob").waitFor();
  await page.getByLabel("Role of ada").selectOption("viewer");
  await press(page, "Change role");
  await page.getByRole("status").getByText(/admin/).waitFor();
  await eventually(async () => (await page.getByLabel("Role of ada").inputValue()) === "admin");
  await assertAccessible(page);

  await page.getByRole("tab", { name: "API keys" }).click();
  await press(page, "New key");
  await page.getByLabel("Name").fill("backend");
  await press(page, "Create key");
  const key = await page.getByLabel("Key", { exact: true }).inputValue();
  const statusWithKey = async () => (await server.http("GET", "/items", undefined, { key })).status;
  assert.equal(await statusWithKey(), 200);
  await press(page, "Done");
  await press(page, "Revoke backend");
  await press(page, "Revoke");
  await page.getByRole("heading", { name: "No API keys yet" }).waitFor();
  assert.equal(await statusWithKey(), 401);

  await page.getByRole("tab", { name: "Backups" }).click();
  await press(page, "Back up now");
  await page.getByText(/^Saved /).waitFor();
  const { data } = await server.must("GET", "/backups");
  await page.getByRole("cell", { name: data[0].file, exact: true }).waitFor();
  await assertAccessible(page);
});

test("only a key may have the role login, and a former guest's page shows their login", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  const page = await openPage(t, server, "/#/settings/keys");
  await press(page, "New key");
  await page.getByLabel("Name").fill("exchange");
  await page.getByLabel("Role").selectOption("Login");
  await page.getByText(/^Only mints players' tokens/).waitFor();
  await assertAccessible(page);
  await press(page, "Create key");
  const key = await page.getByLabel("Key", { exact: true }).inputValue();
  await press(page, "Done");
  await page.getByRole("cell", { name: "Login", exact: true }).waitFor();

  await page.getByRole("tab", { name: "Accounts" }).click();
  await press(page, "New account");
  const roles = page.getByRole("dialog").getByLabel("Role");
  await roles.waitFor();
  assert.deepEqual(await roles.locator("option").allTextContents(), [
    "Viewer",
    "Support",
    "Designer",
    "Admin",
  ]);
  await page.keyboard.press("Escape");

  const guest = await server.guest("Ada");
  const login = `steam:<b>${"7".repeat(100)}`;
  const { token } = await server.must("POST", "/tokens", { player: login }, { key });
  await (await server.connect()).must("hello", { protocol: 1, token, guest_token: guest.token });
  await page.goto(`/#/players/${guest.player}`);
  await page.getByText(login, { exact: true }).waitFor();
  await assertAccessible(page);
});

test("what was typed outlasts a session in every tab, and a viewer is offered no changes", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  await server.must("POST", "/accounts", { name: "bob", password, role: "designer" });
  const page = await openPage(t, server, "/#/rooms", { key: null, refusals: [401] });
  await signIn(page, "bob", password);
  await press(page, "New room");
  await page.getByLabel("Id", { exact: true }).fill("raid");
  const otherTab = await page.context().newPage();
  await otherTab.goto("/#/rooms");
  await press(otherTab, "New room");
  await otherTab.getByLabel("Id", { exact: true }).fill("heist");

  await server.must("PATCH", "/accounts/bob", { password: `new ${password}` });
  // The page may have noticed by itself already, and covered the button.
  await page.getByText("Create room").dispatchEvent("click");
  await page.getByText("Your session has ended").waitFor();
  await signIn(page, "bob", `new ${password}`);
  await press(page, "Create room");
  await page.getByRole("heading", { name: "raid" }).waitFor();
  await press(otherTab, "Create room");
  await otherTab.getByRole("heading", { name: "heist" }).waitFor();
  await otherTab.close();

  await server.must("PATCH", "/accounts/bob", { role: "viewer" });
  await page.goto("/#/rooms");
  await page.reload();
  await link(page, "raid").waitFor();
  assert.equal(await page.getByRole("button", { name: /New room|Delete|Reset/ }).count(), 0);
  await page.goto("/#/settings/keys");
  await page.getByRole("heading", { name: "For admins only" }).waitFor();
});

test("a stray key changes no role, and a name is refused if blank or taken in another case", async (t) => {
  const server = await startServer(t);
  for (const name of ["ada", "Dee"])
    await server.must("POST", "/accounts", { name, password, role: "admin" });
  const page = await openPage(t, server, "/#/settings", { key: null, refusals: [403, 409] });
  await signIn(page, "ADA ", password);
  await page.getByLabel("Role of ada").press("ArrowUp");
  await page.getByRole("dialog", { name: /your own role from admin to designer/ }).waitFor();
  await page.keyboard.press("Enter");
  await eventually(async () => (await page.getByLabel("Role of ada").inputValue()) === "admin");
  assert.deepEqual((await server.must("GET", "/admin-log?search=changed")).data, []);

  await press(page, "New account");
  await page.getByLabel("New password").fill(password);
  await page.getByLabel("Repeat it").fill(password);
  for (const [name, message] of [
    ["  ", "Give a name."],
    ["dee", "There is already an account named Dee."],
  ]) {
    await page.getByRole("dialog").getByLabel("Name").fill(name);
    await press(page, "Create account");
    await page.getByText(message).waitFor();
  }
  await page.keyboard.press("Escape");

  await page.getByLabel("Role of ada").selectOption("viewer");
  await press(page, "Change role");
  await page.getByRole("heading", { name: "For admins only" }).waitFor();
});

test("backing up says which backup it would delete, and that one can be downloaded", async (t) => {
  const server = await startServer(t, { flags: ["--backups-kept", "1"] });
  const { file } = await server.must("POST", "/backups");
  const page = await openPage(t, server, "/#/settings/backups");
  await page.getByText(/token secret.*guests cannot come back/).waitFor();
  await press(page, "Back up now");
  await page.getByRole("dialog").getByText(file).waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Enter");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    link(page, `Download ${file}`).click(),
  ]);
  assert.equal(download.suggestedFilename(), file);
  const kept = readFileSync(join(server.data, "backups", file));
  assert.ok(kept.equals(readFileSync(await download.path())));

  await press(page, "Back up now");
  await press(page, "Back up and delete");
  await link(page, `Download ${file}`).waitFor({ state: "detached" });
});

test("the admin log is sentences with links, is searched, and hides accounts from a viewer", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  await server.must("PATCH", "/accounts/ada", { password });
  await server.must("PUT", "/items/gem", { name: "<b>Émeraude</b>" });
  const { key } = await server.must("POST", "/keys", { name: "looking", role: "viewer" });
  const lines = (page) => page.getByRole("list", { name: "Changes" }).getByRole("paragraph");

  const page = await openPage(t, server, "/#/admin-log");
  await lines(page).getByText("admin key reset the password of ada.").waitFor();
  await assertAccessible(page);
  await page.getByLabel("Search the log").fill("émeraude");
  await eventually(async () => (await lines(page).count()) === 1);
  await link(page, "<b>Émeraude</b>").click();
  await page.waitForURL(/items\/gem/);

  const viewer = await openPage(t, server, "/#/admin-log", { key });
  await lines(viewer).first().waitFor();
  assert.deepEqual(await lines(viewer).allTextContents(), [
    "admin key added the item <b>Émeraude</b>, in revision 2.",
  ]);
});
