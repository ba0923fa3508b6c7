// How a node comes to its database, and what it says if it cannot.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { createDatabase, startPostgres } from "../support/postgres.mjs";
import { runLatch, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const password = "hunter/2 @%";
let postgres;
let database;

before(async () => {
  postgres = await startPostgres(null, { password });
  database = await createDatabase(postgres);
});
after(() => postgres.close());

const withPassword = (text) => database.url.replace("@", `:${encodeURIComponent(text)}@`);

async function refusal(url, env) {
  const ports = ["--game", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
  const { status, stdout, stderr } = await runLatch(["serve", "--database", url, ...ports], {
    env,
  });
  assert.equal(status, 1);
  assert.doesNotMatch(stdout + stderr, /hunter/);
  return stderr;
}

test("a missing or wrong password is refused, and never shown", async () => {
  assert.match(await refusal(database.url), /Set LATCH_DATABASE_PASSWORD/);
  const wrong = /password authentication failed/;
  assert.match(await refusal(database.url, { LATCH_DATABASE_PASSWORD: "hunter3" }), wrong);
  assert.match(await refusal(withPassword("hunter3")), wrong);
  assert.match(await refusal(database.url.replace("@", `:${password}@`)), /write @ as %40/);
});

test("a URL in the wrong place is refused without being shown", async () => {
  for (const before of [[], ["--data"], ["--peer"]]) {
    const { status, stderr } = await runLatch(["serve", ...before, withPassword("hunter3")]);
    assert.equal(status, 2);
    assert.match(stderr, /goes after --database/);
    assert.doesNotMatch(stderr, /hunter/);
  }
});

test("a node with another token secret than a running one's is refused", async (t) => {
  await startServer(t, { database: { url: withPassword(password) } });
  const env = { LATCH_DATABASE_PASSWORD: password, LATCH_TOKEN_SECRET: "hunter".repeat(8) };
  assert.match(await refusal(database.url, env), /LATCH_TOKEN_SECRET is not that of node \d+/);
});

test("a node outlasts a crash of the database, while one that starts then is refused", async (t) => {
  const file = join(postgres.folder, "latch-password");
  writeFileSync(file, `${password}\n`);
  const env = { LATCH_DATABASE_PASSWORD_FILE: file };
  const node = await startServer(t, { database: { url: withPassword("hunter3") }, env });
  const ada = await node.player("ada", "station");

  await postgres.stop("immediate");
  const actions = [{ type: "give", item: "pry_bar" }];
  const gift = node.must("POST", "/players/ada/actions", { actions });
  assert.match(await refusal(database.url, env), /port \d+ failed: Connection refused/);
  await postgres.start();
  await gift;
  await ada.until(() => ada.carried("pry_bar"));
  assert.equal(await database.sql("SELECT count(*) FROM instances WHERE player = 'ada'"), "1");
  await eventually(() => /database_lost[\s\S]*database_back/.test(node.stderr));
  assert.doesNotMatch(node.stdout + node.stderr, /hunter/);
});

test("rounds and the feed's numbers wait for the disk, even if the database's default is not to", async (t) => {
  const game = await createDatabase();
  await game.sql(`ALTER DATABASE ${game.name} SET synchronous_commit = off`);
  const node = await startServer(t, { database: game });
  t.after(() => game.drop());
  await game.sql(`
    CREATE TABLE seen (operation text, setting text);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO seen VALUES (TG_OP, current_setting('synchronous_commit')); RETURN NEW;
    END $$;
    CREATE TRIGGER noted AFTER INSERT OR UPDATE ON batches FOR EACH ROW EXECUTE FUNCTION note()`);
  await node.must("POST", "/players/ada/actions", { actions: [{ type: "give", item: "wire" }] });
  await node.must("GET", "/events");
  assert.equal(
    await game.sql("SELECT DISTINCT operation, setting FROM seen ORDER BY 1, 2"),
    "INSERT|on\nUPDATE|on",
  );
});

test("a commit whose wait for the standby is cancelled is not taken for saved", async (t) => {
  // PostgreSQL says so only by a warning, which this setting would hide.
  const lonely = await startPostgres(t, { settings: { client_min_messages: "error" } });
  const game = await createDatabase(lonely);
  const node = await startServer(null, { database: game });
  const awaitStandby = async (name) => {
    await lonely.sql(`ALTER SYSTEM SET synchronous_standby_names = '${name}'`);
    await lonely.sql("SELECT pg_reload_conf()");
  };
  const waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
  try {
    await awaitStandby("absent");
    await eventually(async () => await game.sql(`SELECT pg_cancel_backend(pid) ${waiting}`));
    await eventually(() => /canceling wait for synchronous replication/.test(node.stderr));
    await eventually(async () => await game.sql(`SELECT pid ${waiting}`));
  } finally {
    await awaitStandby("");
    await node.close();
  }
});
