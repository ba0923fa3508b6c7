// What the admin port does when more is asked of it at once than it will queue or hold.

import assert from "node:assert/strict";
import { test } from "node:test";
import { give, plainRequest, rawSocket, refused, signIn, textOf } from "../support/admin.mjs";
import { adminKey, memoryCap, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const env = memoryCap(400); // Uploads may hold 128 MiB, and a password takes 64 MiB to hash.
const password = "correct horse";
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));

/** How many were taken. Each of the rest must have been told to try again. */
async function countTaken(answers) {
  const turnedAway = answers.filter(({ status }) => status >= 300);
  assert.ok(turnedAway.length > 0, "None was turned away");
  for (const answer of turnedAway) {
    await refused(answer, 503, "overloaded");
    assert.equal(answer.headers.get("retry-after"), "1");
  }
  return answers.length - turnedAway.length;
}

async function metric(server, name) {
  const headers = { authorization: `Bearer ${adminKey}` };
  const text = await textOf(await plainRequest(server, "/metrics", { headers }));
  return Number(new RegExp(`^latch_${name} (\\d+)`, "m").exec(text)[1]);
}

const head = (line, key, header) =>
  `${line} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${key}\r\n${header}\r\n\r\n`;

test("64 saves may wait, and one that is turned away saves nothing", async (t) => {
  const server = await startServer(t, { env, flags: [] });
  // Each runs until its cap on processor time, however fast the machine is.
  const source = "local s = ('0'):rep(60000); while true do local n = s + s + s + s end";
  const scripts = await times(60, (n) => ({ id: `slow_${n}`, source }));
  const slow = server.http("PATCH", "/content", { scripts });
  await eventually(() => metric(server, "http_body_bytes"));

  const taken = await countTaken(await times(100, (n) => server.http("PUT", `/items/i${n}`, {})));
  await refused(slow, 422, "invalid_content");
  assert.ok(taken >= 63, `${taken} were taken`);
  assert.equal((await server.must("GET", "/content")).items.length, taken);
  await server.must("PUT", "/items/later", {});
});

test("a save goes ahead of reads of the whole pack that are waiting", async (t) => {
  const server = await startServer(t, { env, flags: [] });
  const source = "local s = ('0'):rep(60000); while true do local n = s + s + s + s end";
  const scripts = await times(60, (n) => ({ id: `slow_${n}`, source }));
  const slow = server.http("PATCH", "/content", { scripts });
  await eventually(() => metric(server, "http_body_bytes"));

  const reads = Array.from({ length: 70 }, () => server.http("GET", "/content"));
  await refused(Promise.race(reads), 503, "overloaded");
  await server.must("PUT", "/items/gem", {});
  await refused(slow, 422, "invalid_content");
  const answers = await Promise.all(reads);
  assert.ok((await countTaken(answers)) >= 64);
  assert.ok(answers.some(({ body }) => body.items?.length === 1));
});

test("16 passwords may wait behind the one being hashed", async (t) => {
  const server = await startServer(t, { env, flags: [] });
  const create = (n) =>
    server.http("POST", "/accounts", { name: `user${n}`, password, role: "admin" });
  const taken = await countTaken(await times(60, create));
  assert.ok(taken >= 17, `${taken} were taken`);
  assert.equal((await server.must("GET", "/accounts")).data.length, taken);
});

test("a password that was never checked is not counted as a wrong guess", async (t) => {
  const server = await startServer(t, { env, flags: [] });
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  const ada = await signIn(server, { name: "ada", password });
  const change = { current: password, password: "é".repeat(200) };
  for (let n = 0; n < 12; n++)
    await refused(ada.http("PUT", "/session/password", change), 400, "bad_request");
  await signIn(server, { name: "ada", password });
});

test("uploads may hold 128 MiB in all, and do not keep small requests out", async (t) => {
  const server = await startServer(t, { env });
  const nearlyAll = Buffer.alloc(2 ** 25 - 1, " ");
  const holders = await times(4, () =>
    rawSocket(server, head("POST /api/v1/import", adminKey, `Content-Length: ${2 ** 25}`)),
  );
  for (const holder of holders) holder.write(nearlyAll);
  await eventually(async () => (await metric(server, "http_body_bytes")) === 4 * nearlyAll.length);

  const large = "{}".padEnd(300_000);
  await refused(server.http("PUT", "/items/large", large), 503, "overloaded");
  await server.must("POST", "/players/ada/actions", give("wire"));

  for (const holder of holders) holder.resetAndDestroy();
  await eventually(async () => (await metric(server, "http_body_bytes")) === 0);
  await server.must("PUT", "/items/large", large);
});

test("a write is refused if its key is revoked before it has all come", async (t) => {
  const server = await startServer(t, { env });
  const { id, key } = await server.must("POST", "/keys", { name: "backend", role: "admin" });
  const headers = "Transfer-Encoding: chunked\r\nExpect: 100-continue";
  const socket = await rawSocket(server, head("DELETE /api/v1/rooms/station", key, headers));
  t.after(() => socket.destroy());
  await eventually(() => socket.received.includes("100 Continue"));
  await server.must("DELETE", `/keys/${id}`);
  socket.write("0\r\n\r\n");
  const [status] = await eventually(() => /HTTP\/1.1 [2-5]\d\d/.exec(socket.received));
  assert.equal(status, "HTTP/1.1 401");
  await server.must("GET", "/rooms/station");
});
