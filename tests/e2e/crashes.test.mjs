// A short run of the crash test in tests/soak/, and proof that its checks can fail.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { crashRepeatedly, killUnderLoad } from "../soak/crashes.mjs";
import { giveCoins } from "../soak/market.mjs";
import { openBooks } from "../soak/traders.mjs";
import { sql, sqliteOnly } from "../support/stored.mjs";

test("ten kills under load lose nothing and repeat nothing", async (t) => {
  const books = await openBooks(t, 1);
  await crashRepeatedly(books, 10);
  assert.ok(books.figures.acknowledged >= 10 && books.figures.retried > 0);
});

/** Books on a server that has saved one gift to Eve, and was then killed under load. */
async function crashedBooks(t) {
  const books = await openBooks(t, 2);
  await books.server.restart();
  await books.server.must("POST", "/players/eve/actions", giveCoins(7));
  books.add("eve", 7);
  await killUnderLoad(books);
  return books;
}

test("the check notices commits that were lost", sqliteOnly("it deletes the log"), async (t) => {
  const books = await crashedBooks(t);
  for (const trader of books.traders) trader.pending = undefined;
  rmSync(join(books.server.data, "latch.db-wal"));
  await books.server.start();
  await assert.rejects(books.check(), /The books differ: \{\} for/);
});

test("the check notices a retry that happens twice", async (t) => {
  const books = await crashedBooks(t);
  await books.server.start();
  await books.check();
  const shop = books.traders.at(-1);
  await shop.trade();
  await shop.ask({ ...shop.lastDone, key: "another" });
  await assert.rejects(books.check(), /The books differ/);
});

test("the check notices a key that was forgotten, and a ledger that does not add up", async (t) => {
  const books = await crashedBooks(t);
  await books.server.start();
  await books.check();
  for (const trader of books.traders) trader.lastDone = undefined;
  await books.traders.at(-1).trade();
  await books.server.kill();
  await sql(books.server, {
    sqlite: `UPDATE receipts SET key = seq; DELETE FROM receipt_keys;
      UPDATE ledger SET count = 8 WHERE seq = 1`,
    postgres: `UPDATE receipts SET key = seq;
      UPDATE ledger SET count = 8 WHERE (batch, n) = (SELECT min(batch), 0 FROM ledger)`,
  });
  await books.server.start();
  await assert.rejects(books.check(), /was forgotten/);
  await assert.rejects(books.audit(), /wrong_count/);
});
