// A short run of the deals in tests/soak/, and proof that their check can fail.

import assert from "node:assert/strict";
import test from "node:test";
import { openFair } from "../soak/fair.mjs";

const fatalSteps = [
  "trade: open",
  "trade: first offer",
  "trade: second offer",
  "trade: first acceptance",
  "trade: second acceptance",
  "died: twist",
  "two_partners: race",
  "last_item: race",
  "last_unit: race",
  "mail: post",
  "mail: collect",
];

test("kills during trades, races and mail lose nothing and repeat nothing", async (t) => {
  const fair = await openFair(t, 1);
  for (const step of fatalSteps) {
    assert.ok(fair.steps.has(step), `No scene has the step "${step}"`);
    await fair.crashAt(step);
  }
  await fair.audit();
  assert.ok(fair.figures.trades > 0 && fair.figures.retried > 0);

  const actions = [{ type: "give", item: "idol", to: { type: "store" } }];
  await fair.server.must("POST", "/stores/bank/guild/actions", { actions });
  await assert.rejects(fair.check(), /bank\/guild: \d idol/);
});
