import assert from "node:assert/strict";
import test from "node:test";
import { churn, startChurnServer } from "./churn.mjs";

// Stopping the server fails the test if a sanitizer has spoken.
test("no thread races another under play, saves, queries, backups and sign-ins", async (t) => {
  const server = await startChurnServer(t, { env: { LATCH_BACKUP_EVERY: "3s" } });
  const counts = await churn(server, { ms: 45_000, seed: 1, adminHaste: 50 });
  t.diagnostic(JSON.stringify(counts));
  assert.ok(Object.values(counts).every((count) => count > 1));
  await server.stop();
});
