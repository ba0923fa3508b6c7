import test from "node:test";
import { auditEvery, crashRepeatedly } from "./crashes.mjs";
import { openFair } from "./fair.mjs";
import { openBooks } from "./traders.mjs";

const kills = Number(process.env.KILLS ?? 1000);
const seed = Number(process.env.SEED ?? Date.now() % 1e9);

test(`${kills} kills lose nothing and repeat nothing (SEED=${seed})`, async (t) => {
  const books = await openBooks(t, seed);
  const audit = await crashRepeatedly(books, kills);
  t.diagnostic(JSON.stringify({ ...books.figures, audit }));
});

test(`${kills} kills at every step of every deal do likewise (SEED=${seed})`, async (t) => {
  const fair = await openFair(t, seed);
  const steps = [...fair.steps].sort();
  for (let kill = 1; kill < kills; kill++) {
    await fair.crashAt(steps[kill % steps.length]);
    if (kill % auditEvery === 0) await fair.audit();
  }
  t.diagnostic(JSON.stringify({ ...fair.figures, steps: steps.length, audit: await fair.audit() }));
});
