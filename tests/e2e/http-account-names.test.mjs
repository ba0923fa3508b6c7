import assert from "node:assert/strict";
import { test } from "node:test";
import { refused, signIn } from "../support/admin.mjs";
import { runLatch, startServer } from "../support/server.mjs";
import { sql } from "../support/stored.mjs";

const password = "correct horse";
const create = (server, name, role = "viewer") =>
  server.http("POST", "/accounts", { name, password, role });
const attempt = (server, name, guess) =>
  server.http("POST", "/session", { name, password: guess }, { key: null });
const reset = (server, name) =>
  runLatch(["admin", ...server.storeFlags, name], { env: { LATCH_ADMIN_PASSWORD: "a new one" } });

test("a name is one account in any case, and keeps the case that it was made in", async (t) => {
  const server = await startServer(t);
  await create(server, "boss", "admin");
  await create(server, "Dee");
  assert.match((await refused(create(server, "dee"), 409, "in_use")).message, /named Dee/);
  assert.equal((await signIn(server, { name: "DEE", password })).name, "Dee");
  assert.equal((await server.must("PATCH", "/accounts/dee", { role: "designer" })).name, "Dee");

  await server.stop();
  assert.match((await reset(server, "dEE")).stdout, /as designer/);
  await server.start();
  assert.equal((await signIn(server, { name: "Dee", password: "a new one" })).role, "designer");
  await server.must("DELETE", "/accounts/DEE");
  assert.equal((await server.must("GET", "/accounts")).data.length, 1);
});

test("two accounts that an older release told apart by case both go on working", async (t) => {
  const server = await startServer(t);
  await create(server, "Dee", "admin");
  await create(server, "other");
  await server.stop();
  const rename = "UPDATE accounts SET name = 'dee' WHERE name = 'other'";
  await sql(server, rename);
  assert.match((await reset(server, "DEE")).stderr, /Spell one exactly/);
  await server.start();

  assert.equal((await signIn(server, { name: "Dee", password })).role, "admin");
  assert.equal((await signIn(server, { name: "dee", password })).role, "viewer");
  await refused(attempt(server, "DEE", password), 401, "unauthorized");
  await refused(create(server, "DEE"), 409, "in_use");
  await refused(server.http("DELETE", "/accounts/DEE"), 404, "not_found");
  await server.must("DELETE", "/accounts/dee");
  assert.equal((await signIn(server, { name: "dee", password })).name, "Dee");
});

test("a name of spaces is refused, for an account and for a key", async (t) => {
  const server = await startServer(t);
  for (const name of ["  ", "\t", "\u00a0\u3000", "\u200b"]) {
    await refused(create(server, name, "admin"), 400, "bad_request");
    await refused(server.http("POST", "/keys", { name, role: "viewer" }), 400, "bad_request");
  }
  await server.must("POST", "/keys", { name: "магазин 1", role: "viewer" });
});
