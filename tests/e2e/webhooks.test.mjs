// The webhook, against receivers on loopback that behave well and badly.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { allPages, give, plainRequest, textOf } from "../support/admin.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { adminKey, runLatch, startServer } from "../support/server.mjs";
import { backUp, savedText, sqliteOnly } from "../support/stored.mjs";
import { eventually, sleep } from "../support/wait.mjs";
import {
  assertDelivered,
  emit,
  flagsFor,
  hang,
  reportWhen,
  secretOf,
  startReceiver,
  startSender,
  status,
  webhookSecret,
} from "../support/webhook.mjs";

const numbered = (count, prefix = "e") => Array.from({ length: count }, (_, i) => prefix + i);
const failure = async (server) => (await reportWhen(server, (it) => it.failing)).failing;

async function metrics(server) {
  const headers = { authorization: `Bearer ${adminKey}` };
  return textOf(await plainRequest(server, "/metrics", { headers }));
}

async function metric(server, name) {
  return Number(new RegExp(`^latch_webhook_${name} (\\d+)$`, "m").exec(await metrics(server))[1]);
}

test("it posts what the feed has from its start on, in order and signed", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver);
  const { cursor } = await server.must("GET", "/events?after=now");
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await receiver.request(0);
  await Promise.all(numbered(40).map((name) => emit(server, [name], { data: { note: 'é\n"' } })));
  await server.must("POST", "/players/bo/actions", give("wire"));

  const { data } = await server.must("GET", `/events?after=${cursor}`);
  await reportWhen(server, (it) => it.delivered_events >= data.length);
  assert.deepEqual(receiver.events(), data);
  assert.deepEqual(new Set(data.map(({ type }) => type)), new Set(["item", "use", "emit"]));
  assert.equal(await metric(server, "delivered_events_total"), data.length);
  assert.equal(await metric(server, "backlog_events"), 0);
  assert.equal(await metric(server, "backlog_age_seconds"), 0);
  assert.equal(receiver.connections, 1);

  const [{ method, headers, text }] = receiver.requests;
  assert.deepEqual([method, headers["content-type"]], ["POST", "application/json"]);
  assert.deepEqual(Object.keys(JSON.parse(text)), ["data"]);
  assert.throws(() => new Webhook(webhookSecret).verify(`${text} `, headers), /signature/);
  assert.throws(() => new Webhook(secretOf(32, "other")).verify(text, headers), /signature/);
});

test("with --webhook-start oldest it posts the history, once", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver, ["--webhook-start", "oldest"]);
  const history = await allPages(server, "/events?limit=1000");
  assert.ok(history.length > 0);
  await reportWhen(server, (it) => it.delivered_events === history.length);
  await server.restart();
  await emit(server, ["later"]);
  await reportWhen(server, (it) => it.delivered_events > 0);
  assert.deepEqual(
    receiver.batches().flatMap(({ data }) => data),
    await allPages(server, "/events?limit=1000"),
  );
});

test("during a rotation either secret verifies, from the shortest to the longest", async (t) => {
  const [current, previous] = [secretOf(24, 0xfb), secretOf(64, 0xff)];
  const receiver = await startReceiver(t);
  const env = { LATCH_WEBHOOK_SECRET: current, LATCH_WEBHOOK_SECRET_PREVIOUS: previous };
  const server = await startSender(t, receiver, [], env);
  await emit(server, ["one"]);
  for (receiver.secret of [current, previous]) await assertDelivered(server, receiver, ["one"]);
});

