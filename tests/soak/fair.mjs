// Plays all of scenes.mjs at once, and kills the server as one of them takes a chosen step.

import assert from "node:assert/strict";
import { startServer } from "../support/server.mjs";
import { sleep } from "../support/wait.mjs";
import { bazaar } from "./bazaar.mjs";
import { Accounts, Dealer, takeStock } from "./dealers.mjs";
import { dice } from "./market.mjs";
import { scenes } from "./scenes.mjs";
import { isOutage } from "./traders.mjs";

class Fair {
  accounts = new Accounts();
  /** Every "scene: step" that has been taken. */
  steps = new Set();
  /** Of the `retried`, whose answer was lost, the `replayed` had been saved. */
  figures = { kills: 0, acknowledged: 0, retried: 0, replayed: 0, trades: 0 };
  #fatal;

  constructor(server, seed) {
    this.server = server;
    this.roll = dice(seed);
    this.casts = scenes.map(({ name, players = 2, rooms = 1 }) =>
      Array.from(
        { length: players },
        (_, i) => new Dealer(this, name, `${name}-${i}`, `${name}_room_${i % rooms}`),
      ),
    );
    this.dealers = this.casts.flat();
  }

  /** The request of that step has just been sent. */
  reach(step) {
    this.steps.add(step);
    if (step === this.#fatal?.step) this.#fatal.resolve();
  }

  /** With no step, or if it is not taken, the kill comes when every scene is over. */
  async playAndKill(step) {
    let killed = false;
    const reached = new Promise((resolve) => {
      this.#fatal = { step, resolve };
    });
    const excuse = (error) => assert.ok(killed && isOutage(error), error);
    const playing = Promise.all(
      scenes.map(({ play }, i) => play(this.casts[i], this).catch(excuse)),
    );
    await Promise.race([reached, playing]);
    const delayMs = this.roll(5);
    if (delayMs) await Promise.race([sleep(delayMs), playing]);
    killed = true;
    await Promise.all([this.server.kill(), playing]);
    this.figures.kills++;
  }

  /** Retries what was not answered, and compares the server to the accounts. */
  async check() {
    await Promise.all(this.dealers.map((dealer) => dealer.connect()));
    await Promise.all(this.dealers.map((dealer) => dealer.retry()));
    const held = await takeStock(this.server, this.dealers);
    assert.deepEqual(held.lines(), this.accounts.lines());
  }

  async crashAt(step) {
    await this.playAndKill(step);
    await this.server.start();
    await this.check();
  }

  async audit() {
    const report = await this.server.must("GET", "/audit");
    assert.ok(report.ok, JSON.stringify(report));
    return report;
  }
}

/** A server on which every scene has been played to its end once, so that `steps` is full. */
export async function openFair(t, seed) {
  const flags = ["--max-messages-per-second", "100000", "--max-connections-per-address", "1000"];
  const fair = new Fair(await startServer(t, { content: bazaar, flags }), seed);
  for (const id of new Set(fair.dealers.map(({ room }) => room)))
    await fair.server.must("POST", "/rooms", { id, layout: "stall" });
  await fair.check();
  await fair.crashAt();
  return fair;
}
