// A PostgreSQL database that an earlier version wrote opens whole.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { signIn } from "../support/admin.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { createDatabase } from "../support/postgres.mjs";
import { makeToken, root, runLatch, startServer } from "../support/server.mjs";

const keepAll = ["--prune-history-after", "never", "--prune-keys-after", "36500d"];

/** A node on the fixture of that format. */
async function open(t, format) {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const migrations = readdirSync(join(root, "migrations/postgres")).sort().slice(0, format);
  const database = await createDatabase();
  await database.sql(
    [
      ...migrations.map((name) => read(`migrations/postgres/${name}`)),
      read(`tests/fixtures/postgres-format-${format}.sql`),
      // So that its node has expired, whatever this machine's clock says.
      "UPDATE nodes SET expires_ms = 0",
    ].join("\n"),
  );
  const node = await startServer(t, { database, flags: keepAll });
  t.after(() => database.drop());
  return node;
}

test("format 3", async (t) => {
  const node = await open(t, 3);
  const list = async (path) => (await node.must("GET", path)).data;

  // The last round before the kill had no place in the feed yet, and was not in the totals.
  const events = await list("/events?after=f9d5b7336118043b-37");
  assert.deepEqual(
    events.map(({ cursor, type }) => `${cursor.split("-")[1]} ${type}`),
    ["38 item", "39 money", "40 emit"],
  );
  assert.equal((await node.must("GET", "/economy/currencies/credits")).exists, 283);

  // Both requests were answered before the dump, so neither may act again.
  const fay = await node.player("fay", "plaza");
  const { id } = fay.carried("coin");
  await fay.must("drop", { instance: id, count: 2, idempotency_key: "drop-1" });
  const actions = [
    { type: "give", item: "gem" },
    { type: "adjust", attribute: "credits", by: 40 },
    { type: "emit", name: "paid" },
  ];
  const once = { headers: { "idempotency-key": "order-2" } };
  await node.must("POST", "/players/fay/actions", { actions }, once);
  const { instances, attributes } = await node.must("GET", "/players/fay");
  assert.deepEqual(instances.map(({ item, count }) => `${count} ${item}`).sort(), [
    "1 gem",
    "3 coin",
  ]);
  assert.equal(attributes.credits, 40);
  assert.ok([...fay.objects.values()].some(({ instance }) => instance?.count === 2));
  assert.equal((await node.must("GET", "/rooms/plaza")).vars.visits, 1);

  await node.must("POST", "/players/fay/actions", { actions: [{ type: "take", item: "coin" }] });
  assert.deepEqual(
    (await list(`/instances/${id}/history`)).map(({ kind }) => kind),
    ["create", "split", "destroy"],
  );

  const bank = await node.must("GET", "/stores/guild/Red%20Hand");
  assert.deepEqual(bank.instances[1].vars, { maker: "Ada", wear: 0.5 });
  assert.deepEqual(Object.values((await node.must("GET", "/stores/mail/dee")).senders), ["ada"]);
  assert.equal((await node.must("GET", "/players/steam:77")).id, "guest-1mbg7hczze8kb8211");
  const token = await makeToken({ sub: "bob" });
  const hello = await (await node.connect()).request("hello", { protocol: 1, token });
  assert.equal(hello.reason, "banned");

  await signIn(node, { name: "sam", password: "correct horse battery" });
  assert.equal((await list("/keys"))[0].name, "exchange");
  assert.equal((await node.http("GET", "/icons/002263415958ebd41fcc964ba233bb97")).status, 200);
  assert.equal((await node.must("GET", "/revisions/1")).pack.items[0].name, "Coin");
  assert.equal((await node.must("PUT", "/items/ruby", {})).revision, 7);
  assert.deepEqual((await node.must("GET", "/audit")).differences, []);

  await node.stop();
  const copied = await runLatch(["copy", node.database.url, scratchFolder(t)("back")]);
  assert.equal(copied.status, 0, copied.stdout + copied.stderr);
});
