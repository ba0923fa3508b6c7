// The admin port as a web server: pages, monitoring, bad requests, limits and stopping.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { give, plainRequest, rawSocket, refused, textOf } from "../support/admin.mjs";
import { adminKey, memoryCap, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const env = memoryCap(400); // Uploads may hold 128 MiB, and a password takes 64 MiB to hash.
const authorization = `Bearer ${adminKey}`;
const head = (line, ...headers) =>
  [
    `${line} HTTP/1.1`,
    "Host: 127.0.0.1",
    `Authorization: ${authorization}`,
    ...headers,
    "",
    "",
  ].join("\r\n");

let server;
before(async () => {
  server = await startServer(null, { env });
});
after(() => server.close());

const metrics = async () =>
  textOf(await plainRequest(server, "/metrics", { headers: { authorization } }));

test("pages need no key, carry a strict policy, and load nothing from elsewhere", async () => {
  const page = (path, headers) => fetch(server.adminUrl + path, { headers });
  const index = await page("/");
  const html = await index.text();
  for (const path of ["/", "/play", "/items/wire"]) {
    const { status, headers } = await page(path);
    assert.deepEqual([status, headers.get("content-type")], [200, "text/html; charset=utf-8"]);
    const policy = headers.get("content-security-policy");
    assert.ok(policy.startsWith("default-src 'self';") && policy.includes(` ${server.gameUrl};`));
    assert.doesNotMatch(policy, /unsafe|\*/);
  }
  assert.equal(await (await page("/items/wire")).text(), html);
  assert.notEqual(await (await page("/play")).text(), html);
  assert.equal((await page("/", { "if-none-match": index.headers.get("etag") })).status, 304);

  const links = [...html.matchAll(/(?:src|href)="(.+?)"/g)].map((found) => found[1]);
  assert.ok(links.length >= 2);
  for (const link of links) {
    const { status, headers } = await page(link);
    assert.equal(status, 200, link);
    assert.match(headers.get("cache-control"), /immutable/);
    assert.doesNotMatch(headers.get("content-type"), /octet-stream/);
  }
  for (const path of ["/assets/absent.js", "/../schema/openapi.json", "/api/v2/items"])
    assert.equal((await plainRequest(server, "", { path })).resume().statusCode, 404, path);
});

test("the published schemas are served", async () => {
  for (const name of ["content", "protocol", "openapi", "asyncapi", "protocol.schema.json"])
    assert.ok(
      Object.keys(await server.must("GET", `/schema/${name}`, undefined, { key: null })).length > 2,
    );
  await refused(server.http("GET", "/schema/other"), 404, "not_found");
});

test("metrics and stats count what happened", async () => {
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await ada.refused("out_of_reach", "interact", { object: "core_1", option: "pick_up" });
  const lines = (await metrics()).split("\n");
  for (const line of [
    "latch_connections 1",
    "latch_rooms 1",
    'latch_uses_finished_total{outcome="completed"} 1',
    'latch_refusals_total{reason="out_of_reach"} 1',
    "latch_store_queue_depth 0",
    "# TYPE latch_loop_lag_seconds histogram",
    "# TYPE latch_commit_duration_seconds histogram",
  ])
    assert.ok(lines.includes(line), line);

  const stats = await eventually(async () => {
    const now = await server.must("GET", "/stats");
    return now.samples.some(({ refusals }) => refusals.out_of_reach === 1) && now;
  });
  assert.equal(
    stats.samples.reduce((sum, sample) => sum + sample.uses_completed, 0),
    1,
  );
  assert.ok(stats.commit_time.count > 0);
  const last = stats.samples.at(-1).at_ms;
  const { samples } = await server.must("GET", `/stats?since_ms=${last}`);
  assert.ok(samples.every(({ at_ms }) => at_ms > last));
});

test("a bad request gets a clear error", async () => {
  const wrongMethod = await server.http("POST", "/items/wire");
  await refused(wrongMethod, 405, "method_not_allowed");
  assert.equal(wrongMethod.headers.get("allow"), "GET, PUT, DELETE");
  for (const path of ["/nothing", "/items/", "/items/wire/more", `/items/${"é".repeat(300)}`])
    await refused(server.http("GET", path), 404, "not_found");
  for (const path of [
    "/items/wire%00x",
    "/players/ada%2Fexplain",
    "/items/%ff",
    "/players?search=%ff",
    `/players/${"a".repeat(129)}`,
    ...["0", "1001", "-1", "1.5", "x", ""].flatMap((n) => [
      `/items?limit=${n}`,
      `/rooms?limit=${n}`,
    ]),
  ])
    await refused(server.http("GET", path), 400, "bad_request");
  for (const body of [
    "{",
    "[]",
    '{"layout":1}',
    '{"layout":"a\\u0000"}',
    "[".repeat(9999),
    Buffer.from([0xff]),
  ])
    await refused(server.http("POST", "/rooms", body), 400, "bad_request");

  const garbage = await rawSocket(server, "\x16\x03\x01 not HTTP at all\r\n\r\n");
  await once(garbage, "close");
  assert.equal((await server.http("HEAD", "/status")).status, 200);
});

test("a body at its limit is taken, and one beyond is refused without being waited for", async () => {
  const padded = (size) => JSON.stringify(give("wire")).padEnd(size);
  await server.must("POST", "/players/bo/actions", padded(256 * 1024));
  await refused(
    server.http("POST", "/players/bo/actions", padded(256 * 1024 + 1)),
    413,
    "too_large",
  );

  const announced = await rawSocket(
    server,
    head("POST /api/v1/import", `Content-Length: ${2 ** 25 + 1}`),
  );
  await eventually(() => announced.received.includes("too_large"));
  announced.destroy();

  // A client that goes on sending must still get to read why.
  const large = Buffer.alloc(2 ** 25 + 1, " ");
  await refused(server.http("POST", "/import", large), 413, "too_large");
  await refused(
    server.http("PUT", "/content", large.subarray(1), { key: "wrong" }),
    401,
    "unauthorized",
  );

  const chunked = await plainRequest(server, "/api/v1/players/bo/actions", {
    method: "POST",
    headers: { authorization, "transfer-encoding": "chunked" },
    body: padded(300_000),
  });
  assert.equal(JSON.parse(await textOf(chunked)).reason, "too_large");
  assert.equal((await server.must("GET", "/players/bo")).instances[0].count, 1);
});

test("requests sent back to back are answered in order, and clients may leave at any point", async () => {
  const body = JSON.stringify(give("wire"));
  const grant = (player) =>
    head(`POST /api/v1/players/${player}/actions`, `Content-Length: ${body.length}`) + body;
  const piped = await rawSocket(server, grant("cy").repeat(5));
  const counts = () => [...piped.received.matchAll(/"count":(\d+)/g)].map((found) => found[1]);
  await eventually(() => counts().length === 5);
  assert.deepEqual(counts(), ["1", "2", "3", "4", "5"]);
  piped.destroy();

  const requests = [
    "/content",
    "/export?icons=1",
    "/audit",
    "/rooms/station/live",
    "/live",
    "/events",
  ]
    .map((path) => head(`GET /api/v1${path}`, "Accept: text/event-stream"))
    .concat(grant("di"), head("POST /api/v1/revisions/1/restore", "Idempotency-Key: gone"));
  for (const text of requests)
    for (const size of [20, text.length - 1, text.length])
      (await rawSocket(server, text.slice(0, size))).resetAndDestroy();
  await server.must("POST", "/revisions/1/restore", undefined, {
    headers: { "idempotency-key": "gone" },
  });
});

test("connections that say nothing make way when the port is full", async (t) => {
  const crowded = await startServer(t, { env });
  const idlers = [];
  for (let n = 0; n < 300; n++) idlers.push(await rawSocket(crowded, "GET /"));
  await (await crowded.player("ada", "station")).must("ping");
  assert.equal((await crowded.must("GET", "/status")).revision, 1);
  await eventually(() => idlers.some(({ closed }) => closed));
  for (const socket of idlers) socket.destroy();
});

test("stopping answers the work in hand, and does not wait for a stalled client", async (t) => {
  const stopping = await startServer(t, { env });
  await rawSocket(stopping, "GET /heal");
  await rawSocket(stopping, `${head("PUT /api/v1/content", "Content-Length: 100")}{`);
  const saves = Array.from({ length: 20 }, (_, n) => stopping.must("PUT", `/items/item_${n}`, {}));
  const settled = Promise.allSettled(saves);
  await Promise.any(saves);
  await stopping.restart();

  const answered = (await settled).filter(({ status }) => status === "fulfilled").length;
  assert.equal((await stopping.must("GET", "/status")).revision, 1 + answered);
});
