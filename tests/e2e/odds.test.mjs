// The odds of a table over HTTP, as it is saved and as it is being typed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";

const content = {
  items: [{ id: "gem" }, { id: "scrap", stack: 10 }],
  tables: [
    { id: "rare", rows: [{ item: "gem" }, {}] },
    {
      id: "crate",
      rows: [
        { weight: 2, item: "scrap", count: { random: [1, 5] } },
        { table: "rare", count: 2 },
        {},
      ],
    },
  ],
};

async function serverWithTables(t) {
  const server = await startServer(t, { flags: [] });
  await server.must("PATCH", "/content", content);
  return server;
}

test("a saved table tells each item's chance and expected count", async (t) => {
  const server = await serverWithTables(t);
  assert.deepEqual(await server.must("GET", "/tables/crate/odds"), {
    data: [
      { item: "gem", chance: 0.1875, expected: 0.25 },
      { item: "scrap", chance: 0.5, expected: 1.5 },
    ],
    exact: true,
  });
  await refused(server.http("GET", "/tables/gem/odds"), 404, "not_found");
});

test("a draft stands in for the saved table, and leaves no trace", async (t) => {
  const server = await serverWithTables(t);
  const traces = async () => [
    await server.must("GET", "/content"),
    await server.must("GET", "/admin-log"),
  ];
  const before = await traces();
  const sameKey = { headers: { "idempotency-key": "typing" } };
  for (const [id, count] of [
    ["crate", 1],
    ["unsaved", 2],
  ]) {
    const rows = [{ table: "rare", count, when: [{ type: "has_item", item: "gem" }] }];
    assert.deepEqual(await server.must("POST", `/tables/${id}/odds`, { rows }, sameKey), {
      data: [{ item: "gem", chance: 1 - 0.5 ** count, expected: count / 2 }],
      exact: false,
    });
  }
  assert.deepEqual(await traces(), before);
});

test("a draft's fault is told by its path", async (t) => {
  const server = await serverWithTables(t);
  const ask = (body) => server.http("POST", "/tables/rare/odds", body);
  for (const [row, path, words] of [
    [{ table: "crate" }, "rows[1].table", /rare → crate → rare/],
    [{ table: "crat" }, "rows[1].table", /no table "crat"/],
    [{ weight: -1 }, "rows[1].weight", /0/],
  ]) {
    const { errors } = await refused(ask({ rows: [{}, row] }), 422, "invalid_content");
    assert.equal(errors[0].path, path);
    assert.match(errors[0].message, words);
  }
  for (const body of ["", "{", "[]"]) await refused(ask(body), 400, "bad_request");
});
