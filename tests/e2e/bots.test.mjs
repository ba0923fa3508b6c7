import assert from "node:assert/strict";
import test from "node:test";
import { runLatch, startServer } from "../support/server.mjs";

test("bots fill a room, walk about and use what they find", async (t) => {
  const server = await startServer(t);
  const watcher = await server.player("watcher", "station");
  const flags = ["--game", server.game, "--room", "station", "--count", "6", "--seconds", "4"];
  const { status, stdout, stderr } = await runLatch(["bots", ...flags]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^6 of 6 bots played in station: [1-9]\d* moves, /);

  assert.equal(watcher.all("players").flatMap(({ joined }) => joined).length, 7);
  assert.ok(watcher.all("poses").length > 0);
  assert.ok(watcher.all("use", { outcome: "completed" }).length > 0);
  assert.equal((await runLatch(["audit", "--data", server.data])).status, 0);
});

test("bots that cannot play say why", async (t) => {
  const server = await startServer(t);
  const { status, stderr } = await runLatch(["bots", "--game", server.game, "--room", "nowhere"]);
  assert.equal(status, 1);
  assert.match(stderr, /nowhere/);
});
