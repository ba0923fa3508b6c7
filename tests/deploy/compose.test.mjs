// What compose.yaml makes of a .env file, as Compose itself works it out. It needs no engine.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import { scratchFolder } from "../support/folder.mjs";
import { root, startServer } from "../support/server.mjs";

const hasPlugin = spawnSync("docker", ["compose", "version"]).status === 0;
const [program, ...subcommand] = hasPlugin ? ["docker", "compose"] : ["docker-compose"];

/** The variables of Latch's container. With no `settings` there is no .env. */
function variablesWith(t, settings) {
  const file = scratchFolder(t);
  file("compose.yaml", readFileSync(`${root}deploy/compose.yaml`));
  file(".env", settings?.join("\n"));
  const config = execFileSync(program, [...subcommand, "config", "--format", "json"], {
    cwd: file(""),
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
  });
  return JSON.parse(config).services.latch.environment;
}

test("Caddy is trusted, and the public address follows the domain", (t) => {
  const plain = variablesWith(t);
  assert.deepEqual([plain.LATCH_TRUSTED_PROXIES, plain.LATCH_PUBLIC_URL], ["172.29.74.2", ""]);

  const named = variablesWith(t, ["LATCH_DOMAIN=play.example.com", "LATCH_NETWORK=10.9.8"]);
  assert.equal(named.LATCH_TRUSTED_PROXIES, "10.9.8.2");
  assert.equal(named.LATCH_PUBLIC_URL, "https://play.example.com");
});

test("what .env sets reaches the server", async (t) => {
  const env = variablesWith(t, [
    "LATCH_DOMAIN=play.example.com",
    "LATCH_PUBLIC_URL=https://admin.example.com",
    "LATCH_TRUSTED_PROXIES=192.0.2.1,10.0.0.0/8",
    "LATCH_TICK_HZ=20",
  ]);
  assert.equal(env.LATCH_TRUSTED_PROXIES, "172.29.74.2,192.0.2.1,10.0.0.0/8");
  assert.equal(env.LATCH_TICK_HZ, "20");

  const server = await startServer(t, { env });
  await server.stop();
  assert.match(server.stdout, /https:\/\/admin\.example\.com\/#\/setup/);
});
