// Taking back one save, and what a whole restore would discard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";

/** Saves each version in turn, and gives the revision of the second. */
async function saveAll(server, path, versions) {
  const revisions = [];
  for (const version of versions)
    revisions.push((await server.must("PUT", path, version)).revision);
  return revisions[1];
}

async function read(server, path) {
  const { id: _, ...fields } = await server.must("GET", path);
  return fields;
}

const row = (item, weight = 1, count = 1) => ({ item, weight, count });
const rows = (...all) => ({ rows: all });
const spawns = (...ids) => ({ spawns: ids.map((id) => ({ id, pos: [0, 0, 0] })) });
const [lamp, wire, drum] = ["lamp", "wire", "drum"].map((item) => row(item));

// Before the save, after it, after a later one, and once the save is undone.
const MERGES = [
  ["items", { value: 1 }, { value: 2 }, { value: 2, stack: 5 }, { value: 1, stack: 5 }],
  ["items", { value: 1 }, {}, { type: "tool" }, { value: 1, type: "tool" }],
  ["items", {}, { props: { a: 1 } }, { props: { a: 1, b: 2 } }, { props: { b: 2 } }],
  ["items", { tags: ["A"] }, { tags: ["B"] }, { tags: ["B", "C"] }, { tags: ["A", "C"] }],
  ["items", {}, { tags: ["A", "B"] }, { tags: ["B"] }, {}],
  ["tables", rows(lamp), rows(row("lamp", 9)), rows(row("lamp", 9, 3)), rows(row("lamp", 1, 3))],
  [
    "tables",
    rows(lamp, wire),
    rows(lamp, row("wire", 9)),
    rows(drum, lamp, row("wire", 9)),
    rows(drum, lamp, wire),
  ],
  ["tables", rows(lamp, lamp), rows(lamp), rows(lamp, drum), rows(lamp, lamp, drum)],
  [
    "layouts",
    spawns("a", "b", "c"),
    spawns("a", "c"),
    spawns("a", "c", "d"),
    spawns("a", "b", "c", "d"),
  ],
  ["layouts", spawns("a", "b"), spawns("b", "a"), spawns("b", "a", "c"), spawns("a", "c", "b")],
];

test("an undo takes back one save, and keeps what later ones did", async (t) => {
  const server = await startServer(t);
  for (const [index, [collection, before, after, later, undone]] of MERGES.entries()) {
    const path = `/${collection}/case_${index}`;
    const revision = await saveAll(server, path, [before, after, later]);
    const tried = await server.must("POST", `/revisions/${revision}/undo?dry_run=1`);
    assert.deepEqual([tried.changes.changed, await read(server, path)], [1, later]);
    await server.must("POST", `/revisions/${revision}/undo`);
    assert.deepEqual(await read(server, path), undone, path);
    await server.http("POST", `/revisions/${revision}/undo`);
    assert.deepEqual(await read(server, path), undone, `${path}, twice`);
  }
});

test("a field that a later save changed too is shown, and settled only as asked", async (t) => {
  const server = await startServer(t);
  const versions = [{ value: 5 }, { value: 50, stack: 9 }, { value: 60, stack: 9 }];
  const undo = `/revisions/${await saveAll(server, "/items/gem", versions)}/undo`;
  const { status, body } = await server.http("POST", undo);
  assert.equal(status, 412);
  assert.deepEqual(body.conflicts, [
    { collection: "items", id: "gem", path: "value", before: 5, after: 50, current: 60 },
  ]);
  assert.deepEqual(await read(server, "/items/gem"), versions[2]);
  await server.must("POST", `${undo}?on_conflict=keep`);
  assert.deepEqual(await read(server, "/items/gem"), { value: 60 });
  await server.must("POST", `${undo}?on_conflict=overwrite`);
  assert.deepEqual(await read(server, "/items/gem"), { value: 5 });

  const added = await saveAll(server, "/tables/loot", [
    rows(lamp),
    rows(lamp, wire),
    rows(lamp, row("wire", 4)),
  ]);
  assert.equal(
    (await server.http("POST", `/revisions/${added}/undo`)).body.conflicts[0].path,
    "rows",
  );
});

test("what a save added is archived, unless it has been edited or is needed", async (t) => {
  const server = await startServer(t);
  const add = async (id) =>
    `/revisions/${(await server.must("PUT", `/items/${id}`, {})).revision}/undo`;
  const [plain, edited, needed] = [await add("plain"), await add("edited"), await add("needed")];
  await server.must("PUT", "/items/edited", { value: 3 });
  await server.must("PUT", "/tables/loot", rows(row("needed")));

  const { revision } = await server.must("POST", plain);
  assert.deepEqual(await read(server, "/items/plain"), { archived: true });
  await server.must("POST", `/revisions/${revision}/undo`);
  assert.deepEqual(await read(server, "/items/plain"), {});
  await refused(server.http("POST", edited), 412, "stale");
  const { status, body } = await server.http("POST", needed);
  assert.deepEqual([status, body.errors[0].path], [422, "tables.loot.rows[0].item"]);
});

test("rules are undone field by field, from an empty database too", async (t) => {
  const server = await startServer(t, { flags: [] });
  await server.must("PUT", "/rules", { rules: { interactor: { reach_m: 3 } } });
  await server.must("PUT", "/rules", { rules: { interactor: { reach_m: 3 }, stash_slots: 7 } });
  await server.must("POST", "/revisions/1/undo");
  assert.deepEqual((await server.must("GET", "/rules")).rules, { stash_slots: 7 });
  for (const number of ["0", "99", "abc", "9".repeat(30)])
    await refused(server.http("POST", `/revisions/${number}/undo`), 404, "not_found");
  await refused(server.http("POST", "/revisions/1/undo?on_conflict=yes"), 400, "bad_request");
  const headers = { "if-match": '"1"' };
  await refused(server.http("POST", "/revisions/2/undo", undefined, { headers }), 412, "stale");
});

test("a restore's dry run names whose saves it would discard", async (t) => {
  const server = await startServer(t);
  for (const [name, values] of [
    ["ann", [1, 2]],
    ["bo", [3]],
  ]) {
    const { key } = await server.must("POST", "/keys", { name, role: "designer" });
    for (const value of values) await server.must("PUT", "/items/gem", { value }, { key });
  }
  const authorOf = async (number) => (await server.must("GET", `/revisions/${number}`)).author;
  assert.deepEqual((await server.must("POST", "/revisions/1/restore?dry_run=1")).discards, [
    { author: await authorOf(4), saves: 1 },
    { author: await authorOf(2), saves: 2 },
  ]);
  assert.deepEqual((await server.must("POST", "/revisions/4/restore?dry_run=1")).discards, []);
});
