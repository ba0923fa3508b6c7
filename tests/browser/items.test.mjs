import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field, layoutMap, noteOf, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

/** Drops or pastes a 300 by 100 picture whose middle square is green, and the rest red. */
function bringPicture(target, how, type = "image/png") {
  return target.evaluate(
    async (element, [how, type]) => {
      const canvas = new OffscreenCanvas(300, 100);
      const context = canvas.getContext("2d");
      context.fillStyle = "#f00";
      context.fillRect(0, 0, 300, 100);
      context.fillStyle = "#0f0";
      context.fillRect(98, 0, 104, 100);
      const data = new DataTransfer();
      data.items.add(new File([await canvas.convertToBlob()], "picture", { type }));
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      element.dispatchEvent(
        how === "drop" ? new DragEvent(how, init) : new ClipboardEvent(how, init),
      );
    },
    [how, type],
  );
}

const namesInTable = (page) => page.locator("tbody td:nth-child(2) a").allInnerTexts();

test("a new item with an icon is placed, and picked up in a running room", async (t) => {
  const server = await startServer(t);
  const bystander = await server.player("ada", "station");
  const { key } = await server.must("POST", "/keys", { name: "Dee", role: "designer" });
  const page = await openPage(t, server, "/#/items", { key });

  await button(page, "New item").click();
  await field(page, "Name").fill("Glow stone");
  await bringPicture(page.getByText("Drop or paste"), "drop");
  await field(page, "Icon id").waitFor();
  await button(page, "Save and place").click();

  await page.getByText("Click the map to place it").waitFor();
  await (await layoutMap(page)).click([-4, 0]);
  const opened = page.context().waitForEvent("page");
  await button(page, "Play here").click();
  await page.getByText(/This touches.*1 room/).waitFor();
  await button(page, "Save now").click();

  const playground = await opened;
  const liesHere = () => [...bystander.objects.keys()].some((id) => id.startsWith("glow_stone_"));
  await bystander.until(liesHere);
  await playground.getByRole("region", { name: "Prompt" }).getByText("Glow stone").waitFor();
  await playground.keyboard.press("e");
  await bystander.until(() => !liesHere());
  const { data } = await server.must("GET", "/instances?item=glow_stone");
  assert.deepEqual(
    data.map(({ place }) => place.type),
    ["carried"],
  );

  const { icon } = await server.must("GET", "/items/glow_stone");
  const stored = await page.evaluate(async (url) => {
    const picture = await createImageBitmap(
      await (await fetch(url, { credentials: "omit" })).blob(),
    );
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(picture, 0, 0);
    return [picture.width, picture.height, ...context.getImageData(0, 0, 1, 1).data];
  }, `/api/v1/icons/${icon}`);
  assert.deepEqual(stored, [128, 128, 0, 255, 0, 255]);
});

test("errors stand beside their fields, and the work survives them", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/items/~new", { refusals: [422] });

  await bringPicture(field(page, "Name"), "paste", "image/svg+xml");
  await page.getByText("picture is not a PNG, JPEG or WebP").waitFor();
  await bringPicture(field(page, "Name"), "paste");
  await field(page, "Icon id").waitFor();

  await field(page, "Name").fill("Wire");
  assert.equal(await field(page, "Id").inputValue(), "wire_2");
  await field(page, "Id").fill("wire");
  await button(page, "Save").click();
  await page.getByText("Another item has this id.", { exact: true }).waitFor();

  await field(page, "Id").fill("thin_wire");
  await field(page, "Weight (kg)").fill("-2");
  await button(page, "Save").click();
  await field(page, "Weight (kg)").and(page.locator("[aria-invalid]")).waitFor();
  assert.match(await noteOf(field(page, "Weight (kg)")), /at least 0/);
  await assertAccessible(page);

  await field(page, "Weight (kg)").fill("0.25");
  await field(page, "Held effect").fill("pry");
  await page.getByRole("option", { name: "prying" }).click();
  await save(page);
  const { icon, ...saved } = await server.must("GET", "/items/thin_wire");
  assert.deepEqual(saved, {
    id: "thin_wire",
    name: "Wire",
    weight_kg: 0.25,
    held_effect: "prying",
  });
  assert.ok(icon);
});

