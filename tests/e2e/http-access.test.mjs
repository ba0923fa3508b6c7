// The first run, accounts, sessions, keys, and what keeps other sites' pages out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { jwtVerify } from "jose";
import { openStream, plainRequest, refused, signIn, textOf } from "../support/admin.mjs";
import { adminKey, startServer, tokenSecret } from "../support/server.mjs";
import { savedText, sql } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";

const password = "correct horse";
const nobody = { key: null };

const setupTokens = (server) =>
  [...(server.stdout + server.stderr).matchAll(/#\/setup\?token=(\w+)/g)].map((found) => found[1]);

const addAccount = (server, name, role = "admin") =>
  server.must("POST", "/accounts", { name, password, role });

test("the setup link lets a newcomer in, until the first account is made", async (t) => {
  const server = await startServer(t, { env: { LATCH_ADMIN_KEY: undefined } });
  const token = await eventually(() => setupTokens(server)[0]);
  assert.deepEqual(await server.must("GET", "/session", undefined, nobody), {
    signed_in: false,
    setup_needed: true,
  });
  await refused(server.http("GET", "/content"), 401, "unauthorized");
  for (const guess of [{}, { token: "" }, { token: "0".repeat(32), name: "eve", password }])
    await refused(server.http("POST", "/setup", guess, nobody), 401, "unauthorized");

  const visitor = await signIn(server, { token }, "/setup");
  const otherTab = await signIn(server, { token }, "/setup");
  assert.deepEqual([visitor.kind, visitor.role], ["setup", "admin"]);
  assert.equal((await visitor.http("PUT", "/items/gem", {})).status, 201);

  await refused(visitor.http("POST", "/setup", { name: "ada" }), 400, "bad_request");
  const forged = visitor.http("POST", "/setup", { name: "eve", password }, { "x-csrf-token": "" });
  await refused(forged, 401, "unauthorized");
  const made = await visitor.http("POST", "/setup", { name: "ada", password });
  assert.deepEqual([made.body.kind, made.body.setup_needed], ["account", false]);
  await refused(otherTab.http("GET", "/content"), 401, "unauthorized");
  await refused(server.http("POST", "/setup", { token }, nobody), 403, "forbidden");

  await server.restart();
  assert.equal((await signIn(server, { name: "ada", password })).role, "admin");
  assert.deepEqual(setupTokens(server), [token]);
});

test("only the newest setup link is kept, as a hash that is no session or key", async (t) => {
  const server = await startServer(t);
  await eventually(() => setupTokens(server)[0]);
  await server.restart();
  const token = await eventually(() => setupTokens(server)[1]);
  const [older] = setupTokens(server);
  const saved = () => sql(server, "SELECT name FROM credentials");
  assert.equal(await saved(), ":setup-link");
  assert.ok(!(await savedText(server)).includes(token));
  assert.deepEqual((await server.must("GET", "/keys")).data, []);

  const asSession = { key: null, headers: { cookie: `latch_session=${token}` } };
  for (const options of [asSession, { key: token }])
    await refused(server.http("GET", "/content", undefined, options), 401, "unauthorized");
  await refused(server.http("POST", "/setup", { token: older }, nobody), 401, "unauthorized");
  await addAccount(server, "ada");
  assert.equal(await saved(), "");
});

test("of two who use the link at once, one makes the first account", async (t) => {
  const server = await startServer(t);
  const token = await eventually(() => setupTokens(server)[0]);
  const answers = await Promise.all(
    ["ada", "bo"].map((name) => server.http("POST", "/setup", { token, name, password }, nobody)),
  );
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 403]);
  assert.equal((await server.must("GET", "/accounts")).data.length, 1);
});

test("a session outlives a crash, ends on signing out, and leaves no secret behind", async (t) => {
  const server = await startServer(t);
  const headers = { "idempotency-key": "once" };
  await addAccount(server, "ada");
  const { key } = await server.must("POST", "/keys", { name: "ci", role: "viewer" }, { headers });
  const ada = await signIn(server, { name: "ada", password });
  const byAdminKey = await signIn(server, { key: adminKey });
  assert.match(ada.setCookie, /; HttpOnly; SameSite=Strict$/);

  await server.kill();
  const kept = await savedText(server);
  assert.match(kept, /\$argon2id\$/);
  for (const secret of [password, key, adminKey, ada.cookie.split("=")[1]])
    assert.ok(!(kept + server.stdout + server.stderr).includes(secret));

  await server.start();
  assert.equal((await ada.http("GET", "/session")).body.name, "ada");
  assert.equal((await byAdminKey.http("GET", "/status")).status, 200);
  assert.equal((await ada.http("DELETE", "/session")).status, 204);
  await refused(ada.http("GET", "/status"), 401, "unauthorized");

  await server.restart({ env: { LATCH_ADMIN_KEY: `${adminKey}-changed` } });
  await refused(byAdminKey.http("GET", "/status"), 401, "unauthorized");
  assert.equal((await server.http("GET", "/status", undefined, { key })).status, 200);
});

