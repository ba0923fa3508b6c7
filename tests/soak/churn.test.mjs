import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { churn, startChurnServer } from "./churn.mjs";
import { percentile } from "./market.mjs";

const minutes = Number(process.env.MINUTES ?? 30);
const seed = Number(process.env.SEED ?? Date.now() % 1e9);
const sampleCount = 120;
const mebibytes = (bytes) => Math.round((bytes / 2 ** 20) * 10) / 10;

/** Rows that must level off. Keys are kept for a day, and revisions for ever. */
const rows = {
  guests: "players WHERE guest",
  rooms: "rooms",
  objects: "objects",
  timers: "timers",
  instances: "instances",
  ledger: "ledger",
  uses: "uses",
  ended: "ended_instances",
  balances: "opening_balances",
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

test(`${minutes} minutes of churn leave nothing growing (SEED=${seed})`, async (t) => {
  const server = await startChurnServer(t);
  const ms = minutes * 60_000;
  const samples = [];
  const sampler = setInterval(async () => {
    samples.push(await sample(server));
    console.log(JSON.stringify(samples.at(-1)));
  }, ms / sampleCount);
  const counts = await churn(server, { ms, seed }).finally(() => clearInterval(sampler));
  t.diagnostic(JSON.stringify(counts));

  // The first half is for SQLite's caches to fill.
  const median = (name, quarter) => {
    const part = samples.slice(((quarter - 1) * sampleCount) / 4, (quarter * sampleCount) / 4);
    return percentile(
      part.map((one) => one[name]),
      0.5,
    );
  };
  for (const name of Object.keys(samples[0]))
    t.diagnostic(`${name} by quarter: ${[1, 2, 3, 4].map((quarter) => median(name, quarter))}`);
  assert.ok(median("memory_mib", 4) <= median("memory_mib", 3) * 1.05, "Memory grows");
  for (const name of ["descriptors", ...Object.keys(rows)])
    assert.ok(median(name, 4) <= median(name, 2) * 1.5 + 10, `${name} grow`);

  const wal = Math.max(...samples.map(({ wal_mib }) => wal_mib));
  t.diagnostic(`largest WAL: ${wal} MiB`);
  assert.ok(wal <= 64, `The WAL reached ${wal} MiB`);
  assert.doesNotMatch(server.stderr, / error /);
});