test("items are duplicated, archived, traced and edited together", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/items/wire?tab=uses", { refusals: [409, 422] });
  await page.getByRole("link", { name: "Salvage station" }).waitFor();
  await page.getByRole("link", { name: "quartermaster" }).first().waitFor();

  await button(page, "Archive").click();
  await dialog(page, "Cannot archive Wire spool")
    .getByText(/layouts.station/)
    .waitFor();
  await page.keyboard.press("Escape");

  await button(page, "Duplicate").click();
  await dialog(page, "New item").waitFor();
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Wire spool copy" }).click();
  await button(page, "Archive").click();
  await button(dialog(page, "Archive Wire spool copy?"), "Archive").click();
  await button(page, "Unarchive").waitFor();
  const copy = await server.must("GET", "/items/wire_spool_copy");
  assert.deepEqual([copy.stack, copy.archived], [10, true]);
  await page.keyboard.press("Escape");

  await field(page, "Filter by tag").selectOption("Loose");
  await button(page, "Value / kg").click();
  assert.deepEqual(await namesInTable(page), [
    "Arc cutter",
    "Scorched relay",
    "Reactor core",
    "Wire spool",
  ]);
  assert.equal(
    await page.getByRole("row", { name: "Scorched relay" }).getByRole("cell").last().innerText(),
    "3",
  );

  await field(page, "Select all").check();
  await button(page, "Edit").click();
  await field(page, "Change").selectOption("Multiply by");
  await field(page, "Multiply by").fill("1.5");
  await button(page, "Preview").click();
  await button(dialog(page, "Change 4 items?"), "Change").click();
  await page.getByText("Changed 4 items.").waitFor();
  const { items } = await server.must("GET", "/content");
  const values = Object.fromEntries(items.map(({ id, value }) => [id, value]));
  assert.deepEqual(
    [values.cutter, values.relay, values.core, values.wire, values.drum],
    [90, 18, 150, 30, 35],
  );

  await button(page, "Edit").click();
  await field(page, "Field").selectOption("charges");
  await field(page, "Change").selectOption("Increase by");
  await field(page, "Increase by").fill("5");
  await button(page, "Preview").click();
  await page.getByText("That would change nothing.").waitFor();
  assert.equal((await server.must("GET", "/items/wire")).charges, undefined, "still unlimited");
});

test("of 10,000 items only those in sight are drawn, and any can be reached", async (t) => {
  const items = Array.from({ length: 10_000 }, (_, n) => ({
    id: `part_${n}`,
    name: `Part ${n}`,
    value: n,
  }));
  const server = await startServer(t, { content: { format: 1, items } });
  const page = await openPage(t, server, "/#/items?sort=-value");

  await page.getByRole("link", { name: "Part 9999" }).waitFor();
  assert.ok((await page.locator("tbody tr").count()) < 100);
  // A busy browser may drop a smooth scroll part of the way.
  await eventually(async () => {
    await page.getByRole("region", { name: "Items" }).press("End");
    await page.waitForTimeout(500);
    return page.getByRole("link", { name: "Part 0", exact: true }).isVisible();
  });
  await field(page, "Search items").fill("part 4321");
  await eventually(async () => (await namesInTable(page)).join() === "Part 4321");
  assert.match(page.url(), /search=part\+4321/);
});

test("markup in a name stays text", async (t) => {
  const name = `<img src=x onerror="document.title='run'"><b>bold</b>`;
  const content = station();
  for (const list of [content.items, content.interactables, content.layouts]) list[0].name = name;
  content.dialogues[0].nodes[0].text = name;
  const server = await startServer(t, { content });
  const page = await openPage(t, server, "/#/items");

  const pages = [
    "items",
    "items/pry_bar",
    "items/pry_bar?tab=uses",
    "interactables/pickup",
    "dialogues/quartermaster",
    "layouts/station?select=pry_bar_1",
    "revisions/1",
  ];
  for (const path of pages) {
    await page.goto(`/#/${path}`);
    await page.getByText("<b>bold</b>").first().waitFor();
    assert.equal(await page.locator("img[src=x], b").count(), 0, path);
  }
});
