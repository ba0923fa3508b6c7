// Providers' tokens: which are let in, as whom, and why the rest are not.

import assert from "node:assert/strict";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { SignJWT, UnsecuredJWT } from "jose";
import { scratchFolder } from "../support/folder.mjs";
import {
  audience,
  hello,
  issuer,
  jwks,
  keyFlags,
  makeKey,
  patient,
  startProvider,
} from "../support/provider.mjs";
import { makeToken, root, runLatch, startServer, tokenSecret } from "../support/server.mjs";

const nowS = () => Math.floor(Date.now() / 1000);
const keys = ["RS256", "ES256", "EdDSA"].map((alg) => makeKey(alg, alg.toLowerCase()));
const [rsa, ec, ed] = keys;
const providerSecret = "the provider's own secret, of over 32 bytes";
const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

function serveWith(t, published, { flags = [], env } = {}) {
  const file = scratchFolder(t)("jwks.json", jwks(...published));
  return startServer(t, { flags: ["--demo", ...keyFlags(file), ...flags], env });
}

/** For what no library will sign. */
function signByHand(header, privateKey, digest = "sha256") {
  const claims = { iss: issuer, aud: audience, sub: "ada", exp: nowS() + 600 };
  const text = `${encode(header)}.${encode(claims)}`;
  return `${text}.${sign(digest, Buffer.from(text), privateKey).toString("base64url")}`;
}

async function assertRefusals(server, rows) {
  for (const [token, cause] of rows) {
    const reply = await hello(server, await token);
    assert.equal(reply.reason, "unauthorized", `${cause}: ${JSON.stringify(reply)}`);
    assert.match(reply.message, cause);
  }
}

test("each row of the manual's table lets in that provider's token", async (t) => {
  const uuid = "8f6f1c5e-0b1a-4c55-9d52-3f1f6f1c0a77";
  const supabase = {
    iss: "https://PROJECT.supabase.co/auth/v1",
    aud: "authenticated",
    sub: uuid,
    role: "authenticated",
    aal: "aal1",
    user_metadata: { name: "Ada" },
  };
  // How each is signed, its claims, and the player and name that it must give.
  const shapes = {
    Firebase: [
      rsa,
      {
        iss: "https://securetoken.google.com/PROJECT",
        aud: "PROJECT",
        sub: "Xy12",
        name: "Ada",
        firebase: { sign_in_provider: "password" },
      },
      ["Xy12", "Ada"],
    ],
    Unity: [
      rsa,
      {
        iss: "https://player-auth.services.api.unity.com",
        aud: ["idd:1", "envName:production", "envId:2", "upid:PROJECT"],
        sub: "uN1ty",
        nbf: nowS(),
      },
      ["uN1ty", "uN1ty"],
    ],
    Epic: [
      rsa,
      {
        iss: "https://api.epicgames.dev/auth/v1/oauth",
        aud: "CLIENT",
        sub: "0002ab",
        pfpid: "p",
        act: { eat: "steam" },
      },
      ["0002ab", "0002ab"],
    ],
    Auth0: [
      rsa,
      {
        iss: "https://DOMAIN/",
        aud: ["API", "https://DOMAIN/userinfo"],
        sub: "auth0|abc",
        scope: "openid",
      },
      ["auth0|abc", "auth0|abc"],
    ],
    Supabase: [ec, supabase, [uuid, "Ada"]],
    "Supabase, HS256": [null, supabase, [uuid, "Ada"]],
    Nakama: [null, { tid: "t", uid: uuid, usn: "ada_l", vrs: { a: "b" } }, [uuid, "ada_l"]],
  };
  const manual = readFileSync(join(root, "docs/logins.md"), "utf8");
  const [heads, , ...rows] = /^\| Provider \|.*?\n\n/ms
    .exec(manual)[0]
    .trim()
    .split("\n")
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  assert.deepEqual(
    rows.map(([name]) => name),
    Object.keys(shapes),
  );

  const provider = await startProvider(t, rsa, ec);
  const code = (cell) => /`(.*?)`/.exec(cell)?.[1];
  for (const [name, , url, iss, aud, also] of rows) {
    const flags = [url && provider.url, code(iss), code(aud)].flatMap((value, index) =>
      value ? [code(heads[index + 2]), value] : [],
    );
    flags.push(...patient, ...(/`(--.*?)`/.exec(also)?.[1].split(" ") ?? []));
    const env = also.includes("LATCH_TOKEN_PROVIDER_SECRET") && {
      LATCH_TOKEN_PROVIDER_SECRET: providerSecret,
    };
    const server = await startServer(t, { flags, env });
    const [key, claims, expected] = shapes[name];
    const reply = await hello(
      server,
      await (key ? key.sign(claims) : makeToken(claims, providerSecret)),
    );
    assert.equal(reply.role, "player", `${name}: ${reply.message}`);
    const player = await server.must("GET", `/players/${encodeURIComponent(reply.player)}`);
    assert.deepEqual([player.id, player.name], expected, name);
    await server.stop();
  }
});

