// PostgreSQL for tests: Debian's server, in a temporary folder, on a free loopback port.
//
//   const database = await createDatabase();
//   await runLatch(["audit", "--database", database.url]);
//   assert.equal(await database.sql("SELECT count(*) FROM leases"), "0");

import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Postgres, psql } from "../../deploy/cluster/postgres.mjs";

/** No test cuts the power, so none needs the disk to be waited for. */
const quick = { fsync: "off", full_page_writes: "off", autovacuum: "off", max_connections: 300 };

class TemporaryPostgres extends Postgres {
  #remove = () => rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  #abandon = () => {
    this.process?.kill("SIGQUIT");
    this.#remove();
  };

  constructor(options) {
    super({ ...options, folder: mkdtempSync(join(tmpdir(), "latch-postgres-")) });
    process.once("exit", this.#abandon);
  }

  async close() {
    await this.stop("immediate");
    process.off("exit", this.#abandon);
    this.#remove();
  }
}

/**
 * A server for one test, which may stop() and start() it. With a null `t`, call close() yourself.
 * The options are those of the class Postgres, and `standbyOf`, another such server.
 */
export async function startPostgres(t, { standbyOf, settings, ...options } = {}) {
  const postgres = new TemporaryPostgres({ ...options, settings: { ...quick, ...settings } });
  t?.after(() => postgres.close());
  await (standbyOf ? postgres.createStandby(standbyOf) : postgres.create());
  await postgres.start();
  return postgres;
}

let ownServer;
/** The server that LATCH_TEST_POSTGRES names, or else one that lasts as long as this process. */
export async function sharedPostgresUrl() {
  if (process.env.LATCH_TEST_POSTGRES) return process.env.LATCH_TEST_POSTGRES;
  ownServer ??= startPostgres(null).then((postgres) => {
    postgres.process.unref();
    postgres.process.stderr.unref();
    return postgres;
  });
  return (await ownServer).url();
}

/**
 * An empty database: { name, url, sql(statements), drop() }. It is on the shared server, unless
 * `postgres` is another, and goes with the server if it is not dropped before.
 */
export async function createDatabase(postgres) {
  const server = postgres?.url() ?? (await sharedPostgresUrl());
  const env = postgres?.password && { PGPASSWORD: postgres.password };
  const name = `latch_${randomBytes(6).toString("hex")}`;
  const url = Object.assign(new URL(server), { pathname: `/${name}` }).href;
  await psql(server, `CREATE DATABASE ${name}`, env);
  // A server of the test's own takes its databases with it.
  const drop = async () => postgres ?? psql(server, `DROP DATABASE IF EXISTS ${name} (FORCE)`);
  return { name, url, sql: (statements) => psql(url, statements, env), drop };
}
