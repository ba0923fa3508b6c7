// Runs the real binary on free loopback ports, with a data folder of its own.
//
//   const server = await startServer(t);
//   const ada = await server.player("ada", "station");
//   await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
//   const { status, body } = await server.http("GET", "/players/ada");

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SignJWT } from "jose";
import { httpRequest } from "./http.mjs";
import { createDatabase } from "./postgres.mjs";
import { connect } from "./socket.mjs";
import { within } from "./wait.mjs";

export const root = fileURLToPath(new URL("../../", import.meta.url));
export const binary = process.env.LATCH_BINARY ?? join(root, "build/latch");
export const adminKey = "test-admin-key-0123456789abcdef0123456789";
export const tokenSecret = "test-token-secret-0123456789abcdef0123456789";

/** Where startServer() keeps a game, unless it is told: "sqlite" or "postgres". */
export const testStore = process.env.LATCH_TEST_STORE ?? "sqlite";
assert.match(testStore, /^(sqlite|postgres)$/, "LATCH_TEST_STORE is sqlite or postgres");

const sanitizerReport = /Sanitizer|runtime error:/;

/** An `env` for a server that, under the sanitizer, is aborted if it goes over this much memory. */
export const memoryCap = (mb) => ({
  ASAN_OPTIONS: `hard_rss_limit_mb=${mb}:quarantine_size_mb=16`,
});

/** A fresh copy of the demo's content pack. */
export function station() {
  return JSON.parse(readFileSync(join(root, "schema/examples/station.json"), "utf8"));
}

/** A token as a studio's login would make it. */
export function makeToken(claims, secret = tokenSecret) {
  return new SignJWT({ exp: Math.floor(Date.now() / 1000) + 3600, ...claims })
    .setProtectedHeader({ alg: "HS256" })
    .sign(Buffer.from(secret));
}

function environment(env) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("LATCH_"));
  const secrets = { LATCH_ADMIN_KEY: adminKey, LATCH_TOKEN_SECRET: tokenSecret };
  const noBalancer = { LATCH_DRAIN_DELAY: "1ms" };
  // Or the machine's proxy would be asked for the mocks on loopback.
  return { ...Object.fromEntries(inherited), no_proxy: "*", ...noBalancer, ...secrets, ...env };
}

/** Runs `latch` with these arguments to its end: { status, stdout, stderr }. */
export async function runLatch(args, { env, input = "" } = {}) {
  const result = await new Promise((resolve) => {
    const options = { env: environment(env), timeout: 120_000, maxBuffer: 2 ** 26 };
    execFile(binary, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    )
      .stdin.on("error", () => {})
      .end(input);
  });
  assert.doesNotMatch(result.stderr, sanitizerReport);
  return result;
}

class Server {
  data = mkdtempSync(join(tmpdir(), "latch-"));
  /** What it has printed, over all its runs. */
  stdout = "";
  stderr = "";
  #options;
  #clients = [];
  #departures = [];

  constructor(options) {
    this.#options = options;
  }

  /** Its database, if it is on PostgreSQL. See postgres.mjs. */
  get database() {
    return this.#options.database;
  }

  /** What tells `latch serve`, `audit` or `admin` where its game is. */
  get storeFlags() {
    return this.database ? ["--database", this.database.url] : ["--data", this.data];
  }