test("a provider's token is a player's, whatever else it claims", async (t) => {
  const server = await serveWith(t, keys, { env: { LATCH_TOKEN_PROVIDER_SECRET: providerSecret } });
  const claims = {
    iss: issuer,
    aud: audience,
    sub: "ada",
    role: "host",
    guest: true,
    room: "other",
  };
  const tokens = [...keys.map((key) => key.sign(claims)), makeToken(claims, providerSecret)];
  tokens.push(signByHand({ alg: "Ed25519", kid: "eddsa" }, ed.privateKey, null));
  for (const token of await Promise.all(tokens)) {
    const client = await server.connect();
    const reply = await client.must("hello", { protocol: 1, token });
    assert.deepEqual([reply.player, reply.role, reply.token], ["ada", "player", undefined]);
    await client.must("join", { room: "station" });
    await client.refused("forbidden", "act", { player: "ada", actions: [] });
  }
  assert.equal((await server.must("GET", "/players/ada")).guest, false);
  await server.host();
  await server.guest("Bob");
});

test("each refusal names its cause", async (t) => {
  const server = await serveWith(t, keys);
  const claims = { iss: issuer, aud: audience, sub: "ada", exp: nowS() + 600 };
  const stranger = makeKey("ES256", "es256");
  const withPublicKey = (secret) =>
    new SignJWT(claims)
      .setProtectedHeader({ alg: "HS256", kid: "rs256" })
      .sign(Buffer.from(secret));
  const good = await Promise.all(keys.map((key) => key.sign()));
  const resigned = (token, signature) => token.replace(/[^.]*$/, signature);
  await assertRefusals(server, [
    ["nonsense", /not a JWT/],
    [`${encode([])}.${encode(claims)}.AA`, /not a JWT/],
    [new UnsecuredJWT(claims).encode(), /algorithm is none/],
    [`${encode({ alg: "none", kid: "rs256" })}.${encode(claims)}.`, /algorithm is none/],
    [`${encode({ alg: "<b>", kid: "rs256" })}.${encode(claims)}.`, /algorithm is unknown/],
    [rsa.sign({}, { alg: "RS512" }), /algorithm is RS512/],
    [rsa.sign({}, { alg: "PS256" }), /algorithm is PS256/],
    [
      withPublicKey(rsa.publicKey.export({ type: "spki", format: "pem" })),
      /HS256, but its key is for RS256/,
    ],
    [withPublicKey(rsa.jwk.n), /HS256, but its key is for RS256/],
    [signByHand({ alg: "ES256", kid: "rs256" }, rsa.privateKey), /ES256, but its key is for RS256/],
    [ed.sign({}, { kid: "es256" }), /EdDSA, but its key is for ES256/],
    [makeToken(claims, providerSecret), /not signed, as HS256/],
    [signByHand({ alg: "RS256", kid: "rs256", crit: ["x"] }, rsa.privateKey), /crit/],

    [ec.sign({}, { kid: "other" }), /key is unknown/],
    [ec.sign({}, { kid: undefined }), /no kid/],
    [stranger.sign({}, { jwk: stranger.jwk }), /signature/],
    [signByHand({ alg: "ES256", kid: "es256" }, ec.privateKey), /signature/], // In DER.
    [resigned(good[1], Buffer.alloc(64).toString("base64url")), /signature/],
    ...good.flatMap((token) => [
      [token.replace(/\..*\./, `.${encode({ ...claims, sub: "bob" })}.`), /signature/],
      [resigned(token, ""), /signature/],
      [token.slice(0, -4), /signature/],
    ]),

    [ec.sign({ sub: "ada\0x" }), /claims cannot be read/],
    [ec.sign({ name: "\ud83d" }), /claims cannot be read/],
    [makeToken({ sub: "ada\0x" }), /claims cannot be read/],
    [ec.sign({ iss: `${issuer}/` }), /issuer/],
    [ec.sign({ iss: undefined }), /issuer/],
    [ec.sign({ iss: [issuer] }), /issuer/],
    [ec.sign({ aud: "other-game" }), /audience/],
    [ec.sign({ aud: ["a", 1, [audience]] }), /audience/],
    [ec.sign({ aud: { audience } }), /audience/],
    [ec.sign({ aud: undefined }), /audience/],
    [ec.sign({ exp: nowS() - 1 }), /expired/],
    [ec.sign({ exp: undefined }), /needs exp/],
    [ec.sign({ nbf: nowS() + 600 }), /not valid yet/],
    ...[undefined, "", 1.5, 2 ** 53, true, ["ada"]].map((sub) => [
      ec.sign({ sub }),
      /subject in sub/,
    ]),
  ]);
  const long = await ec.sign({ more: "x".repeat(4000) });
  const reply = await (await server.connect()).requestUnchecked("hello", {
    protocol: 1,
    token: long,
  });
  assert.match(reply.message, /longer than 4096 bytes/);
  assert.deepEqual((await server.must("GET", "/players")).data, []);
  for (const token of good) assert.ok(!server.stderr.includes(token.split(".")[2]));
});

