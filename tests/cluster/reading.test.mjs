// Reading from PostgreSQL, and the commands that an operator runs beside its nodes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { give, refused, signIn } from "../support/admin.mjs";
import { startCluster } from "../support/cluster.mjs";
import { createDatabase, startPostgres } from "../support/postgres.mjs";
import { runLatch, startServer } from "../support/server.mjs";
import { backUp } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";

test("`admin` resets a password on running nodes, and ends its sessions", async (t) => {
  const { nodes } = await startCluster(t, { nodes: 2 });
  const account = { name: "ada", password: "correct horse" };
  await nodes[0].must("POST", "/accounts", { ...account, role: "admin" });
  const session = await signIn(nodes[1], account);
  const env = { LATCH_ADMIN_PASSWORD: "battery staple" };
  const { status, stderr } = await runLatch(["admin", "ada", ...nodes[0].storeFlags], { env });
  assert.equal(status, 0, stderr);
  await eventually(async () => (await session.http("GET", "/status")).status === 401);
  await signIn(nodes[1], { ...account, password: env.LATCH_ADMIN_PASSWORD });
});

test("backups are left to PostgreSQL, and a new timeline expires cursors after a restore", async (t) => {
  const server = await startServer(t, { store: "postgres" });
  assert.match(
    (await refused(server.http("POST", "/backups"), 404, "not_found")).message,
    /pg_dump/,
  );
  const ports = ["--game", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
  for (const command of [
    ["backup"],
    ["restore", "x.db"],
    ["serve", "--backup-every", "1h", ...ports],
  ]) {
    const { status, stderr } = await runLatch([...command, ...server.storeFlags]);
    assert.equal(status, 1);
    assert.match(stderr, /PostgreSQL's own tools/);
  }

  const { cursor } = await server.must("GET", "/events?after=now");
  const restore = await backUp(server);
  await server.must("POST", "/players/ada/actions", give("wire"));
  await server.stop();
  await restore();
  await server.start();
  await refused(server.http("GET", `/events?after=${cursor}`), 410, "cursor_expired");
  assert.deepEqual((await server.must("GET", "/instances?player=ada")).data, []);
});

test("what was read is not told until the standby has it", async (t) => {
  const postgres = await startPostgres(null);
  t.after(() => postgres.close());
  const database = await createDatabase(postgres);
  await (await startServer(t, { database })).stop();
  const standby = await startPostgres(null, { standbyOf: postgres });
  t.after(() => standby.close());
  await standby.stop();
  await postgres.sql(
    "ALTER SYSTEM SET synchronous_standby_names = standby; SELECT pg_reload_conf()",
  );
  await eventually(() => postgres.sql("SHOW synchronous_standby_names"));

  const audit = runLatch(["audit", "--database", database.url]);
  // The audit has a temporary table, which would wait too. This is how every other query ends.
  const plain = database.sql(
    "BEGIN; SELECT count(*) FROM rooms; SELECT wait_for_standby(); COMMIT",
  );
  const waiting = "SELECT query FROM pg_stat_activity WHERE wait_event = 'SyncRep' ORDER BY 1";
  await eventually(async () =>
    /^COMMIT\nSELECT wait_for_standby/.test(await postgres.sql(waiting)),
  );
  await standby.start();
  assert.equal(await plain, "1");
  assert.match((await audit).stdout, /is clean/);
});
