// Each measure starts new servers and returns samples. A sample is a `value`, and the runs behind it.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { build, latch, scratch, withServer } from "./servers.mjs";

const windowMs = 1500;
const turnMs = 1000;
const growth = 1.07;
const playersMax = { latch: 15936, colyseus: 15936, hosts: 99968 };
const wholeHosts = (players) => Math.ceil(players / 64) * 64;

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
    for (let failures = 0; failures < 3 && players <= playersMax[kind]; ) {
      await run("join", players);
      const last = await measure("walk", windowMs, keepsUp);
      failures = keepsUp(last) ? 0 : failures + 1;
      if (!failures) players = wholeHosts(players * Math.max(growth, 0.8 / last.server_cpu));
    }
  });
  const best = runs.findLast(keepsUp);
  if (best) return { value: best.players, runs };
  return runs[0].players > 1024 ? capacity(kind, runs[0].players) : { value: 0, runs };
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
  if (kind === "latch") execFileSync(latch, ["audit", "--data", data]);
}

/**
 * The machine's speed drifts from one second to the next, so all the servers run at once, and take
 * short turns at being loaded. `subjects` are by name, each with a `kind` and withServer()'s options.
 * Each turn is a sample.
 */
async function tradeInTurns(subjects, turns, figure) {
  const samples = {};
  const takers = [];
  async function start([next, ...rest]) {
    if (!next) {
      for (let turn = 0; turn < turns; turn++) for (const takeTurn of takers) await takeTurn();
      return;
    }
    const [name, { kind = "latch", content, ...options }] = next;
    // Otherwise a dropped item could not be picked up for 600 ms.
    options.content = { ...content, rules: { drop_flight_ms: 0 } };
    await withServer(kind, options, async ({ run }) => {
      const runs = [];
      await run("join", 1024);
      await run("trade", 500);
      takers.push(async () => runs.push(honest(await run("trade", turnMs))));
      await start(rest);
      samples[name] = runs.map((run) => ({ value: figure(run), runs: [run] }));
      return runs.at(-1);
    });
  }
  await start(Object.entries(subjects));
  return Object.fromEntries(Object.keys(subjects).map((name) => [name, samples[name]]));
}

export function durable(...kinds) {
  const subjects = kinds.map((kind) => [
    kind,
    { kind, examine: (data, last) => checkSaved(kind, data, last.ops_in_all) },
  ]);
  return tradeInTurns(Object.fromEntries(subjects), 5, (run) => run.ops_per_s);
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
  return tradeInTurns(
    Object.fromEntries(subjects),
    7,
    (run) => (run.server_cpu * 1e6) / run.ops_per_s,
  );
}

/** Microseconds of the server's CPU each second for each player, when all share one room. */
export function crowd(players) {
  return withServer("latch", { content: { players } }, async ({ run }) => {
    await run("join", players);
    const walked = honest(await run("walk", windowMs));
    return { value: (walked.server_cpu * 1e6) / players, runs: [walked] };
  });
}
