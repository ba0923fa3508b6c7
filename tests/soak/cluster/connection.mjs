// A player's or a host's way into a cluster: one socket at a time, each to a node picked by chance.

import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket from "ws";
import { checkServerFrame } from "../../support/protocol.mjs";
import { makeToken } from "../../support/server.mjs";

/** No answer came, or one that says to try again. The request may or may not have happened. */
export class Outage extends Error {}

/** Only these closings leave an honest client free to come back. */
const closings = /^(shutdown|overloaded|replaced|silent|hello_timeout)$/;

class Socket {
  /** By room, the object of each player in it. */
  bodies = new Map();
  #told = new Map();
  #answers = new Map();
  #lastId = 0;

  constructor(url, patienceMs) {
    this.patienceMs = patienceMs;
    this.ws = new WebSocket(url, { handshakeTimeout: patienceMs });
    this.ws.on("error", () => {});
    this.ws.on("close", () => this.abandon("closed"));
    this.ws.on("message", (bytes, isBinary) => {
      for (const message of checkServerFrame(bytes, isBinary)) this.#receive(message);
    });
  }

  /** The last message of each type that was meant for this player. Only a host names one. */
  told(player) {
    if (!this.#told.has(player)) this.#told.set(player, {});
    return this.#told.get(player);
  }

  #receive(message) {
    if (this.lost) return;
    const { type, room } = message;
    this.told(message.for_player)[type] = message;
    if (type === "room") this.bodies.set(room, new Map());
    for (const { id, player } of message.set ?? []) this.bodies.get(room)?.set(player, id);
    if (type === "closing") {
      assert.match(message.reason, closings, message.message);
      this.abandon(message.reason);
    }
    if (type === "reply") {
      assert.ok(this.#answers.has(message.id), `An unasked reply: ${JSON.stringify(message)}`);
      this.#answers.get(message.id).resolve(message);
      this.#answers.delete(message.id);
    }
  }

  abandon(why) {
    this.lost ??= new Outage(why);
    this.ws.terminate();
    for (const { reject } of this.#answers.values()) reject(this.lost);
  }

  async request(type, fields) {
    if (this.lost) throw this.lost;
    const id = ++this.#lastId;
    this.ws.send(JSON.stringify({ type, id, ...fields }));
    const timer = setTimeout(() => this.abandon("unanswered"), this.patienceMs);
    const reply = await new Promise((resolve, reject) =>
      this.#answers.set(id, { resolve, reject }),
    ).finally(() => clearTimeout(timer));
    if (/^(overloaded|rate_limited)$/.test(reply.reason)) throw new Outage(reply.reason);
    return reply;
  }
}

export class Connection {
  #opening;
  #socket;

  constructor(game, claims) {
    Object.assign(this, { game, claims, isHost: claims.role === "host" });
  }

  /** The socket, logged in. It opens another if the last was lost. */
  async open() {
    if (this.#socket && !this.#socket.lost) return this.#socket;
    this.#opening ??= this.#logIn().finally(() => {
      this.#opening = undefined;
    });
    this.#socket = await this.#opening;
    return this.#socket;
  }

  async #logIn() {
    const { nodes, roll } = this.game;
    const token = await makeToken({ ...this.claims, exp: 2 ** 32 });
    // The impatient give up on a paused node, which finds their request when it wakes.
    const socket = new Socket(roll.among(nodes).gameUrl, roll.among([2000, 12_000]));
    try {
      await once(socket.ws, "open").catch(() => Promise.reject(new Outage("unreachable")));
      const reply = await socket.request("hello", { protocol: 1, token });
      assert.ok(reply.ok, reply.message);
      return socket;
    } catch (error) {
      socket.abandon("refused");
      throw error;
    }
  }

  close() {
    this.#socket?.abandon("finished");
  }
}
