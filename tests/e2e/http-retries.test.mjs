import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startServer } from "../support/server.mjs";

const once = (key) => ({ headers: { "idempotency-key": key } });

test("PUT, PATCH and DELETE are answered again from their key, with no second effect", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/layouts/yard", {});
  await server.must("POST", "/accounts", { name: "ann", password: "long enough 1", role: "admin" });
  await server.must("POST", "/accounts", {
    name: "vic",
    password: "long enough 1",
    role: "viewer",
  });
  await server.must("POST", "/rooms", { id: "spare", layout: "yard" });
  const writes = [
    ["PUT", "/items/gem", { name: "Gem" }],
    ["PATCH", "/content", { items: [{ id: "opal" }], expect: { items: { opal: null } } }],
    ["DELETE", "/items/gem"],
    ["PATCH", "/accounts/vic", { role: "designer" }],
    ["DELETE", "/accounts/vic"],
    ["DELETE", "/rooms/spare"],
  ];
  const firsts = [];
  for (const [index, [method, path, body]] of writes.entries())
    firsts.push(await server.http(method, path, body, once(`k${index}`)));
  const content = await server.must("GET", "/content");

  for (const [index, [method, path, body]] of writes.entries()) {
    const again = await server.http(method, path, body, once(`k${index}`));
    assert.ok(again.status < 300, `${method} ${path}`);
    assert.deepEqual([again.status, again.body], [firsts[index].status, firsts[index].body]);
    assert.equal(again.headers.get("idempotent-replayed"), "true");
    assert.equal(again.headers.get("etag"), firsts[index].headers.get("etag"));
  }
  assert.deepEqual(await server.must("GET", "/content"), content);
});

test("one key may go with a POST and with several other writes", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/layouts/yard", {});
  const post = () => server.must("POST", "/rooms", { layout: "yard" }, once("order"));
  const first = await post();
  for (const value of [1, 2, 1]) {
    await server.http("PUT", "/items/gem", { value }, once("order"));
    assert.equal((await server.must("GET", "/items/gem")).value, value);
  }
  assert.deepEqual(await post(), first);
  await server.must("PUT", "/items/gem", { value: 3 }, once("too long for a POST ".repeat(4)));
});

test("every write is described as taking a key, but for those that keep no answer", () => {
  const { paths } = JSON.parse(readFileSync(new URL("../../schema/openapi.json", import.meta.url)));
  const without = Object.entries(paths).flatMap(([path, item]) =>
    ["post", "put", "patch", "delete"]
      .filter((method) => item[method] && !JSON.stringify(item[method]).includes("idempotency_key"))
      .map(() => path.replace("/api/v1", "")),
  );
  assert.deepEqual(
    new Set(without),
    new Set(["/session", "/setup", "/tokens", "/play/token", "/tables/{id}/odds"]),
  );
});
