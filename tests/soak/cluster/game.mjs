// Players, a host and a backend who never stop trying, and books kept from their replies alone.

import assert from "node:assert/strict";
import { sleep } from "../../support/wait.mjs";
import { Accounts } from "../dealers.mjs";
import { dice } from "../market.mjs";
import { call, Follower, readAll, Shop } from "./backend.mjs";
import { Connection, Outage } from "./connection.mjs";
import { content, rooms, startingCredits } from "./content.mjs";
import { Player, trade } from "./player.mjs";

/** Several times what the longest fault and a takeover need. */
const patienceMs = 90_000;

const tally = (counts, name) => {
  counts[name] = (counts[name] ?? 0) + 1;
};

function holderOf({ store, key, player, place }) {
  if (store) return `${store}/${key}`;
  return place.type === "stash" ? `stash/${player}` : (player ?? place.object);
}

/** Each player's joins and leaves must alternate. Returns the room that each is in at the end. */
function whereabouts(feed) {
  const places = new Map();
  for (const { type, player, room, cursor } of feed) {
    if (type !== "join" && type !== "leave") continue;
    const before = type === "join" ? undefined : room;
    assert.equal(places.get(player), before, `${player}'s ${type} of ${room} at ${cursor}`);
    places.set(player, type === "join" ? room : undefined);
  }
  return places;
}

export class Game {
  accounts = new Accounts();
  /** What has been dropped and not picked up: { room, count } by object. */
  ground = new Map();
  /** The `replayed` had been saved when their answer was lost. */
  figures = { acknowledged: {}, outages: {}, replayed: 0 };
  #stopping = false;

  constructor(nodes, seed) {
    Object.assign(this, { nodes, roll: dice(seed) });
    const host = new Connection(this, { sub: "host", role: "host" });
    this.players = Array.from({ length: 12 }, (_, i) => {
      const name = `player_${i}`;
      this.accounts.set(name, { credits: startingCredits });
      return new Player(this, name, i % 3 ? new Connection(this, { sub: name }) : host);
    });
    this.shop = new Shop(this);
    this.follower = new Follower(this);
  }

  acknowledge(what, replayed) {
    tally(this.figures.acknowledged, what);
    if (replayed) this.figures.replayed++;
  }

  /** Calls `attempt` again after each Outage. */
  async persist(what, attempt) {
    for (const endMs = performance.now() + patienceMs; ; await sleep(100 + this.roll(200))) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof Outage)) throw error;
        assert.ok(performance.now() < endMs, `${what} was never answered: ${error.message}`);
        tally(this.figures.outages, error.message);
      }
    }
  }

  async prepare() {
    await call(this, "PUT", "/content", content);
    for (const id of rooms)
      await call(this, "POST", "/rooms", { id, layout: "town" }, { "idempotency-key": id });
  }

  async #repeat(step) {
    while (!this.#stopping) {
      await step();
      await sleep(this.roll(100));
    }
  }

  /** Resolves after stop(), once every request has its answer. */
  play() {
    const { players, roll } = this;
    const pairs = players.flatMap((first, i) => (i % 2 ? [] : [[first, players[i + 1]]]));
    const turn = (pair) =>
      roll(12) ? Promise.all(pair.map((player) => player.act())) : trade(...pair.reverse());
    return Promise.all([
      ...pairs.map((pair) => this.#repeat(() => turn(pair))),
      this.#repeat(() => this.shop.grant()),
      this.#repeat(() => this.follower.follow()),
    ]);
  }

  stop() {
    this.#stopping = true;
  }

  /** Resolves when every player has had an answer since now. */
  async everyoneAnswered() {
    const sinceMs = performance.now();
    while (this.players.some(({ answeredAtMs }) => answeredAtMs < sinceMs)) await sleep(20);
  }

  async #checkKeys() {
    for (const player of this.players) {
      const { replayed } = await player.ask(...player.lastDone);
      assert.ok(replayed, `${player.name}'s last key was forgotten`);
    }
  }

  async #checkBooks() {
    const held = new Accounts();
    for (const found of await readAll(this, "/instances?limit=1000"))
      held.add(holderOf(found), found.item, found.count);
    for (const { name } of this.players) {
      const { attributes } = (await call(this, "GET", `/players/${name}`)).body;
      held.add(name, "credits", attributes.credits);
    }
    assert.deepEqual(held.lines(), this.accounts.lines());
  }

  /** The players themselves, the rooms and the feed must agree on where each is. */
  async #checkPlaces(feed) {
    const told = this.players.map(({ name, room }) => `${name} in ${room}`).sort();
    const listed = [];
    for (const { id } of await readAll(this, "/rooms?limit=1000"))
      for (const player of (await call(this, "GET", `/rooms/${id}`)).body.players)
        listed.push(`${player.id} in ${id}`);
    assert.deepEqual(listed.sort(), told);
    const fed = [...whereabouts(feed)].map(([name, room]) => `${name} in ${room}`);
    assert.deepEqual(fed.sort(), told);
  }

  /** Call it once play() has ended and the cluster is whole. */
  async check() {
    for (const player of this.players) await player.rejoin();
    await this.#checkKeys();
    await this.#checkBooks();
    const feed = await this.follower.check();
    const grants = feed.filter(({ ref, kind }) => ref && kind === "create").map(({ ref }) => ref);
    assert.deepEqual(grants, this.shop.refs);
    await this.#checkPlaces(feed);
    this.figures.events = feed.length;
    for (const { connection } of this.players) connection.close();
  }
}
