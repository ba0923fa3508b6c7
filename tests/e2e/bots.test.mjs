import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import test from "node:test";
import { binary, runLatch, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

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
  assert.equal((await runLatch(["audit", ...server.storeFlags])).status, 0);
});

test("bots shop and trade in a game that offers it", async (t) => {
  const server = await startServer(t, { flags: ["--example", "outpost"] });
  // They start beside the trader, so that the test need not wait for them to find it.
  const hub = await server.must("GET", "/layouts/outpost");
  await server.must("PUT", "/layouts/outpost", {
    ...hub,
    spawns: [{ id: "gate", pos: [-6.5, 0, 6] }],
  });
  const flags = ["--game", server.game, "--room", "outpost", "--count", "24", "--guests"];
  const bots = spawn(binary, ["bots", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => bots.kill("SIGKILL"));
  const report = text(bots.stdout);
  const events = async (query) => (await server.must("GET", `/events?limit=500&${query}`)).data;
  // Several of each, so that the bots have heard of the first by the time that they are stopped.
  await eventually(async () => {
    const bought = (await events("type=use")).filter(({ option }) => option.startsWith("buy_"));
    const traded = (await events("type=money")).filter(({ cause }) => cause === "trade");
    return bought.length >= 3 && traded.length >= 6;
  }, "purchases and trades");
  bots.kill("SIGINT");
  assert.match(await report, /^24 of 24 bots played .* [1-9]\d* purchases, [1-9]\d* trades\n/);
  assert.equal((await runLatch(["audit", ...server.storeFlags])).status, 0);
});

test("bots that cannot play say why", async (t) => {
  const server = await startServer(t);
  const { status, stderr } = await runLatch(["bots", "--game", server.game, "--room", "nowhere"]);
  assert.equal(status, 1);
  assert.match(stderr, /nowhere/);
});
