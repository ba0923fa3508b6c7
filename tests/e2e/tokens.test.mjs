// Logging in to the game port, with tokens from a mainstream JWT library.

import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync } from "node:crypto";
import test from "node:test";
import { jwtVerify, SignJWT, UnsecuredJWT } from "jose";
import { makeToken, startServer, tokenSecret } from "../support/server.mjs";

const nowS = () => Math.floor(Date.now() / 1000);

async function hello(server, credentials) {
  return (await server.connect()).request("hello", { protocol: 1, ...credentials });
}

/** Rightly signed, whatever its header says. */
function signedAsHs256(header, claims) {
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const text = `${encode(header)}.${encode(claims)}`;
  return `${text}.${createHmac("sha256", tokenSecret).update(text).digest("base64url")}`;
}

test("a token is refused, with the cause, unless it is HS256, signed and in date", async (t) => {
  const server = await startServer(t);
  const claims = { sub: "ada", exp: nowS() + 600 };
  const good = await makeToken(claims);
  const [header, , signature] = good.split(".");
  const hostClaims = (await makeToken({ ...claims, role: "host" })).split(".")[1];
  const hs512 = new SignJWT(claims).setProtectedHeader({ alg: "HS512" });
  const rs256 = new SignJWT(claims).setProtectedHeader({ alg: "RS256", kid: "1" });
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const tokens = [
    ["nonsense", /not a JWT/],
    [`${good}é`, /not a JWT/],
    [`${good}.`, /not signed/],
    [good.slice(0, -4), /not signed/],
    [`${header}.${hostClaims}.${signature}`, /not signed/],
    [await makeToken(claims, "another secret, of thirty-two bytes"), /not signed/],
    [new UnsecuredJWT(claims).encode(), /not signed/],
    [await hs512.sign(Buffer.from(tokenSecret)), /is HS512, not HS256/],
    [await rs256.sign(privateKey), /is RS256, not HS256/],
    [await makeToken({ sub: "ada", groups: "x".repeat(4000) }), /longer than 4096 bytes/],
    [await makeToken({ sub: "ada", exp: Date.now() - 1000 }), /expired/],
    [await makeToken({ sub: "ada", nbf: Date.now() + 600_000 }), /not valid yet/],
    [signedAsHs256({ alg: "none" }, claims), /not HS256/],
    [signedAsHs256({ alg: "HS256", crit: ["x"] }, claims), /crit/],
    [signedAsHs256({ alg: "HS256" }, { sub: "ada" }), /needs exp/],
    [signedAsHs256({ alg: "HS256" }, { sub: "ada", exp: `${claims.exp}` }), /needs exp/],
    [await makeToken({ sub: "ada", exp: nowS() - 1 }), /expired/],
    [await makeToken({ sub: "ada", nbf: nowS() + 600 }), /not valid yet/],
    [await makeToken({}), /needs sub/],
    [await makeToken({ sub: "a/b" }), /needs sub/],
    [await makeToken({ sub: "ada", room: ["station"] }), /room/],
    [await makeToken({ sub: "ada", role: "admin" }), /role/],
  ];
  const client = await server.connect();
  for (const [token, cause] of tokens) {
    const reply = await client.requestUnchecked("hello", { protocol: 1, token });
    assert.equal(reply.reason, "unauthorized");
    assert.match(reply.message, cause);
  }
  const wrongVersion = await client.requestUnchecked("hello", { protocol: 2, token: good });
  assert.equal(wrongVersion.reason, "bad_request");

  const reply = await client.must("hello", { protocol: 1, token: good });
  assert.deepEqual([reply.player, reply.role, reply.token], ["ada", "player", undefined]);
  await client.refused("bad_request", "hello", { protocol: 1, token: good });
});

test("times may be in milliseconds, and the year 9999 in seconds is not taken for one", async (t) => {
  const server = await startServer(t);
  for (const times of [{ exp: Date.now() + 600_000, nbf: Date.now() }, { exp: 253_402_300_799 }])
    assert.ok((await hello(server, { token: await makeToken({ sub: "ada", ...times }) })).ok);
});

test("a token names its player, and may keep them to one room", async (t) => {
  const server = await startServer(t);
  let client = await server.connect();
  const token = await makeToken({ sub: "steam|7656 é", name: "Åsa", room: "station", aud: "x" });
  await client.must("hello", { protocol: 1, token });
  await client.refused("forbidden", "join", { room: "other", layout: "station" });
  await server.player("steam|7656 é", { room: "old-match", layout: "station" });
  client = await server.connect();
  await client.must("hello", { protocol: 1, token });
  assert.equal((await client.must("join", { room: "station", resume: true })).room, "station");
  const bob = await server.player("bob", "station");
  assert.equal(bob.players.get("steam|7656 é").name, "Åsa");
});

test("guests are off unless asked for", async (t) => {
  const server = await startServer(t, { flags: [] });
  assert.equal((await hello(server, { guest: "Ada" })).reason, "unauthorized");
  assert.equal((await hello(server, {})).reason, "unauthorized");
  await server.player("ada");
});

test("each guest is a new player, with a standard token to come back with", async (t) => {
  const server = await startServer(t, { flags: ["--guests"] });
  const [first, second] = [await server.guest("Ada"), await server.guest("Ada")];
  assert.notEqual(first.player, second.player);
  const { payload } = await jwtVerify(first.token, Buffer.from(tokenSecret));
  assert.deepEqual([payload.sub, payload.name], [first.player, "Ada"]);
  const back = await hello(server, { token: first.token });
  assert.equal(back.player, first.player);
  assert.ok(back.token);

  await server.restart({ flags: [] });
  assert.equal((await hello(server, { token: back.token })).reason, "unauthorized");
});

test("during a rotation both secrets are good, and afterwards only the new", async (t) => {
  const next = "the next secret, which is longer than one block of SHA-256 and so gets hashed";
  const server = await startServer(t, {
    env: { LATCH_TOKEN_SECRET: next, LATCH_TOKEN_SECRET_PREVIOUS: tokenSecret },
  });
  const [old, fresh] = [await makeToken({ sub: "ada" }), await makeToken({ sub: "bob" }, next)];
  assert.ok((await hello(server, { token: old })).ok);
  assert.ok((await hello(server, { token: fresh })).ok);
  await jwtVerify((await server.guest("Cy")).token, Buffer.from(next));

  await server.restart({ env: { LATCH_TOKEN_SECRET: next } });
  assert.equal((await hello(server, { token: old })).reason, "unauthorized");
  assert.ok((await hello(server, { token: fresh })).ok);
});

test("the newest login wins at once, and the older socket is told why", async (t) => {
  const server = await startServer(t);
  const older = await server.player("ada", "station");
  await older.must("interact", { object: "pry_bar_1", option: "pick_up" });
  older.socket.pause();

  const newer = await server.player("ada");
  older.send({ type: "drop", instance: older.carried("pry_bar").id });
  older.socket.resume();
  await older.next("closing", { reason: "replaced" });
  assert.equal(await older.closed, 1000);
  await newer.must("join", { room: "station" });
  assert.ok(newer.carried("pry_bar"));
});
