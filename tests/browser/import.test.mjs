import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { button, field } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer } from "../support/server.mjs";

function bring(page, name, text) {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(text) };
  return field(page, "File to import").setInputFiles(file);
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
  for (const name of ["Download CSV", "Download JSON"]) {
    const downloading = page.waitForEvent("download");
    await page.getByRole("link", { name }).click();
    const download = await downloading;
    await bring(page, download.suggestedFilename(), readFileSync(await download.path()));
    await page.getByText("the content already says what this file says").waitFor();
    await button(page, "Cancel").click();
  }
});
