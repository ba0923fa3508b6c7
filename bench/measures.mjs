// Each measure starts new servers and returns samples. A sample is a `value`, and the runs behind it.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { build, kinds, scratch, withServer } from "./servers.mjs";

const windowMs = 1500;
const turnMs = 1000;
const lapMs = 5000;
const ticksPerS = 10;
const growth = 1.07;
const playersMax = (kind) => (kind.startsWith("hosts") ? 99968 : 15936);
const wholeHosts = (players) => Math.ceil(players / 64) * 64;

/** Otherwise a dropped item could not be picked up for 600 ms. */
const noFlight = { drop_flight_ms: 0 };

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

const keepsUp = (run) => run.delivered >= 0.99 && run.reply_ms.p99 < 50;

function honest(run) {
  if (run.refused) throw new Error(`${run.refused} honest requests were refused.`);
  return run;
}

/** Takes a window again, a few times in all, if a hypervisor has spoilt it. All go into `runs`. */
function undisturbed(run, runs, retakes) {
  return async (pastime, ms, good = () => false) => {
    for (;;) {
      const taken = honest(await run(pastime, ms));
      const spoilt = !good(taken) && taken.stolen >= 0.02 && retakes-- > 0;
      runs.push({ ...taken, spoilt });
      if (!spoilt) return taken;
    }
  };
}

/**
 * Adds players until the server fails three times running, and returns the most that it kept up with.
 * It starts below `expected`, or else at what a light load's CPU time suggests.
 */
export async function capacity(kind, expected) {
  const runs = [];
  await withServer(kind, {}, async ({ run }) => {
    const measure = undisturbed(run, runs, 3);
    await run("join", 1024);
    const light = await run("walk", 1000); // It also warms a JIT up.
    let players = wholeHosts(expected ? 0.87 * expected : light.players / light.server_cpu);
    for (let failures = 0; failures < 3 && players <= playersMax(kind); ) {
      await run("join", players);
      const last = await measure("walk", windowMs, keepsUp);
      failures = keepsUp(last) ? 0 : failures + 1;
      if (!failures) players = wholeHosts(players * Math.max(growth, 0.8 / last.server_cpu));
    }
  });
  const best = runs.findLast(keepsUp);
  if (best) return { value: best.players, runs };
  return runs[0].players > 1024 ? capacity(kind, 0.8 * runs[0].players) : { value: 0, runs };
}

/**
 * The floor has no more to do than the generator has, so the generator may give out first. Its figure
 * is therefore scaled up to a whole core, and it never needs to be loaded to the point of failure.
 */
export function floor(bytesPerS) {
  const settings = { FRAME_BYTES: Math.round(bytesPerS / ticksPerS) };
  return withServer("floor", { settings }, async ({ run }) => {
    const runs = [];
    const measure = undisturbed(run, runs, 3);
    for (let count = 1024; count <= playersMax("floor"); ) {
      await run("join", count);
      const last = await measure("walk", windowMs, keepsUp);
      if (!keepsUp(last)) break;
      count = wholeHosts(count * (last.generator_cpu < 0.35 ? 2 : growth ** 2));
    }
    const best = runs.findLast(keepsUp);
    return { value: best ? best.players / best.server_cpu : 0, runs };
  });
}

/** Bytes a second that each player is sent during a whole lap. */
export function bytes(kind, pastime) {
  return withServer(kind, {}, async ({ run }) => {
    await run("join", 128);
    const lap = honest(await run(pastime, lapMs));
    return { value: lap.bytes_per_s / lap.players, runs: [lap] };
  });
}

export function memory(kind) {
  return withServer(kind, {}, async ({ run, residentKb }) => {
    const emptyKb = residentKb();
    const { players } = await run("join", 4000);
    await run("stand", 500);
    return { value: (residentKb() - emptyKb) / players, empty_kb: emptyKb };
  });
}

/** Every operation that was acknowledged must be there after the kill. */
function checkSaved(kind, data, acknowledged) {
  const database = new Database(join(data, "latch.db"));
  const counts = database
    .prepare("SELECT (SELECT count(*) FROM ledger WHERE kind = 'move'), count(*) FROM receipts")
    .raw()
    .get();
  database.close();
  if (counts.some((count) => count !== acknowledged))
    throw new Error(`${kind} acknowledged ${acknowledged} operations, and saved ${counts}.`);
  const { audits, command } = kinds[kind];
  if (audits) execFileSync(command[0], ["audit", "--data", data]);
}

/**
 * The machine's speed drifts from one second to the next, so all the servers run at once, and take
 * short turns at being loaded. `subjects` are by name, each with a `kind`, its number of `players`
 * and withServer()'s options. Returns the runs of each.
 */
