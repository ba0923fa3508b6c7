// Prometheus's own linter on /metrics.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { plainRequest, textOf } from "../support/admin.mjs";
import { adminKey, root, startServer } from "../support/server.mjs";

const promtool = join(root, "tests/deploy/promtool.sh");

test("promtool finds no fault in the metrics", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });

  const headers = { authorization: `Bearer ${adminKey}` };
  const input = await textOf(await plainRequest(server, "/metrics", { headers }));
  assert.match(input, /^latch_uses_started_total 1$/m);
  assert.equal(execFileSync(promtool, ["check", "metrics"], { input, encoding: "utf8" }), "");
});
