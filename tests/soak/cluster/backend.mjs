// A studio's backend, which calls any node: it grants coins by key, and follows the event feed.

import assert from "node:assert/strict";
import { checkResponse } from "../../support/openapi.mjs";
import { adminKey } from "../../support/server.mjs";
import { Outage } from "./connection.mjs";
import { bankAddress } from "./content.mjs";

const wholeFeed = "/events?type=item,use,money,emit,join,leave&limit=1000";

function send({ nodes, roll }, path, { headers, ...options }) {
  return fetch(`${roll.among(nodes).adminUrl}/api/v1${path}`, {
    headers: { authorization: `Bearer ${adminKey}`, ...headers },
    signal: AbortSignal.timeout(roll.among([2000, 12_000])),
    ...options,
  });
}

const unanswered = () => Promise.reject(new Outage("http_unanswered"));

/** Sends it until it is answered, which must be with a success: { body, headers }. */
export function call(game, method, path, body, headers) {
  return game.persist(`${method} ${path}`, async () => {
    const options = { method, headers, body: body && JSON.stringify(body) };
    const response = await send(game, path, options).catch(unanswered);
    const text = await response.text().catch(unanswered);
    if ([502, 503].includes(response.status)) throw new Outage(`http_${response.status}`);
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    const answer = JSON.parse(text);
    checkResponse(method, `/api/v1${path}`, response.status, answer);
    return { body: answer, headers: response.headers };
  });
}

/** Every entry of a list. `path` has a query already. */
export async function readAll(game, path) {
  const entries = [];
  for (let page; page?.next !== null; entries.push(...page.data)) {
    const after = page ? `&after=${encodeURIComponent(page.next)}` : "";
    page = (await call(game, "GET", path + after)).body;
  }
  return entries;
}

export class Shop {
  /** The `ref` of each grant that was acknowledged. */
  refs = [];

  constructor(game) {
    this.game = game;
  }

  async grant() {
    const { game } = this;
    const { name } = game.roll.among(game.players);
    const [path, holder, type] = game.roll.among([
      [`/players/${name}`, `stash/${name}`, "stash"],
      [`/stores/mail/${name}`, `mail/${name}`, "store"],
      [`/stores/${bankAddress}`, bankAddress, "store"],
    ]);
    const [count, ref] = [1 + game.roll(5), `order-${this.refs.length}`];
    const body = { actions: [{ type: "give", item: "coin", count, to: { type } }], ref };
    const key = { "idempotency-key": ref };
    const { headers } = await call(game, "POST", `${path}/actions`, body, key);
    game.accounts.add(holder, "coin", count);
    game.acknowledge("grant", headers.has("idempotent-replayed"));
    this.refs.push(ref);
  }
}

/** Goes on from its cursor, by turns with pages and with a stream. */
export class Follower {
  events = [];
  #cursor;

  constructor(game) {
    this.game = game;
  }

  get #path() {
    return this.#cursor ? `${wholeFeed}&after=${encodeURIComponent(this.#cursor)}` : wholeFeed;
  }

  #take(event) {
    this.events.push(event);
    this.#cursor = event.cursor;
  }

  /** Resolves to whether there is more. */
  async readPage() {
    const { data, next } = (await call(this.game, "GET", this.#path)).body;
    for (const event of data) this.#take(event);
    return next !== null;
  }

  async #listen(ms) {
    const options = { headers: { accept: "text/event-stream" }, signal: AbortSignal.timeout(ms) };
    const response = await send(this.game, this.#path, options);
    assert.ok([200, 503].includes(response.status), `The feed's stream: ${response.status}`);
    let rest = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split("\n");
      rest = lines.pop();
      for (const line of lines.filter((it) => it.startsWith("data: "))) {
        const event = JSON.parse(line.slice("data: ".length));
        if (event.type !== "closing") this.#take(event);
      }
    }
  }

  async follow() {
    if (this.game.roll(10)) return this.readPage();
    await this.#listen(2000).catch((error) => {
      if (error instanceof assert.AssertionError || error instanceof SyntaxError) throw error;
    });
  }

  /** What it was told as things happened must be the feed as it stands. Returns that. */
  async check() {
    while (await this.readPage());
    const feed = await readAll(this.game, wholeFeed);
    for (let i = 0; i < Math.max(feed.length, this.events.length); i++)
      assert.deepEqual(this.events[i], feed[i]);
    assert.equal(new Set(feed.map(({ cursor }) => cursor)).size, feed.length);
    return feed;
  }
}