async function inTurns(subjects, pastime, turns) {
  const runs = Object.fromEntries(subjects.map(([name]) => [name, []]));
  const takers = [];
  async function start([next, ...rest]) {
    if (!next) {
      for (let turn = 0; turn < turns; turn++) for (const takeTurn of takers) await takeTurn();
      return;
    }
    const [name, { kind = "latch", players, ...options }] = next;
    await withServer(kind, options, async ({ run }) => {
      await run("join", players);
      await run(pastime, 500);
      takers.push(async () => runs[name].push(honest(await run(pastime, turnMs))));
      await start(rest);
      return runs[name].at(-1);
    });
  }
  await start(subjects);
  return runs;
}

/** Each turn is a sample. */
const samplesOf = (runs, figure) =>
  mapValues(runs, (turns) => turns.map((run) => ({ value: figure(run), runs: [run] })));

async function tradeInTurns(subjects, turns, figure) {
  const traders = subjects.map(([name, { content, ...options }]) => [
    name,
    { ...options, players: 1024, content: { ...content, rules: noFlight } },
  ]);
  return samplesOf(await inTurns(traders, "trade", turns), figure);
}

export function durable(names) {
  const subjects = names.map((kind) => [
    kind,
    { kind, examine: (data, last) => checkSaved(kind, data, last.ops_in_all) },
  ]);
  return tradeInTurns(subjects, 5, (run) => run.ops_per_s);
}

export function lateness(players) {
  return withServer("latch", {}, async ({ run }) => {
    await run("join", wholeHosts(players));
    const runs = [];
    const held = await undisturbed(run, runs, 2)("hold", 4000);
    if (runs.some(({ lateness_ms: { min } }) => min < 0))
      throw new Error("A hold was committed early.");
    return { value: held.lateness_ms.p99, runs };
  });
}

/** A data folder with that many players, each with ten instances and their ten ledger rows. */
function storedPlayers(count) {
  const folder = join(scratch, `stored-${count}`);
  if (!existsSync(folder)) execFileSync(join(build, "bench/store"), [count, folder]);
  return folder;
}

/** Microseconds of the server's CPU for a pick-up or drop. */
export function requestCost(worlds) {
  const subjects = Object.entries(worlds).map(([name, { players = 10_000, ...content }]) => [
    name,
    { content, stored: storedPlayers(players) },
  ]);
  return tradeInTurns(subjects, 7, (run) => (run.server_cpu * 1e6) / run.ops_per_s);
}

/** Microseconds of the server's CPU each second for each player, when all share one room. */
export function crowd(players) {
  return withServer("latch", { content: { players } }, async ({ run }) => {
    await run("join", players);
    const walked = honest(await run("walk", windowMs));
    return { value: (walked.server_cpu * 1e6) / players, runs: [walked] };
  });
}

/**
 * Rooms with a range and 50 objects for each player, who all roam. Each server has as many players,
 * in more rooms if they are small: a lightly loaded one would spend most of its time on waking up.
 * The solids are as dense as the largest layout may have them.
 */
export async function rangedRooms(sizes) {
  const rules = { object_range_m: 40 };
  const subjects = sizes.map((players) => {
    const content = {
      players,
      plots: players * 4,
      spacing: 2,
      solidsPerPlot: 1.25,
      lanes: true,
      rules,
    };
    return [players, { players: Math.max(...sizes), content }];
  });
  const runs = await inTurns(subjects, "roam", 8);
  // Players who set off together are told of new objects in waves, so one turn says little.
  const mean = (figure) =>
    mapValues(runs, (turns) => ({
      value: turns.reduce((sum, run) => sum + figure(run) / run.players, 0) / turns.length,
      runs: turns,
    }));
  return {
    range_cpu_us_per_player_s: mean((run) => run.server_cpu * 1e6),
    range_bytes_per_player_s: mean((run) => run.bytes_per_s),
  };
}

/**
 * 400 players join a room of 10,000 objects at once, while 64 in other rooms time their replies.
 * The joiners have a generator of their own, which runs only when the other has nothing to do.
 */
export function rush(kind) {
  const plaza = { players: 400, plots: 800 };
  return withServer(
    kind,
    { content: { rules: noFlight, plaza } },
    async ({ run, startGenerator }) => {
      const runJoiners = startGenerator("plaza", plaza.players, ["chrt", "--idle", "0"]);
      await run("join", 64);
      const [others, [joiners]] = await Promise.all([
        run("probe", 120_000),
        sleep(500).then(async () => [
          await runJoiners("rush", plaza.players),
          await run("join", 0),
        ]),
      ]);
      return { joiners, others: honest(others) };
    },
  );
}
