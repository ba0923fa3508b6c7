// Guesses at a bearer key.

import assert from "node:assert/strict";
import { test } from "node:test";
import { refused, signIn } from "../support/admin.mjs";
import { adminKey, startServer } from "../support/server.mjs";

const flags = ["--trusted-proxies", "127.0.0.1"];
const from = (address) => ({ "x-forwarded-for": address });
const ask = (server, address, key, path = "/status") =>
  server.http("GET", path, undefined, { key, headers: from(address) });

test("an address has ten guesses, and using them up shuts out nobody else", async (t) => {
  const server = await startServer(t, { flags });
  const minted = await server.must("POST", "/keys", { name: "shop", role: "viewer" });
  const session = await signIn(server, { key: adminKey });
  const guesser = "192.0.2.1";
  for (let n = 0; n < 5; n++) {
    await refused(ask(server, guesser, `guess-${n}`), 401, "unauthorized");
    assert.equal((await ask(server, guesser, `other-${n}`, "/session")).body.signed_in, false);
  }

  const turnedAway = await ask(server, guesser, "one more");
  await refused(turnedAway, 429, "rate_limited");
  assert.ok(Number(turnedAway.headers.get("retry-after")) > 0);
  // Or the answer would still tell a right guess from a wrong one.
  await refused(ask(server, guesser, adminKey), 429, "rate_limited");
  assert.equal((await ask(server, guesser, adminKey, "/session")).body.signed_in, false);

  assert.equal((await ask(server, "192.0.2.2", adminKey)).status, 200);
  assert.equal((await ask(server, guesser, minted.key)).status, 200);
  assert.equal((await session.http("GET", "/status", undefined, from(guesser))).status, 200);
});

test("a program that keeps sending a revoked key is not guessing", async (t) => {
  const server = await startServer(t, { flags });
  const { id, key } = await server.must("POST", "/keys", { name: "shop", role: "viewer" });
  await server.must("DELETE", `/keys/${id}`);
  for (let n = 0; n < 30; n++) await refused(ask(server, "192.0.2.1", key), 401, "unauthorized");
  assert.equal((await ask(server, "192.0.2.1", adminKey)).status, 200);
});
