// One cluster under load and faults. launch.mjs starts it, with its options as JSON.
// It prints its figures as JSON, or fails. Everything that it started ends with it.

import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { runLatch } from "../../support/server.mjs";
import { sleep } from "../../support/wait.mjs";
import { dice, percentile } from "../market.mjs";
import { Database } from "./database.mjs";
import { faults, isPartition, strikesDatabase } from "./faults.mjs";
import { Game } from "./game.mjs";
import { bridgeAddress, makeBridge, makeMachine } from "./network.mjs";
import { Node } from "./node.mjs";

const { seed, count, overlap, namespaces, logFile, ...options } = JSON.parse(process.argv[2]);
const kinds = (options.kinds ?? Object.keys(faults)).filter((it) => namespaces || !isPartition(it));
const roll = dice(seed);

writeFileSync(logFile, "");
const note = (line) => appendFileSync(logFile, `${new Date().toISOString()} ${line}\n`);

function inTime(promise, what) {
  const late = sleep(120_000, undefined, { ref: false }).then(() => assert.fail(`No ${what}`));
  return Promise.race([promise, late]);
}

/** Every kind once in a seeded order, and then again. */
function* schedule() {
  const left = [];
  for (let i = 0; i < (count ?? kinds.length); i++) {
    if (!left.length) left.push(...kinds);
    yield left.splice(roll(left.length), 1)[0];
  }
}

/** Groups them into those that strike together: one, or with `overlap` at times two. */
function together(sequence) {
  const groups = [];
  for (const kind of sequence) {
    const last = groups.at(-1);
    const fits = last?.length === 1 && !(strikesDatabase(kind) && strikesDatabase(last[0]));
    if (overlap && fits && roll(2)) last.push(kind);
    else groups.push([kind]);
  }
  return groups;
}

const excuses = [
  /has been taken over/,
  // It started while the database was away. PgBouncer takes a connection even then.
  /cannot_start: (Cannot connect|PostgreSQL reports "(server|terminating|canceling the wait) )/,
  ...(options.asynchronous ? [/is out of step/] : []),
];

async function startNodes(database) {
  const nodes = [];
  for (let i = 0; i < 3; i++) {
    const machine = namespaces ? await makeMachine(i) : { address: "127.0.0.1", wrapper: [] };
    nodes.push(new Node(`node${i}`, machine, note, excuses));
    await nodes[i].configure(database.url);
  }
  return [nodes, Promise.all(nodes.map((node) => node.run()))];
}

if (namespaces) makeBridge();
const database = new Database();
await database.start(namespaces ? bridgeAddress : "127.0.0.1", options);
const [nodes, running] = await startNodes(database);
const game = new Game(nodes, seed);

async function whole() {
  await inTime(game.everyoneAnswered(), "answer for every player");
  await inTime(Promise.all(nodes.map((node) => node.ready())), "return of every node");
}

await inTime(Promise.all(nodes.map((node) => node.ready())), "start of every node");
await game.prepare();
const playing = game.play();
await whole();

const struck = {};
const recoveriesMs = [];
for (const group of together(schedule())) {
  await sleep(500 + roll(1500));
  const first = roll(nodes.length);
  const strike = async (kind, i) => {
    const node = nodes[(first + i) % nodes.length];
    await sleep(i * roll(6000));
    note(`FAULT ${kind} ${strikesDatabase(kind) ? "" : node.name}`);
    const peers = nodes.filter((other) => other !== node);
    await faults[kind]({ node, peers, database, roll: dice(roll(1e9)) });
    note(`OVER ${kind}`);
    struck[kind] = (struck[kind] ?? 0) + 1;
  };
  await Promise.all(group.map(strike));
  const overMs = performance.now();
  await whole();
  recoveriesMs.push(Math.round(performance.now() - overMs));
  note(`WHOLE after ${recoveriesMs.at(-1)} ms`);
}

game.stop();
await playing;
await game.check();
for (const node of nodes) node.stop();
await inTime(running, "end of every node");
const audit = await runLatch(["audit", "--database", database.url]);
assert.equal(audit.status, 0, audit.stdout + audit.stderr);

const recovery_ms = { median: percentile(recoveriesMs, 0.5), most: Math.max(...recoveriesMs) };
console.log(JSON.stringify({ faults: struck, recovery_ms, ...game.figures }));
process.exit();
