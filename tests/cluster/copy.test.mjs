// `latch copy`, between a data folder and PostgreSQL.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { allPages, give, png, refused, signIn } from "../support/admin.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { createDatabase } from "../support/postgres.mjs";
import { root, runLatch, startServer } from "../support/server.mjs";
import { dump, sql } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";

const keepAll = ["--prune-history-after", "never", "--prune-keys-after", "36500d"];

async function newDatabase(t) {
  const database = await createDatabase();
  t.after(() => database.drop());
  return database;
}

async function copy(from, to) {
  const { status, stdout, stderr } = await runLatch(["copy", from, to]);
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /^Copied \d+ rows.\nThe audit is clean/);
  return stdout;
}

async function fails(args, cause, options) {
  const { status, stderr } = await runLatch(args, options);
  assert.equal(status, 1, stderr);
  assert.match(stderr, cause);
  return stderr;
}

/** Each row of the game, in no order. SQLite's own indexes are built afresh by a copy. */
async function rowsIn(data) {
  const own = /^INSERT INTO (ledger_index|player_index|receipt_keys|bookkeeping|sqlite_sequence)/;
  const rows = (await dump({ data }))
    .split("\n")
    .filter((row) => /^INSERT/.test(row) && !own.test(row));
  const kept =
    "SELECT timeline, pruned_through, usual_pruned_through, economy_since_ms FROM bookkeeping";
  return [...rows.sort(), await sql({ data }, kept)];
}

for (const fixture of readdirSync(join(root, "tests/fixtures")).filter((name) =>
  /^format-/.test(name),
))
  test(`${fixture} goes to PostgreSQL and back, row for row`, async (t) => {
    const folder = scratchFolder(t);
    mkdirSync(folder("old"));
    execFileSync("sqlite3", ["-bail", folder("old/latch.db")], {
      input: readFileSync(join(root, "tests/fixtures", fixture)),
    });
    const { url } = await newDatabase(t);
    await copy(folder("old"), url);
    await copy(url, folder("new"));
    await sql({ data: folder("old") }, "UPDATE objects SET item = NULL"); // Nothing reads it now.
    const rows = await rowsIn(folder("old"));
    assert.ok(rows.length > 10);
    assert.deepEqual(await rowsIn(folder("new")), rows);
  });

test("both databases have the same tables and columns, but for what each keeps for itself", async (t) => {
  const servers = await Promise.all(
    ["sqlite", "postgres"].map((store) => startServer(t, { store })),
  );
  const columns = {
    sqlite: `SELECT list.tbl_name || '.' || info.name
      FROM sqlite_schema AS list, pragma_table_info(list.name) AS info WHERE list.type = 'table'`,
    postgres: `SELECT table_name || '.' || column_name FROM information_schema.columns
      JOIN pg_tables ON (schemaname, tablename) = (table_schema, table_name)
      WHERE table_schema = current_schema()`,
  };
  const own = [
    /^(ledger_index|player_index|receipt_keys|sqlite_sequence)\./,
    /^(batches|counters|economy_changes|latch_format|leases|nodes)\./,
    /^(ledger|uses|money|emits|joins_and_leaves)\.(seq|batch|n)$/,
    /^(bookkeeping\.(filed|indexed|players_indexed)_through|objects\.item|players\.idle_since_ms)$/,
  ];
  const shared = async (server) =>
    (await sql(server, columns))
      .split("\n")
      .filter((column) => !own.some((pattern) => pattern.test(column)))
      .sort();
  const [ofSqlite, ofPostgres] = await Promise.all(servers.map(shared));
  assert.ok(ofSqlite.includes("instances.count"));
  assert.deepEqual(ofPostgres, ofSqlite);
});

/** What the API says of the past. */
async function told(server) {
  const lists = [
    "events?type=item,use,money,emit,join,leave&limit=70",
    "admin-log?limit=2",
    "players/ada/history?limit=70",
    "economy",
    "instances",
    "revisions",
  ];
  const pages = await Promise.all(lists.map((list) => allPages(server, `/${list}`)));
  const first = await server.must("GET", "/instances?limit=1");
  return [
    pages,
    first,
    await server.must("GET", `/instances/${first.data[0].id}/history`),
    await server.must("GET", "/audit"),
  ];
}

