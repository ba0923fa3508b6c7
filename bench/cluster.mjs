// node bench/cluster.mjs LOAD_GENERATOR [SUBJECT]
// The CPU time that a cluster's nodes and its PostgreSQL spend on a player and on an operation.
// Two cores cannot show a speed-up, but CPU time says how many cores a game would need.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { startCluster } from "../tests/support/cluster.mjs";
import { startPostgres } from "../tests/support/postgres.mjs";
import { tokenSecret } from "../tests/support/server.mjs";
import { hallPack, roomPlayers } from "./hall.mjs";

const [generatorProgram, only = ""] = process.argv.slice(2);
const rounds = Number(process.env.ROUNDS ?? 3);
const windowMs = 4000;
const lateMs = 300;
const flags = ["--max-connections-per-address", "16000", "--log-level", "warn"];
/** PostgreSQL's own defaults, where tests have others. */
const settings = { fsync: "on", full_page_writes: "on", autovacuum: "on", max_connections: 100 };

const all = (nodes) => nodes;
/** The rooms are dealt out among the `owners`, and each room's players among the `fronts`. */
const subjects = {
  operations: { nodes: 2, players: 1024, pastime: "trade" },
  direct: { nodes: 2, players: 1024, owners: ([a]) => [a], fronts: ([a]) => [a] },
  relayed: { nodes: 2, players: 1024, owners: ([a]) => [a], fronts: ([, b]) => [b] },
  two_nodes: { nodes: 2, players: 512 },
  six_nodes: { nodes: 6, players: 1536 },
  two_nodes_full: { nodes: 2, players: 1536 },
};

/** Of a process and all below it, living or ended. */
function cpuUs(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    const hundredths = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + cpuUs(child), hundredths * 10_000);
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return 0;
    throw error;
  }
}

/** See load/main.c. */
function startGenerator(fronts) {
  const ports = fronts.map(({ gameUrl }) => new URL(gameUrl).port).join();
  const args = ["compact", ports, fronts[0].process.pid, "hall", roomPlayers];
  const env = { LATCH_TOKEN_SECRET: tokenSecret };
  const child = spawn(generatorProgram, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(order, number) {
      child.stdin.write(`${order} ${number}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error("The load generator has ended.");
      const answer = JSON.parse(value);
      if (answer.refused) throw new Error(`${answer.refused} honest requests were refused.`);
      return answer;
    },
    end() {
      child.kill();
      return closed;
    },
  };
}

async function measureWindow(postgres, nodes, generator, pastime, retakes = 1) {
  const read = async () => ({
    walBytes: Number(await postgres.sql("SELECT pg_current_wal_lsn() - '0/0'")),
    nodesUs: nodes.reduce((sum, node) => sum + cpuUs(node.process.pid), 0),
    postgresUs: cpuUs(postgres.process.pid),
    ms: performance.now(),
  });
  const warm = await generator.run(pastime, 1000);
  const before = await read();
  const run = await generator.run(pastime, windowMs);
  // Or the pages that the operations have dirtied would be written at nobody's cost.
  if (pastime === "trade") await postgres.sql("CHECKPOINT");
  const after = await read();

  // A cluster that falls behind sends fewer ticks, and so seems cheap.
  if (pastime === "walk" && run.reply_ms.p99 > lateMs) {
    console.error(`  Spoilt: replies took up to ${run.reply_ms.p99} ms. Is the machine busy?`);
    return retakes ? measureWindow(postgres, nodes, generator, pastime, retakes - 1) : undefined;
  }
  const spent = (meter) => after[meter] - before[meter];
  const operations = run.ops_in_all - warm.ops_in_all;
  const units = pastime === "trade" ? operations : (run.players * spent("ms")) / 1000;
  return {
    nodes_us: spent("nodesUs") / units,
    postgres_us: spent("postgresUs") / units,
    all_us: (spent("nodesUs") + spent("postgresUs")) / units,
    operations_per_s: run.ops_per_s,
    wal_bytes_per_operation: spent("walBytes") / operations,
    reply_p50_ms: run.reply_ms.p50,
    reply_p99_ms: run.reply_ms.p99,
  };
}

async function measure({ nodes: count, players, pastime = "walk", owners = all, fronts = all }) {
  const postgres = await startPostgres(null, { settings });
  // Otherwise a dropped item could not be picked up for 600 ms.
  const content = hallPack(pastime === "trade" ? { rules: { drop_flight_ms: 0 } } : {});
  const { nodes } = await startCluster(null, { nodes: count, postgres, content, flags });
  const generator = startGenerator(fronts(nodes));
  try {
    // The node that makes a room holds it.
    for (let room = 0; room < players / roomPlayers; room++) {
      const owner = owners(nodes)[room % owners(nodes).length];
      await owner.must("POST", "/rooms", { id: `hall_${room}`, layout: "hall" });
    }
    await generator.run("join", players);
    return await measureWindow(postgres, nodes, generator, pastime);
  } finally {
    await generator.end();
    await Promise.all(nodes.map((node) => node.kill().then(() => node.close())));
    await postgres.close();
  }
}

const samples = {};
for (let round = 1; round <= rounds; round++) {
  for (const [name, subject] of Object.entries(subjects)) {
    if (!name.match(only)) continue;
    const sample = await measure(subject);
    console.error(`Round ${round} of ${rounds}: ${name}, ${sample?.all_us.toFixed(0) ?? "no"} µs`);
    if (sample) samples[name] = [...(samples[name] ?? []), sample];
  }
}

const sorted = (name, figure) => samples[name]?.map((run) => run[figure]).sort((a, b) => a - b);
const median = (name, figure) => sorted(name, figure)?.[Math.floor(samples[name].length / 2)];
function summary(name) {
  const figures = Object.keys(samples[name][0]).map((it) => [it, Math.round(median(name, it))]);
  const spread = [0, -1].map((at) => Math.round(sorted(name, "all_us").at(at))).join(" to ");
  return { ...Object.fromEntries(figures), all_us_spread: spread, samples: samples[name].length };
}
console.log("CPU time for each operation, or else for each player each second. Medians.");
console.table(Object.fromEntries(Object.keys(samples).map((name) => [name, summary(name)])));

const ratio = (over, under) => median(over, "all_us") / median(under, "all_us");
for (const [what, value, most] of [
  ["PostgreSQL's microseconds for an operation", median("operations", "postgres_us"), 100],
  ["A relayed player, over a direct one", ratio("relayed", "direct"), 2],
  ["A player on six nodes, over two, with as many on each", ratio("six_nodes", "two_nodes"), 1.3],
  ["The same, with as many in all", ratio("six_nodes", "two_nodes_full"), 1.3],
]) {
  const verdict = value <= most ? "met" : "MISSED";
  console.log(
    `${what}, at most ${most}: ${value ? `${value.toFixed(2)}, ${verdict}` : "no sample"}`,
  );
}
