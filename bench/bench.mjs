// node bench.mjs [FIGURE]   Takes every figure, or those whose names start so, in interleaved rounds.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, release, totalmem } from "node:os";
import { join } from "node:path";
import { chart } from "./chart.mjs";
import { capacity, crowd, durable, lateness, memory, requestCost } from "./measures.mjs";
import { build, latch, meterTheft, scratch } from "./servers.mjs";

const rounds = Number(process.env.ROUNDS ?? 3);
const only = process.argv[2] ?? "";
const samples = {};

const valuesOf = (taken) => taken.map(({ value }) => value).sort((a, b) => a - b);
const median = (taken) => taken && valuesOf(taken)[taken.length >> 1];
const rounded = (value) => Number(value.toFixed(value < 100 ? 1 : 0));
const fullLoad = (kind) => median(samples.players_per_core?.[kind]);

async function oneByOne(subjects, measure) {
  const taken = {};
  for (const subject of subjects) taken[subject] = await measure(subject);
  return taken;
}

/** Each gives a sample, or several, of all its subjects. */
const figures = {
  players_per_core: () =>
    oneByOne(["latch", "colyseus", "hosts"], (kind) => capacity(kind, fullLoad(kind))),
  durable_ops_per_s: () => durable("latch", "node_sqlite"),
  kb_per_player: () => oneByOne(["latch", "colyseus"], memory),
  hold_lateness_p99_ms: async () => ({
    latch: await lateness((fullLoad("latch") ?? (await capacity("latch")).value) / 2),
  }),
  request_cpu_us: () =>
    requestCost({
      base: {},
      objects_x10: { plots: 160 },
      items_x10: { items: 1000 },
      stored_x10: { players: 100_000 },
    }),
  one_room_cpu_us_per_player_s: () => oneByOne([250, 500], crowd),
};

/** Its servers are slow to set up, so it takes more turns instead. */
const takenOnce = ["request_cpu_us"];

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const summarise = (summary) => mapValues(samples, (figure) => mapValues(figure, summary));

function setting() {
  const { dependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url)));
  return {
    date: new Date().toISOString(),
    cpu: `${cpus().length} x ${cpus()[0].model}`,
    memory_gb: Math.round(totalmem() / 2 ** 30),
    linux: release(),
    load_before: loadavg()[0],
    latch: execFileSync(latch, ["--version"], { encoding: "utf8" }).trim(),
    node: process.version,
    peers: dependencies,
    rounds,
  };
}

if (cpus().length < 2) throw new Error("The server and the load generator need a core each.");
if (!Object.keys(figures).some((figure) => figure.startsWith(only)))
  throw new Error(`The figures are ${Object.keys(figures).join(", ")}.`);
const before = setting();
const theft = meterTheft();
if (before.load_before > 1) console.error("This machine is busy, so the figures will be too low.");
rmSync(scratch, { recursive: true, force: true });

for (let round = 1; round <= rounds; round++) {
  for (const [figure, measure] of Object.entries(figures)) {
    if (!figure.startsWith(only) || (round > 1 && takenOnce.includes(figure))) continue;
    samples[figure] ??= {};
    for (const [subject, taken] of Object.entries(await measure())) {
      const fresh = [taken].flat();
      samples[figure][subject] = [...(samples[figure][subject] ?? []), ...fresh];
      const clock = `${Math.round(process.uptime())} s`.padStart(6);
      console.log(`${clock}  round ${round}  ${figure}.${subject}: ${rounded(median(fresh))}`);
    }
  }
}
rmSync(scratch, { recursive: true, force: true });

const medians = summarise((taken) => rounded(median(taken)));
const spread = summarise((taken) => [0, -1].map((at) => rounded(valuesOf(taken).at(at))));
const stolen = theft();
const report = { ...medians, spread, setting: { ...before, stolen }, samples };
writeFileSync(join(build, "bench.json"), `${JSON.stringify(report, null, 2)}\n`);
if (!only) writeFileSync(join(build, "bench.svg"), chart(report));

const rows = Object.entries(medians).flatMap(([figure, subjects]) =>
  Object.entries(subjects).map(([subject, value]) => {
    const [least, most] = spread[figure][subject];
    return [`${figure}.${subject}`, { median: value, least, most }];
  }),
);
console.table(Object.fromEntries(rows));
if (stolen >= 0.02)
  console.error(`A hypervisor took ${Math.round(stolen * 100)}% of a core, so these are too low.`);
