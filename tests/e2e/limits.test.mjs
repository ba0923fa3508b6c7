// Each limit of the game port at its edge, and that a client beyond one troubles nobody else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createConnection } from "node:net";
import test from "node:test";
import { makeToken, memoryCap, startServer } from "../support/server.mjs";
import { eventually, sleep, within } from "../support/wait.mjs";

const env = memoryCap(200);

const limited = (t, limits = {}) =>
  startServer(t, {
    env,
    flags: ["--demo", ...Object.entries(limits).flatMap(([flag, n]) => [`--${flag}`, `${n}`])],
  });

function pingOfSize(size) {
  const bare = JSON.stringify({ type: "ping", id: "padded", padding: "" });
  return bare.replace('""', `"${"x".repeat(size - bare.length)}"`);
}

const pings = (count) => Array.from({ length: count }, (_, id) => ({ type: "ping", id: `${id}` }));

async function assertClosed(client, reason, code) {
  assert.equal(await within(client.closed, "the close"), code);
  assert.equal(client.messages.at(-1).type, "closing");
  assert.equal(client.messages.at(-1).reason, reason);
}

async function bareSocket(t, server) {
  const socket = createConnection(new URL(server.gameUrl).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  await once(socket, "connect");
  return socket.resume();
}

const closeOf = (socket) => within(new Promise((done) => socket.on("close", done)), "the close");

for (const [role, limit] of [
  ["player", 64 * 1024],
  ["host", 1024 * 1024],
]) {
  test(`a ${role}'s frame may have ${limit} bytes and no more`, async (t) => {
    const server = await limited(t);
    const [client, bystander] = [await server[role]("ada"), await server.player("bob")];
    client.socket.send(pingOfSize(limit));
    assert.ok((await client.next("reply", { id: "padded" })).ok);

    client.socket.send(pingOfSize(limit + 1));
    const refusal = await client.next("reply", { reason: "bad_request" });
    assert.deepEqual(refusal.detail, { limit_bytes: limit });
    await assertClosed(client, "too_large", 1009);
    await bystander.must("ping");
  });
}

test("fragments count toward one frame, and may split a character", async (t) => {
  const server = await limited(t, { "max-frame-bytes": 1024 });
  const client = await server.player("ada");
  for (const byte of Buffer.from('{"type":"ping","id":"é"}'))
    client.socket.send(Buffer.of(byte), { fin: false });
  client.socket.send(Buffer.of());
  assert.ok((await client.next("reply", { id: "é" })).ok);

  for (const size of [512, 512, 1]) client.socket.send(" ".repeat(size), { fin: false });
  await assertClosed(client, "too_large", 1009);
});

test("values may nest 48 deep", async (t) => {
  const client = await (await limited(t)).player("ada");
  const nested = (depth) => JSON.parse("[".repeat(depth - 1) + "]".repeat(depth - 1));
  assert.ok((await client.requestUnchecked("ping", { padding: nested(48) })).ok);
  client.socket.send(JSON.stringify({ type: "ping", padding: nested(49) }));
  assert.match((await client.next("reply", { ok: false })).message, /nested too deeply/);
});

for (const [role, flag] of [
  ["player", "max-messages-per-second"],
  ["host", "max-host-messages-per-second"],
]) {
  test(`beyond its rate a ${role} is refused, and then served again`, async (t) => {
    const server = await limited(t, { [flag]: 10 });
    const client = await server[role]("ada");
    const startMs = performance.now();
    client.forget();
    client.send(...pings(70));
    await client.until(() => client.all("reply").length === 70);

    // The burst is 50, less 20 for the hello, and whatever has come back since.
    const served = client.all("reply", { ok: true }).length;
    assert.ok(served >= 30 && served <= 50 + (performance.now() - startMs) / 100, `${served}`);
    assert.equal(client.all("reply", { reason: "rate_limited" }).length, 70 - served);
    await eventually(async () => (await client.request("ping")).ok);
  });
}

test("a flood of messages, junk or empty frames is cut off", async (t) => {
  const server = await limited(t);
  const bystander = await server.player("bob");
  const floods = {
    moves: [5000, '{"type":"move","pos":[0,0,0]}'],
    junk: [5000, "]"],
    empty: [20000, '{"messages":[]}'],
    large: [40, pingOfSize(60000)],
  };
  for (const [name, [count, frame]] of Object.entries(floods)) {
    const client = await server.player(name);
    for (let i = 0; i < count; i++) client.socket.send(frame);
    await bystander.must("ping");
    await client.next("closing", { reason: "rate_limited" });
  }
  await bystander.must("ping");
});

test("a flood of WebSocket pings or pongs is cut off, and a heartbeat is not", async (t) => {
  const server = await limited(t);
  const clients = await Promise.all(["ada", "bob", "cy"].map((id) => server.player(id)));
  const [pinger, ponger, steady] = clients;
  const padding = Buffer.alloc(125);
  const timer = setInterval(() => {
    steady.socket.ping(padding);
    for (let i = 0; i < 500; i++) {
      pinger.socket.ping(padding);
      ponger.socket.pong(padding);
    }
  }, 100);
  t.after(() => clearInterval(timer));
  for (const client of [pinger, ponger]) await client.next("closing", { reason: "rate_limited" });
  await steady.must("ping");
});

test("connections are limited in all, and a place that is freed can be taken", async (t) => {
  const server = await limited(t, { "max-connections": 3 });
  const [first, second] = [await server.player("ada"), await server.player("bob")];
  await bareSocket(t, server);
  await assert.rejects(server.connect(), /503/);
  await second.must("ping");
  await first.close();
  await eventually(() => server.connect().catch(() => null));
});

const forwardedFor = (addresses) => ({ headers: { "x-forwarded-for": addresses } });

test("connections are limited for one address, whatever it claims to be", async (t) => {
  const server = await limited(t, { "max-connections-per-address": 2 });
  await server.connect(forwardedFor("192.0.2.1"));
  await server.connect(forwardedFor("192.0.2.2"));
  await assert.rejects(server.connect(forwardedFor("192.0.2.3")), /429/);
});

test("behind a trusted proxy, the address that it vouches for is the one counted", async (t) => {
  const server = await limited(t, {
    "max-connections-per-address": 1,
    "trusted-proxies": "127.0.0.0/8",
  });
  const first = await server.connect(forwardedFor("192.0.2.1"));
  await server.connect(forwardedFor("192.0.2.2"));
  await server.connect(forwardedFor("2001:db8::1"));
  for (const again of ["192.0.2.1", "192.0.2.9, 192.0.2.1", "2001:db8::2"])
    await assert.rejects(server.connect(forwardedFor(again)), /429/);
  await first.close();
  await eventually(() => server.connect(forwardedFor("192.0.2.1")).catch(() => null));
});

test("an address may make only so many guests, and they may still come back", async (t) => {
  const server = await limited(t, { "max-guests-per-minute": 2 });
  const guests = [await server.guest("Ada"), await server.guest("Bob")];
  for (const guest of guests) await guest.close();
  await sleep(300); // The count outlives the connections, and the sweep after them.
  const client = await server.connect();
  await client.refused("rate_limited", "hello", { protocol: 1, guest: "Cy" });
  await client.must("hello", { protocol: 1, token: guests[0].token });
});

test("a connection that never says hello, or trickles its handshake, is closed", async (t) => {
  const server = await limited(t, { "hello-timeout-ms": 1000 });
  const startMs = performance.now();
  const [mute, trickler] = [await bareSocket(t, server), await bareSocket(t, server)];
  const bareClosed = Promise.all([closeOf(mute), closeOf(trickler)]);
  trickler.write("GET / HTTP/1.1\r\nX-Slow: ");
  const trickle = setInterval(() => trickler.write("x"), 50);
  t.after(() => clearInterval(trickle));
  const stranger = await server.connect();

  await assertClosed(stranger, "hello_timeout", 1008);
  assert.ok(performance.now() - startMs >= 1000);
  await bareClosed;
});

test("a silent client is closed, and one that only answers pings is not", async (t) => {
  const server = await limited(t, { "silence-timeout-ms": 3000 });
  const quiet = await server.player("bob");
  const gone = await server.connect({ autoPong: false });
  const startMs = performance.now();
  await gone.must("hello", { protocol: 1, token: await makeToken({ sub: "ada" }) });
  await assertClosed(gone, "silent", 1008);
  assert.ok(performance.now() - startMs >= 2990);
  await quiet.must("ping");
});

/** Some 150 bytes of reply each. */
function sendPings(client, count) {
  for (let sent = 0; sent < count; sent += 400) {
    const id = (i) => `${sent + i}`.padStart(100);
    const messages = Array.from({ length: 400 }, (_, i) => ({ type: "ping", id: id(i) }));
    client.socket.send(JSON.stringify({ messages }));
  }
}

test("a client that stops reading for a while then gets everything, in order", async (t) => {
  const server = await limited(t);
  const [client, bystander] = [await server.host(), await server.player("bob")];
  client.forget();
  client.socket.pause();
  sendPings(client, 40000);
  await eventually(() => client.socket.bufferedAmount === 0);
  for (let i = 0; i < 20; i++) await bystander.must("ping");
  client.socket.resume();
  await client.until(() => client.messages.length === 40000);
  assert.ok(client.messages.every((reply, i) => Number(reply.id) === i));
});

for (const [role, flag] of [
  ["player", "max-send-queue-bytes"],
  ["host", "max-host-send-queue-bytes"],
  ["host", "max-total-send-queue-bytes"],
]) {
  test(`a ${role} that never reads is dropped at --${flag}`, async (t) => {
    const server = await limited(t, { [flag]: 200000, "max-messages-per-second": 100000 });
    const [client, bystander] = [await server[role]("ada"), await server.player("bob")];
    client.socket.pause();
    await eventually(async () => {
      sendPings(client, 2000);
      await bystander.must("ping");
      return /ada from 127.0.0.1: too_slow/.test(server.stderr);
    });
    client.socket.resume();
    await assertClosed(client, "too_slow", 1008);
    await bystander.must("ping");
  });
}

test("a client that resets with output in flight harms nothing", async (t) => {
  const server = await limited(t);
  const bystander = await server.player("bob");
  for (let round = 0; round < 6; round++) {
    const client = await server.host();
    client.socket.pause();
    sendPings(client, 2000 * round);
    await eventually(() => client.socket.bufferedAmount === 0);
    if (round % 2) client.socket.close();
    await bystander.must("ping");
    client.socket.terminate();
  }
  await bystander.must("ping");
});

test("what is not a WebSocket, or stops being one, is closed", async (t) => {
  const server = await limited(t);
  const bystander = await server.player("bob");
  const upgrade = (to, more = "") =>
    `GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: ${to}\r\n${more}\r\n`;
  const key = `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${"A".repeat(22)}==\r\n`;
  const handshake = upgrade("websocket", key);
  const openings = [
    "\x16\x03\x01\x02\x00\x01 \r\n\r\n",
    "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{}",
    "OPTIONS * HTTP/1.1\r\nHost: x\r\n\r\n",
    upgrade("h2c", "HTTP2-Settings: AAMAAABkAAQAAP__\r\n"),
    upgrade("websocket"),
    upgrade("websocket", `${key}Cookie: ${"x".repeat(17 * 1024)}\r\n`),
    `${handshake}\x83\x80mask`, // A reserved opcode.
    `${handshake}\x81\xff\x00\x00\x01\x00\x00\x00\x00\x00maskx`, // It announces a terabyte.
  ];
  await Promise.all(
    openings.map(async (opening) => {
      const socket = await bareSocket(t, server);
      socket.write(Buffer.from(opening, "latin1"));
      await closeOf(socket);
    }),
  );
  await bystander.must("ping");
});

test("a stop does not wait for ever on a client that never reads", async (t) => {
  const server = await limited(t);
  const [deaf, polite] = [await server.host(), await server.player("bob")];
  await bareSocket(t, server);
  deaf.socket.pause();
  sendPings(deaf, 20000);
  await eventually(() => deaf.socket.bufferedAmount === 0);
  await server.stop();
  await assertClosed(polite, "shutdown", 1001);
});

test("with few descriptors, half are kept for the database and the admin", async (t) => {
  const server = await startServer(t, { wrapper: ["prlimit", "--nofile=128"] });
  const player = await server.player("ada");
  for (let i = 1; i < 64; i++) await server.connect();
  for (let i = 0; i < 100; i++) await assert.rejects(server.connect(), /503/);
  await player.must("join", { room: "station" });
  await server.must("GET", "/players/ada");
  assert.match(server.stderr, /128 descriptors, which is enough for 64 connections/);
});

test("when descriptors run out, newcomers wait and players play on", async (t) => {
  const server = await limited(t);
  const player = await server.player("ada", "station");
  const allow = (count) =>
    execFileSync("prlimit", ["--pid", `${server.process.pid}`, `--nofile=${count}:`]);
  allow(3);
  const newcomer = server.connect();
  await eventually(() => server.stderr.includes("accept_paused"));
  await player.must("interact", { object: "pry_bar_1", option: "pick_up" });
  allow(256);
  await (await newcomer).must("hello", { protocol: 1, guest: "Bob" });
});
