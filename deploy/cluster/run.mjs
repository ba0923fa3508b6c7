// make run-cluster: PostgreSQL, three nodes that play the outpost, and HAProxy in front of them.
// LATCH_GAME and LATCH_ADMIN are HAProxy's addresses, and LATCH_DATA is where the game is kept.
// Other LATCH_ variables reach the nodes.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { startHaproxy } from "./haproxy.mjs";
import { freePort, Postgres } from "./postgres.mjs";

const { LATCH_BINARY, LATCH_DATA, LATCH_GAME, LATCH_ADMIN, ...inherited } = process.env;
// Root runs PostgreSQL as another user, who may not be let into the folders above this one.
const folder = resolve(
  LATCH_DATA || (process.getuid() === 0 ? "/var/lib/latch-cluster" : "data/cluster"),
);
const balancer = { game: LATCH_GAME || "127.0.0.1:7420", admin: LATCH_ADMIN || "127.0.0.1:7421" };
const restartAfterMs = 3000;

/** The path of a secret, which is made the first time. */
function secretFile(name) {
  const path = join(folder, name);
  if (!existsSync(path)) writeFileSync(path, randomBytes(32).toString("hex"), { mode: 0o600 });
  return path;
}

function nodeEnvironment(postgres) {
  const hasSecret = inherited.LATCH_TOKEN_SECRET || inherited.LATCH_TOKEN_SECRET_FILE;
  return {
    LATCH_EXAMPLE: "outpost",
    LATCH_PUBLIC_URL: `http://${balancer.admin}`,
    LATCH_GAME_URL: `ws://${balancer.game}`,
    LATCH_TRUSTED_PROXIES: "127.0.0.1",
    ...inherited,
    ...(!hasSecret && { LATCH_TOKEN_SECRET_FILE: secretFile("token-secret") }),
    LATCH_DATABASE: postgres.url("latch"),
    LATCH_DATABASE_PASSWORD_FILE: secretFile("database-password"),
  };
}

class Node {
  /** What it printed for the operator when it last started. */
  links = [];
  #stopped = false;

  constructor(name, env, [game, admin]) {
    Object.assign(this, { name, env, game, admin });
  }

  /** Resolves to whether it came up. */
  start() {
    const serve = [LATCH_BINARY ?? "build/latch", "serve", "--game", this.game];
    const args = ["--pdeathsig=TERM", ...serve, "--admin", this.admin];
    // Detached, so that Ctrl-C reaches only this script, which stops things in order.
    this.process = spawn("setpriv", args, { env: this.env, detached: true });
    this.exited = once(this.process, "close");
    this.links = [];
    createInterface(this.process.stderr).on("line", (line) => console.error(this.name, line));
    return new Promise((resolve) => {
      this.exited.then(() => resolve(false));
      createInterface(this.process.stdout).on("line", (line) => {
        if (!line.startsWith("listening")) return this.links.push(line);
        console.log(`${this.name} is process ${this.process.pid}, with its admin at ${this.admin}`);
        resolve(true);
      });
    });
  }

  /** As systemd or Docker would. */
  async restartWheneverItEnds() {
    for (;;) {
      const [status, signal] = await this.exited;
      if (this.#stopped) return;
      console.log(`${this.name} ended with ${status ?? signal}, and starts again shortly`);
      await sleep(restartAfterMs);
      if (this.#stopped) return;
      await this.start();
    }
  }

  stop() {
    this.#stopped = true;
    this.process.kill();
    return this.exited;
  }
}

/** What has been started, each with a stop(). They are stopped in the opposite order. */
const started = [];

async function startDatabase() {
  mkdirSync(folder, { recursive: true });
  const password = readFileSync(secretFile("database-password"), "utf8");
  const postgres = new Postgres({ folder: join(folder, "postgres"), password });
  if (!postgres.exists) await postgres.create();
  started.push(postgres);
  await postgres.start();
  if (!(await postgres.sql("SELECT 1 FROM pg_database WHERE datname = 'latch'")))
    await postgres.sql("CREATE DATABASE latch OWNER latch");
  return postgres;
}

async function startNodes(env) {
  const address = async () => `127.0.0.1:${await freePort()}`;
  const nodes = [];
  for (const name of ["node1", "node2", "node3"])
    nodes.push(new Node(name, env, [await address(), await address()]));
  started.push({ stop: () => Promise.all(nodes.map((node) => node.stop())) });
  const up = await Promise.all(nodes.map((node) => node.start()));
  if (up.includes(false)) throw new Error("A node could not start.");
  for (const node of nodes) node.restartWheneverItEnds();
  return nodes;
}

async function run() {
  const postgres = await startDatabase();
  const nodes = await startNodes(nodeEnvironment(postgres));
  const haproxy = await startHaproxy(balancer, nodes);
  started.push(haproxy);

  console.log(`\nHAProxy listens on game=${balancer.game} admin=${balancer.admin}`);
  console.log(`The game is in ${postgres.url("latch")}, kept in ${folder}`);
  for (const link of nodes[0].links) console.log(link);
  console.log("Kill a node's process to see the others take over. Ctrl-C stops everything.");
  const ended = await Promise.race([
    postgres.exited.then(() => `PostgreSQL ended:\n${postgres.log.slice(-2000)}`),
    haproxy.exited.then(() => "HAProxy ended."),
  ]);
  throw new Error(ended);
}

const interrupted = new Promise((resolve) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
});
try {
  await Promise.race([run(), interrupted]);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
for (const part of started.reverse()) await part.stop();
process.exit();
