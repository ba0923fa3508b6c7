import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runFaults } from "./cluster/launch.mjs";

const faults = Number(process.env.FAULTS ?? 350);
const seed = Number(process.env.SEED ?? Date.now() % 1e9);
/** A fault is mostly waiting, so several clusters share the work. */
const clusters = 4;

describe(`${faults} faults lose nothing and repeat nothing (SEED=${seed})`, {
  concurrency: true,
}, () => {
  for (let i = 0; i < clusters; i++) {
    const count = Math.floor((faults + i) / clusters);
    const pooled = i === clusters - 1;
    test(`${count} of them${pooled ? ", through PgBouncer" : ""}`, (t) =>
      runFaults(t, { seed: seed + i, count, pooled, overlap: true }));
  }
});

test("the books notice what a failover to an asynchronous standby loses", (t) =>
  assert.rejects(
    runFaults(t, { seed: seed + clusters, kinds: ["failover"], count: 3, asynchronous: true }),
    /coins after|was forgotten|Expected values to be strictly deep-equal|cursor_expired|not_enough/,
  ));
