// A primary and its synchronous standby, perhaps behind PgBouncer, and what can befall them.

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  freePort,
  makePrivateFolder,
  psql,
  unprivileged,
} from "../../../deploy/cluster/postgres.mjs";
import { startPostgres } from "../../support/postgres.mjs";
import { eventually, sleep } from "../../support/wait.mjs";

const replicating = {
  wal_keep_size: "256MB",
  wal_retrieve_retry_interval: "100ms",
  shared_buffers: "32MB",
  autovacuum: "on",
};

class Pgbouncer {
  #folder = mkdtempSync(join(tmpdir(), "latch-pgbouncer-"));
  #file = join(this.#folder, "pgbouncer.ini");

  constructor(host, port) {
    Object.assign(this, { host, port, url: `postgres://latch@${host}:${port}/latch` });
    makePrivateFolder(this.#folder);
    process.once("exit", () => rmSync(this.#folder, { recursive: true }));
  }

  /** The pool is smaller than the nodes' connections, so they do share. */
  pointAt({ host, port }) {
    const lines = [
      ...["[databases]", `latch = host=${host} port=${port} user=latch`, "[pgbouncer]"],
      ...[`listen_addr = ${this.host}`, `listen_port = ${this.port}`, "unix_socket_dir ="],
      ...["auth_type = any", "pool_mode = transaction", "default_pool_size = 8"],
      ...["server_round_robin = 1", "server_login_retry = 1"],
    ];
    writeFileSync(this.#file, `${lines.join("\n")}\n`);
    this.process?.kill("SIGHUP");
  }

  async start() {
    const [command, ...args] = [...unprivileged("KILL"), "/usr/sbin/pgbouncer", this.#file];
    this.process = spawn(command, args, { cwd: "/", stdio: "ignore" });
    await eventually(() => psql(this.url, "SELECT 1").catch(() => false), "PgBouncer to answer");
  }
}

export class Database {
  /** What the nodes connect to. */
  url;
  ports;

  async start(host, { pooled, asynchronous }) {
    const settings = { ...replicating, synchronous_standby_names: asynchronous ? "" : "standby" };
    this.primary = await startPostgres(null, { host, settings });
    this.standby = await startPostgres(null, { host, settings, standbyOf: this.primary });
    await this.primary.sql("CREATE DATABASE latch OWNER latch");
    this.ports = [this.primary.port, this.standby.port];
    this.url = `postgres://latch@${this.ports.map((port) => `${host}:${port}`)}/latch`;
    if (!pooled) return;
    this.pooler = new Pgbouncer(host, await freePort());
    this.pooler.pointAt(this.primary);
    await this.pooler.start();
    [this.url, this.ports] = [this.pooler.url, [this.pooler.port]];
  }

  async restart(mode, downMs) {
    await this.primary.stop(mode);
    await sleep(downMs);
    await this.primary.start();
  }

  /**
   * The standby goes first, so the primary dies with commits that only it has. With `exposed`,
   * their waits are interrupted, which lets readers see them before they are lost.
   */
  async failOver(exposed) {
    const { primary: old, standby: heir } = this;
    await heir.stop("immediate");
    await sleep(300);
    if (exposed) {
      await old.sql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'",
      );
      await sleep(500);
    }
    await old.close();
    await heir.start();
    await heir.sql("SELECT pg_promote()");
    this.pooler?.pointAt(heir);
    this.primary = heir;
    const { host, port, settings } = old;
    this.standby = await startPostgres(null, { host, port, settings, standbyOf: heir });
  }
}
