// The route table, the published document and the running server must all agree.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import SwaggerParser from "@apidevtools/swagger-parser";
import { give, plainRequest, png, refused, signIn } from "../support/admin.mjs";
import { checkResponse, operations } from "../support/openapi.mjs";
import { root, startServer, station } from "../support/server.mjs";
import { onPostgres } from "../support/stored.mjs";

const roles = ["anyone", "login", "viewer", "support", "designer", "admin"];

function mayCall(role, least) {
  if (least === "login" || least === "support") return role === least || role === "admin";
  return roles.indexOf(role) >= roles.indexOf(least);
}

test("the OpenAPI document is valid", async () => {
  const document = await SwaggerParser.validate(join(root, "schema/openapi.json"));
  assert.equal(document.openapi, "3.1.0");
});

test("the document lists exactly the routes of the table, with their roles and bodies", () => {
  const source = readFileSync(join(root, "service/admin/routes/table.c"), "utf8");
  const rows = source.matchAll(/^ +(API|TOP)\((\w+), +"(.+?)", +(\w+),(.*)$/gm);
  const table = [...rows].map(([, place, method, path, audience, rest]) => [
    `${method} ${place === "API" ? "/api/v1" : ""}${path}`,
    audience.startsWith("ANY") ? "anyone" : audience.toLowerCase(),
    /\.schema = "(\w+)"/.exec(rest)?.[1],
  ]);
  const checkedBodies = new Set(table.map(([, , schema]) => schema));
  const published = operations.map(({ method, path, requestBody, ...operation }) => {
    const schema = requestBody?.content["application/json"]?.schema.$ref?.split("/").pop();
    return [
      `${method} ${path}`,
      operation["x-role"],
      checkedBodies.has(schema) ? schema : undefined,
    ];
  });
  assert.deepEqual(published.sort(), table.sort());
});

test("each route answers its own role and those above, and refuses the rest", async (t) => {
  const server = await startServer(t);
  const keys = { anyone: null };
  for (const role of roles.slice(1))
    keys[role] = (await server.must("POST", "/keys", { name: role, role })).key;
  const password = "correct horse";
  const account = (name, role) => server.must("POST", "/accounts", { name, password, role });
  await account("boss", "admin");
  const ada = await server.player("ada", "station");
  await server.player("playground-1", "station");
  await server.must("POST", "/players/ada/actions", give("wire"));
  const [instance] = (await server.must("GET", "/players/ada")).instances;
  const icon = await server.must("POST", "/icons", png);
  let serial = 0;
  const fresh = () => `new_${++serial}`;
  const made = (path, body) => server.must("POST", path, body).then(({ id, name }) => id ?? name);
  const newRoom = () => made("/rooms", { layout: "station" });

  // For each route that needs them: [the path's id, a body, the status if that is not 2xx].
  const examples = {
    getSchema: () => ["content"],
    getExample: () => ["outpost"],
    signIn: () => [null, { key: keys.viewer }],
    setUp: () => [null, { token: "late" }, 403],
    changePassword: () => [null, { current: password, password }, 400],
    createAccount: () => [null, { name: fresh(), password, role: "viewer" }],
    updateAccount: () => ["boss", { role: "admin" }],
    deleteAccount: async () => [(await account(fresh(), "viewer")).name],
    createKey: () => [null, { name: "more", role: "viewer" }],
    revokeKey: async () => [await made("/keys", { name: "brief", role: "viewer" })],
    createToken: () => [null, { player: "ada" }],
    teleportTestPlayer: () => [null, { player: "playground-1", pos: [1, 0, 1] }],
    putContent: () => [null, station()],
    patchContent: () => [null, { items: [{ id: fresh() }] }],
    putRules: () => [null, { encumbrance: [] }],
    putDefinition: () => [fresh(), { name: "New" }],
    archiveDefinition: () => ["new_spare"],
    getOdds: () => ["new_loot"],
    getDraftOdds: () => ["new_loot", { rows: [] }],
    getRevision: () => [1],
    restoreRevision: () => [1],
    undoRevision: async () => [(await server.must("PUT", `/items/${fresh()}`, {})).revision],
    importFile: () => [null, `id,name\n${fresh()},Sheet item\n`],
    uploadIcon: () => [null, png],
    getIcon: () => [icon.id],
    createRoom: () => [null, { layout: "station" }],
    deleteRoom: async () => [await newRoom()],
    resetRoom: async () => [await newRoom()],
    actOnRoom: () => ["station", { actions: [{ type: "cue", name: "bell", to: "room" }] }],
    actOnPlayer: () => ["ada", give("wire")],
    getStore: () => ["mail"],
    actOnStore: () => ["mail", { actions: [{ type: "emit", name: "bell" }] }],
    downloadBackup: async () => [(await server.must("POST", "/backups")).file],
    ...(onPostgres && {
      listBackups: () => [null, undefined, 404],
      createBackup: () => [null, undefined, 404],
      downloadBackup: () => ["none", undefined, 404],
    }),
    getHistory: () => [instance.id],
    returnInstance: () => [instance.id, { player: "ada" }],
    banPlayer: () => ["ada", { reason: "Testing" }],
    erasePlayer: async () => [(await server.must("POST", "/players/zed/actions", give("wire"))).id],
  };
  await server.must("PUT", "/items/new_spare", {});
  await server.must("PUT", "/tables/new_loot", { rows: [{ item: "wire" }] });
  const usualId = (path) =>
    /rooms/.test(path) ? "station" : /players/.test(path) ? "ada" : "wire";

  for (const { method, path, operationId, "x-role": least } of operations) {
    for (const role of roles) {
      const allowed = mayCall(role, least);
      const [id, body, expected] = allowed ? ((await examples[operationId]?.()) ?? []) : [];
      const url = path
        .replace("{collection}", "items")
        .replace("{id}", id ?? usualId(path))
        .replace("{key}", "ada");
      const response = await fetch(server.adminUrl + url, {
        method,
        headers: keys[role] ? { authorization: `Bearer ${keys[role]}` } : {},
        body: body?.constructor === Object ? JSON.stringify(body) : body,
      });
      const isJson = response.headers.get("content-type") === "application/json";
      const answer = isJson ? await response.json() : await response.body?.cancel();
      checkResponse(method, url, response.status, answer);
      const what = `${role}: ${method} ${url}: ${JSON.stringify(answer)?.slice(0, 300)}`;
      if (!allowed) assert.equal(response.status, role === "anyone" ? 401 : 403, what);
      else if (expected) assert.equal(response.status, expected, what);
      else assert.ok(response.ok, what);
    }
  }
  await ada.closed;

  const { data: log } = await server.must("GET", "/admin-log?limit=1000");
  const unworded = log.filter(({ text, action }) => text.includes(action));
  assert.deepEqual(unworded, [], "Each write needs a sentence in protocol/log_sentences.c");
});

test("a game token opens no route, whether a player's or a host's", async (t) => {
  const server = await startServer(t);
  for (const role of ["player", "host"]) {
    const { token } = await server.must("POST", "/tokens", { player: "ada", role });
    await refused(server.http("POST", "/session", { key: token }), 401, "unauthorized");
    for (const { method, path, "x-role": least } of operations) {
      if (least === "anyone") continue;
      const url = path.replace("{collection}", "items").replace(/{(id|key)}/g, "ada");
      const headers = { authorization: `Bearer ${token}` };
      const response = await plainRequest(server, url, { method, headers });
      assert.equal(response.resume().statusCode, 401, `${role}: ${method} ${url}`);
    }
  }
});

test("a session has its account's role, from the moment that it changes", async (t) => {
  const server = await startServer(t);
  const password = "correct horse";
  await server.must("POST", "/accounts", { name: "boss", password, role: "admin" });
  await server.must("POST", "/accounts", { name: "dee", password, role: "designer" });
  const dee = await signIn(server, { name: "dee", password });
  assert.equal((await dee.http("PUT", "/items/gem", {})).status, 201);
  await refused(dee.http("GET", "/keys"), 403, "forbidden");
  await server.must("PATCH", "/accounts/dee", { role: "viewer" });
  await refused(dee.http("PUT", "/items/gem", { value: 2 }), 403, "forbidden");
});
