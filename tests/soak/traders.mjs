// Clients that retry by key, and books kept from their replies alone: what the server must hold.

import assert from "node:assert/strict";
import { allPages } from "../support/admin.mjs";
import { makeToken, startServer } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";
import { atWell, dice, giveCoins, inMarket, market } from "./market.mjs";

export const isOutage = (error) =>
  /^Closed before|^fetch failed|^terminated|socket hang up|ECONN|EPIPE/.test(error.message);

/** Has one order out at a time, and keeps it until it is answered. */
class Trader {
  pending;
  lastDone;
  #keys = 0;

  constructor(books, player) {
    Object.assign(this, { books, player });
  }

  async #run(order) {
    const answer = await this.ask(order);
    if (answer.done) order.enter(answer);
    this.books.note(order, answer);
    if (answer.done) this.lastDone = order;
    this.pending = undefined;
  }

  newKey() {
    return `${this.constructor.name}-${this.player}-${++this.#keys}`;
  }

  async arrive(server) {
    await this.connect(server);
    if (this.pending) await this.#run(Object.assign(this.pending, { retried: true }));
  }

  trade() {
    this.pending = { key: this.newKey(), ...this.choose(this.books.roll) };
    return this.#run(this.pending);
  }
}

class Player extends Trader {
  async connect(server) {
    this.client?.socket.terminate();
    this.token ??= await makeToken({ sub: this.player, exp: 2 ** 32 });
    this.client = await connect(server.gameUrl);
    await this.client.must("hello", { protocol: 1, token: this.token });
    await this.client.must("join", { room: "square" });
  }

  choose(roll) {
    const { books, player } = this;
    const order = (type, fields, gain, then) => ({
      type,
      fields,
      enter(reply) {
        books.add(player, gain);
        then?.(reply);
      },
    });
    const orders = [order("interact", atWell("draw"), 1), order("interact", atWell("haul"), 1)];

    const stack = roll.among(this.client.inventory.instances);
    if (stack) {
      const [instance, count] = [stack.id, 1 + roll(stack.count)];
      const to = { type: "carried", section: "quick", slot: roll(4) };
      orders.push(
        order("interact", atWell("stow"), 0),
        order("use_item", { instance }, -1),
        order("transfer", { instance, count, to }, 0),
        order("drop", { instance, count }, -count, ({ object }) => books.ground.set(object, count)),
      );
    }
    // All go for the oldest, so that they race.
    for (const [object, count] of [...books.ground].slice(0, 2)) {
      const taken = () => assert.ok(books.ground.delete(object), `${object} was taken twice`);
      orders.push(order("interact", { object, option: "pick_up" }, count, taken));
    }
    return roll.among(orders);
  }

  async ask({ type, fields, key }) {
    this.client.forget();
    const reply = await this.client.request(type, { ...fields, idempotency_key: key });
    if (!reply.ok) assert.match(reply.reason, /^(no_object|no_room)$/, reply.message);
    if (!reply.use) return { ...reply, done: reply.ok };
    const { outcome } = reply.outcome
      ? reply
      : await this.client.next("use", { use: reply.use, phase: "finished" });
    return { ...reply, done: outcome === "completed" };
  }
}

/** A studio's shop, which gives over HTTP. */
class Shop extends Trader {
  connect(server) {
    this.server = server;
  }

  choose(roll) {
    const count = 1 + roll(5);
    const body = { actions: [{ ...giveCoins(count).actions[0], to: { type: "stash" } }] };
    return { body, enter: () => this.books.add(this.player, count) };
  }

  async ask({ body, key }) {
    const { status, headers, text } = await this.server.http(
      "POST",
      `/players/${this.player}/actions`,
      body,
      { headers: { "idempotency-key": key } },
    );
    assert.equal(status, 200, text);
    return { done: true, replayed: headers.has("idempotent-replayed") };
  }
}

export class Books {
  /** Coins by player, and by dropped object. */
  owned = new Map();
  ground = new Map();
  /** Of the `retried`, whose answer was lost, the `replayed` had been saved. */
  figures = { acknowledged: 0, retried: 0, replayed: 0 };
  #awaited;

  constructor(server, seed) {
    this.server = server;
    this.roll = dice(seed);
    const players = ["ada", "bob", "cy", "di"].map((name) => new Player(this, name));
    this.traders = [...players, new Shop(this, "ada")];
  }

  add(player, coins) {
    this.owned.set(player, (this.owned.get(player) ?? 0) + coins);
  }

  note({ retried }, { done, replayed }) {
    if (done) this.figures.acknowledged++;
    if (retried) this.figures.retried++;
    if (replayed) this.figures.replayed++;
    if (this.figures.acknowledged >= this.#awaited?.count) this.#awaited.resolve();
  }

  /** Resolves when that many more orders have been acknowledged. */
  progress(count) {
    return new Promise((resolve) => {
      this.#awaited = { count: this.figures.acknowledged + count, resolve };
    });
  }

  /** Everyone trades flat out, until the server goes. */
  tradeUntilOutage() {
    const trade = async (trader) => {
      await trader.arrive(this.server);
      for (let i = 0; i < 100_000; i++) await trader.trade();
      assert.fail("The server never went");
    };
    const expectOutage = (error) => assert.ok(isOutage(error), error);
    return Promise.all(this.traders.map((trader) => trade(trader).catch(expectOutage)));
  }

  /** Retries what was not answered, repeats what last was, and compares the server to the books. */
  async check() {
    await Promise.all(this.traders.map((trader) => trader.arrive(this.server)));
    await this.#compare();
    for (const trader of this.traders.filter(({ lastDone }) => lastDone)) {
      const { done, replayed } = await trader.ask(trader.lastDone);
      assert.ok(done && replayed, `The key ${trader.lastDone.key} was forgotten`);
    }
  }

  async #compare() {
    const held = new Map();
    for (const { player, place, count } of await allPages(this.server, "/instances?item=coin")) {
      const holder = player ?? place.object;
      held.set(holder, (held.get(holder) ?? 0) + count);
    }
    const booked = new Map([...this.owned, ...this.ground].filter(([, coins]) => coins));
    assert.deepEqual(
      held,
      booked,
      new Error(`The books differ: ${show(held)} for ${show(booked)}`),
    );
  }

  async audit() {
    const report = await this.server.must("GET", "/audit");
    assert.ok(report.ok, JSON.stringify(report));
    return report;
  }
}

const show = (coins) => JSON.stringify(Object.fromEntries([...coins].sort()));

/** A server with one market, and empty books. `options` are those of startServer(). */
export async function openBooks(t, seed, options) {
  const flags = ["--max-messages-per-second", "100000"];
  const server = await startServer(t, { content: market(), flags, ...options });
  await server.must("POST", "/rooms", { id: "square", layout: inMarket().layout });
  return new Books(server, seed);
}