test("a cookie is not enough for a write, nor good under a strange name", async (t) => {
  const server = await startServer(t);
  const session = await signIn(server, { key: adminKey });
  const write = (headers) => session.http("PUT", "/items/gem", {}, headers);
  await refused(write({ "x-csrf-token": "" }), 403, "forbidden");
  await refused(write({ "x-csrf-token": "0".repeat(64) }), 403, "forbidden");

  const send = async (method, path, headers) => {
    const body = method === "GET" ? undefined : "{}";
    return (await plainRequest(server, path, { method, headers, body })).resume().statusCode;
  };
  const own = { cookie: session.cookie, "x-csrf-token": session.csrf };
  for (const origin of ["http://other.example", "null", "http://127.0.0.1:1"]) {
    assert.equal(await send("PUT", "/api/v1/items/gem", { ...own, origin }), 403);
    assert.equal(await send("POST", "/api/v1/session", { origin }), 403);
  }
  await refused(server.http("GET", "/items/gem"), 404, "not_found");
  assert.equal(await send("PUT", "/api/v1/items/gem", { ...own, origin: server.adminUrl }), 201);

  for (const host of ["other.example", "127.0.0.1.other.example", "a; script-src *"])
    for (const path of ["/api/v1/content", "/api/v1/session", "/"])
      assert.equal(await send("GET", path, { ...own, host }), 403, `${host} ${path}`);
  for (const host of ["localhost:1", "[::1]:7421", "192.0.2.7"])
    assert.equal(await send("GET", "/api/v1/content", { ...own, host }), 200, host);
  const backend = { host: "latch:7421", authorization: `Bearer ${adminKey}` };
  assert.equal(await send("GET", "/api/v1/content", backend), 200);
  assert.equal(await send("GET", "/healthz", { host: "latch:7421" }), 200);
});

test("behind a TLS proxy the cookie is Secure, and the game is on the same name", async (t) => {
  const origin = "https://latch.example";
  const server = await startServer(t, { flags: ["--public-url", origin] });
  await eventually(() => (server.stdout + server.stderr).includes(`${origin}/#/setup?token=`));
  const headers = { host: "latch.example", origin };
  const body = JSON.stringify({ key: adminKey });
  const signedIn = await plainRequest(server, "/api/v1/session", { method: "POST", headers, body });
  assert.match(signedIn.resume().headers["set-cookie"][0], /; Secure$/);

  const play = JSON.parse(await textOf(await plainRequest(server, "/api/v1/play", { headers })));
  assert.deepEqual(play, { game_url: "wss://latch.example/game", guests: false, layouts: [] });
  const page = (await plainRequest(server, "/play", { headers })).resume();
  assert.match(page.headers["content-security-policy"], /connect-src 'self' wss:\/\/latch.example/);
  assert.equal((await server.must("GET", "/play")).game_url, server.gameUrl);
});

test("wrong guesses are limited for each address, as a trusted proxy reports it", async (t) => {
  const server = await startServer(t, { flags: ["--trusted-proxies", "127.0.0.1"] });
  await addAccount(server, "ada");
  const from = (address, body) =>
    server.http("POST", "/session", body, { key: null, headers: { "x-forwarded-for": address } });
  const wrong = await refused(
    from("192.0.2.1", { name: "ada", password: "no" }),
    401,
    "unauthorized",
  );
  assert.deepEqual((await from("192.0.2.1", { name: "nobody", password: "no" })).body, wrong);

  const guesses = Array.from({ length: 20 }, () => from("192.0.2.1", { key: "no" }));
  const statuses = (await Promise.all(guesses)).map(({ status }) => status);
  assert.ok(statuses.filter((status) => status === 429).length >= 10, `${statuses}`);
  const limited = await from("192.0.2.1", { name: "ada", password });
  await refused(limited, 429, "rate_limited");
  assert.ok(limited.headers.get("retry-after") > 0);
  assert.equal((await from("192.0.2.2", { name: "ada", password })).status, 200);
});