test("a game goes on after each move, with its cursors, accounts, keys, receipts and icons", async (t) => {
  const first = await startServer(t, { store: "sqlite" });
  const account = { name: "elo", password: "correct horse" };
  await first.must("POST", "/accounts", { ...account, role: "admin" });
  const { key } = await first.must("POST", "/keys", { name: "shop", role: "admin" });
  const icon = await first.must("POST", "/icons", png);
  const odd = { type: "emit", name: "note", data: { text: 'tab\t, line\n, \\N, "é" and 🙂' } };
  const order = (server, number) =>
    server.http(
      "POST",
      "/players/ada/actions",
      { actions: [...give("wire").actions, ...Array(9).fill(odd)] },
      { key, headers: { "idempotency-key": `order-${number}` } },
    );
  for (let number = 0; number < 30; number++)
    assert.equal((await order(first, number)).status, 200);

  const database = await newDatabase(t);
  const data = scratchFolder(t)("back");
  const moves = [
    [first.data, database.url, { store: "postgres", database, flags: keepAll }],
    [database.url, data, { store: "sqlite", flags: ["--data", data, ...keepAll] }],
  ];
  let server = first;
  for (const [from, to, options] of moves) {
    const before = await told(server);
    const { cursor } = await server.must("GET", "/events?after=now");
    await server.stop();
    await copy(from, to);
    server = await startServer(t, options);
    assert.deepEqual(await told(server), before);
    await signIn(server, account);
    assert.equal((await server.http("GET", `/icons/${icon.id}`)).status, 200);
    assert.equal((await order(server, 7)).headers.get("idempotent-replayed"), "true");

    assert.equal((await order(server, `at-${options.store}`)).status, 200);
    await server.must("PUT", `/items/gem_${options.store}`, {});
    const { data: events } = await server.must("GET", `/events?after=${cursor}`);
    const seqOf = (text) => Number(text.split("-")[1]);
    assert.equal(seqOf(events[0].cursor), seqOf(cursor) + 1);
    assert.equal(events.filter(({ name }) => name === "note").length, 9);
  }
  await server.stop();
});

test("a history that was pruned moves too, with its expired cursors", async (t) => {
  const first = await startServer(t, { store: "sqlite" });
  const { cursor: expired } = await first.must("GET", "/events?limit=1");
  await first.restart({ flags: ["--prune-history-after", "1ms"] });
  await eventually(async () => (await first.must("GET", "/events")).data.length === 0);
  const { cursor } = await first.must("GET", "/events");
  await first.stop();
  const database = await newDatabase(t);
  await copy(first.data, database.url);
  const second = await startServer(t, { database, flags: keepAll });
  await refused(second.http("GET", `/events?after=${expired}`), 410, "cursor_expired");
  await second.must("POST", "/players/ada/actions", give("wire"));
  assert.deepEqual(
    (await second.must("GET", `/events?after=${cursor}`)).data.map(({ item }) => item),
    ["wire"],
  );
  await second.stop();
  await copy(database.url, scratchFolder(t)("back"));
});

test("a source that is in use, or a target that has a game, is refused and left alone", async (t) => {
  const [folder, node] = await Promise.all(
    ["sqlite", "postgres"].map((store) => startServer(t, { store })),
  );
  const empty = await newDatabase(t);
  const fresh = scratchFolder(t)("fresh");
  await fails(["copy", folder.data, empty.url], /The source: Another server is using/);
  await fails(
    ["copy", node.database.url, fresh],
    /The source: .* in use by node 1 at .*Nothing was copied/,
  );
  await fails(["new-timeline", ...node.storeFlags], /in use by node 1/);
  await folder.stop();
  await fails(["copy", folder.data, node.database.url], /The target: .* in use by node/);
  await node.stop();
  await fails(["copy", folder.data, node.database.url], /The target: .* has a game already/);
  await fails(["copy", node.database.url, folder.data], /The target: .* has a game already/);
  await fails(["copy", empty.url, fresh], /The source: There is no game/);
  await fails(["copy", fresh, empty.url], /The source: There is no database/);
  await fails(["copy", fresh, fresh], /are the same/);
  const mistyped = empty.url.replace("postgres://latch", "postgress://latch:hush");
  assert.doesNotMatch(await fails(["copy", folder.data, mistyped], /must be a URL/), /hush/);
  assert.match((await runLatch(["copy", fresh])).stderr, /TO is missing/);
  assert.ok(!existsSync(fresh));
  assert.equal(await empty.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
});

test("a copy that fails part of the way leaves no game, and can be made again", async (t) => {
  const node = await startServer(t, { store: "postgres" });
  await node.stop();
  const fresh = scratchFolder(t)("fresh");
  await sql(node, "ALTER TABLE economy_days ADD COLUMN unknown text");
  await fails(["copy", node.database.url, fresh], /The target: .*unknown/);
  assert.deepEqual(readdirSync(fresh), ["lock"]);
  await sql(node, "ALTER TABLE economy_days DROP COLUMN unknown");
  await copy(node.database.url, fresh);

  const database = await newDatabase(t);
  await sql({ data: fresh }, "ALTER TABLE economy_days ADD COLUMN unknown text");
  await fails(["copy", fresh, database.url], /The target: .*unknown/);
  assert.equal(await database.sql("SELECT count(*) FROM instances"), "0");
  await sql(
    { data: fresh },
    "ALTER TABLE economy_days DROP COLUMN unknown; UPDATE instances SET count = 9",
  );
  const { status, stdout } = await runLatch(["copy", fresh, database.url]);
  assert.equal(status, 1);
  assert.match(stdout, /wrong_count.*The source has those differences too/s);
  assert.equal(await database.sql("SELECT min(count) FROM instances"), "9");
});
