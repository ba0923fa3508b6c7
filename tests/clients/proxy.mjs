// Stands between a library and the server, on loopback. It holds all that passes to the schema,
// and breaks the connection at chosen moments.

import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket, { WebSocketServer } from "ws";
import { Decoder } from "../../clients/typescript/dist/wire/decoder.js";
import { Pages } from "../../clients/typescript/dist/wire/pages.js";
import { checkMessage, checkServerFrame } from "../support/protocol.mjs";
import { readMoves } from "./frames.mjs";

class NotedPages extends Pages {
  constructor(types) {
    super();
    this.types = types;
  }

  add(page) {
    if (page.more) this.types.push(page.type);
    return super.add(page);
  }
}

/** A text frame whose messages lack these fields. */
function without(frame, ...names) {
  const { messages } = JSON.parse(frame);
  for (const message of messages) for (const name of names) delete message[name];
  return JSON.stringify({ messages });
}

class FaultyProxy {
  /** Every message from a client, with the number of its `frame`, and whether that was `binary`. */
  sent = [];
  /** Every message from the server, decoded and whole. */
  received = [];
  /** The types of those that came in pages. */
  paged = [];
  /** The server's frames on the latest connection, each as `{text}` or `{hex}`. */
  frames = [];
  /** When each connection was made. */
  connectedAtMs = [];
  #frames = 0;
  #links = new Set();
  #upstreams = 0;
  #trap;
  #blocked = false;
  #older = false;
  /** While paused, a function for each of the server's frames that sends it on. */
  #held;
  #onFault;

  constructor(listener, server, onFault) {
    this.#onFault = onFault;
    this.url = `ws://127.0.0.1:${listener.address().port}`;
    listener.on("connection", (client, request) => this.#link(client, request.socket, server));
  }

  /** No connection to the server is open. */
  get idle() {
    return this.#upstreams === 0;
  }

  /** The server answers the next request of this type, but the client gets a reset instead. */
  resetAfter(type) {
    this.#trap = { type, delivered: true };
  }

  /** The next request of this type never reaches the server. */
  resetBefore(type) {
    this.#trap = { type, delivered: false };
  }

  reset() {
    for (const link of this.#links) link.reset();
  }

  /** The present connections stay open, but nothing more reaches their clients. */
  mute() {
    for (const link of this.#links) link.muted = true;
  }

  /** What the server sends is kept from the clients until `resume`. */
  pause() {
    this.#held ??= [];
  }

  resume() {
    for (const send of this.#held ?? []) send();
    this.#held = undefined;
  }

  /** Resets every connection, new ones included, until `unblock`. */
  block() {
    this.#blocked = true;
    this.reset();
  }

  unblock() {
    this.#blocked = false;
  }

  /** From now on the server is as 0.1.0 was: it knows nothing of `wire` or of digests. */
  actOlder() {
    this.#older = true;
  }

  /** Sends a binary frame of the test's own to the clients. */
  injectHex(hex) {
    for (const { client } of this.#links) client.send(Buffer.from(hex, "hex"));
  }

  /** Sends a message of the test's own to the clients. */
  inject(message) {
    for (const { client } of this.#links) client.send(JSON.stringify({ messages: [message] }));
  }

  all(type) {
    return this.sent.filter((message) => message.type === type);
  }

  #onMessage(socket, listener) {
    socket.on("message", (bytes, binary) => {
      try {
        listener(bytes, binary);
      } catch (error) {
        this.#onFault(error);
      }
    });
  }

  #link(client, socket, server) {
    this.connectedAtMs.push(performance.now());
    client.on("error", () => {});
    if (this.#blocked) return socket.resetAndDestroy();

    const upstream = new WebSocket(server.gameUrl).on("error", () => {});
    const opened = new Promise((resolve) => upstream.on("open", resolve));
    const link = {
      client,
      muted: false,
      // Resetting a socket that is already shutting down fails, and Node then never exits.
      reset: () => (socket.writable ? socket.resetAndDestroy() : socket.destroy()),
    };
    this.#links.add(link);
    this.#upstreams++;
    upstream.on("close", () => {
      this.#upstreams--;
      if (!link.muted) client.close();
    });
    client.on("close", () => {
      this.#links.delete(link);
      upstream.terminate();
    });

    let doomedId;
    let isHost = false;
    this.#onMessage(client, (bytes, binary) => {
      const messages = binary ? readMoves(bytes, isHost) : JSON.parse(bytes).messages;
      const frame = this.#frames++;
      for (const message of messages) {
        checkMessage("client", message);
        this.sent.push({ ...message, frame, binary });
      }
      const trapped = messages.find(({ type }) => type === this.#trap?.type);
      if (trapped) {
        const { delivered } = this.#trap;
        this.#trap = undefined;
        if (!delivered) return link.reset();
        link.muted = true;
        doomedId = trapped.id;
      }
      const passed = this.#older && !binary ? without(bytes, "wire", "content_digest") : bytes;
      opened.then(() => upstream.send(passed, { binary }));
    });

    const frames = [];
    const decoder = new Decoder(new NotedPages(this.paged));
    this.frames = frames;
    this.#onMessage(upstream, (bytes, binary) => {
      if (binary) assert.ok(bytes.length <= 32 * 1024, `A frame has ${bytes.length} bytes`);
      else checkServerFrame(bytes, false);
      frames.push(binary ? { hex: bytes.toString("hex") } : { text: String(bytes) });
      const messages = decoder.read(binary ? bytes : String(bytes));
      for (const message of messages) checkMessage("server", message);
      isHost ||= messages.some(({ role }) => role === "host");
      this.received.push(...messages);
      const send = () => client.send(this.#older ? without(bytes, "digest") : bytes, { binary });
      if (this.#held) this.#held.push(send);
      else if (!link.muted) send();
      else if (doomedId && messages.some(({ id }) => id === doomedId)) link.reset();
    });
  }
}

/** `onFault` is given the error when what passes breaks the protocol. */
export async function startProxy(t, server, onFault = assert.ifError) {
  const listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(listener, "listening");
  const proxy = new FaultyProxy(listener, server, onFault);
  t.after(() => {
    proxy.block();
    listener.close();
  });
  return proxy;
}
