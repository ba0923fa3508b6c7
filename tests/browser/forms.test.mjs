import assert from "node:assert/strict";
import { test } from "node:test";
import { button, field, replaceCode, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";

test("every template can be saved as it is", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/interactables");
  for (const template of ["Door", "Keyed door", "Lever", "Terminal", "Crate", "NPC"]) {
    await page.goto("/#/interactables");
    await button(page, "New interactable").click();
    await page.getByRole("dialog").getByText(template, { exact: true }).click();
    await button(page, "Save").click();
    await page.getByRole("link", { name: "Place", exact: true }).waitFor();
  }
  assert.equal((await server.must("GET", "/status")).revision, 7);
});

test("conditions and actions are built without JSON, and the prompt follows", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/interactables/~new?template=blank");
  const group = (name) => page.getByRole("group", { name, exact: true });
  const preview = page.locator(".preview-prompt");

  await field(page, "Name").fill("Vendor");
  await field(page, "Verb").fill("Buy");
  await field(page, "Duration (ms)").fill("1500");
  await preview.getByText("hold 1.5 s").waitFor();

  await button(page, "Usable when").click();
  await field(page, "Add condition").selectOption("Has item");
  await field(group("Usable when"), "Item").fill("spool");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await field(page, "Reason tag").fill("Shop.Poor");
  await field(page, "Greyed verb").fill("Needs wire");
  await field(page, "Has item: wire").uncheck();
  await preview.getByText("Needs wire").waitFor();

  await button(page, "Actions").click();
  await field(page, "Add action").selectOption("Give");
  await field(group("Actions"), "Item").fill("lamp");
  await button(group("Actions"), "To").click();
  await field(group("To"), "Kind").selectOption("Stash");
  await field(page, "Add action").selectOption("Take");
  await field(group("Actions"), "Item").last().fill("wire");
  await button(group("Actions"), "Move up").last().click();

  await button(page, "Params").click();
  await field(page, "New name in Params").fill("price");
  await page.keyboard.press("Enter");
  await field(page, "price").fill("3");
  await field(group("Usable when"), "Count: kind").selectOption("$price");
  await assertAccessible(page);
  await save(page);

  assert.deepEqual(await server.must("GET", "/interactables/vendor"), {
    id: "vendor",
    name: "Vendor",
    params: { price: 3 },
    options: [
      {
        id: "use",
        verb: "Buy",
        duration_ms: 1500,
        usable: [
          {
            type: "has_item",
            item: "wire",
            count: "$price",
            reason_tag: "Shop.Poor",
            verb: "Needs wire",
          },
        ],
        actions: [
          { type: "take", item: "wire" },
          { type: "give", item: "lamp", to: { type: "stash" } },
        ],
      },
    ],
  });
});

test("a script's errors show under their lines, at save and at run time", async (t) => {
  const actions = [{ type: "script", script: "gate" }];
  const content = {
    format: 1,
    scripts: [{ id: "gate", source: "return { run = function() return {} end }" }],
    interactables: [{ id: "button", options: [{ id: "press", actions }] }],
    layouts: [
      {
        id: "hall",
        on_demand: true,
        objects: [{ id: "button", interactable: "button", pos: [0, 0, 1] }],
      },
    ],
  };
  const server = await startServer(t, { content });
  const player = await server.player("ada", { room: "hall", layout: "hall" });
  const page = await openPage(t, server, "/#/scripts/gate", { refusals: [422] });
  const errorUnder = (code) => page.locator(`.cm-line:has-text("${code}") + .fault`);
  const returning = (code) => `return {\n  run = function(ctx)\n    return ${code}\n  end,\n}`;

  await replaceCode(page, "Lua source", returning("1 +* 2"));
  await button(page, "Save").click();
  assert.match(await errorUnder("1 +* 2").innerText(), /Line 3: unexpected symbol/);
  await assertAccessible(page);

  await replaceCode(page, "Lua source", returning("ctx.missing.field"));
  await save(page, { review: true });
  await player.request("interact", { object: "button", option: "press" });
  assert.match(
    await errorUnder("ctx.missing.field").first().innerText(),
    /At run time:.*nil value/,
  );

  await replaceCode(page, "Lua source", returning("{}"));
  await save(page, { review: true });
  await page.getByText("run-time error").waitFor({ state: "hidden" });
  assert.equal(await page.locator(".fault").count(), 0);
});

test("a cure is made to work on a stunned player, and its condition is kept secret", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/items/med_patch");
  const use = page.getByRole("group", { name: "Use", exact: true });

  await field(use, "More fields").last().selectOption("Blocked tags");
  await button(use, "Remove State.Stunned").click();
  await button(use, "Usable when").click();
  await field(use, "Add condition").selectOption("Has tag");
  const usable = use.getByRole("group", { name: "Usable when", exact: true });
  await field(usable, "Tag").fill("State.Stunned");
  await field(usable, "More fields").selectOption("Secret");
  await field(usable, "Secret").check();
  await save(page, { review: true });

  const saved = (await server.must("GET", "/items/med_patch")).use;
  assert.deepEqual(saved.blocked_tags, []);
  assert.deepEqual(saved.usable, [{ type: "has_tag", tag: "State.Stunned", secret: true }]);
});
