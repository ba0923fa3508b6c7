// A PostgreSQL server in a folder of its own, which ends when this process does.
// `make run-cluster` and the tests both use it.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";

const printed = (command, ...args) => execFileSync(command, args, { encoding: "utf8" }).trim();

let programs;
/** The path of one of PostgreSQL's programs, which Debian keeps off the PATH. */
export function postgresProgram(name) {
  programs ??= printed("pg_config", "--bindir");
  return join(programs, name);
}

/** PostgreSQL refuses to run as root, so root runs it as the user that its package made. */
const owner = () =>
  process.getuid() === 0
    ? ["-u", "-g"].map((flag) => Number(printed("id", flag, "postgres")))
    : undefined;

/** The start of a command line that runs a program without privileges, until this process ends. */
export function unprivileged(signal) {
  const [user, group] = owner() ?? [];
  const identity = user ? [`--reuid=${user}`, `--regid=${group}`, "--clear-groups"] : [];
  return ["setpriv", ...identity, `--pdeathsig=${signal}`];
}

/** Makes a folder that only such a program can use. */
export function makePrivateFolder(folder) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const ids = owner();
  if (ids) chownSync(folder, ...ids);
}

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

async function run([command, ...args], { input = "", env } = {}) {
  const options = { cwd: "/", env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  const running = promisify(execFile)(command, args, options);
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}

/** Runs statements, and returns what they print: a line for each row, with | between columns. */
export async function psql(url, statements, env) {
  const flags = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"];
  return (await run([postgresProgram("psql"), ...flags, url], { input: statements, env })).trim();
}

export class Postgres {
  /** What it has printed, over all its runs. */
  log = "";

  /**
   *   settings  those of postgresql.conf
   *   password  of both its users; without one, whoever can reach it is trusted
   *   wrapper   a command and arguments that exec it, such as nsenter
   */
  constructor({ folder, host = "127.0.0.1", port, settings, password, wrapper = [] }) {
    Object.assign(this, { folder, host, port, settings, password, wrapper });
  }

  /** The user `latch` may make databases, and is no superuser. The user `postgres` is one. */
  url(database = "postgres", user = "latch") {
    return `postgres://${user}@${this.host}:${this.port}/${database}`;
  }

  /** As the superuser. See psql(). */
  sql(statements, database) {
    return psql(this.url(database, "postgres"), statements, { PGPASSWORD: this.password });
  }

  get exists() {
    return existsSync(join(this.folder, "PG_VERSION"));
  }

  #run(program, args, options) {
    return run([...unprivileged("TERM"), postgresProgram(program), ...args], options);
  }

  /** Fills its folder, with the users and no game. */
  async create() {
    makePrivateFolder(this.folder);
    const flags = ["--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--auth=trust"];
    if (this.settings?.fsync === "off") flags.push("--no-sync");
    await this.#run("initdb", [...flags, this.folder]);

    const password = this.password ? `'${this.password.replaceAll("'", "''")}'` : "NULL";
    const input = `ALTER ROLE postgres PASSWORD ${password}
      CREATE ROLE latch LOGIN CREATEDB PASSWORD ${password}\n`;
    const alone = ["--single", "-D", this.folder, "-c", "exit_on_error=on", "postgres"];
    await this.#run("postgres", alone, { input });
    const method = this.password ? "scram-sha-256" : "trust";
    const rules = ["all", "replication"].map((what) => `host ${what} all samenet ${method}\n`);
    writeFileSync(join(this.folder, "pg_hba.conf"), rules.join(""));
  }

  /** Fills its folder as a standby of `primary`, which knows it by the name "standby". */
  async createStandby(primary) {
    makePrivateFolder(this.folder);
    const source = `${primary.url("postgres", "postgres")}?application_name=standby`;
    const flags = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"];
    await this.#run("pg_basebackup", [...flags, "--dbname", source, "--pgdata", this.folder], {
      env: { PGPASSWORD: primary.password },
    });
  }

  /** Resolves once it takes connections. */
  async start() {
    this.port ??= await freePort();
    const settings = Object.entries({
      listen_addresses: this.host,
      port: this.port,
      unix_socket_directories: "",
      lc_messages: "C",
      ...this.settings,
    }).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const server = [postgresProgram("postgres"), "-D", this.folder, ...settings];
    const [command, ...args] = [...this.wrapper, ...unprivileged("QUIT"), ...server];
    // Detached, or Ctrl-C would stop it before those who use it.
    const options = { cwd: "/", detached: true, stdio: ["ignore", "ignore", "pipe"] };
    this.process = spawn(command, args, options);
    this.exited = once(this.process, "close");

    const printedBefore = this.log.length;
    await new Promise((resolve, reject) => {
      const ready = () => /ready to accept .*connections/.test(this.log.slice(printedBefore));
      this.process.stderr.on("data", (text) => {
        this.log += text;
        if (ready()) resolve();
      });
      const ended = () => new Error(`PostgreSQL ended:\n${this.log.slice(printedBefore)}`);
      this.exited.then(() => reject(ended()), reject);
    });
  }

  /** "fast" is a clean stop. After "immediate", it starts as it would after a crash. */
  async stop(mode = "fast") {
    this.process?.kill({ fast: "SIGINT", immediate: "SIGQUIT" }[mode]);
    await this.exited;
  }
}