test("a batch is tried again with its id and a new time, and the rest wait behind it", async (t) => {
  const receiver = await startReceiver(t, status(500));
  const server = await startSender(t, receiver);
  await emit(server, ["first"]);
  assert.equal((await failure(server)).error, "The receiver answered 500.");
  await server.player("ada", "station");
  await emit(server, numbered(7));
  const { failing } = await reportWhen(
    server,
    (it) => it.backlog_events === 8 && it.failing.attempts > 1,
  );
  assert.ok(failing.retry_ms - failing.failed_ms > 1000, "The second wait is longer");
  assert.equal(await metric(server, "backlog_events"), 8);
  assert.ok((await metric(server, "failures_total")) > 1);
  await eventually(async () => (await metric(server, "backlog_age_seconds")) > 0);

  receiver.answer = status(200);
  await assertDelivered(server, receiver, ["first", ...numbered(7)]);
  const attempts = receiver.requests.slice(0, -1);
  assert.equal(new Set(attempts.map(({ id, text }) => id + text)).size, 1);
  assert.ok(new Set(attempts.map(({ headers }) => headers["webhook-timestamp"])).size > 1);
  assert.match(server.stderr, /webhook_failed.*answered 500.*webhook_recovered/s);
});

test("Retry-After is obeyed up to an hour, and a restart tries at once", async (t) => {
  const receiver = await startReceiver(t, status(429, { "retry-after": "1800" }));
  const server = await startSender(t, receiver);
  const wait = () => failure(server).then((it) => it.retry_ms - it.failed_ms);
  await emit(server, ["one"]);
  assert.equal(await wait(), 1800_000);
  receiver.answer = status(503, { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" });
  await server.restart();
  assert.equal(await wait(), 3600_000);
  assert.equal(receiver.requests.length, 2);
});

test("after kill -9 or a stop, the unanswered batch comes again as it was", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver);
  await emit(server, ["taken"]);
  await assertDelivered(server, receiver, ["taken"]);
  receiver.answer = hang;
  await emit(server, ["a", "b"]);
  const unanswered = await receiver.request(1);
  await emit(server, ["c"]);

  await server.kill();
  await server.start();
  await receiver.request(2);
  await server.stop();
  receiver.answer = status(200);
  await server.start();
  await assertDelivered(server, receiver, ["taken", "a", "b", "c"]);
  assert.equal(receiver.requests.length, 5);
  for (const { id, text } of receiver.requests.slice(2, 4))
    assert.deepEqual([id, text], [unanswered.id, unanswered.text]);
});

test("kills under load lose nothing, repeat no event under a new id, and send nothing unsaved", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver, ["--webhook-batch-size", "7"]);
  const { cursor } = await server.must("GET", "/events?after=now");
  for (let round = 1; round <= 6; round++) {
    const killAt = receiver.requests.length + round;
    const killed = new Promise((resolve) => {
      receiver.answer = (response) => {
        response.end();
        if (receiver.requests.length === killAt) resolve(server.kill());
      };
    });
    const write = async () => {
      for (;;) await emit(server, numbered(3));
    };
    await Promise.all([killed, Promise.allSettled([write(), write()])]);
    await server.start();
  }
  const saved = [];
  for (let page = { next: cursor }; page.next; saved.push(...page.data))
    page = await server.must("GET", `/events?limit=1000&after=${page.next}`);
  await eventually(() => receiver.requests.at(-1).text.includes(`"${saved.at(-1).cursor}"`));
  assert.deepEqual(receiver.events(), saved);
});

test("its place outlasts a run without it, and a change of address", async (t) => {
  const [first, second] = [await startReceiver(t), await startReceiver(t)];
  const server = await startSender(t, first);
  await server.kill();
  await server.start({ flags: ["--demo"] });
  assert.equal((await server.must("GET", "/webhook")).webhook, null);
  assert.doesNotMatch(await metrics(server), /webhook/);
  await emit(server, ["meanwhile"]);
  await server.restart({ flags: flagsFor(second) });
  await assertDelivered(server, second, ["meanwhile"]);
});

