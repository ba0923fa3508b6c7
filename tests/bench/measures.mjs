// Each measure starts a new server and returns one sample: a `value`, and the runs behind it.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { build, latch, scratch, withServer } from "./servers.mjs";

const windowMs = 2000;
const growth = 1.07;
const playersMax = { latch: 15936, colyseus: 15936, hosts: 99968 };
const wholeHosts = (players) => Math.ceil(players / 64) * 64;

const keepsUp = (run) => run.delivered >= 0.99 && run.reply_ms.p99 < 50;

function honest(run) {
  if (run.refused) throw new Error(`${run.refused} honest requests were refused.`);
  return run;
}

/**
 * Adds players until the server fails three times running, and returns the most that it kept up with.
 * It starts below `expected`, or else below what a light load's CPU time suggests.
 */
export async function capacity(kind, expected) {
  const runs = [];
  await withServer(kind, {}, async ({ run }) => {
    await run("join", 1024);
    const light = await run("walk", 1000); // It also warms a JIT up.
    let players = wholeHosts(0.8 * (expected ?? light.players / light.server_cpu));
    for (let failures = 0; failures < 3 && players <= playersMax[kind]; ) {
      await run("join", players);
      const last = honest(await run("walk", windowMs));
      runs.push(last);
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

async function trade(kind, { content, stored, examine } = {}) {
  // Otherwise a dropped item could not be picked up for 600 ms.
  const options = { content: { ...content, rules: { drop_flight_ms: 0 } }, stored, examine };
  return withServer(kind, options, async ({ run }) => {
    await run("join", 1024);
    await run("trade", 500);
    return honest(await run("trade", windowMs));
  });
}

export async function durable(kind) {
  const run = await trade(kind, {
    examine: (data, last) => checkSaved(kind, data, last.ops_in_all),
  });
  return { value: run.ops_per_s, runs: [run] };
}

export function lateness(players) {
  return withServer("latch", {}, async ({ run }) => {
    await run("join", wholeHosts(players));
    const held = honest(await run("hold", 2 * windowMs));
    if (held.lateness_ms.min < 0) throw new Error("A hold was committed early.");
    return { value: held.lateness_ms.p99, runs: [held] };
  });
}

/** A data folder with that many players, each with ten instances and their ten ledger rows. */
function storedPlayers(count) {
  const folder = join(scratch, `stored-${count}`);
  if (!existsSync(folder)) execFileSync(join(build, "tests/bench/store"), [count, folder]);
  return folder;
}

/** Microseconds of the server's CPU for a pick-up or drop. */
export async function requestCost({ players = 10_000, ...content }) {
  const run = await trade("latch", { content, stored: storedPlayers(players) });
  return { value: (run.server_cpu * 1e6) / run.ops_per_s, runs: [run] };
}

/** Microseconds of the server's CPU each second for each player, when all share one room. */
export function crowd(players) {
  return withServer("latch", { content: { players } }, async ({ run }) => {
    await run("join", players);
    const walked = honest(await run("walk", windowMs));
    return { value: (walked.server_cpu * 1e6) / players, runs: [walked] };
  });
}
