// The event feed and the live streams.

import assert from "node:assert/strict";
import { test } from "node:test";
import { allPages, give, openStream, refused } from "../support/admin.mjs";
import { checkShape } from "../support/openapi.mjs";
import { checkMessage } from "../support/protocol.mjs";
import { startServer } from "../support/server.mjs";
import { holdCommits } from "../support/stored.mjs";
import { eventually, sleep } from "../support/wait.mjs";

const pickUp = { object: "pry_bar_1", option: "pick_up" };
const tooFar = { object: "core_1", option: "pick_up" };
const resuming = (stream) => ({ headers: { "last-event-id": stream.lastId } });
const cursorNow = async (server) => (await server.must("GET", "/events?after=now")).cursor;

test("no answer or stream tells of a change before it is saved", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  const paths = ["/live", "/rooms/station/live", "/events?after=now"];
  const [live, room, feed] = await Promise.all(paths.map((path) => openStream(server, path)));

  // Another writer holds the database for a second, as a slow disk would.
  const heldFromMs = performance.now();
  const release = await holdCommits(t, server);
  const released = sleep(1000).then(release);

  const hasBar = (path, list) =>
    eventually(async () =>
      (await server.must("GET", path))[list].some(({ item }) => item === "pry_bar"),
    );
  const tellers = {
    socket: ada.must("interact", pickUp),
    write: server.must("POST", "/keys", { name: "shop", role: "viewer" }),
    read: hasBar("/players/ada", "instances"),
    query: hasBar("/instances?player=ada", "data"),
    live: live.find(({ phase }) => phase === "finished"),
    room: room.find(({ removed }) => removed?.length),
    feed: feed.find(({ type }) => type === "use"),
  };
  const notEarly = async ([name, told]) => {
    await told;
    assert.ok(performance.now() - heldFromMs >= 1000, `${name} spoke early`);
  };
  await Promise.all([released, ...Object.entries(tellers).map(notEarly)]);
});

test("the feed has no gap and no repeat across crashes, as pages or as a stream", async (t) => {
  const server = await startServer(t);
  const start = await cursorNow(server);
  let stream = await openStream(server, "/events?after=now");
  await stream.until(() => stream.lastId);
  const ada = await server.player("ada", "station");
  const { use } = await ada.must("interact", pickUp);

  const streamed = [];
  for (let round = 0; round < 3; round++) {
    const grants = Array.from({ length: 20 }, (_, n) =>
      server.must("POST", `/players/p${round}-${n}/actions`, give("wire")),
    );
    const settled = Promise.allSettled(grants);
    await grants[10];
    await server.kill();
    await Promise.all([settled, stream.ended]);
    streamed.push(...stream.entries);
    await server.start();
    const { lastId } = stream;
    stream = await openStream(server, "/events?after=now", resuming(stream));
    stream.lastId ??= lastId;
  }
  await server.must("POST", "/players/last/actions", give("core"));
  await stream.find(({ item }) => item === "core");
  streamed.push(...stream.entries);

  assert.deepEqual(streamed, (await server.must("GET", `/events?limit=1000&after=${start}`)).data);
  assert.deepEqual(streamed, (await allPages(server, "/events?limit=9")).slice(-streamed.length));
  assert.equal(streamed.filter((event) => event.use === use).length, 1);
  const granted = streamed.filter(({ item }) => item === "wire").map(({ instance }) => instance);
  const existing = (await allPages(server, "/instances?item=wire")).filter(({ player }) => player);
  assert.deepEqual(granted.sort(), existing.map(({ id }) => id).sort());
});

test("a cursor that is malformed, or another database's, gets a clear answer", async (t) => {
  const [server, other] = await Promise.all([startServer(t), startServer(t)]);
  for (const accept of ["application/json", "text/event-stream"]) {
    const from = (cursor) =>
      server.http("GET", `/events?after=${cursor}`, undefined, { headers: { accept } });
    await refused(from("nonsense"), 400, "bad_request");
    await refused(from(await cursorNow(other)), 410, "cursor_expired");
  }
});

test("a cursor from before what was pruned has expired, and one that kept up has not", async (t) => {
  const server = await startServer(t);
  const behind = await cursorNow(server);
  await server.must("POST", "/players/ada/actions", give("wire"));
  const keptUp = await cursorNow(server);
  await sleep(1100);
  await server.restart({ flags: ["--prune-history-after", "1s"] });
  const from = (cursor) => server.http("GET", `/events?after=${cursor}`);
  await eventually(async () => (await from(behind)).status !== 200);
  await refused(from(behind), 410, "cursor_expired");

  await server.restart({ flags: [] });
  await server.must("POST", "/players/ada/actions", give("core"));
  assert.deepEqual(
    (await from(keptUp)).body.data.map(({ item }) => item),
    ["core"],
  );
});