test("an unfit key verifies nothing, and leaves the others working", async (t) => {
  const weak = makeKey("RS256", "weak", { modulusLength: 1024 });
  const p384 = generateKeyPairSync("ec", { namedCurve: "P-384" }).publicKey.export({
    format: "jwk",
  });
  const zeros = (size) => Buffer.alloc(size).toString("base64url");
  const unfit = [
    [rsa, { use: "enc" }, /not for checking signatures/],
    [rsa, { key_ops: ["encrypt"] }, /not for checking signatures/],
    [rsa, { alg: "PS256" }, /has an alg/],
    [rsa, { alg: "ES256" }, /has an alg/],
    [rsa, { e: "AQ" }, /exponent 1/],
    [rsa, { e: "AQAAAAE" }, /exponent of over 32 bits/],
    [rsa, { n: Buffer.alloc(1025, 255).toString("base64url") }, /over 8192 bits/],
    [rsa, { n: "!" }, /malformed/],
    [ec, ec.privateKey.export({ format: "jwk" }), /private part/],
    [ec, { y: ec.jwk.x }, /malformed/],
    [ec, p384, /not an RSA, P-256 or Ed25519 key/],
    [ed, { x: zeros(32) }, /malformed/],
    [ed, { kty: "oct", k: zeros(32) }, /not an RSA, P-256 or Ed25519 key/],
  ];
  const published = unfit.map(([key, change], index) => ({
    ...key.jwk,
    ...change,
    kid: `${index}`,
  }));
  const padded = {
    ...rsa.jwk,
    kid: "0",
    alg: undefined,
    use: undefined,
    key_ops: ["verify"],
    n: `${rsa.jwk.n}==`,
  };
  const server = await serveWith(t, [weak, ...published, 7, { kid: "x\nERROR forged" }, ec]);
  await assertRefusals(server, [
    [signByHand({ alg: "RS256", kid: "weak" }, weak.privateKey), /under 2048 bits/],
    ...unfit.map(([key, , cause], index) => [key.sign({}, { kid: `${index}` }), cause]),
  ]);
  assert.ok((await hello(server, await ec.sign())).ok);
  assert.ok((await hello(server, await ec.sign({}, { kid: undefined }))).ok, "the only usable key");
  assert.match(server.stderr, /token_key_unusable: The key weak .* under 2048 bits/);
  assert.doesNotMatch(server.stderr, /^ERROR/m);

  const sharing = await serveWith(t, [published[0], { ...ec.jwk, kid: "0" }, padded]);
  for (const key of [rsa, ec])
    assert.ok((await hello(sharing, await key.sign({}, { kid: "0" }))).ok);
});

test("each subject has a player of its own, whom a route can name and who is no guest", async (t) => {
  const server = await serveWith(t, [ed]);
  const guest = await server.guest("Guest", "station");
  const hashed = (subject) => `login-${createHash("sha256").update(subject).digest("hex")}`;
  const plain = ["auth0|abc", "a b?c#d%2F", "Åsa", "x".repeat(128), "Guest-1"];
  const unfit = [
    guest.player,
    "playground-1",
    "a/b",
    "a\nb",
    ".",
    "..",
    "x".repeat(129),
    "x".repeat(130),
    hashed("a/b"),
  ];
  const rows = [
    ...plain.map((sub) => [sub, sub]),
    ...unfit.map((sub) => [sub, hashed(sub)]),
    [2 ** 53 - 1, "9007199254740991"],
    [0, "0"],
  ];
  for (const [sub, id] of rows) {
    assert.equal((await hello(server, await ed.sign({ sub }))).player, id);
    assert.equal((await server.must("GET", `/players/${encodeURIComponent(id)}`)).id, id);
  }
  await guest.must("ping");

  // A backend may sign guests with ids of its own choosing.
  const guest_token = await makeToken({ sub: "visitor", guest: true });
  assert.ok((await hello(server, guest_token)).ok);
  await assertRefusals(server, [[ed.sign({ sub: "visitor" }), /id of a guest/]]);
  assert.equal((await hello(server, await ed.sign(), { guest_token })).player, "visitor");
  await assertRefusals(server, [[ed.sign({ sub: "visitor" }), /id of a guest/]]);
  assert.equal((await hello(server, await ed.sign())).player, "visitor");
});