test(
  "a second server on the same data is refused, and sends nothing",
  sqliteOnly("the folder's lock"),
  async (t) => {
    const [receiver, other] = [await startReceiver(t, hang), await startReceiver(t)];
    const server = await startSender(t, receiver);
    await emit(server, ["one"]);
    await receiver.request(0);
    const ports = ["--game", "127.0.0.1:0", "--admin", "127.0.0.1:0"];
    const second = await runLatch(["serve", "--data", server.data, ...ports, ...flagsFor(other)], {
      env: { LATCH_WEBHOOK_SECRET: webhookSecret },
    });
    assert.equal(second.status, 1);
    assert.match(second.stderr, /in use|another/i);
    assert.equal(other.connections, 0);
  },
);

test("a restore is told to the receiver, and no id comes again with another body", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver);
  await emit(server, ["kept"]);
  await assertDelivered(server, receiver, ["kept"]);
  const restore = await backUp(server);
  await emit(server, ["undone"]);
  await assertDelivered(server, receiver, ["kept", "undone"]);

  await server.stop();
  await restore();
  await server.start();
  await eventually(() => server.stderr.includes("webhook_restored"));
  await server.restart();
  await emit(server, ["instead"]);
  await receiver.request(2);
  await emit(server, ["next"]);
  await assertDelivered(server, receiver, ["kept", "undone", "instead", "next"]);
  assert.deepEqual(
    receiver.batches().map(({ gap }) => gap),
    [undefined, undefined, "restored", undefined],
  );
});

test("pruning that overtakes it is told while the receiver is down, and then to the receiver", async (t) => {
  const receiver = await startReceiver(t, hang);
  const server = await startSender(t, receiver, ["--prune-history-after", "2s"]);
  // On a slow machine the first ones may be pruned before they are read.
  let emitted = 0;
  const { response } = await eventually(async () => {
    await emit(server, [`held${emitted++}`]);
    return receiver.requests[0];
  });
  await emit(server, numbered(5));
  const held = receiver.events().map(({ name }) => name);
  const missed = emitted + 5 - held.length;
  await reportWhen(server, (it) => it.missed_events === missed && it.missed_ms);
  assert.equal(await metric(server, "missed_events_total"), missed);
  await eventually(() => /error.*webhook_missed_events.*up to \d+ events/i.test(server.stderr));

  receiver.answer = status(200);
  response.end();
  await reportWhen(server, (it) => it.delivered_events === held.length);
  await server.restart({ flags: flagsFor(receiver) });
  await emit(server, ["after"]);
  await assertDelivered(server, receiver, [...held, "after"]);
  assert.equal(receiver.batches()[1].gap, "pruned");
  assert.equal(await metric(server, "missed_events_total"), missed);
});

test("what a filter leaves out is not in the backlog, and the saved cursor moves past it", async (t) => {
  const receiver = await startReceiver(t, hang);
  const server = await startSender(t, receiver, ["--webhook-player", "bo"]);
  await emit(server, ["first"], { player: "bo" });
  const { response } = await receiver.request(0);
  for (let i = 0; i < 225; i++) await emit(server, numbered(200));
  await emit(server, ["last"], { player: "bo" });
  await reportWhen(server, (it) => it.backlog_events === 2);
  receiver.answer = status(200);
  response.end();
  await assertDelivered(server, receiver, ["first", "last"]);

  await emit(server, numbered(3));
  const { cursor } = await server.must("GET", "/events?after=now");
  await eventually(async () => {
    await sleep(200);
    await server.restart();
    return server.stderr.includes(`from the cursor ${cursor}`);
  });
  assert.equal(receiver.requests.length, 2);
});

