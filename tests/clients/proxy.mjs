// Stands between a library and the server, on loopback. It holds all that passes to the schema,
// and breaks the connection at chosen moments.

import { once } from "node:events";
import WebSocket, { WebSocketServer } from "ws";
import { checkMessage, checkServerFrame } from "../support/protocol.mjs";

class FaultyProxy {
  /** Every message from a client, with the number of the `frame` that it came in. */
  sent = [];
  /** Every message from the server. */
  received = [];
  /** When each connection was made. */
  connectedAtMs = [];
  #frames = 0;
  #links = new Set();
  #trap;
  #blocked = false;

  constructor(listener, server) {
    this.url = `ws://127.0.0.1:${listener.address().port}`;
    listener.on("connection", (client, request) => this.#link(client, request.socket, server));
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

  /** Resets every connection, new ones included, until `unblock`. */
  block() {
    this.#blocked = true;
    this.reset();
  }

  unblock() {
    this.#blocked = false;
  }

  /** Sends a message of the test's own to the clients. */
  inject(message) {
    for (const { client } of this.#links) client.send(JSON.stringify({ messages: [message] }));
  }

  all(type) {
    return this.sent.filter((message) => message.type === type);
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
      reset: () => socket.destroyed || socket.resetAndDestroy(),
    };
    this.#links.add(link);
    upstream.on("close", () => link.muted || client.close());
    client.on("close", () => {
      this.#links.delete(link);
      upstream.terminate();
    });

    let doomedId;
    client.on("message", (bytes) => {
      const { messages } = JSON.parse(bytes);
      const frame = this.#frames++;
      for (const message of messages) {
        checkMessage("client", message);
        this.sent.push({ ...message, frame });
      }
      const trapped = messages.find(({ type }) => type === this.#trap?.type);
      if (trapped) {
        const { delivered } = this.#trap;
        this.#trap = undefined;
        if (!delivered) return link.reset();
        link.muted = true;
        doomedId = trapped.id;
      }
      opened.then(() => upstream.send(bytes));
    });
    upstream.on("message", (bytes, isBinary) => {
      const messages = checkServerFrame(bytes, isBinary);
      this.received.push(...messages);
      if (!link.muted) client.send(String(bytes));
      else if (doomedId && messages.some(({ id }) => id === doomedId)) link.reset();
    });
  }
}

export async function startProxy(t, server) {
  const listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(listener, "listening");
  const proxy = new FaultyProxy(listener, server);
  t.after(() => {
    proxy.block();
    listener.close();
  });
  return proxy;
}