test("the live stream tells of uses, refusals and saves, and resumes after a drop", async (t) => {
  const server = await startServer(t);
  const [ada, bo] = await Promise.all(["ada", "bo"].map((id) => server.player(id, "station")));
  await ada.refused("out_of_reach", "interact", tooFar);
  const first = await openStream(server, "/live");
  const refusal = await first.find(({ type }) => type === "refusal");
  assert.deepEqual(
    [refusal.player, refusal.room, refusal.reason],
    ["ada", "station", "out_of_reach"],
  );
  first.close();

  await bo.must("interact", pickUp);
  await server.must("PUT", "/items/gem", {});
  const second = await openStream(server, "/live", resuming(first));
  await second.find(({ type, revision }) => type === "content" && revision === 2);
  assert.deepEqual(new Set(second.entries.map(({ type }) => type)), new Set(["use", "content"]));
  for (const entry of [refusal, ...second.entries]) checkShape("LiveEntry", entry);

  const adas = await openStream(server, "/live?player=ada&room=station");
  await adas.find(({ type }) => type === "content");
  assert.deepEqual(
    adas.entries.map(({ type }) => type),
    ["refusal", "content"],
  );

  await server.restart();
  const afterRestart = await openStream(server, "/live", resuming(second));
  assert.equal((await afterRestart.find(() => true)).type, "gap");
});

test("a reader that has fallen behind the live log is told of the gap", async (t) => {
  const server = await startServer(t);
  const stream = await openStream(server, "/live?after=now");
  await stream.until(() => stream.lastId);
  stream.close();
  const host = await server.host();
  await host.must("join", { player: "ada", room: "station" });
  host.send(...Array(1100).fill({ type: "interact", player: "ada", ...tooFar }));
  await host.until(() => host.all("reply", { ok: false }).length === 1100);

  const late = await openStream(server, "/live", resuming(stream));
  await late.until((entries) => entries.length === 1001);
  assert.deepEqual([late.entries[0].type, late.entries[1].type], ["gap", "refusal"]);
});

test("a script's fault is kept for whoever looks later", async (t) => {
  const server = await startServer(t);
  const source = "return { run = function()\n error('out of cheese') end }";
  await server.must("PUT", "/scripts/broken", { source });
  const actions = [{ type: "script", script: "broken" }];
  await refused(server.http("POST", "/rooms/station/actions", { actions }), 409, "content_error");
  const [fault] = (await server.must("GET", "/faults")).data;
  assert.deepEqual([fault.script, fault.line], ["broken", 2]);
  assert.match(fault.message, /out of cheese/);
});

test("a room's stream is a snapshot, then its events, until the room goes", async (t) => {
  const server = await startServer(t);
  const ada = await server.player("ada", "station");
  const stream = await openStream(server, "/rooms/station/live");
  await stream.find(({ joined }) => joined?.some(({ player }) => player === "ada"));
  assert.equal(stream.entries[0].type, "room");
  await stream.find(({ set }) => set?.some(({ id }) => id === "pry_bar_1"));

  await ada.must("move", { pos: [-0.5, 0, -3] });
  await stream.find(
    ({ type, poses }) => type === "poses" && poses.some(({ pos }) => pos[0] === -0.5),
  );
  await ada.must("interact", pickUp);
  await stream.find(({ removed }) => removed?.includes("pry_bar_1"));
  await server.must("DELETE", "/rooms/station");
  await stream.ended;
  const closing = stream.entries.pop();
  assert.deepEqual([closing.type, closing.reason], ["closing", "deleted"]);
  for (const entry of stream.entries)
    checkMessage(["refusal", "fault"].includes(entry.type) ? "admin" : "server", entry);
});

test("a watcher that never reads is cut off, and the game goes on", async (t) => {
  const server = await startServer(t);
  const cue = { type: "cue", name: "noise", to: "room", data: { text: "x".repeat(8000) } };
  const lever = await server.must("GET", "/interactables/lever");
  const on = { "state:on": Array(50).fill(cue), "state:off": Array(50).fill(cue) };
  await server.must("PUT", "/interactables/lever", { ...lever, on });
  const stalled = await openStream(server, "/rooms/station/live");
  stalled.response.pause();
  const actions = ["on", "off"].map((state) => ({ type: "set_state", state }));
  for (let round = 0; round < 25; round++)
    await server.must("POST", "/rooms/station/actions", { object: "airlock_lever", actions });
  await (await server.player("ada", "station")).must("interact", pickUp);

  stalled.response.resume();
  await stalled.ended;
  assert.equal(stalled.entries.at(-1).reason, "too_slow");
});

test("streams are limited, freed when left, and told of a shutdown", async (t) => {
  const server = await startServer(t);
  const paths = ["/live", "/events", "/rooms/station/live"];
  const streams = await Promise.all(
    Array.from({ length: 64 }, (_, n) => openStream(server, paths[n % 3])),
  );
  const accept = { headers: { accept: "text/event-stream" } };
  for (const path of paths)
    await refused(server.http("GET", path, undefined, accept), 503, "overloaded");

  for (const stream of streams.splice(0, 3)) stream.close();
  const reopen = async () => {
    await server.must("PUT", "/items/gem", { value: Math.round(performance.now()) });
    return openStream(server, "/live").catch(() => false);
  };
  streams.push(await eventually(reopen));

  await server.stop();
  await Promise.all(streams.map(({ ended }) => ended));
  for (const { entries } of streams) assert.equal(entries.at(-1).reason, "shutdown");
});