test("the flags filter it as the parameters filter the feed", async (t) => {
  const receiver = await startReceiver(t);
  const filters = ["--webhook-types", "leave,emit,join", "--webhook-room", "station"];
  const server = await startSender(t, receiver, [...filters, "--webhook-player", "ada"]);
  await server.must("POST", "/rooms", { id: "other", layout: "station" });
  await server.player("bo", "station");
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await emit(server, ["here"]);
  await ada.must("join", { room: "other" });
  await emit(server, ["elsewhere"]);
  await ada.must("join", { room: "station" });

  const report = await reportWhen(server, (it) => it.delivered_events >= 4);
  assert.deepEqual([report.types, report.player], [["emit", "join", "leave"], "ada"]);
  const { data } = await server.must("GET", "/events?type=leave,emit,join&room=station&player=ada");
  assert.deepEqual(receiver.events(), data);
  assert.equal(data.map(({ type }) => type).join(" "), "join emit leave join");
});

test("a batch has at most 500 events and 100,000 bytes", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver);
  await server.restart({ flags: ["--demo"] });
  for (const part of [0, 200, 400]) await emit(server, numbered(600).slice(part, part + 200));
  await server.restart({ flags: flagsFor(receiver) });
  await assertDelivered(server, receiver, numbered(600));
  await emit(server, numbered(30, "big"), { data: { text: "é".repeat(3500) } });
  await assertDelivered(server, receiver, [...numbered(600), ...numbered(30, "big")]);
  assert.deepEqual(
    receiver.batches().map(({ data }) => data.length),
    [500, 100, 14, 14, 2],
  );
  for (const { text } of receiver.requests) assert.ok(Buffer.byteLength(text) <= 100_000);
});

/** Writes until the other end hangs up. */
function keepWriting(socket, start, piece, everyMs) {
  socket.write(start);
  const timer = setInterval(() => socket.write(piece), everyMs);
  socket.once("close", () => clearInterval(timer));
}

test("a receiver that hangs, drips, babbles or resets fails the attempt, and not the game", async (t) => {
  const brief = ["--webhook-timeout", "1s"];
  const ways = [
    [hang, /No whole answer came within 1000 ms/, brief],
    [({ socket }) => keepWriting(socket, "HTTP/1.1 ", " ", 50), /within 1000 ms/, brief],
    [({ socket }) => socket.end("secret nonsense\r\n\r\n"), /Unsupported protocol/],
    [({ socket }) => socket.destroy(), /returned nothing|Failure when receiving/],
    [(response) => response.writeHead(400).end("secret".repeat(2 ** 20)), /answered 400\.$/],
  ];
  for (const [answer, error, flags] of ways) {
    const receiver = await startReceiver(t, answer);
    const server = await startSender(t, receiver, flags);
    await emit(server, ["one"]);
    await receiver.request(0);
    await server.player("ada", "station");
    assert.match((await failure(server)).error, error);
    receiver.answer = status(200);
    await assertDelivered(server, receiver, ["one"]);
    assert.doesNotMatch(server.stderr, /secret/);
    await server.stop();
  }
});

test("a 2xx counts though its headers or body never end", async (t) => {
  const receiver = await startReceiver(t);
  const server = await startSender(t, receiver);
  const ok = "HTTP/1.1 200 OK\r\n";
  const endless = [
    [`${ok}\r\n`, "x".repeat(2 ** 16)],
    [ok, "x-more: filler\r\n".repeat(1000)],
  ];
  for (const [index, [start, piece]] of endless.entries()) {
    receiver.answer = ({ socket }) => keepWriting(socket, start, piece, 5);
    await emit(server, [`e${index}`]);
    await assertDelivered(server, receiver, numbered(index + 1));
  }
  assert.equal(await metric(server, "failures_total"), 0);
});

test("a redirect is a failure, and is not followed", async (t) => {
  const elsewhere = await startReceiver(t);
  const receiver = await startReceiver(t, status(307, { location: elsewhere.origin }));
  const server = await startSender(t, receiver);
  await emit(server, ["one"]);
  assert.match((await failure(server)).error, /307, and redirects are not followed/);
  assert.equal(elsewhere.connections, 0);
});

