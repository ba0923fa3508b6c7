import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { png } from "../support/admin.mjs";
import { sleep } from "../support/wait.mjs";
import { churn, startChurnServer } from "./churn.mjs";
import { percentile } from "./market.mjs";

const minutes = Number(process.env.MINUTES ?? 30);
const seed = Number(process.env.SEED ?? Date.now() % 1e9);
const sampleCount = 120;
const mebibytes = (bytes) => Math.round((bytes / 2 ** 20) * 10) / 10;

/** What must all go once play stops. Keys are kept for a day, and revisions for ever. */
const rows = {
  guests: "players WHERE guest",
  rooms: "rooms WHERE on_demand",
  dropped: "objects WHERE origin = 'dropped'",
  timers: "timers",
  ledger: "ledger",
  uses: "uses",
  index_rows: "ledger_index",
  stale_traits: "opening_traits WHERE instance NOT IN (SELECT id FROM instances)",
  stale_balances: "opening_balances WHERE instance NOT IN (SELECT id FROM instances)",
};

async function sample({ process: { pid }, data }) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const database = join(data, "latch.db");
  const counts = Object.entries(rows).map(([as, from]) => `(SELECT count(*) FROM ${from}) ${as}`);
  const query = ["-readonly", "-json", database, `SELECT ${counts}`];
  return {
    memory_mib: mebibytes(/VmRSS:\s*(\d+)/.exec(status)[1] * 1024),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    wal_mib: mebibytes(statSync(`${database}-wal`).size),
    ...JSON.parse((await promisify(execFile)("sqlite3", query)).stdout)[0],
  };
}

/** The kinds of row that outlast their time. A guest's last entries go two minutes after play. */
async function leftOver(server) {
  for (let seconds = 0; ; seconds += 5) {
    await server.must("GET", "/rooms/square"); // Dropped items expire only in a loaded room.
    const now = await sample(server);
    const left = Object.keys(rows).filter((name) => now[name]);
    if (!left.length || seconds > 180) return left;
    await sleep(5000);
  }
}

/** Or SQLite's 16 MiB cache, and each worker's heap, would fill slowly and look like a leak. */
async function fillCaches(server) {
  for (let i = 0; i < 100; i++)
    await server.must("POST", "/icons", Buffer.concat([png, Buffer.alloc(200_000, i)]));
  for (let i = 0; i < 12; i++) await server.must("POST", "/backups");
}

test(`${minutes} minutes of churn leave nothing growing (SEED=${seed})`, async (t) => {
  const server = await startChurnServer(t);
  await fillCaches(server);
  const ms = minutes * 60_000;
  const samples = [];
  const sampler = setInterval(async () => {
    samples.push(await sample(server));
    console.log(JSON.stringify(samples.at(-1)));
  }, ms / sampleCount);
  const counts = await churn(server, { ms, seed }).finally(() => clearInterval(sampler));
  t.diagnostic(JSON.stringify(counts));

  const median = (name, quarter) => {
    const size = samples.length / 4;
    const values = samples.slice((quarter - 1) * size, quarter * size).map((one) => one[name]);
    return percentile(values, 0.5);
  };
  for (const name of Object.keys(samples[0]))
    t.diagnostic(`${name} by quarter: ${[1, 2, 3, 4].map((quarter) => median(name, quarter))}`);
  t.diagnostic(`largest WAL: ${Math.max(...samples.map(({ wal_mib }) => wal_mib))} MiB`);
  assert.ok(median("memory_mib", 4) <= median("memory_mib", 2) * 1.1, "Memory grows");
  assert.ok(median("descriptors", 4) <= median("descriptors", 1) + 10, "Descriptors leak");
  assert.ok(median("wal_mib", 4) <= 32, "The WAL grows");

  assert.deepEqual(await leftOver(server), []);
  assert.ok((await server.must("GET", "/audit")).ok);
  assert.doesNotMatch(server.stderr, / error /);
});
