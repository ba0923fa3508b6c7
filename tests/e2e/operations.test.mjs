// Running a server: starting, stopping, a full disk, retention, the audit, backup and restore.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { scratchFolder } from "../support/folder.mjs";
import { runLatch, startServer } from "../support/server.mjs";
import { sql, sqliteOnly } from "../support/stored.mjs";
import { eventually, within } from "../support/wait.mjs";

const giveWire = { actions: [{ type: "give", item: "wire", to: { type: "stash" } }] };
const give = (server, player) => server.must("POST", `/players/${player}/actions`, giveWire);
const players = async (server) =>
  (await server.must("GET", "/players?limit=1000")).data.map(({ id }) => id);
const run = (server, ...args) => runLatch([...args, ...server.storeFlags]);

const ofFolder = sqliteOnly("it is about the data folder's files");

async function assertAuditClean(server) {
  const { status, stdout, stderr } = await run(server, "audit");
  assert.equal(status, 0, stdout + stderr);
}

test("a second server on one folder is refused, and the first goes on", ofFolder, async (t) => {
  const server = await startServer(t);
  const second = await run(server, "serve", "--game", "127.0.0.1:0", "--admin", "127.0.0.1:0");
  assert.equal(second.status, 1);
  assert.match(second.stderr, /Another server is using the data folder/);
  await give(server, "ada");
});

test("a busy port is explained, and the demo is whole on the next try", ofFolder, async (t) => {
  const server = await startServer(t, { flags: [] });
  const data = scratchFolder(t)("made/on/demand");
  for (const [game, admin] of [
    [server.game, "127.0.0.1:0"],
    ["127.0.0.1:0", server.admin],
  ]) {
    const { status, stdout, stderr } = await runLatch([
      "serve",
      "--demo",
      "--data",
      data,
      "--game",
      game,
      "--admin",
      admin,
    ]);
    assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
    assert.match(stderr, /in use/);
  }
  await server.restart({ flags: ["--demo", "--data", data] });
  await server.guest("Ada", "station");
  await server.stop();
});

test("--demo leaves a database with content alone", async (t) => {
  const server = await startServer(t);
  await server.must("DELETE", "/rooms/station");
  await server.restart();
  assert.deepEqual((await server.must("GET", "/rooms")).data, []);
  assert.equal((await server.must("GET", "/revisions")).data.length, 1);
});

test("SIGTERM saves, tells the clients and exits 0, however often it comes", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await ada.must("move", { pos: [0.25, 0, -3] });
  server.process.kill("SIGINT");
  server.process.kill("SIGTERM");
  await server.stop();
  await ada.next("closing", { reason: "shutdown" });
  assert.ok(!existsSync(join(server.data, "latch.db-wal")));

  await server.start();
  const saved = await server.must("GET", "/players/ada");
  assert.deepEqual([saved.instances[0].item, saved.pos], ["pry_bar", [0.25, 0, -3]]);
});

test(
  "a disk that fills stops the server, which has said nothing that it did not save",
  ofFolder,
  async (t) => {
    const server = await startServer(t, { wrapper: ["prlimit", "--fsize=1000000"] });
    const acknowledged = [];
    await assert.rejects(async () => {
      for (let i = 0; i < 500; i++) {
        await give(server, `p${i}`);
        acknowledged.push(`p${i}`);
      }
    }, /fetch failed/);
    assert.equal(await within(server.exited, "the server to end"), 1);
    assert.match(server.stderr, /error .*disk/);

    await server.start({ wrapper: [] });
    assert.ok(acknowledged.length > 0);
    assert.deepEqual(await players(server), acknowledged.sort());
    await assertAuditClean(server);
  },
);

test("retention prunes the feed, and the audit still adds up", async (t) => {
  const server = await startServer(t);
  const { cursor } = await server.must("GET", "/events?limit=1");
  await give(server, "ada");
  await server.restart({ flags: ["--prune-history-after", "1ms"] });
  await eventually(async () => (await server.must("GET", "/events")).data.length === 0);
  assert.equal((await server.http("GET", `/events?after=${cursor}`)).body.reason, "cursor_expired");
  await assertAuditClean(server);
});

test("`audit` names what was damaged on purpose, and exits 1", async (t) => {
  const server = await startServer(t);
  const [wire] = (await give(server, "ada")).instances;
  await server.stop();
  await sql(server, `UPDATE instances SET count = 9 WHERE id = '${wire.id}'`);

  const { status, stdout } = await run(server, "audit");
  assert.equal(status, 1);
  assert.match(
    stdout,
    new RegExp(`^wrong_count: instance ${wire.id}: It has 9 of wire; the ledger says 1`),
  );
  await server.start();
  assert.deepEqual(
    JSON.parse((await run(server, "audit", "--json")).stdout),
    await server.must("GET", "/audit"),
  );

  const missing = await runLatch(["audit", "--data", scratchFolder(t)("none")]);
  assert.equal(missing.status, 1);
  assert.match(missing.stderr, /There is no database/);
});

test(
  "a backup taken under writes restores whole, also over a crashed server",
  ofFolder,
  async (t) => {
    const server = await startServer(t);
    await give(server, "before");
    let backup;
    const copying = run(server, "backup").then((result) => {
      backup = result;
    });
    for (let i = 0; !backup && i < 500; i++) await give(server, `during${i}`);
    await copying;
    assert.equal(backup.status, 0, backup.stderr);
    await give(server, "after");

    const [{ file }] = (await server.must("GET", "/backups")).data;
    assert.equal(backup.stdout, `${join(server.data, "backups", file)}\n`);
    assert.match((await run(server, "restore", file)).stderr, /Another server is using/);
    await server.kill();
    const restored = await run(server, "restore", file);
    assert.equal(restored.status, 0, restored.stderr);
    await server.start();
    assert.deepEqual(
      (await players(server)).filter((id) => !id.startsWith("during")),
      ["before"],
    );
    await assertAuditClean(server);

    await server.stop();
    assert.equal(
      (await run(server, "restore", /kept as (.*)\.\n/.exec(restored.stdout)[1])).status,
      0,
    );
    await server.start();
    assert.ok((await players(server)).includes("after"));
  },
);

test("a backup to a file starts a server in a new folder", ofFolder, async (t) => {
  const file = scratchFolder(t);
  const server = await startServer(t);
  await give(server, "ada");
  assert.equal((await run(server, "backup", file("copy.db"))).status, 0);
  assert.match((await run(server, "backup", file("copy.db"))).stderr, /exists already/);
  assert.equal((await runLatch(["restore", file("copy.db"), "--data", file("new")])).status, 0);
  await server.restart({ flags: ["--data", file("new")] });
  assert.deepEqual(await players(server), ["ada"]);
  await server.stop();
});

test(
  "scheduled backups keep the newest, and a restart does not bring one forward",
  ofFolder,
  async (t) => {
    const server = await startServer(t, {
      flags: ["--backup-every", "50ms", "--backups-kept", "2"],
    });
    await eventually(() => server.stderr.match(/backup: Made/g)?.length >= 4);
    await server.stop();
    const newest = server.stderr.match(/(?<=backup: Made )\S+/g).slice(-2);
    await server.start({ flags: ["--backup-every", "1d"] });
    await server.must("GET", "/backups");
    await server.stop();
    assert.deepEqual(readdirSync(join(server.data, "backups")).sort(), newest);
  },
);
