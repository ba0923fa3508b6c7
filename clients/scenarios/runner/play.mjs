// Plays one scenario, over one wire: see ../steps.md.

import assert from "node:assert/strict";
import { startProxy } from "../../../tests/clients/proxy.mjs";
import { makeToken } from "../../../tests/support/server.mjs";
import { sleep, within } from "../../../tests/support/wait.mjs";
import { mismatch, substitute } from "./patterns.mjs";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);
/** Patient, for slow machines, and quick to reconnect. */
const OPTIONS = { request_timeout_ms: 30_000, reconnect_min_ms: 20, reconnect_max_ms: 200 };

let plays = 0;

/** The kinds of step, each with the other fields that it may have. */
const FIELDS = {
  create: ["role", "as", "claims", "options", "join", "room"],
  call: ["who", "args", "gives", "fails", "later"],
  await: ["gives", "fails"],
  approach: ["who", "from"],
  mirrors: ["who", "now"],
  events: ["who", "of", "any_order"],
  forget: [],
  proxy: ["who", "with"],
  traffic: ["who"],
  http: ["body", "gives"],
  server: [],
  stall: [],
};

class Play {
  #prefix = `s${++plays}`;
  #variables = new Map();
  #proxies = new Map();
  /** By `who`: the events that no step has taken yet. */
  #events = new Map();
  #calls = new Map();
  #server;
  #fault;

  constructor(t, { driver, server, wire }) {
    Object.assign(this, { t, driver, wire });
    this.#server = server;
    for (const name of ["room", "room2", "a", "b", "c", "host"]) {
      this.#variables.set(name, `${this.#prefix}-${name}`);
    }
    this.#variables.set("game_url", server.gameUrl);
    this.#variables.set("compact", wire === "compact");
  }

