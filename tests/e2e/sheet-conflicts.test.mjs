// Importing a sheet that was exported before somebody else's saves.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratchFolder } from "../support/folder.mjs";
import { adminKey, runLatch, startServer } from "../support/server.mjs";

const GEM = { id: "gem", name: "Gem", value: 5, stack: 2, props: { cut: "round" } };
const THEIRS = { id: "gem", name: "Ruby", value: 6, stack: 2, props: { size: 3 } };

/** The sheet has the value and the stack edited, and a colleague has since saved THEIRS. */
async function outdatedSheet(t) {
  const server = await startServer(t, { flags: [] });
  await server.must("PATCH", "/content", { items: [GEM, { id: "opal", props: { size: 1 } }] });
  const exported = await server.must("GET", "/export?format=csv");
  const workbook = await fetch(`${server.adminUrl}/api/v1/export?format=xlsx`, {
    headers: { authorization: `Bearer ${adminKey}` },
  });
  const xlsx = new Uint8Array(await workbook.arrayBuffer());
  await server.must("PUT", "/items/gem", THEIRS);
  return { server, xlsx, csv: exported.replace(",5,2,", ",50,20,") };
}

test("what was saved since the export is a conflict, and is settled as asked", async (t) => {
  const { server, csv } = await outdatedSheet(t);
  const { status, body } = await server.http("POST", "/import?on_conflict=refuse", csv);
  const at = { row: 2, id: "gem" };
  assert.equal(status, 422);
  assert.deepEqual(body.report.conflicts, [
    { ...at, field: "name", current: "Ruby", sheet: "Gem", edited: false },
    { ...at, field: "value", current: 6, sheet: 50, edited: true },
    { ...at, field: "props.size", current: 3, edited: false },
    { ...at, field: "props.cut", sheet: "round", edited: false },
  ]);
  for (const [choice, result] of [
    ["keep", { ...THEIRS, stack: 20 }],
    ["merge", { ...THEIRS, value: 50, stack: 20 }],
    ["overwrite", { ...GEM, value: 50, stack: 20 }],
  ]) {
    await server.must("PUT", "/items/gem", THEIRS);
    await server.must("POST", `/import?on_conflict=${choice}`, csv);
    assert.deepEqual(await server.must("GET", "/items/gem"), result, choice);
  }
});

test("unless asked otherwise the sheet wins, and each conflict is a warning", async (t) => {
  const { server, csv } = await outdatedSheet(t);
  const { warnings, report } = await server.must("POST", "/import", csv);
  assert.deepEqual([warnings.length, report.conflict_count], [4, 4]);
  assert.match(warnings[0].message, /The name of "gem" has become "Ruby".*The sheet wins/);
  assert.deepEqual(await server.must("GET", "/items/gem"), { ...GEM, value: 50, stack: 20 });
});

test("a workbook, a loot sheet and `latch convert` find conflicts too", async (t) => {
  const { server, csv, xlsx } = await outdatedSheet(t);
  assert.equal(
    (await server.http("POST", "/import?dry_run=1", xlsx)).body.report.conflict_count,
    4,
  );

  const rows = [{ item: "gem" }, { item: "opal" }];
  await server.must("PUT", "/tables/loot", { rows });
  const loot = await server.must("GET", "/export?sheet=tables");
  await server.must("PUT", "/tables/loot", { rows: [...rows, { item: "gem", weight: 9 }] });
  const withoutFirstRow = loot.replace(/\r\n.*/, "");
  const [conflict] = (await server.http("POST", "/import", withoutFirstRow)).body.report.conflicts;
  assert.deepEqual([conflict.field, conflict.edited], ["rows", true]);

  const inFolder = scratchFolder(t);
  const [sheet, pack] = [inFolder("items.csv"), inFolder("pack.json")];
  writeFileSync(sheet, csv);
  writeFileSync(pack, JSON.stringify(await server.must("GET", "/content")));
  const warned = await runLatch(["convert", sheet, "--content", pack]);
  assert.deepEqual(JSON.parse(warned.stdout).items[0], { ...GEM, value: 50, stack: 20 });
  assert.match(warned.stderr, /The sheet wins/);
  const refusal = await runLatch(["convert", sheet, "--content", pack, "--on-conflict", "refuse"]);
  assert.equal(refusal.status, 1);
  assert.match(refusal.stderr, /row 2: The name of "gem" has become "Ruby" since this sheet/);
  const merged = await runLatch(["convert", sheet, "--content", pack, "--on-conflict", "merge"]);
  assert.deepEqual(JSON.parse(merged.stdout).items[0], { ...THEIRS, value: 50, stack: 20 });
});

test("a sheet without marks overwrites, and rows may be copied, cleared and added", async (t) => {
  const { server, csv } = await outdatedSheet(t);
  const [header, gem, opal] = csv.split("\r\n");
  const cleared = opal.replace(/[^,]+,/g, ",");
  const lines = [header, cleared, gem.replace("gem", "jade"), "onyx,Onyx"];
  const { changes, warnings } = await server.must("POST", "/import", lines.join("\n"));
  assert.deepEqual([changes.entries.map(({ id }) => id), warnings], [["jade", "onyx"], []]);
  assert.deepEqual((await server.must("GET", "/items/jade")).props, GEM.props);

  const slipped = await server.http("POST", "/import", `${header}\nonyx${",".repeat(18)}12`);
  assert.equal(slipped.body.errors[0].column, "latch_mark");

  await server.must("POST", "/import", csv.replace(/,\w+\r\n/g, "\r\n"));
  assert.deepEqual(await server.must("GET", "/items/gem"), { ...GEM, value: 50, stack: 20 });
});
