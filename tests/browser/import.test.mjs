import assert from "node:assert/strict";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { button, field } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { startServer } from "../support/server.mjs";

function bring(page, name, text) {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(text) };
  return field(page, "Files to import").setInputFiles(file);
}

test("a sheet's mapping is corrected and previewed before anything changes", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/import", { refusals: [422] });
  await bring(page, "loot.csv", "Id;Name;Category;Heft;Price\nrifle;Rifle;Weapon;3;1,250\n");

  await page.getByText(/row 2, column "Price"/).waitFor();
  assert.ok(await button(page, "Import").isDisabled());
  await field(page, "Decimal mark").selectOption(".");
  await page.getByText("1 added").waitFor();
  await field(page, "Column Heft").selectOption("weight_kg");
  await field(page, "Type Weapon").selectOption("tool");
  await page.locator("ins", { hasText: '"type": "tool"' }).waitFor();
  await assertAccessible(page);
  assert.equal((await server.http("GET", "/items/rifle")).status, 404);

  await button(page, "Import").click();
  await page.getByRole("link", { name: "Rifle" }).waitFor();
  assert.deepEqual(await server.must("GET", "/items/rifle"), {
    id: "rifle",
    name: "Rifle",
    type: "tool",
    weight_kg: 3,
    value: 1250,
  });
});

test("a map's classes are matched to content, and it opens in the layout editor", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/import");
  const objects = [{ id: 1, name: "loot", type: "Chest", x: 16, y: 16, width: 16, height: 16 }];
  const layers = [
    { type: "tilelayer", name: "Walls", width: 3, height: 2, data: [1, 1, 1, 0, 0, 0] },
    { type: "objectgroup", name: "Things", objects },
  ];
  const size = { width: 3, height: 2, tilewidth: 16, tileheight: 16 };
  await bring(
    page,
    "cellar.tmj",
    JSON.stringify({ type: "map", orientation: "orthogonal", ...size, layers, tilesets: [] }),
  );

  await page.getByText("placeholder", { exact: true }).waitFor();
  await field(page, "Class Chest").selectOption("interactable:crate");
  await page.getByText("1 added", { exact: true }).waitFor();
  await assertAccessible(page);
  await button(page, "Import").click();
  await page.getByRole("application", { name: "Map of the layout" }).waitFor();
  const cellar = await server.must("GET", "/layouts/cellar");
  assert.deepEqual([cellar.solids.length, cellar.objects[0].interactable], [1, "crate"]);
});

test("what is exported imports as no change", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/import");
  for (const name of ["Download workbook", "Download CSV", "Download JSON"]) {
    const downloading = page.waitForEvent("download");
    await page.getByRole("link", { name }).click();
    const download = await downloading;
    await bring(page, download.suggestedFilename(), readFileSync(await download.path()));
    await page.getByText("the content already says what this file says").waitFor();
    await button(page, "Cancel").click();
  }
});

test("a sheet that could be loot is settled, previewed, imported and exported", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/import", { refusals: [422] });
  await bring(page, "chest.csv", "Item,Weight,Qty\nwire,3,1-5\nlamp,1,1\n");

  await page.getByText(/read as items and what they weigh. If it is loot/).waitFor();
  await field(page, "The sheet holds").selectOption("tables");
  await field(page, "Table id").fill("chest");
  await field(page, "Table id").press("Enter");
  await page.locator("ins", { hasText: '"random": [1, 5]' }).waitFor();
  assert.equal(await field(page, "Column Qty").inputValue(), "count");
  await assertAccessible(page);
  await button(page, "Import").click();
  await page.waitForURL(/#\/tables$/);
  assert.deepEqual((await server.must("GET", "/tables/chest")).rows, [
    { item: "wire", weight: 3, count: { random: [1, 5] } },
    { item: "lamp", weight: 1, count: 1 },
  ]);

  await page.getByRole("link", { name: "Import & export" }).click();
  await field(page, "What the sheet holds").selectOption("tables");
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download CSV" }).click();
  const download = await downloading;
  assert.equal(download.suggestedFilename(), "tables.csv");
  await bring(page, "tables.csv", readFileSync(await download.path()));
  await page.getByText("the content already says what this file says").waitFor();
});

test("a colleague's edit since the export is shown and kept, and every change can be seen", async (t) => {
  const server = await startServer(t, { flags: [] });
  const items = Array.from({ length: 300 }, (_, n) => ({
    id: `part_${n + 1}`,
    value: 11,
    stack: 7,
  }));
  await server.must("PATCH", "/content", { items });
  const sheet = await server.must("GET", "/export?format=csv");
  await server.must("PUT", "/items/part_250", { value: 99, stack: 7 });

  const page = await openPage(t, server, "/#/import", { refusals: [422] });
  await bring(page, "items.csv", sheet.replaceAll(",11,7,", ",11,8,"));
  await page.getByText("Row 251: part_250 › value").waitFor();
  assert.ok(await button(page, "Import").isDisabled());
  await assertAccessible(page);
  await field(page, "What to do with them").selectOption("merge");
  for (const shown of ["1 to 100", "101 to 200"]) {
    await page.getByText(`Showing ${shown} of 300`).waitFor();
    await button(page, "Next").click();
  }
  await page.getByText("part_300 › stack").waitFor();
  await button(page, "Import").click();
  await page.getByText("Imported items.csv: 300 changed.").waitFor();
  assert.deepEqual(await server.must("GET", "/items/part_250"), {
    id: "part_250",
    value: 99,
    stack: 8,
  });
});

test("a file that is corrected during its preview is chosen again, and keeps its mapping", async (t) => {
  const server = await startServer(t);
  const path = scratchFolder(t)("guns.csv");
  writeFileSync(path, "Id,Heft\nrifle,3\n");
  utimesSync(path, 1000, 1000);
  const page = await openPage(t, server, "/#/import");
  await field(page, "Files to import").setInputFiles(path);
  await field(page, "Column Heft").selectOption("weight_kg");
  await page.locator("ins", { hasText: '"weight_kg": 3' }).waitFor();

  writeFileSync(path, "Id,Heft\nrifle,4.5\n");
  await button(page, "Import").click();
  await page.getByText("guns.csv has changed or moved.").waitFor();
  await field(page, "Files to choose again").setInputFiles(path);
  await page.locator("ins", { hasText: '"weight_kg": 4.5' }).waitFor();
  await button(page, "Import").click();
  await page.getByRole("link", { name: "rifle" }).waitFor();
  assert.equal((await server.must("GET", "/items/rifle")).weight_kg, 4.5);
});