  async step({ note: _, ...written }) {
    const kind = Object.keys(written).find((key) => key in FIELDS);
    const unknown = Object.keys(written).filter(
      (key) => key !== kind && !FIELDS[kind]?.includes(key),
    );
    assert.ok(kind && unknown.length === 0, `The step has unknown fields: ${unknown}`);
    await this[kind](substitute(written, this.#variables));
    assert.ifError(this.#fault);
  }

  async end() {
    for (const who of this.#proxies.keys()) {
      this.driver.listeners.delete(this.#address(who).client);
      await this.#ask({ do: "destroy", ...this.#address(who) });
    }
  }

  async create({ create: who, role = "player", as = who, claims, options, join, room }) {
    const proxy = await startProxy(this.t, this.#server, (error) => {
      this.#fault ??= error;
    });
    const sub = this.#variables.get(as);
    const token = options?.guest ? undefined : await makeToken({ sub, role, ...claims });
    const { client } = this.#address(who);
    this.#proxies.set(who, proxy);
    this.driver.listeners.set(client, (player, event) =>
      this.#eventsOf(player ? `${who}/${player.slice(this.#prefix.length + 1)}` : who).push(event),
    );
    options = { ...OPTIONS, url: proxy.url, wire: this.wire, token, ...options };
    await this.#ask({ do: "create", client, role, options });
    if (!join) return;
    const args = { room: room ?? this.#variables.get("room"), layout: join };
    await this.call({ who, call: "join", args });
  }

  async call({ who, call: method, args = {}, later, ...expected }) {
    const answer = this.driver.ask({ do: "call", ...this.#address(who), method, args });
    if (!later) return this.#expectAnswer(answer, expected);
    answer.catch(() => {});
    this.#calls.set(later, answer);
  }

  await({ await: label, ...expected }) {
    return this.#expectAnswer(this.#calls.get(label), expected);
  }

  async approach({ who, approach: object, from }) {
    from ??= [(await this.#dump(who)).room.objects[object].pos[0], 0, 0];
    await this.call({ who, call: "move", args: { pos: from, look: [0, 0, 1] } });
    await this.mirrors({ who, mirrors: { focus: object } });
  }

  mirrors({ who, mirrors, now }) {
    return this.#expect(
      () => this.#dump(who),
      mirrors,
      () => now,
    );
  }

  async events({ who, events, of = events.map(([name]) => name), any_order }) {
    const log = this.#eventsOf(who);
    const wanted = ([name]) => of.includes(name);
    const sorted = (list) => (any_order ? [...list].sort() : list);
    // An event is given as many arguments as its pattern has, so that a pattern may stop short.
    const patterns = sorted(events).map((event) => ({ ...event }));
    let taken;
    const read = async () => {
      // Events that the library has already raised come ahead of this answer.
      await this.#dump(who);
      taken = log.filter(wanted);
      return sorted(taken);
    };
    await this.#expect(read, patterns, () => taken.length >= patterns.length);
    for (const event of taken) log.splice(log.indexOf(event), 1);
  }

  async forget({ forget: who }) {
    await this.#dump(who);
    this.#eventsOf(who).length = 0;
  }

  proxy({ who, proxy: method, with: value }) {
    this.#proxies.get(who)[method.replace(/_(.)/g, (_, letter) => letter.toUpperCase())](value);
  }

  traffic({ who, traffic }) {
    const proxy = this.#proxies.get(who);
    const byType = (messages) => {
      const groups = {};
      for (const message of messages)
        groups[message.type] = [...(groups[message.type] ?? []), message];
      return groups;
    };
    const read = () => ({
      sent: byType(proxy.sent),
      received: byType(proxy.received),
      paged: proxy.paged,
      connections: proxy.connectedAtMs.length,
    });
    return this.#expect(read, traffic);
  }

  async http({ http, body, gives }) {
    const answer = await this.#server.must(...http.split(" "), body);
    if (gives !== undefined)
      await this.#expect(
        () => answer,
        gives,
        () => true,
      );
  }

  server({ server: method }) {
    return this.#server[method]();
  }

  async stall({ stall: ms }) {
    const stalled = this.#ask({ do: "stall", ms });
    // So that the driver is asleep when what was held back arrives.
    await sleep(ms / 10);
    for (const proxy of this.#proxies.values()) proxy.resume();
    await stalled;
  }

  #address(who) {
    const [client, player] = who.split("/");
    return { client: `${this.#prefix}-${client}`, player: this.#variables.get(player) };
  }

  #eventsOf(who) {
    if (!this.#events.has(who)) this.#events.set(who, []);
    return this.#events.get(who);
  }

  async #ask(command) {
    const { value, error } = await within(this.driver.ask(command), `the answer to ${command.do}`);
    assert.ok(!error, `${command.do} failed: ${JSON.stringify(error)}`);
    return value;
  }

  #dump(who) {
    return this.#ask({ do: "dump", ...this.#address(who) });
  }

  async #expectAnswer(asked, { gives, fails }) {
    const answer = await within(asked, "the call's answer").catch((error) => {
      throw this.#fault ?? error;
    });
    const pattern = { error: fails ?? null, ...(gives !== undefined && { value: gives }) };
    await this.#expect(
      () => answer,
      pattern,
      () => true,
    );
  }

  /** Reads until what is read fits the pattern or, by `isFinal`, never will. */
  async #expect(read, pattern, isFinal = () => false) {
    const end = Date.now() + PATIENCE_MS;
    for (let pauseMs = 4; ; pauseMs = Math.min(100, pauseMs * 1.5)) {
      const found = new Map();
      const why = mismatch(await read(), pattern, found);
      assert.ifError(this.#fault);
      for (const [name, value] of why ? [] : found) this.#variables.set(name, value);
      if (!why) return;
      if (isFinal() || Date.now() > end) assert.fail(why);
      await sleep(pauseMs);
    }
  }
}

export async function play(t, steps, stage) {
  const playing = new Play(t, stage);
  try {
    for (const [index, step] of steps.entries()) {
      await playing.step(step).catch((error) => {
        throw new Error(`Step ${index + 1}, ${JSON.stringify(step)}:\n${error.message}`);
      });
    }
  } finally {
    await playing.end();
  }
}
