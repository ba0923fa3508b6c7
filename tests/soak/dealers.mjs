// Players of the bazaar, and books kept from their replies alone: what the server must hold.

import assert from "node:assert/strict";
import { allPages } from "../support/admin.mjs";
import { makeToken } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";
import { kit } from "./bazaar.mjs";

/** Counts, by holder and then by item. A holder is a player, a room, or a store's address. */
export class Accounts {
  #counts = new Map();

  of(holder) {
    if (!this.#counts.has(holder)) this.#counts.set(holder, {});
    return this.#counts.get(holder);
  }

  set(holder, counts) {
    this.#counts.set(holder, { ...counts });
  }

  add(holder, item, count) {
    this.of(holder)[item] = (this.of(holder)[item] ?? 0) + count;
  }

  /** `goods` are instances, or anything else with an `item` and a `count`. */
  move(from, to, goods) {
    for (const { item, count } of goods) {
      this.add(from, item, -count);
      this.add(to, item, count);
    }
  }

  /** Fruit is left out, since it goes by itself. */
  lines() {
    const linesOf = ([holder, counts]) =>
      Object.entries(counts)
        .filter(([item, count]) => count && !item.startsWith("fruit"))
        .map(([item, count]) => `${holder}: ${count} ${item}`);
    return [...this.#counts].flatMap(linesOf).sort();
  }
}

/** What the server says that there is. */
export async function takeStock(server, dealers) {
  const held = new Accounts();
  for (const found of await allPages(server, "/instances?limit=1000")) {
    const holder = found.store ? `${found.store}/${found.key}` : (found.player ?? found.room);
    held.add(holder, found.item, found.count);
  }
  for (const { name, client } of dealers)
    held.add(name, "credits", client.character.attributes.credits);
  held.add("stock/all", "ropes", (await server.must("GET", "/stores/stock/all")).vars.ropes);
  return held;
}

export const ownOption = (option, params) => ({ option, input: "menu", params });

/** Keeps an order until it is answered, and then enters it in the books. */
export class Dealer {
  #pending;
  #keys = 0;

  /** `fair` has the server, the accounts and the figures, and hears of each step. */
  constructor(fair, scene, name, room) {
    Object.assign(this, { fair, scene, name, room });
  }

  async connect() {
    this.client?.socket.terminate();
    this.token ??= await makeToken({ sub: this.name, exp: 2 ** 32 });
    this.client = await connect(this.fair.server.gameUrl);
    await this.client.must("hello", { protocol: 1, token: this.token });
    await this.client.must("join", { room: this.room });
  }

  /** A request that moves nothing, and so is not worth retrying. */
  ask(step, type, fields) {
    const reply = this.client.request(type, fields);
    this.fair.reach(`${this.scene}: ${step}`);
    return reply;
  }

  async must(step, type, fields) {
    const reply = await this.ask(step, type, fields);
    assert.ok(reply.ok, `${this.scene}: ${step}: ${reply.message}`);
  }

  /** `enter` is called once if it succeeds, whether now or when it is retried. */
  async order(step, type, fields, enter = () => {}) {
    const keyed = { ...fields, idempotency_key: `${++this.#keys}` };
    this.#pending = { type, keyed, enter };
    return this.#answered(await this.ask(step, type, keyed));
  }

  async mustOrder(step, ...order) {
    const reply = await this.order(step, ...order);
    assert.ok(reply.ok, `${this.scene}: ${step}: ${reply.message}`);
  }

  #answered(reply) {
    if (reply.ok) this.#pending.enter();
    if (reply.ok) this.fair.figures.acknowledged++;
    this.#pending = undefined;
    return reply;
  }

  async retry() {
    if (!this.#pending) return;
    const reply = this.#answered(
      await this.client.request(this.#pending.type, this.#pending.keyed),
    );
    this.fair.figures.retried++;
    if (reply.replayed) this.fair.figures.replayed++;
    // It may have been a journey.
    await this.client.must("join", { room: this.room });
  }

  equip() {
    return this.mustOrder("equip", "interact", ownOption("equip"), () => {
      this.fair.accounts.set(this.name, kit);
      this.fair.accounts.set(this.room, {});
    });
  }

  /** The first stack of it that is in no bag, or undefined. */
  loose(item) {
    const { instances } = this.client.inventory;
    return instances.find((it) => it.item === item && it.place.type === "carried");
  }

  /** The stack, and all that is in it. */
  withContents(stack) {
    return [
      stack,
      ...this.client.inventory.instances.filter((it) => it.place.instance === stack.id),
    ];
  }
}
