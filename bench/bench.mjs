// node bench.mjs [FIGURE[.SUBJECT]]
// Takes every figure, or those whose names start so, in interleaved rounds.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, release, totalmem } from "node:os";
import { join } from "node:path";
import { chart } from "./chart.mjs";
import {
  bytes,
  capacity,
  crowd,
  durable,
  floor,
  lateness,
  mapValues,
  memory,
  rangedRooms,
  requestCost,
  rush,
} from "./measures.mjs";
import { build, latch, meterTheft, scratch } from "./servers.mjs";
import { judge } from "./targets.mjs";

const rounds = Number(process.env.ROUNDS ?? 3);
const [only, onlySubjects = ""] = (process.argv[2] ?? "").split(".");
const samples = {};

const valuesOf = (taken) => taken.map(({ value }) => value).sort((a, b) => a - b);
const median = (taken) => taken && valuesOf(taken)[taken.length >> 1];
const rounded = (value) => Number(value.toFixed(value < 100 ? 1 : 0));
const clock = () => `${Math.round(process.uptime())} s`.padStart(6);
const fullLoad = (kind) => median(samples.players_per_core?.[kind]);

const among = (...subjects) => subjects.filter((subject) => `${subject}`.startsWith(onlySubjects));

async function oneByOne(subjects, measure) {
  const taken = {};
  for (const subject of subjects) {
    console.log(`${clock()}  measuring ${subject}`);
    taken[subject] = await measure(subject);
  }
  return taken;
}

/** Bytes do not depend on how busy the machine is, so all the servers are measured at once. */
async function bytesOfAll(pastime) {
  const subjects = among("latch", "json", "release", "colyseus", "hosts", "hosts_release");
  const taken = await Promise.all(subjects.map((kind) => bytes(kind, pastime)));
  return Object.fromEntries(subjects.map((kind, i) => [kind, taken[i]]));
}

async function playersOnCore(kind) {
  if (kind !== "floor") return capacity(kind, fullLoad(kind));
  const sent = median(samples.bytes_per_player_s?.latch) ?? (await bytes("latch", "walk")).value;
  return floor(sent);
}

async function rushes() {
  const taken = await oneByOne(among("latch", "json", "release"), rush);
  const figure = (valueIn) =>
    mapValues(taken, (both) => ({ value: valueIn(both), runs: Object.values(both) }));
  return {
    joins_cut: figure(({ joiners }) => joiners.cut + joiners.refused),
    joins_all_done_ms: figure(({ joiners }) => joiners.elapsed_ms),
    joins_others_p99_ms: figure(({ others }) => others.reply_ms.p99),
    joins_others_worst_ms: figure(({ others }) => others.reply_ms.max),
  };
}

const ownSockets = ["latch", "json", "release", "colyseus", "floor"];

/**
 * Each gives a sample, or several, of all its subjects. One whose name ends in "_" gives several
 * figures that start so.
 */
const measures = {
  bytes_per_player_s: () => bytesOfAll("walk"),
  bytes_walking_per_player_s: () => bytesOfAll("stroll"),
  players_per_core: () =>
    oneByOne(among(...ownSockets, "hosts", "hosts_json", "hosts_release"), playersOnCore),
  durable_ops_per_s: () => durable(among("latch", "json", "release", "node_sqlite")),
  kb_per_player: () => oneByOne(among("latch", "release", "colyseus"), memory),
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
  one_room_cpu_us_per_player_s: () => oneByOne(among(250, 500), crowd),
  range_: () => rangedRooms(among(200, 2000)),
  joins_: rushes,
};

/** Bytes hardly vary. The other servers are slow to set up, so they take more turns instead. */
const takenOnce = ["bytes_per_player_s", "bytes_walking_per_player_s", "request_cpu_us", "range_"];

const isWanted = (name) => name.startsWith(only);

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
if (!Object.keys(measures).some(isWanted))
  throw new Error(`The figures are ${Object.keys(measures).join(", ")}.`);
const before = setting();
const theft = meterTheft();
if (before.load_before > 1) console.error("This machine is busy, so the figures will be too low.");
rmSync(scratch, { recursive: true, force: true });

function keep(round, figure, subjects) {
  samples[figure] ??= {};
  for (const [subject, taken] of Object.entries(subjects)) {
    const fresh = [taken].flat();
    samples[figure][subject] = [...(samples[figure][subject] ?? []), ...fresh];
    console.log(`${clock()}  round ${round}  ${figure}.${subject}: ${rounded(median(fresh))}`);
  }
}

for (let round = 1; round <= rounds; round++) {
  for (const [name, measure] of Object.entries(measures)) {
    if (!isWanted(name) || (round > 1 && takenOnce.includes(name))) continue;
    const taken = await measure();
    const figures = name.endsWith("_") ? taken : { [name]: taken };
    for (const [figure, subjects] of Object.entries(figures)) keep(round, figure, subjects);
  }
}
rmSync(scratch, { recursive: true, force: true });

const medians = summarise((taken) => rounded(median(taken)));
const spread = summarise((taken) => [0, -1].map((at) => rounded(valuesOf(taken).at(at))));
const stolen = theft();
const targets = judge({ ...medians, spread });
const report = { ...medians, spread, targets, setting: { ...before, stolen }, samples };
writeFileSync(join(build, "bench.json"), `${JSON.stringify(report, null, 2)}\n`);
if (!process.argv[2]) writeFileSync(join(build, "bench.svg"), chart(report));

const rows = Object.entries(medians).flatMap(([figure, subjects]) =>
  Object.entries(subjects).map(([subject, value]) => {
    const [least, most] = spread[figure][subject];
    return [`${figure}.${subject}`, { median: value, least, most }];
  }),
);
console.table(Object.fromEntries(rows));
if (Object.keys(targets).length) console.table(targets);
for (const [subject, taken] of Object.entries(samples.players_per_core ?? {}))
  if (
    subject !== "floor" &&
    taken.some(({ runs }) => runs.at(-1).generator_cpu > runs.at(-1).server_cpu)
  )
    console.error(`The generator was busier than ${subject}, whose players may be too few.`);
if (stolen >= 0.02)
  console.error(`A hypervisor took ${Math.round(stolen * 100)}% of a core, so these are too low.`);