test("a claim is found by its whole name, or else by its path", async (t) => {
  const flags = ["--token-subject-claim", "https://game.example/id", "--token-name-claim", "a.b.c"];
  const server = await serveWith(t, [ed], { flags });
  const token = await ed.sign({ "https://game.example/id": "p7", a: { b: { c: "é".repeat(40) } } });
  assert.equal((await hello(server, token)).player, "p7");
  assert.equal((await server.must("GET", "/players/p7")).name, "é".repeat(32));
  await assertRefusals(server, [[ed.sign(), /subject in https:\/\/game.example\/id/]]);
  assert.equal((await server.player("own")).player, "own");
});

test("a name from a provider is printable, as a guest's is", async (t) => {
  const server = await serveWith(t, [ed]);
  await hello(server, await ed.sign({ name: "Åda\n\x1b[2J\x7f!" }));
  assert.equal((await server.must("GET", "/players/ada")).name, "Åda  [2J !");
});

test("with only a provider's secret, its tokens may name no audience", async (t) => {
  const server = await startServer(t, { env: { LATCH_TOKEN_PROVIDER_SECRET: providerSecret } });
  assert.ok((await hello(server, await makeToken({ sub: "ada", iss: "any" }, providerSecret))).ok);
  await assertRefusals(server, [
    [makeToken({ sub: "ada", aud: "chat" }, providerSecret), /no --token-audience/],
    [
      makeToken({ sub: "ada" }, "a third secret, which nobody gave the server"),
      /or the provider's/,
    ],
    [rsa.sign(), /algorithm is RS256.*no --token-keys/],
  ]);
});

test("--token-audience keeps out another service's tokens under Latch's own secret", async (t) => {
  const server = await startServer(t);
  const foreign = await makeToken({ sub: "chat", aud: "video-chat", role: "host" });
  const warnings = () => server.stderr.match(/token_audience/g)?.length ?? 0;
  await server.player("ada");
  await server.restart();
  assert.equal(warnings(), 0);
  for (let i = 0; i < 3; i++) assert.equal((await hello(server, foreign)).role, "host");

  await server.restart({ flags: ["--demo", "--token-audience", audience] });
  await assertRefusals(server, [
    [foreign, /another audience/],
    [makeToken({ sub: "ada", aud: ["a", "b"] }), /another audience/],
    [makeToken({ sub: "ada", aud: 7 }), /another audience/],
  ]);
  for (const aud of [undefined, [], audience, ["a", audience]])
    assert.ok((await hello(server, await makeToken({ sub: "ada", aud }))).ok);
  assert.ok((await hello(server, (await server.guest("Bob")).token)).ok);
  await server.stop();
  assert.equal(warnings(), 1);
});

test("settings that cannot work stop the server, with the cause, before it opens its data", async (t) => {
  const file = scratchFolder(t);
  const good = file("good.json", jwks(ec));
  const rows = [
    [["--token-keys", good], /needs --token-issuer and --token-audience/],
    [["--token-keys", good, "--token-issuer", issuer], /needs --token-issuer and --token-audience/],
    [["--token-issuer", issuer], /need --token-keys or LATCH_TOKEN_PROVIDER_SECRET/],
    [["--token-subject-claim", "uid"], /need --token-keys or LATCH_TOKEN_PROVIDER_SECRET/],
    [[], /must differ/, { LATCH_TOKEN_PROVIDER_SECRET: tokenSecret }],
    [keyFlags(file("missing.json")), /missing.json: Cannot read it: no such file/],
    [keyFlags(file("pem", "-----BEGIN PUBLIC KEY-----")), /not JSON/],
    [keyFlags(file("one.json", JSON.stringify(ec.jwk))), /no list of "keys"/],
    [keyFlags(file("empty.json", jwks())), /has no keys/],
    [keyFlags(file("unfit.json", jwks({ ...ec.jwk, use: "enc" }))), /No key is usable/],
    [keyFlags(file("huge.json", " ".repeat(300_000))), /over 262144 bytes/],
    [keyFlags("ftp://user:hunter2@127.0.0.1/keys"), /http or https URL/],
  ];
  const ports = ["--game", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
  for (const [flags, cause, env] of rows) {
    const { status, stderr } = await runLatch(
      ["serve", "--data", file("data"), ...ports, ...flags],
      { env },
    );
    assert.equal(status, 1, stderr);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hunter2/);
    assert.ok(!existsSync(file("data")), `${cause}`);
  }
});

test("the provider's secret must differ from the one in the data folder too", async (t) => {
  const env = { LATCH_TOKEN_SECRET: undefined };
  const server = await startServer(t, { env });
  await server.stop();
  const { status, stderr } = await runLatch(["serve", "--data", server.data], {
    env: { ...env, LATCH_TOKEN_PROVIDER_SECRET_FILE: join(server.data, "token-secret") },
  });
  assert.equal(status, 1);
  assert.match(stderr, /must differ/);
});
