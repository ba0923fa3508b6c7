// The one undo that every editor has, and work that must not be lost on its way to a save.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field, group, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const undo = (page) => page.keyboard.press("ControlOrMeta+z");
const shows = (control, text) => eventually(async () => (await control.inputValue()) === text);
const entry = (page, id) => page.locator(`.entry:has(> .entry-heading strong:text-is("${id}"))`);

const CHAT = {
  id: "chat",
  start: "shop",
  nodes: [
    { id: "shop", text: "Well?", choices: [{ id: "more", text: "More.", next: "shop2" }] },
    { id: "shop2", text: "And?", choices: [{ id: "back", text: "Back.", next: "shop" }] },
  ],
};

test("Discard is undone in every editor, also after leaving it", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/dialogues/chat", CHAT);
  const page = await openPage(t, server, "/#/rules");
  for (const [address, label] of [
    ["rules", "Reach (m)"],
    ["items/lamp", "Value"],
    ["effects/stunned", "Duration (ms)"],
    ["dialogues/chat", "Name"],
    ["tables/~new", "Name"],
    ["scripts/~new", "Name"],
  ]) {
    await page.goto(`/#/${address}`);
    await field(page, label).first().fill("7");
    await button(page, "Discard").click();
    await button(page, "Discard").waitFor({ state: "hidden" });
    await undo(page);
    await shows(field(page, label).first(), "7");
    await page.goto("/#/revisions");
    await button(page, "Discard changes").click();
    await page.getByRole("heading", { name: "Revisions" }).waitFor();
  }

  // What a colleague has saved meanwhile is kept.
  const lamp = await server.must("GET", "/items/lamp");
  await server.must("PUT", "/items/lamp", { ...lamp, name: "Torch" });
  await page.goto("/#/items/lamp");
  await shows(field(page, "Name"), "Torch");
  await button(page, "Undo").click();
  await save(page, { review: true });
  assert.deepEqual(await server.must("GET", "/items/lamp"), { ...lamp, name: "Torch", value: 7 });
});

test("a removed node comes back, even after a first save, under the saved id", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/dialogues/~new");
  await button(page, "Add node").click();
  await field(entry(page, "node"), "Text").fill("Precious words.");
  await button(entry(page, "node"), "Remove node").click();
  await field(page, "Name").fill("Разговор");
  await save(page);
  await page.waitForURL(/dialogues\/razgovor$/);
  await button(page, "Duplicate").waitFor();
  await button(page, "Undo").click();
  await undo(page);
  await entry(page, "node").waitFor();
  await save(page);
  assert.equal((await server.must("GET", "/dialogues/razgovor")).nodes[1].text, "Precious words.");
});

test("choices follow a renamed node, though its id passes through another's", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/dialogues/chat", CHAT);
  const page = await openPage(t, server, "/#/dialogues/chat");
  await entry(page, "shop2").locator(".entry-toggle").click();
  await field(entry(page, "shop2"), "Id").first().press("End");
  for (const key of [...Array(5).fill("Backspace"), ..."shopx"]) await page.keyboard.press(key);
  await save(page);
  assert.deepEqual(
    await server.must("GET", "/dialogues/chat"),
    JSON.parse(JSON.stringify(CHAT).replaceAll("shop2", "shopx")),
  );
});

test("two designers each add a reply and a node, and all are kept", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/dialogues/chat", CHAT);
  const pages = [];
  for (const who of ["Ann", "Bo"]) {
    const page = await openPage(t, server, "/#/dialogues/chat", { refusals: [412] });
    await button(page, "Add node").click();
    await field(entry(page, "node"), "Text").fill(`For ${who}`);
    await entry(page, "shop").locator(".entry-toggle").click();
    await button(group(entry(page, "shop"), "Choices"), "Add choice").click();
    await field(entry(page, "choice"), "Text").fill(who);
    await field(entry(page, "choice"), "Next node").fill("node");
    pages.push(page);
  }
  await save(pages[0]);
  await button(pages[1], "Save").click();
  await button(dialog(pages[1], "Somebody else changed this"), "Merge and save").click();
  await pages[1].getByText("Saved chat.").waitFor();
  const { nodes } = await server.must("GET", "/dialogues/chat");
  assert.deepEqual(
    nodes[0].choices.map(({ text, next }) => [text, nodes.find(({ id }) => id === next).text]),
    [
      ["More.", "And?"],
      ["Ann", "For Ann"],
      ["Bo", "For Bo"],
    ],
  );
});

test("a save waits for an icon that is still uploading", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/items/~new");
  const held = [];
  await page.route("/api/v1/icons", (route) => held.push(route));
  await field(page, "Name").fill("Opal");
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 16, height: 16 } });
  await field(page, "Icon file").setInputFiles({ name: "o.png", mimeType: "image/png", buffer });
  await eventually(() => held.length);
  await button(page, "Save").click();
  await page.locator("[aria-busy]", { hasText: /^Save$/ }).waitFor();
  await held[0].continue();
  await page.getByText("Saved Opal.").waitFor();
  assert.match((await server.must("GET", "/items/opal")).icon, /^[0-9a-f]{32}$/);
});

test("a name of spaces is refused, and one with no Latin spelling asks for an id", async (t) => {
  const page = await openPage(t, await startServer(t), "/#/items/~new");
  for (const [name, complaint] of [
    ["   ", "A name cannot be only spaces."],
    ["剣", "Give it an id, in Latin letters and digits."],
  ]) {
    await field(page, "Name").fill(name);
    await button(page, "Save").click();
    await page.getByText(complaint, { exact: true }).waitFor();
  }
  await field(page, "Name").fill("Größe épée");
  await shows(field(page, "Id"), "grosse_epee");
});

test("a param that names an item has a picker, and its error is in sight", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/interactables/~new?template=keyed_door", {
    refusals: [422],
  });
  const key = field(group(page, "Params"), "key");
  await key.fill("lam");
  await page.getByRole("option", { name: /lamp/ }).first().waitFor();
  await key.fill("no_such_item");
  await button(page, "Save").click();
  await eventually(async () => (await key.getAttribute("aria-invalid")) === "true");
  await eventually(async () => {
    const { y } = await key.boundingBox();
    return y > 0 && y < page.viewportSize().height - 60;
  });
});

test("one save is undone from its revision, and a restore says whose work it discards", async (t) => {
  const server = await startServer(t);
  const { key } = await server.must("POST", "/keys", { name: "dee", role: "designer" });
  await server.must("PUT", "/items/gem", { value: 5 });
  await server.must("PUT", "/items/gem", { value: 50, stack: 9 });
  await server.must("PUT", "/items/gem", { name: "Gem", value: 60, stack: 9 }, { key });
  const page = await openPage(t, server, "/#/revisions/3", { refusals: [412] });

  await button(page, "Restore this revision").click();
  await dialog(page, "Restore revision 3?")
    .getByText(/^1 save by .*dee/)
    .waitFor();
  await page.keyboard.press("Enter");

  await button(page, "Undo this save").click();
  const conflict = dialog(page, "Later saves changed the same things");
  await conflict.waitFor();
  assert.deepEqual(await conflict.locator("dd").allInnerTexts(), ["5", "50", "60"]);
  await assertAccessible(page);
  await button(conflict, "Keep these").click();
  await button(page, "Undo").click();
  await page.getByText("Undone, as revision 5.").waitFor();
  assert.deepEqual(await server.must("GET", "/items/gem"), { id: "gem", name: "Gem", value: 60 });
});
