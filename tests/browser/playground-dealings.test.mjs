import assert from "node:assert/strict";
import { test } from "node:test";
import { MANY, marketContent } from "../../clients/scenarios/packs/market.mjs";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import { MousePlayer } from "../support/mouse.mjs";
import { startServer } from "../support/server.mjs";

async function enter(t, server, name, options) {
  const page = await openPage(t, server, `/play?name=${name}`, { key: null, ...options });
  return MousePlayer.on(page);
}

test("a player frisks, gives to and treats another, and stops a hold", async (t) => {
  const server = await startServer(t, { content: marketContent() });
  const [ada, bo] = await Promise.all(["Ada", "Bo"].map((name) => enter(t, server, name)));
  const give = ({ id }, ...items) =>
    server.must("POST", `/players/${id}/actions`, {
      actions: items.map((item) => ({ type: "give", item })),
    });
  await Promise.all([give(ada, "salve", "rope"), give(bo, "splint"), bo.walk(0, -3)]);

  await ada.visit(bo);
  await ada.click("Prompt", "Frisk");
  await ada.slot("Carried by Bo", "Splint").click();
  await ada.inBag("Take");
  await ada.slot("Carried", "Rope").click();
  await ada.inBag("Store");
  await bo.slot("Quick slots", "Rope").waitFor();
  await ada.inBag("Close");
  await ada.region("Carried").waitFor({ state: "detached" });

  await ada.toggleBag();
  await ada.slot("Carried", "Salve").click();
  await ada.inBag("Use");
  await ada.click("Question", "Bo");
  await ada.answer("Use", {});
  await bo.sees("Character", /^60$/);

  await ada.slot("Carried", "Splint").click();
  await ada.inBag("Use");
  await ada.sees("In progress", "Splint");
  await ada.click("In progress", "Stop");
  await ada.region("In progress").waitFor({ state: "detached" });

  await bo.visit("elder");
  await bo.click("Prompt", "Talk");
  await bo.click("Dialogue", "Swear");
  await assertAccessible(bo.page);
  await bo.answer("Answer", { Motto: "<i>Onward</i>" });
  await bo.sees("Character", "<i>Onward</i>");
});

test("a long menu is searched, and fits a narrow screen", async (t) => {
  const server = await startServer(t, { content: marketContent() });
  const ada = await enter(t, server, "Ada", { viewport: NARROW });
  await ada.visit("catalogue");
  await ada.click("Prompt", "Menu");
  await ada.sees("Menu", `Search for ${MANY - 100} more.`);
  await ada.region("Menu").getByRole("textbox", { name: "Search" }).fill("lot 399");
  const count = ada.region("Menu").getByRole("textbox", { name: "Buy Lot 399" });
  /** Resolves to the complaint as it is typed, and to the count that it leaves. */
  async function type(text) {
    await count.selectText();
    await count.pressSequentially(text);
    const complaint = await count.evaluate((input) => input.validationMessage);
    await count.blur();
    return [complaint, await count.inputValue()];
  }
  assert.deepEqual(await type("2,5"), ["It must be a whole number.", "1"]);
  assert.deepEqual(await type("4o"), ["“4o” is not a number.", "1"]);
  assert.deepEqual(await type("1,000"), await type("1000"));
  await count.fill("3");
  await ada.click("Menu", "Buy: Lot 399");
  await ada.slot("Quick slots", "Rope ×3").waitFor();
  const { x, width } = await ada.region("Menu").boundingBox();
  assert.ok(x >= 0 && x + width <= NARROW.width);
});
