// A player who retries by key until they are answered, and enters each success in the books.

import assert from "node:assert/strict";
import { Outage } from "./connection.mjs";
import { bankAddress, rooms } from "./content.mjs";

const own = (option, params) => ({ option, input: "menu", params });
const coins = (count) => [{ item: "coin", count }];
const stacksOf = (message) => message?.instances ?? [];

export class Player {
  /** The room that they last asked for, and the one that they were last told that they are in. */
  town;
  room;
  answeredAtMs = 0;
  #joinedOn;
  #resumes = false;
  #keys = 0;

  /** `connection` is their own, or their host's. */
  constructor(game, name, connection) {
    Object.assign(this, { game, name, connection, accounts: game.accounts });
    this.town = game.roll.among(rooms);
    this.naming = connection.isHost ? { player: name } : {};
  }

  get told() {
    return this.#joinedOn.told(this.naming.player);
  }

  bodyOf(other) {
    return this.#joinedOn.bodies.get(this.room)?.get(other.name);
  }

  async #joined() {
    const socket = await this.connection.open();
    if (socket === this.#joinedOn) return socket;
    const join = { ...this.naming, room: this.town, resume: this.#resumes };
    const reply = await socket.request("join", join);
    assert.ok(reply.ok, `${this.name} could not join: ${JSON.stringify(reply)}`);
    if (!this.#resumes) assert.equal(reply.room, this.town);
    [this.#joinedOn, this.room, this.#resumes] = [socket, reply.room, true];
    return socket;
  }

  /** Sends it until it is answered. `refusals` are the reasons that would be no fault. */
  async ask(type, fields, refusals = []) {
    const reply = await this.game.persist(`${this.name}'s ${type}`, async () => {
      const answer = await (await this.#joined()).request(type, { ...this.naming, ...fields });
      if (answer.reason !== "not_joined") return answer;
      this.#joinedOn = undefined;
      throw new Outage("not_joined");
    });
    const asked = `${this.name}: ${type} ${JSON.stringify(fields)}: ${JSON.stringify(reply)}`;
    assert.ok(reply.ok || refusals.includes(reply.reason), asked);
    this.answeredAtMs = performance.now();
    return reply;
  }

  /** As ask(), with a key. `enter` is called if it succeeded. */
  async order(what, type, fields, enter, refusals) {
    const keyed = { ...fields, idempotency_key: `${++this.#keys}` };
    const reply = await this.ask(type, keyed, refusals);
    if (!reply.ok) return false;
    enter?.(reply);
    this.game.acknowledge(what, reply.replayed);
    this.lastDone = [type, keyed];
    const carried = stacksOf(this.told.inventory).reduce((sum, { count }) => sum + count, 0);
    assert.equal(carried, this.coins, `${this.name}'s coins after ${JSON.stringify(reply)}`);
    return true;
  }

  get coins() {
    return this.accounts.of(this.name).coin ?? 0;
  }

  /** Some of their first stack, as { instance, count }. They must have coins. */
  async someCoins() {
    await this.ask("close");
    const [{ id, count }] = stacksOf(this.told.inventory);
    return { instance: id, count: 1 + this.game.roll(Math.min(count, 9)) };
  }

  async goTo(town) {
    [this.town, this.#joinedOn, this.#resumes] = [town, undefined, false];
    await this.ask("close");
    this.game.acknowledge("join");
  }

  /** Asks the server where they are. */
  async rejoin() {
    this.#joinedOn = undefined;
    await this.ask("close");
  }

  #press(option, params, enter, refusals) {
    return this.order(option, "interact", own(option, params), enter, refusals);
  }

  #give(option, holder, params) {
    const count = 1 + this.game.roll(Math.min(this.coins, 9));
    const enter = () => this.accounts.move(this.name, holder, coins(count));
    return this.#press(option, { count, ...params }, enter);
  }

  mint() {
    const count = 1 + this.game.roll(9);
    return this.#press("mint", { count }, () => this.accounts.add(this.name, "coin", count));
  }

  spend() {
    return this.#press("spend", { count: 1 }, () => this.accounts.add(this.name, "coin", -1));
  }

  deposit() {
    return this.#give("deposit", bankAddress);
  }

  /** More than is put in, so that the bank stays nearly empty and they race for the rest. */
  withdraw() {
    const count = 1 + this.game.roll(20);
    const enter = () => this.accounts.move(bankAddress, this.name, coins(count));
    return this.#press("withdraw", { count }, enter, ["not_enough"]);
  }

  post() {
    const { name } = this.game.roll.among(this.game.players.filter((other) => other !== this));
    return this.#give("post", `mail/${name}`, { to: name });
  }

  async collect() {
    await this.ask("close");
    await this.ask("interact", own("read_mail"), ["busy"]);
    for (const { id, count } of stacksOf(this.told.container).slice(0, 3)) {
      const transfer = { instance: id, count, to: { type: "carried" } };
      const enter = () => this.accounts.move(`mail/${this.name}`, this.name, coins(count));
      // A new socket has no mailbox open.
      await this.order("collect", "transfer", transfer, enter, ["no_instance"]);
    }
    await this.ask("close");
  }

  async drop() {
    const stack = await this.someCoins();
    await this.order("drop", "drop", stack, ({ object }) => {
      this.accounts.move(this.name, object, coins(stack.count));
      this.game.ground.set(object, { room: this.room, count: stack.count });
    });
  }

  /** All in a room go for the oldest, so that they race. */
  async pickUp() {
    const { ground } = this.game;
    const [object, dropped] = [...ground].find(([, { room }]) => room === this.room) ?? [];
    if (!object) return;
    const enter = () => {
      assert.ok(ground.delete(object), `${object} was taken twice`);
      this.accounts.move(object, this.name, coins(dropped.count));
    };
    await this.order("pick_up", "interact", { object, option: "pick_up" }, enter, ["no_object"]);
  }

  async descend() {
    if (this.room !== this.town) return;
    await this.#press("descend");
    await this.rejoin();
  }

  /** One thing that needs no partner. */
  act() {
    const { roll } = this.game;
    const travel = () => (roll(4) ? this.goTo(roll.among(rooms)) : this.descend());
    const deeds = [this.mint, this.withdraw, this.collect, this.pickUp, this.pickUp, travel];
    if (this.coins) deeds.push(this.spend, this.deposit, this.post, this.drop);
    return roll.among(deeds).call(this);
  }
}

/** Coins for credits. A lost connection ends a trade, so each step may find that there is none. */
export async function trade(seller, buyer) {
  const { accounts, roll } = seller.game;
  if (!seller.coins) await seller.mint();
  await seller.goTo(seller.town);
  await buyer.goTo(seller.town);
  const stack = await seller.someCoins();
  const credits = 1 + roll(9);
  const object = seller.bodyOf(buyer);

  const gone = ["no_option", "stale"];
  const absent = ["no_object", "disabled", "busy", "occupied"];
  const offered =
    object &&
    (await seller.ask("interact", { object, option: "trade" }, absent)).ok &&
    (await seller.ask("offer", { items: [stack] }, gone)).ok &&
    (await buyer.ask("offer", { amounts: { credits } }, gone)).ok;
  const version = offered && buyer.told.trade?.version;
  if (version && (await seller.order("accept", "accept", { version }, undefined, gone))) {
    const enter = () => {
      accounts.move(seller.name, buyer.name, coins(stack.count));
      accounts.move(buyer.name, seller.name, [{ item: "credits", count: credits }]);
    };
    await buyer.order("trade", "accept", { version }, enter, gone);
  }
  for (const player of [seller, buyer]) await player.ask("close");
}