test("a new password or a deletion ends sessions, and the last admin stays", async (t) => {
  const server = await startServer(t);
  await refused(
    server.http("POST", "/accounts", { name: "bo", password, role: "viewer" }),
    400,
    "bad_request",
  );
  await addAccount(server, "ada");
  for (const [body, status, reason] of [
    [{ name: "ada", password, role: "admin" }, 409, "in_use"],
    [{ name: "a b", password, role: "admin" }, 400, "bad_request"],
    [{ name: "bo", password: "short", role: "admin" }, 400, "bad_request"],
    [{ name: "bo", password, role: "owner" }, 400, "bad_request"],
  ])
    await refused(server.http("POST", "/accounts", body), status, reason);
  await refused(server.http("DELETE", "/accounts/ada"), 409, "in_use");
  await refused(server.http("PATCH", "/accounts/ada", { role: "viewer" }), 409, "in_use");

  const [here, there] = await Promise.all(
    [1, 2].map(() => signIn(server, { name: "ada", password })),
  );
  const change = (current) =>
    here.http("PUT", "/session/password", { current, password: "a new one" });
  await refused(change("not it"), 403, "forbidden");
  assert.equal((await change(password)).status, 204);
  assert.equal((await here.http("GET", "/status")).status, 200);
  await refused(there.http("GET", "/status"), 401, "unauthorized");
  await refused(server.http("POST", "/session", { name: "ada", password }), 401, "unauthorized");

  await server.must("PATCH", "/accounts/ada", { password });
  await refused(here.http("GET", "/status"), 401, "unauthorized");
  const again = await signIn(server, { name: "ada", password });
  await addAccount(server, "bo");
  await server.must("DELETE", "/accounts/ada");
  await addAccount(server, "ada");
  await server.restart();
  await refused(again.http("GET", "/status"), 401, "unauthorized");
});

test("revoking a key ends its requests, its sessions and its streams", async (t) => {
  const server = await startServer(t);
  const { key, ...listed } = await server.must("POST", "/keys", { name: "shop", role: "viewer" });
  assert.deepEqual((await server.must("GET", "/keys")).data, [listed]);
  const session = await signIn(server, { key });
  const stream = await openStream(server, "/live", { key });

  await server.must("DELETE", `/keys/${listed.id}`);
  await stream.find(({ type, reason }) => type === "closing" && reason === "unauthorized");
  await refused(session.http("GET", "/status"), 401, "unauthorized");
  await server.restart();
  await refused(server.http("GET", "/status", undefined, { key }), 401, "unauthorized");
  await refused(server.http("DELETE", `/keys/${listed.id}`), 404, "not_found");

  const log = (await server.must("GET", "/admin-log")).data;
  assert.deepEqual(
    log.map(({ actor, action }) => `${actor}: ${action}`),
    [`admin key: DELETE /keys/${listed.id}`, "shop (key): POST /session", "admin key: POST /keys"],
  );
});

test("minted tokens are ordinary JWTs, and a designer gets only test players", async (t) => {
  const server = await startServer(t);
  const asked = { player: "steam:7", name: "Åsa", room: "station", ttl_s: 60 };
  const { token, expires_ms } = await server.must("POST", "/tokens", asked);
  const { payload } = await jwtVerify(token, Buffer.from(tokenSecret), { algorithms: ["HS256"] });
  assert.deepEqual(
    [payload.sub, payload.name, payload.room, payload.exp * 1000],
    ["steam:7", "Åsa", "station", expires_ms],
  );
  assert.ok(expires_ms <= Date.now() + 61_000);
  for (const bad of [
    {},
    { player: "a/b" },
    { player: "a", ttl_s: 0 },
    { player: "a", rol: "host" },
  ])
    await refused(server.http("POST", "/tokens", bad), 400, "bad_request");

  const play = await server.must("POST", "/play/token", { name: "Dee" });
  const client = await server.connect();
  assert.equal(
    (await client.must("hello", { protocol: 1, token: play.token })).player,
    play.player,
  );
  assert.equal(
    (await server.must("POST", "/play/token", { player: play.player })).player,
    play.player,
  );
  await refused(server.http("POST", "/play/token", { player: "steam:7" }), 403, "forbidden");
  const jump = { player: "steam:7", pos: [0, 0, 0] };
  await refused(server.http("POST", "/play/teleport", jump), 403, "forbidden");
});
