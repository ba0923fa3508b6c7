// A small service's whole life, sped up: everything that is made also goes.

import assert from "node:assert/strict";
import { openStream, signIn } from "../support/admin.mjs";
import { makeToken, startServer } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";
import { sleep } from "../support/wait.mjs";
import { atWell, dice, giveCoins, inMarket, market } from "./market.mjs";

const account = { name: "keeper", password: "a long enough password" };
const hostBatch = 25;

export async function startChurnServer(t, options) {
  const content = market();
  content.rules.ground_expire_ms = 10_000;
  const flags = [
    "--guests --unload-after 3s --prune-history-after 1m --prune-guests-after 20s",
    "--backups-kept 1 --log-level warn",
  ].flatMap((line) => line.split(" "));
  const server = await startServer(t, { content, flags, ...options });
  await server.must("POST", "/rooms", { id: "square", layout: "market" });
  await server.must("POST", "/accounts", { ...account, role: "admin" });
  return server;
}

async function logIn(server, credentials) {
  const client = await connect(server.gameUrl);
  await client.must("hello", { protocol: 1, ...credentials });
  return client;
}

/** Plays for a moment, in the square or a room that will expire, and goes in one of three ways. */
async function visit({ server, roll, serial }, credentials) {
  const client = await logIn(server, credentials);
  await client.must("join", inMarket(roll(2) ? "square" : `stall-${serial() >> 3}`));
  for (let turn = 0; turn < 3; turn++) {
    client.send({ type: "move", pos: [roll(8), 0, roll(8)] });
    await client.must("interact", { ...atWell("draw"), idempotency_key: `key-${serial()}` });
    await client.must("interact", atWell(roll.among(["draw", "shout"])));
    if (roll(2)) await client.must("drop", { instance: client.carried("coin").id, count: 1 });
    const object = roll.among([...client.objects.values()].filter(({ instance }) => instance))?.id;
    if (object && roll(2)) await client.request("interact", { object, option: "pick_up" });
    await sleep(100);
  }
  await client.must("interact", atWell("haul"));
  const way = roll(3);
  if (way === 0) await client.must("leave");
  if (way === 1) client.socket.terminate();
  else await client.close();
}

/** One connection for the whole run, whose players and rooms come and go. */
async function hostMatch(run) {
  const { server, serial } = run;
  run.host ??= await logIn(server, { token: await makeToken({ sub: "host", role: "host" }) });
  const player = `hosted-${serial() % 20}`;
  const act = (actions) =>
    run.host.must("act", { player, ...actions, idempotency_key: `key-${serial()}` });
  run.host.forget();
  run.host.frames = [];
  await run.host.must("join", { player, ...inMarket(`match-${serial()}`) });
  await Promise.all(Array.from({ length: hostBatch }, () => act(giveCoins(1))));
  await act({ actions: [{ type: "take", item: "coin", count: hostBatch }] });
  await run.host.must("leave", { player });
}

const guest = (run) => visit(run, { guest: "Guest" });

async function player(run) {
  await visit(run, { token: await makeToken({ sub: `player-${run.serial() % 300}` }) });
}

function edit({ server, serial }) {
  const [layout] = market().layouts;
  if (serial() % 2) layout.objects.push({ id: "spare", interactable: "well", pos: [3, 0, 3] });
  const items = [{ ...market().items[0], value: serial() }];
  return server.must("PATCH", "/content", { items, layouts: [layout] });
}

async function query({ server, roll }) {
  const paths = "players rooms rooms/square instances events item-counts revisions stats export";
  await server.must("GET", `/${roll.among(paths.split(" "))}`);
}

async function watch({ server, roll }) {
  const path = roll.among(["/live", "/rooms/square/live", "/events?after=now"]);
  const stream = await openStream(server, path);
  await stream.find(() => true);
  stream.close();
}

async function audit({ server }) {
  const report = await server.must("GET", "/audit");
  assert.ok(report.ok, JSON.stringify(report));
}

const backup = ({ server }) => server.must("POST", "/backups");

async function session({ server }) {
  const { http } = await signIn(server, account);
  assert.equal((await http("DELETE", "/session")).status, 204);
}

/**
 * Runs every activity side by side for `ms`, and returns how often each ran.
 * The admin's come `adminHaste` times as often.
 */
export async function churn(server, { ms, seed, adminHaste = 1 }) {
  let last = 0;
  const run = { server, roll: dice(seed), serial: () => ++last };
  const admin = [
    [query, 1000],
    [edit, 2000],
    [watch, 3000],
    [session, 30_000],
    [audit, 60_000],
    [backup, 120_000],
  ];
  const pauses = [
    [guest, 50],
    [player, 50],
    [hostMatch, 300],
    ...admin.map(([activity, pauseMs]) => [activity, pauseMs / adminHaste]),
  ];

  let endMs = Date.now() + ms;
  async function repeat([activity, pauseMs]) {
    let count = 0;
    for (; Date.now() < endMs; count++) {
      await activity(run);
      for (const until = Date.now() + pauseMs; Date.now() < Math.min(until, endMs); )
        await sleep(Math.min(pauseMs, 100));
    }
    return [activity.name, count];
  }
  const counts = await Promise.all(pauses.map(repeat)).finally(() => {
    endMs = 0;
    run.host?.socket.terminate();
  });
  await audit(run);
  return Object.fromEntries(counts);
}
