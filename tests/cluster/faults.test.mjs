// The short form of tests/soak/cluster.test.mjs.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runFaults } from "../soak/cluster/launch.mjs";

async function survive(t, options) {
  const { acknowledged } = await runFaults(t, options);
  for (const deed of ["drop", "pick_up", "join", "trade", "withdraw", "post", "collect", "grant"])
    assert.ok(acknowledged[deed], `Nobody got as far as a ${deed}`);
}

describe("a cluster under load loses nothing and repeats nothing", { concurrency: true }, () => {
  test("through one fault of each kind", (t) => survive(t, { seed: 1 }));
  test("behind PgBouncer", (t) =>
    survive(t, { seed: 2, pooled: true, kinds: ["pause", "failover"] }));
});
