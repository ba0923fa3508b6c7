// Headers as real browsers and proxies send them: among other programs' cookies, and in many lines.

import assert from "node:assert/strict";
import { test } from "node:test";
import { rawSocket, signIn } from "../support/admin.mjs";
import { adminKey, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

/** Node's clients would join the lines of a header. */
async function statusOf(server, start, lines, body = "") {
  const head = [`${start} HTTP/1.1`, "Host: localhost", `Content-Length: ${body.length}`, ...lines];
  const socket = await rawSocket(server, `${head.join("\r\n")}\r\n\r\n${body}`);
  const [, status] = await eventually(() => /^HTTP\/1.1 (\d+)/.exec(socket.received));
  socket.destroy();
  return Number(status);
}

test("other programs' cookies do not matter", async (t) => {
  const server = await startServer(t);
  const { cookie } = await signIn(server, { key: adminKey });
  const statusWith = (...lines) =>
    statusOf(
      server,
      "GET /api/v1/status",
      lines.map((line) => `Cookie: ${line}`),
    );
  const others = [
    "langs=en,de",
    'prefs={"a": 1, "b": "c d"}',
    'unclosed="quote',
    "nameless",
    "=",
    "name=Zoë",
    "latch_session=stale",
    "my_latch_session=other",
    `large=${"x".repeat(8000)}`,
  ];
  for (const other of others) {
    assert.equal(await statusWith(`${other}; ${cookie}`), 200, other);
    assert.equal(await statusWith(`${cookie};${other}`), 200, other);
    assert.equal(await statusWith(other, cookie), 200, other);
    assert.equal(await statusWith(other), 401, other);
  }
  assert.equal(await statusWith(`my_${cookie}`), 401);
});

test("every line of X-Forwarded-For counts, on both ports", async (t) => {
  const server = await startServer(t, {
    flags: ["--trusted-proxies", "127.0.0.1", "--max-connections-per-address", "1"],
  });
  const guess = (...addresses) =>
    statusOf(
      server,
      "POST /api/v1/session",
      addresses.map((address) => `X-Forwarded-For: ${address}`),
      '{"key":"wrong"}',
    );
  const statuses = [];
  for (let i = 0; i < 20; i++) statuses.push(await guess(`198.51.100.${i}`, "192.0.2.1"));
  assert.ok(statuses.includes(429), `${statuses}`);
  assert.equal(await guess("192.0.2.1", "192.0.2.2", "127.0.0.1"), 401);

  const connect = (...addresses) => server.connect({ headers: { "x-forwarded-for": addresses } });
  await connect("198.51.100.1", "192.0.2.1");
  await assert.rejects(connect("198.51.100.2", "192.0.2.1"), /429/);
  await connect("192.0.2.1", "192.0.2.2", "127.0.0.1");
});
