// The command line: help, mistakes, settings, secrets and the small commands.

import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { jwtVerify } from "jose";
import { scratchFolder } from "../support/folder.mjs";
import { root, runLatch, startServer, station, tokenSecret } from "../support/server.mjs";

const freePorts = ["--game", "127.0.0.1:0", "--admin", "127.0.0.1:0"];

async function succeeds(args, options) {
  const { status, stdout, stderr } = await runLatch(args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function fails(args, expectedStatus, cause, options) {
  const { status, stdout, stderr } = await runLatch(args, options);
  assert.match(stderr, cause);
  assert.deepEqual({ status, stdout }, { status: expectedStatus, stdout: "" });
}

test("every command has help, and the manual has every flag", async () => {
  assert.match(await succeeds(["--version"]), /^latch \d+\.\d+\.\d+\n$/);
  const commands = (await succeeds(["--help"])).match(/(?<=^ {2})[a-z-]+/gm);
  assert.equal(
    commands.join(" "),
    "serve check convert export audit backup restore copy new-timeline admin token bots health",
  );
  const manual = ["cli", "limits"]
    .map((page) => readFileSync(join(root, `docs/${page}.md`)))
    .join();
  for (const command of commands) {
    const help = await succeeds([command, "--help"]);
    assert.match(help, new RegExp(`Usage: latch ${command}`));
    for (const flag of help.match(/(?<=^ {2})--[a-z-]+/gm) ?? [])
      assert.match(manual, new RegExp(`\`${flag}[\` ]`), `${flag} is not in the manual`);
  }
});

test("a mistake is explained, with status 2, before anything is touched", async (t) => {
  const data = scratchFolder(t)("data");
  const serve = ["serve", "--data", data, ...freePorts];
  for (const [args, cause, env] of [
    [[], /Usage: latch COMMAND/],
    [["sevre"], /Did you mean "serve"/],
    [[...serve, "--gests"], /no flag --gests\. Did you mean --guests\?/],
    [[...serve, "-demo"], /Did you mean --demo\?/],
    [[...serve, "--admin-key", "secret"], /no flag --admin-key/],
    [[...serve, "--tick-hz"], /--tick-hz needs a value/],
    [[...serve, "--tick-hz", "--demo"], /--tick-hz needs a value/],
    [[...serve, "--tick-hz=0"], /whole number from 1 to 120, not "0"/],
    [[...serve, "--max-connections", "9".repeat(30)], /whole number from 1 to/],
    [serve, /LATCH_TICK_HZ takes a whole number/, { LATCH_TICK_HZ: "10hz" }],
    [serve, /LATCH_GUESTS takes true or false/, { LATCH_GUESTS: "maybe" }],
    [[...serve, "--game", "7420"], /an address and a port/],
    [[...serve, "--game", "127.0.0.1:65536"], /an address and a port/],
    [[...serve, "--log-format", "xml"], /one of text\|json/],
    [[...serve, "--prune-history-after", "0"], /with a unit .* or never/],
    [[...serve, "--prune-keys-after", "1h"], /a time from 1d/],
    [[...serve, "now"], /"now" was not expected/],
    [["check"], /FILE is missing/],
  ])
    await fails(args, 2, cause, { env });
  assert.ok(!existsSync(data));
});

test("a variable stands in for a flag, and the flag wins", async (t) => {
  const env = {
    LATCH_GUESTS: "true",
    LATCH_LOG_FORMAT: "json",
    LATCH_GAME: "nonsense",
    LATCH_DEMO: "",
  };
  const server = await startServer(t, { flags: [], env });
  await server.guest("Ada");
  await server.restart({ flags: ["--guests=false", "--log-level", "error"] });
  await (await server.connect()).refused("unauthorized", "hello", { protocol: 1, guest: "Bo" });
  await server.stop();
  const events = server.stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).event);
  assert.deepEqual(
    events.filter((event) => /^st/.test(event)),
    ["started", "stopping", "stopped"],
  );
});

test("secrets come from files too, and never reach the log", async (t) => {
  const file = scratchFolder(t);
  const key = "a-key-from-a-file-0123456789abcdef";
  const env = { LATCH_ADMIN_KEY: undefined, LATCH_ADMIN_KEY_FILE: file("key", `${key}\n`) };
  const server = await startServer(t, { env, flags: ["--log-level", "debug"] });
  await server.must("GET", "/rooms", undefined, { key });
  await server.stop();
  for (const secret of [key, tokenSecret, /token=(\w+)/.exec(server.stdout)[1]])
    assert.ok(!server.stderr.includes(secret));

  const serve = ["serve", "--data", server.data, ...freePorts];
  await fails(serve, 1, /not both/, { env: { ...env, LATCH_ADMIN_KEY: key } });
  await fails(serve, 1, /No such file/, { env: { ...env, LATCH_ADMIN_KEY_FILE: file("none") } });
  await fails(serve, 1, /is empty/, { env: { ...env, LATCH_ADMIN_KEY_FILE: file("empty", "\n") } });
});

