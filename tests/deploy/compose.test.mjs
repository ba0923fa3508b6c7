// What compose.yaml makes of a .env file, as Compose itself works it out. It needs no engine.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";
import { startCluster } from "../support/cluster.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { startPostgres } from "../support/postgres.mjs";
import { root, startServer, tokenSecret } from "../support/server.mjs";

const hasPlugin = spawnSync("docker", ["compose", "version"]).status === 0;
const [program, ...subcommand] = hasPlugin ? ["docker", "compose"] : ["docker-compose"];

/** With no `settings` there is no .env. */
function servicesWith(t, settings, flags = []) {
  const file = scratchFolder(t);
  file("compose.yaml", readFileSync(`${root}deploy/compose.yaml`));
  file(".env", settings?.join("\n"));
  const config = execFileSync(program, [...subcommand, ...flags, "config", "--format", "json"], {
    cwd: file(""),
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
  });
  return JSON.parse(config).services;
}

const variablesWith = (t, settings) => servicesWith(t, settings).latch.environment;
const clusterWith = (t, settings) => servicesWith(t, settings, ["--profile", "cluster"]);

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

test("the cluster's HAProxy is trusted, knows each node, and accepts its configuration", (t) => {
  assert.deepEqual(Object.keys(servicesWith(t)), ["latch"]);
  const { cluster, node1, node2, node3 } = clusterWith(t, ["LATCH_NETWORK=10.9.8"]);
  const addressOf = (service) => service.networks.default.ipv4_address;
  for (const [i, node] of [node1, node2, node3].entries()) {
    assert.equal(node.environment.LATCH_TRUSTED_PROXIES, addressOf(cluster));
    assert.equal(node.environment.LATCH_PEER, `${addressOf(node)}:7422`);
    assert.equal(cluster.environment[`NODE${i + 1}_GAME`], `${addressOf(node)}:7420`);
    assert.equal(cluster.environment[`NODE${i + 1}_ADMIN`], `${addressOf(node)}:7421`);
  }
  execFileSync("haproxy", ["-c", "-f", `${root}deploy/cluster/haproxy.cfg`], {
    env: { PATH: `${process.env.PATH}:/usr/sbin`, ...cluster.environment },
  });
});

test("the cluster's secrets are made once, and its nodes start with them", async (t) => {
  const file = scratchFolder(t);
  function makeSecrets(settings) {
    const { entrypoint, environment } = clusterWith(t, settings).secrets;
    const [shell, ...args] = entrypoint.map((word) => word.replaceAll("$$", "$"));
    execFileSync(shell, args, { cwd: file(""), env: { PATH: process.env.PATH, ...environment } });
    return ["token-secret", "database-password"].map((name) => readFileSync(file(name), "utf8"));
  }
  const [secret, password] = makeSecrets();
  assert.match(`${secret} ${password}`, /^[0-9a-f]{64} [0-9a-f]{64}$/);
  assert.deepEqual(makeSecrets(), [secret, password]);
  const settings = [`LATCH_TOKEN_SECRET=${tokenSecret}`];
  assert.deepEqual(makeSecrets(settings), [tokenSecret, password]);

  const variables = JSON.stringify(clusterWith(t, settings).node1.environment);
  const env = JSON.parse(variables.replaceAll("/secrets/", `${file("")}/`));
  const postgres = await startPostgres(t, { password });
  const { nodes } = await startCluster(null, {
    nodes: 1,
    postgres,
    flags: ["--peer", "127.0.0.1:0"],
    env,
  });
  await nodes[0].player("ada", "outpost").finally(() => nodes[0].close());
});
