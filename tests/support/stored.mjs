// Reaching behind a test server, into its database, whichever kind that is.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { postgresProgram } from "../../deploy/cluster/postgres.mjs";
import { runLatch, testStore } from "./server.mjs";

export const onPostgres = testStore === "postgres";

/** Options for a test that says why it has no meaning on PostgreSQL. */
export const sqliteOnly = (reason) => ({ skip: onPostgres && `SQLite only: ${reason}` });

const file = (server) => join(server.data, "latch.db");
const printed = async (command, ...args) =>
  (await promisify(execFile)(command, args, { maxBuffer: 2 ** 28 })).stdout;

/** Runs statements, or those of { sqlite, postgres }, and returns what they select. */
export async function sql(server, statements) {
  const { sqlite = statements, postgres = statements } = statements;
  if (server.database) return server.database.sql(postgres);
  return (await printed("sqlite3", "-bail", file(server), sqlite)).trim();
}

/** The same, while the server is stopped. */
export async function restartAfter(server, statements) {
  await server.stop();
  await sql(server, statements);
  await server.start();
}

/** They name what is loaded, and go when it is unloaded. */
const withoutLeases = ["--exclude-table", "leases"];

/** Every row, as a line of text. */
export const dump = (server) =>
  server.database
    ? printed(postgresProgram("pg_dump"), "--data-only", ...withoutLeases, server.database.url)
    : printed("sqlite3", file(server), ".dump");

/** All that is saved: the bytes of the data folder's files, or else PostgreSQL's rows. */
export async function savedText(server) {
  if (server.database) return dump(server);
  return readdirSync(server.data, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(server.data, name), "latin1"))
    .join();
}

/** Another writer keeps the server from committing, as a slow disk would. Returns release(). */
export async function holdCommits(t, server) {
  const holder = server.database
    ? spawn(postgresProgram("psql"), ["--no-psqlrc", "--quiet", server.database.url])
    : spawn("sqlite3", [file(server)]);
  t.after(() => holder.kill());
  const ended = once(holder, "close");
  holder.stdin.write(
    server.database
      ? "BEGIN; LOCK TABLE nodes IN SHARE MODE;\n\\echo held\n"
      : ".timeout 5000\nBEGIN IMMEDIATE;\n.shell echo held\n",
  );
  await once(holder.stdout, "data");
  return () => {
    holder.stdin.end();
    return ended;
  };
}

/** On PostgreSQL the game goes by the database's clock. Call it while the server is stopped. */
export async function setDatabaseClock(server, atMs) {
  await server.database?.sql(`CREATE OR REPLACE FUNCTION clock_ms() RETURNS bigint LANGUAGE sql
    RETURN (date_part('epoch', clock_timestamp()) * 1000)::bigint + ${atMs - Date.now()}`);
}

/** Backs the game up as its operator would. Returns restore(), for when the server has stopped. */
export async function backUp(server) {
  const succeed = async (...args) => {
    const { status, stderr } = await runLatch([...args, ...server.storeFlags]);
    assert.equal(status, 0, stderr);
  };
  if (!server.database) {
    const backup = await server.must("POST", "/backups");
    return () => succeed("restore", backup.file);
  }
  const script = await printed(postgresProgram("pg_dump"), server.database.url);
  return async () => {
    await server.database.sql(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${script}`);
    // Its node looks alive for as long as the backup is under five seconds old.
    await server.database.sql("UPDATE nodes SET expires_ms = 0");
    await succeed("new-timeline");
  };
}