test("https needs a certificate that is trusted", async (t) => {
  const file = scratchFolder(t);
  const make = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=receiver -addext";
  execFileSync("openssl", [...make.split(" "), "subjectAltName=IP:127.0.0.1"], {
    cwd: file("."),
    stdio: "ignore",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(file(name)));
  const receiver = await startReceiver(t, status(200), { key, cert });
  const server = await startSender(t, receiver);
  await emit(server, ["one"]);
  assert.match((await failure(server)).error, /certificate/);
  assert.equal(receiver.requests.length, 0);

  const env = { LATCH_WEBHOOK_SECRET: webhookSecret };
  await server.restart({ env: { ...env, SSL_CERT_FILE: file("cert") } });
  await assertDelivered(server, receiver, ["one"]);
});

test("the address's password, path and query reach the receiver and nothing else", async (t) => {
  const receiver = await startReceiver(t, status(401));
  const url = `${receiver.origin.replace("//", "//hush1:hush%402@")}/hush3?key=hush4`;
  const server = await startServer(t, {
    flags: ["--demo", "--log-level", "debug"],
    env: { LATCH_WEBHOOK: url, LATCH_WEBHOOK_SECRET: webhookSecret },
  });
  const request = await receiver.request(0);
  assert.equal(request.url, "/hush3?key=hush4");
  assert.equal(request.headers.authorization, `Basic ${btoa("hush1:hush@2")}`);
  await failure(server);
  receiver.close();
  const report = await reportWhen(server, (it) => /connection refused/.test(it.failing.error));
  assert.equal(report.origin, receiver.origin);

  const shown = JSON.stringify(report) + (await metrics(server));
  await server.stop();
  const saved = await savedText(server);
  for (const text of [shown, server.stdout, server.stderr, saved])
    assert.ok(!text.includes("hush") && !text.includes(webhookSecret.slice(6)));
});

test("a mistake in the flags or the secret is named, and not repeated", async (t) => {
  const receiver = await startReceiver(t);
  const data = scratchFolder(t)("data");
  const serve = ["serve", "--data", data, "--webhook", receiver.origin];
  const address = /--webhook must be an http:\/\/ or https:\/\/ address/;
  const secret = /LATCH_WEBHOOK_SECRET must be whsec_ and then 24 to 64 bytes in base64/;
  const mistakes = [
    [["--webhook", receiver.origin.replace("http://", "ftp://hush@")], {}, address],
    [["--webhook", receiver.origin.replace("http://", "hush@")], {}, address],
    [["--webhook", `${receiver.origin}/hush\r\nx: y`], {}, address],
    [["--webhook", `${receiver.origin}/${"hush".repeat(512)}`], {}, address],
    [["--webhook-types", "item,jion"], {}, /--webhook-types must be .* no type "jion"/],
    [["--webhook-player", "a/b"], {}, /--webhook-player must be/],
    [["--webhook-room", "a b"], {}, /--webhook-room must be/],
    [[], { LATCH_WEBHOOK_SECRET: undefined }, /--webhook needs LATCH_WEBHOOK_SECRET/],
    [[], { LATCH_WEBHOOK_SECRET: "hush".repeat(10) }, secret],
    [[], { LATCH_WEBHOOK_SECRET: `whsec_${"hush".repeat(10)}é==` }, secret],
    [[], { LATCH_WEBHOOK_SECRET: secretOf(23, 1) }, secret],
    [[], { LATCH_WEBHOOK_SECRET: secretOf(65, 1) }, secret],
    [[], { LATCH_WEBHOOK_SECRET_PREVIOUS: "hush" }, /SECRET_PREVIOUS must be/],
  ];
  for (const [flags, env, error] of mistakes) {
    const result = await runLatch([...serve, ...flags], {
      env: { LATCH_WEBHOOK_SECRET: webhookSecret, ...env },
    });
    assert.equal(result.status, 1);
    assert.match(result.stderr, error);
    assert.doesNotMatch(result.stderr, /hush/);
    assert.ok(!existsSync(data), `${error}`);
  }
});