test("a missing token secret is made once, kept private, and used by `token`", async (t) => {
  const env = { LATCH_TOKEN_SECRET: undefined };
  await fails(["token", "ada", "--data", scratchFolder(t)("none")], 1, /no token secret/, { env });

  const server = await startServer(t, { env });
  const token = (await succeeds(["token", "ada", "--data", server.data], { env })).trim();
  await server.restart();
  const reply = await (await server.connect()).must("hello", { protocol: 1, token });
  assert.equal(reply.player, "ada");
  for (const name of ["token-secret", "latch.db", "latch.db-wal"])
    assert.equal(statSync(join(server.data, name)).mode & 0o077, 0, name);
});

test("`token` names its secret, and one that the server has stopped using is put aside", async (t) => {
  const env = { LATCH_TOKEN_SECRET: undefined };
  const server = await startServer(t, { env });
  const kept = join(server.data, "token-secret");
  const secret = readFileSync(kept, "utf8");
  const token = ["token", "ada", "--data", server.data];
  const sourceWith = async (more) =>
    /secret in (.*)\.\n/.exec((await runLatch(token, { env: { ...env, ...more } })).stderr)[1];
  const other = scratchFolder(t)("other", tokenSecret);
  assert.equal(await sourceWith({}), kept);
  assert.equal(await sourceWith({ LATCH_TOKEN_SECRET_FILE: other }), other);
  assert.equal(await sourceWith({ LATCH_TOKEN_SECRET: tokenSecret }), "LATCH_TOKEN_SECRET");

  await server.restart({ env: { LATCH_TOKEN_SECRET_PREVIOUS_FILE: kept } });
  assert.ok(existsSync(kept));
  await server.restart({ env: {} });
  await fails(token, 1, /no token secret/, { env });
  assert.equal(readFileSync(`${kept}.old`, "utf8"), secret);
  assert.match(server.stderr, /stale_token_secret/);
});

test("`token` makes what a JWT library accepts", async () => {
  const token = await succeeds([
    "token",
    "eu-1",
    "--role",
    "host",
    "--room",
    "hall",
    "--name",
    "Zoë",
    "--ttl",
    "2d",
  ]);
  const { exp, ...claims } = (await jwtVerify(token.trim(), Buffer.from(tokenSecret))).payload;
  assert.deepEqual(claims, { sub: "eu-1", role: "host", room: "hall", name: "Zoë" });
  assert.equal(Math.round((exp - Date.now() / 1000) / 3600), 48);
  await fails(["token", "a/b"], 1, /A player's id/);
  await fails(["token", "ada", "--room", "the hall"], 1, /A room's id/);
});

test("`admin` makes an account and resets its password, with the server stopped", async (t) => {
  const server = await startServer(t);
  const admin = ["admin", "ada", "--data", server.data];
  await fails(admin, 1, /Another server is using/, { input: "first password\n" });
  await server.stop();
  await fails(admin, 1, /No password/);
  await fails(admin, 1, /A password is/, { input: "short\n" });
  assert.match(await succeeds(admin, { input: "first password\n" }), /as admin,/);
  await succeeds([...admin, "--role", "designer"], { input: "first password\n" });
  await succeeds(admin, { env: { LATCH_ADMIN_PASSWORD: "second password" } });

  await server.start();
  const signIn = (password) =>
    server.http("POST", "/session", { name: "ada", password }, { key: null });
  assert.equal((await signIn("first password")).status, 401);
  assert.equal((await signIn("second password")).body.role, "designer");
  assert.equal(server.stdout.match(/Set up the admin/g).length, 1);
});

test("`health` tells a running server from a stopped or a frozen one", async (t) => {
  const server = await startServer(t);
  const health = ["health", "--admin", server.admin];
  assert.equal(await succeeds([...health, "--timeout", "1m"]), "ok\n");
  server.process.kill("SIGSTOP");
  await fails([...health, "--timeout", "100ms"], 1, /timed out/).finally(() =>
    server.process.kill("SIGCONT"),
  );
  await server.stop();
  await fails(health, 1, /No answer from/);
});

test("`check` gives a path and a cause for each error", async (t) => {
  const file = scratchFolder(t);
  const pack = station();
  assert.match(
    await succeeds(["check", file("good.json", `\ufeff${JSON.stringify(pack)}`)]),
    /valid/,
  );
  pack.items[0].wieght_kg = 1;
  pack.items[1].stack = "many";
  await fails(
    ["check", file("bad.json", JSON.stringify(pack))],
    1,
    /items\[0\].*weight_kg.*\n.*items\[1\]\.stack/,
  );
  await fails(["check", file("cut.json", '{"format":\n')], 1, /cut\.json: error: .*line 2/i);
  await fails(["check", file("none.json")], 1, /No such file/);
});

test("`convert` prints a pack that checks, and takes import options as flags", async (t) => {
  const file = scratchFolder(t);
  const sheet = file("items.csv", "Name;Heft\nIron bar;1,250\n");
  const pack = await succeeds([
    "convert",
    sheet,
    "--columns[Heft]=weight_kg",
    "--decimal",
    ",",
    "--header-row=1",
  ]);
  assert.equal(JSON.parse(pack).items[0].weight_kg, 1.25);
  await succeeds(["check", file("items.json", pack)]);
  await fails(["convert", sheet, "--decimel", ","], 1, /decimal/);
  await fails(
    ["convert", file("bad.csv", "Name,Weight\nBar,heavy\n")],
    1,
    /row 2, column "Weight"/,
  );
});
