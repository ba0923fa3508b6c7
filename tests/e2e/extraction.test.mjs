// A whole match of the extraction example. Every step can be run again, thanks to its keys, so
// the same match is also played with the server killed during and after each one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { root, startServer } from "../support/server.mjs";
import { eventually, sleep } from "../support/wait.mjs";
import { walk } from "../support/walk.mjs";

const content = JSON.parse(readFileSync(`${root}schema/examples/extraction.json`, "utf8"));
const names = ["ada", "bo", "cy"];

class Match {
  clients = {};
  quitters = new Set();

  constructor(server) {
    this.server = server;
  }

  async connect() {
    for (const name of names) {
      const room = { room: "match", layout: "raid", resume: true };
      this.clients[name] = await this.server.player(name, !this.quitters.has(name) && room);
    }
  }

  read(name) {
    return this.server.must("GET", `/players/${name}`);
  }

  /** A press that a restart cut short is cancelled for good, so it needs a new key. */
  async complete(name, object, option) {
    const client = this.clients[name];
    for (let attempt = 0; ; attempt++) {
      const idempotency_key = `${object} ${attempt}`;
      const reply = await client.must("interact", { object, option, idempotency_key });
      const end = reply.outcome
        ? reply
        : await client.next("use", { use: reply.use, phase: "finished" });
      if (end.outcome === "completed") return;
    }
  }

  async empty(name, object, option, wanted = () => true) {
    const client = this.clients[name];
    client.forget();
    await client.must("interact", { object, option });
    for (const { id } of (await client.next("container")).instances.filter(wanted))
      await client.must("transfer", { instance: id, to: { type: "carried" }, idempotency_key: id });
    await client.must("close");
  }

  async totals() {
    const { data } = await this.server.must("GET", "/item-counts");
    return Object.fromEntries(data.map(({ item, count }) => [item, count]));
  }
}

const steps = {
  async "everybody loots"(match) {
    const { ada, bo, cy } = match.clients;
    assert.equal(ada.carried("bandage").count, 2);
    await Promise.all([walk(ada, [-3, 0, 2]), walk(bo, [3, 0, 1]), walk(cy, [4, 0, 4])]);
    await Promise.all([
      match.empty("ada", "cache", "search", ({ item }) => item === "scrap"),
      match.complete("bo", "drive", "pick_up"),
      match.complete("cy", "engine", "pick_up"),
    ]);
  },
  async "bo dies"(match) {
    const { ada, bo } = match.clients;
    if ((await match.read("bo")).room === "match") await walk(bo, [2, 0, 1]);
    await walk(ada, [1, 0, 1]);
    for (const idempotency_key of ["swing 1", "swing 2"]) {
      const swing = { instance: ada.carried("axe").id, target: { player: "bo" }, idempotency_key };
      const reply = await eventually(async () => {
        const answer = await ada.request("use_item", swing);
        return answer.reason !== "cooldown" && answer;
      });
      assert.ok(reply.ok, reply.message);
    }
    await eventually(async () => (await match.read("bo")).room !== "match");
  },
  async "ada loots the corpse"(match) {
    const { ada } = match.clients;
    const corpse = [...ada.objects.values()].find(({ interactable }) => interactable === "corpse");
    await walk(ada, [1, 0, 1]);
    await match.empty("ada", corpse.id, "loot", ({ item }) => item !== "axe");
  },
  async "cy quits and drops the backpack"(match) {
    match.quitters.add("cy");
    await match.clients.cy.must("leave");
    const { objects } = await match.server.must("GET", "/rooms/match");
    assert.equal(objects.filter(({ instance }) => instance?.item === "engine").length, 1);
  },
  async "ada extracts and banks"(match) {
    if ((await match.read("ada")).room === "match") await walk(match.clients.ada, [0, 0, 7]);
    await match.complete("ada", "exit", "extract");
  },
  async "the room is deleted"(match) {
    for (const name of names) match.quitters.add(name);
    await match.server.must("DELETE", "/rooms/match").catch(() => {});
    assert.equal((await match.server.http("GET", "/rooms/match")).status, 404);
  },
};

async function play(t, runStep) {
  const server = await startServer(t, { content });
  const to = { type: "stash" };
  const actions = [
    { type: "give", item: "axe", to },
    { type: "give", item: "bandage", count: 2, to },
  ];
  for (const name of names) await server.must("POST", `/players/${name}/actions`, { actions });
  const match = new Match(server);
  await match.connect();

  const everything = { axe: 3, bandage: 6, drive: 2, engine: 1, scrap: 12 };
  for (const [name, step] of Object.entries(steps)) {
    assert.deepEqual(await match.totals(), everything, `before ${name}`);
    await runStep(match, step);
    assert.ok((await server.must("GET", "/audit")).ok, name);
  }

  const owned = async (name) =>
    (await match.read(name)).instances.map(
      ({ item, count, place }) => `${count} ${item} ${place.type}`,
    );
  assert.deepEqual((await owned("ada")).sort(), [
    "1 axe stash",
    "1 drive stash",
    "12 scrap stash",
    "4 bandage stash",
  ]);
  assert.deepEqual(await owned("bo"), []);
  assert.deepEqual(await owned("cy"), ["1 axe carried", "2 bandage carried"]);
  assert.deepEqual(await match.totals(), { axe: 2, bandage: 6, drive: 1, scrap: 12 });
}

test("an extraction match runs from loadout to deletion", (t) =>
  play(t, (match, step) => step(match)));

test("it ends the same when the server is killed during and after each step", (t) =>
  play(t, async (match, step) => {
    const crash = async () => {
      await match.server.kill();
      await match.server.start();
    };
    const interrupted = step(match).catch(() => {});
    await sleep(15);
    await crash();
    await interrupted;
    for (let run = 0; run < 2; run++) {
      await match.connect();
      await step(match);
      await crash();
    }
    await match.connect();
  }));

test("it can be played round and round, and only the hideout heals", async (t) => {
  const server = await startServer(t, { content });
  const raid = { room: "match", layout: "raid" };
  const ada = await server.player("ada", raid);
  const read = () => server.must("GET", "/players/ada");
  const hurt = (by) =>
    server.must("POST", "/players/ada/actions", {
      actions: [{ type: "adjust", attribute: "health", by: -by }],
    });

  await hurt(60);
  await ada.must("leave");
  await ada.must("join", raid);
  assert.equal((await read()).attributes.health, 40);

  for (const ending of ["extract", "die", "extract"]) {
    if (ending === "die") {
      await hurt(100);
    } else {
      await walk(ada, [0, 0, 7]);
      await ada.must("interact", { object: "exit", option: "extract" });
    }
    await eventually(() => ada.objects.has("gate"));
    await ada.must("interact", { object: "gate", option: "deploy" });
    const { room, attributes } = await read();
    assert.deepEqual([room, attributes.health], ["match", 100]);
  }
});
