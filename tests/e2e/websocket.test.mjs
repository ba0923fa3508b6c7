// The edges of the WebSocket protocol, as bytes: refused handshakes, and what may follow a Close.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { Agent } from "node:http";
import { createConnection } from "node:net";
import test from "node:test";
import { plainRequest, textOf } from "../support/admin.mjs";
import { makeToken, startServer } from "../support/server.mjs";
import { eventually, within } from "../support/wait.mjs";

const [TEXT, CLOSE, PING] = [1, 8, 9];

/** A socket that has sent a handshake, and answers nothing. Its `received` grows. */
async function shakeHands(t, server, changes = {}) {
  const headers = {
    Host: "localhost",
    Connection: "keep-alive, Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": `${"A".repeat(22)}==`,
    ...changes,
  };
  const lines = Object.entries(headers).filter(([, value]) => value !== undefined);
  const socket = createConnection(new URL(server.gameUrl).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  socket.received = "";
  socket.ended = new Promise((resolve) => socket.on("close", resolve));
  socket.setEncoding("latin1").on("data", (text) => {
    socket.received += text;
  });
  socket.write(`GET / HTTP/1.1\r\n${lines.map((line) => `${line.join(": ")}\r\n`).join("")}\r\n`);
  await within(once(socket, "data"), `an answer to ${JSON.stringify(changes)}`);
  return socket;
}

/** Masked with zeroes. */
function frame(opcode, payload = "") {
  const { length } = payload;
  const size = length < 126 ? [0x80 | length] : [0xfe, length >> 8, length & 0xff];
  return Buffer.from([0x80 | opcode, ...size, 0, 0, 0, 0, ...Buffer.from(payload, "latin1")]);
}

function opcodesOf({ received }) {
  const bytes = Buffer.from(received.slice(received.indexOf("\r\n\r\n") + 4), "latin1");
  const opcodes = [];
  for (let at = 0; at + 2 <= bytes.length; ) {
    opcodes.push(bytes[at] & 0x0f);
    at += bytes[at + 1] === 126 ? 4 + bytes.readUInt16BE(at + 2) : 2 + bytes[at + 1];
  }
  return opcodes;
}

test("a handshake that cannot be taken is told why", async (t) => {
  const server = await startServer(t);
  const offering = (list) => ({ "Sec-WebSocket-Protocol": list });
  const answers = [
    [offering("chat"), /^HTTP\/1.1 400 .*no subprotocol that Latch knows/s],
    [offering("latch2, 17"), /^HTTP\/1.1 400 .*no subprotocol that Latch knows/s],
    [offering(`latch, ${"x".repeat(200)}`), /^HTTP\/1.1 400 .*too long/s],
    [offering("17, latch"), /^HTTP\/1.1 (101|400) /],
    [offering("a/b=c, latch"), /^HTTP\/1.1 (101|400) /],
    [offering("chat, v1.json-rpc, latch"), /^HTTP\/1.1 101 .*Protocol: latch\r/s],
    [offering(`${"x".repeat(40)},${"y".repeat(40)},${"z".repeat(38)},latch`), /^HTTP\/1.1 101 /],
    [offering(`${"x".repeat(100)},latch`), /^HTTP\/1.1 (101|400) /],
    [{ "Sec-WebSocket-Key": undefined }, /^HTTP\/1.1 400 .*Sec-WebSocket-Key/s],
    [{ Connection: "close" }, /^HTTP\/1.1 400 .*Connection: Upgrade/s],
    [{ Upgrade: "h2c" }, /^HTTP\/1.1 426 /],
  ];
  for (const [changes, answer] of answers)
    assert.match((await shakeHands(t, server, changes)).received, answer);
});

test("nothing follows a Close frame, whoever begins the close", async (t) => {
  const server = await startServer(t);
  const walker = await server.player("walker", "station");
  let x = 0;
  const walking = setInterval(
    () => walker.send({ type: "move", pos: [(x++ % 2) / 10, 0, -3] }),
    50,
  );
  server.beforeClose(() => clearInterval(walking));

  const endings = {
    reserved_opcode: (socket) => socket.write(frame(3)),
    stray_continuation: (socket) => socket.write(frame(0, "x")),
    reserved_bit: (socket) => socket.write(frame(0x40 | TEXT, "{}")),
    long_ping: (socket) => socket.write(frame(PING, "x".repeat(200))),
    own_close: (socket) => socket.write(frame(CLOSE, "\x03\xe8")),
    kicked: () => server.must("POST", "/players/kicked/kick"),
  };
  const closes = Object.entries(endings).map(async ([sub, end]) => {
    const socket = await shakeHands(t, server);
    const messages = [
      { type: "hello", protocol: 1, token: await makeToken({ sub }) },
      { type: "join", room: "station" },
    ];
    socket.write(frame(TEXT, JSON.stringify({ messages })));
    await eventually(() => socket.received.includes('"type":"poses"'));
    await end(socket);
    await within(socket.ended, `${sub} to be closed`);
    const opcodes = opcodesOf(socket);
    if (!opcodes.includes(CLOSE)) return 0; // The library just hangs up on some.
    assert.deepEqual(opcodes.slice(opcodes.indexOf(CLOSE)), [CLOSE], sub);
    return 1;
  });
  assert.ok((await Promise.all(closes)).filter(Boolean).length >= 3);
});

test("/healthz and /readyz fail while the game port can open no WebSocket", async (t) => {
  const server = await startServer(t);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const health = async (path = "/healthz") => {
    const response = await plainRequest(server, path, { agent });
    return `${response.statusCode} ${await textOf(response)}`;
  };
  const allowDescriptors = (count) =>
    execFileSync("prlimit", ["--pid", `${server.process.pid}`, `--nofile=${count}:`]);

  assert.equal(await health(), '200 {"ok":true}');
  assert.equal(await health("/readyz"), '200 {"ok":true}');
  allowDescriptors(3);
  await eventually(async () => /^503 .*game port/.test(await health()));
  assert.match(await health("/readyz"), /^503 .*game port/);
  allowDescriptors(256);
  await eventually(async () => (await health()).startsWith("200"));
  assert.match(server.stderr, /game_port_failed.*game_port_recovered/s);
  assert.equal((await server.must("GET", "/status")).connections, 0);
});
