// A game client for tests. Every message, in both directions, is held to the published schema.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import WebSocket from "ws";
import { checkMessage, checkServerFrame } from "./protocol.mjs";
import { within } from "./wait.mjs";

function matcher(type, match = {}) {
  const fits = (message) =>
    Object.entries(match).every(([key, value]) => isDeepStrictEqual(message[key], value));
  return (message) => message.type === type && (match instanceof Function ? match : fits)(message);
}

function joinPages(earlier, page) {
  for (const [key, value] of Object.entries(earlier))
    if (Array.isArray(value)) page[key] = value.concat(page[key]);
    else if (key === "mine" || key === "theirs") joinPages(value, page[key]);
    else if (value instanceof Object) page[key] = { ...value, ...page[key] };
}

class Client {
  /** All that came since forget(), with pages joined. */
  messages = [];
  /** The size and time of each frame. */
  frames = [];

  // What it was last told. Also: player, token, pos, epoch, inventory, container, character, view,
  // dialogue, menu and trade. A host's are a jumble of its players'.
  objects = new Map();
  players = new Map();

  #taken = new Set();
  #pages = new Map();
  #changes = new EventEmitter().setMaxListeners(0);
  #lastId = 0;

  constructor(socket) {
    this.socket = socket;
    /** Resolves to the close code. */
    this.closed = new Promise((resolve) => socket.once("close", resolve));
    socket.on("error", () => {});
    socket.on("close", () => this.#changes.emit("change"));
    socket.on("message", (bytes, isBinary) => {
      this.frames.push({ size: bytes.length, atMs: performance.now() });
      for (const page of checkServerFrame(bytes, isBinary)) this.#receive(page);
      this.#changes.emit("change");
    });
  }

  #receive({ more, ...message }) {
    joinPages(this.#pages.get(message.type) ?? {}, message);
    this.#pages.set(message.type, more ? message : undefined);
    if (more) return;
    this.messages.push(message);

    const { type } = message;
    if (["inventory", "container", "character", "view", "dialogue", "menu", "trade"].includes(type))
      this[type] = message;
    if (type === "reply" || type === "correction")
      for (const key of ["player", "token", "pos", "epoch"]) this[key] = message[key] ?? this[key];
    if (type === "room") for (const known of [this.objects, this.players]) known.clear();
    for (const object of message.set ?? []) this.objects.set(object.id, object);
    for (const id of message.removed ?? []) this.objects.delete(id);
    for (const player of message.joined ?? []) this.players.set(player.player, player);
    for (const id of message.left ?? []) this.players.delete(id);
  }

  /** Sends one message, or several in one frame, and waits for nothing. */
  send(...messages) {
    for (const message of messages) checkMessage("client", JSON.parse(JSON.stringify(message)));
    this.socket.send(JSON.stringify(messages.length === 1 ? messages[0] : { messages }));
  }

  /** Resolves to the reply, good or bad. */
  request(type, fields) {
    const id = ++this.#lastId;
    this.send({ type, id, ...fields });
    return this.next("reply", { id });
  }

  /** As request(), for a message that breaks the schema on purpose. */
  requestUnchecked(type, fields) {
    const id = ++this.#lastId;
    this.socket.send(JSON.stringify({ type, id, ...fields }));
    return this.next("reply", { id });
  }

  /** As request(), but it must succeed. */
  async must(type, fields) {
    const reply = await this.request(type, fields);
    assert.ok(reply.ok, `${type} ${JSON.stringify(fields)}: ${JSON.stringify(reply)}`);
    return reply;
  }

  /** As request(), but it must be refused for this reason. */
  async refused(reason, type, fields) {
    const reply = await this.request(type, fields);
    assert.equal(
      reply.reason,
      reason,
      `${type} ${JSON.stringify(fields)}: ${JSON.stringify(reply)}`,
    );
    return reply;
  }

  /** Waits until `check` gives something true, trying after each frame, and returns that. */
  until(check, what = `${check}`) {
    const wait = async () => {
      for (; ; await once(this.#changes, "change")) {
        const result = check();
        if (result) return result;
        assert.notEqual(this.socket.readyState, WebSocket.CLOSED, `Closed before ${what}`);
      }
    };
    return within(wait(), what);
  }

  /** The first message, come or to come, that matches and that next() has not given before.
   * `match` is a function, or fields that must be equal. */
  next(type, match) {
    const matches = matcher(type, match);
    const take = () => {
      const found = this.messages.find((message) => matches(message) && !this.#taken.has(message));
      this.#taken.add(found);
      return found;
    };
    return this.until(take, `${type} ${JSON.stringify(match) ?? match ?? ""}`);
  }

  /** All that have come and match. */
  all(type, match) {
    return this.messages.filter(matcher(type, match));
  }

  forget() {
    this.messages = [];
    this.#taken.clear();
  }

  /** The first carried instance of an item, or undefined. */
  carried(item) {
    return this.inventory.instances.find((instance) => instance.item === item);
  }

  close() {
    this.socket.close();
    return this.closed;
  }
}

export async function connect(url, options) {
  const client = new Client(new WebSocket(url, options));
  await within(once(client.socket, "open"), "the socket to open");
  return client;
}
