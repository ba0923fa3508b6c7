// Measures what waits for the disk and what does not, while others trade flat out.

import assert from "node:assert/strict";
import test from "node:test";
import { sleep } from "../support/wait.mjs";
import { badDisk } from "./bad-disk.mjs";
import { atWell, percentile } from "./market.mjs";
import { openBooks } from "./traders.mjs";

const rounds = 200;

async function timed(samples, action) {
  const startMs = performance.now();
  await action();
  samples.push(performance.now() - startMs);
}

async function measure(t, slow) {
  const disk = badDisk(t);
  const books = await openBooks(t, 1, { env: disk.env });
  const [mover, watcher, presser] = await Promise.all(
    ["mover", "watcher", "presser"].map((id) => books.server.player(id, "square")),
  );
  if (slow) disk.become("slow");
  const trading = books.tradeUntilOutage();

  const times = { ping: [], pose: [], press: [] };
  for (let round = 0; round < rounds; round++) {
    const x = 1 + (round % 2);
    for (const client of [mover, watcher, presser]) client.forget();
    await sleep(books.roll(100));
    mover.send({ type: "move", pos: [x, 0, 0] });
    const moved = ({ poses }) => poses.some(({ pos }) => pos[0] === x);
    await Promise.all([
      timed(times.pose, () => watcher.next("poses", moved)),
      timed(times.ping, () => watcher.must("ping")),
      timed(times.press, () => presser.must("interact", atWell("draw"))),
    ]);
  }
  await books.server.kill();
  await trading;

  for (const [name, samples] of Object.entries(times)) {
    const [median, high] = [0.5, 0.99].map((share) => percentile(samples, share).toFixed(1));
    t.diagnostic(`${slow ? "10 ms" : "plain"} syncs, ${name}: p50 ${median} ms, p99 ${high} ms`);
  }
  return times;
}

test("with 10 ms syncs, a press waits for the disk and a ping does not", async (t) => {
  await measure(t, false);
  const { ping, press } = await measure(t, true);
  assert.ok(Math.min(...press) >= 10);
  assert.ok(percentile(ping, 0.5) < percentile(press, 0.5) / 2);
});