  /** Options given here replace those of earlier starts. With `samePorts`, its addresses stay. */
  async start({ samePorts, ...options } = {}) {
    const { flags = ["--demo"], env, wrapper = [] } = Object.assign(this.#options, options);
    const ports = Object.entries({ "--game": this.game, "--admin": this.admin })
      .filter(([flag]) => !flags.includes(flag))
      .flatMap(([flag, last]) => [flag, samePorts ? last : "127.0.0.1:0"]);
    const [command, ...args] = [...wrapper, binary, "serve", ...this.storeFlags];
    const child = spawn(command, [...args, ...ports, ...flags], { env: environment(env) });
    const abandon = () => child.kill("SIGKILL");
    process.once("exit", abandon);
    this.process = child;
    this.exited = once(child, "close").then(([status, signal]) => {
      process.off("exit", abandon);
      return status ?? signal;
    });

    const printedBefore = this.stdout.length;
    child.stderr.on("data", (text) => {
      this.stderr += text;
    });
    const listening = new Promise((resolve) =>
      child.stdout.on("data", (text) => {
        this.stdout += text;
        const line = /listening game=(\S+) admin=(\S+).*\n/.exec(this.stdout.slice(printedBefore));
        if (line) resolve(line);
      }),
    );
    const line = await within(Promise.race([listening, this.exited]), "the server to listen");
    assert.ok(Array.isArray(line), `The server ended with ${line}:\n${this.stderr}`);
    [, this.game, this.admin] = line;
    this.gameUrl = `ws://${this.game}`;
    this.adminUrl = `http://${this.admin}`;
  }

  async #end(signal, expected) {
    const child = this.process;
    if (!child) return;
    this.process = undefined;
    child.kill(signal);
    const status = await within(this.exited, "the server to end").finally(() =>
      child.kill("SIGKILL"),
    );
    assert.ok(!sanitizerReport.test(this.stderr), this.stderr);
    assert.equal(status, expected, `The server ended with ${status}:\n${this.stderr}`);
  }

  /** SIGTERM. Fails unless it ends with status 0 and no sanitizer has spoken. */
  stop() {
    return this.#end("SIGTERM", 0);
  }

  /** kill -9. Follow it with start(). */
  async kill() {
    await this.#end("SIGKILL", "SIGKILL");
    // It was the only node, so its lease need not be waited out. tests/cluster/ does wait.
    if (this.#options.dropsDatabase)
      await this.database.sql("SELECT end_node(id, true) FROM nodes");
  }

  async restart(options) {
    await this.stop();
    await this.start(options);
  }

  /** `depart` is awaited by close(), while the server still runs. */
  beforeClose(depart) {
    this.#departures.push(depart);
  }

  /** Stops it for good, and removes its data. */
  async close() {
    await Promise.allSettled(this.#departures.map((depart) => depart()));
    for (const client of this.#clients) client.socket.terminate();
    await this.stop().finally(() => {
      rmSync(this.data, { recursive: true, force: true });
      return this.#options.dropsDatabase && this.database.drop();
    });
  }

  /** A route under /api/v1, with the admin key. See http.mjs. */
  http(method, path, body, options) {
    return httpRequest(this.adminUrl, method, path, body, { key: adminKey, ...options });
  }

  /** As http(), but the status must be 2xx, and only the body is returned. */
  async must(method, path, body, options) {
    const response = await this.http(method, path, body, options);
    assert.ok(response.status < 300, `${method} ${path}: ${response.status} ${response.text}`);
    return response.body;
  }

  /** A socket that has said nothing yet. `options` are those of the ws package. */
  async connect(options) {
    const client = await connect(this.gameUrl, options);
    this.#clients.push(client);
    return client;
  }

  async #login(credentials, room) {
    const client = await this.connect();
    await client.must("hello", { protocol: 1, ...credentials });
    if (room) await client.must("join", typeof room === "string" ? { room } : room);
    return client;
  }

  /** `room` is an id, the fields of a `join`, or nothing to join none. */
  guest(name, room) {
    return this.#login({ guest: name }, room);
  }

  async player(id, room) {
    return this.#login({ token: await makeToken({ sub: id }) }, room);
  }

  async host(name = "host") {
    return this.#login({ token: await makeToken({ sub: name, role: "host" }) });
  }
}

/**
 * Starts a server, which closes when the test `t` ends; with a null `t`, call close() yourself.
 *   flags    in place of ["--demo"]
 *   env      more variables; an undefined one is unset
 *   content  a pack to save at once; the default flags are then ["--guests"]
 *   wrapper  a command and arguments that exec the binary, such as prlimit
 *   store    "sqlite" or "postgres", in place of LATCH_TEST_STORE
 *   database one on PostgreSQL that outlives it, in place of a new one
 */
export async function startServer(t, { content, store = testStore, ...options } = {}) {
  const ownDatabase = store === "postgres" && !options.database && (await createDatabase());
  const server = new Server({
    ...(content && { flags: ["--guests"] }),
    ...options,
    ...(ownDatabase && { database: ownDatabase, dropsDatabase: true }),
  });
  t?.after(() => server.close());
  await server.start();
  if (content) await server.must("PUT", "/content", content);
  return server;
}
