import test from "node:test";
import { crashRepeatedly } from "./crashes.mjs";
import { openBooks } from "./traders.mjs";

const kills = Number(process.env.KILLS ?? 1000);
const seed = Number(process.env.SEED ?? Date.now() % 1e9);

test(`${kills} kills lose nothing and repeat nothing (SEED=${seed})`, async (t) => {
  const books = await openBooks(t, seed);
  const audit = await crashRepeatedly(books, kills);
  t.diagnostic(JSON.stringify({ ...books.figures, audit }));
});
