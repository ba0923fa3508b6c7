import { after, before } from "node:test";
import WebSocket from "ws";
import { yardContent } from "../../../clients/scenarios/packs/yard.mjs";
import { LatchClient } from "../../../clients/typescript/dist/index.js";
import { makeToken, startServer } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { startProxy } from "../proxy.mjs";

export * from "../../../clients/typescript/dist/index.js";

/** Patient, for slow machines, and quick to reconnect. */
export const settings = {
  WebSocket,
  requestTimeoutMs: 30_000,
  reconnectMinMs: 20,
  reconnectMaxMs: 200,
};

let count = 0;
export const unique = (prefix) => `${prefix}-${++count}`;

/** Call it in a `describe`: its tests share one server, each with its own players and rooms. */
export function sharedYard(content = yardContent()) {
  const yard = {
    /** A new player, behind a proxy, who has not connected yet. */
    async client(t, options) {
      const proxy = await startProxy(t, yard.server);
      const token = await makeToken({ sub: unique("player") });
      const client = new LatchClient({ ...settings, url: proxy.url, token, ...options });
      t.after(() => client.disconnect());
      return { client, proxy, token };
    },
    /** The same, in a new room. */
    async enter(t, { layout = "yard", ...options } = {}) {
      const made = await yard.client(t, options);
      await made.client.join(unique("room"), { layout });
      return made;
    },
  };
  before(async () => {
    yard.server = await startServer(null, { content });
  });
  after(() => yard.server.close());
  return yard;
}

/** Steps in front of an object, and returns its handle once it has the focus. */
export function approach(player, id) {
  player.move([player.room.objects.get(id).pos[0], 0, 0], [0, 0, 1]);
  return eventually(() => player.focus?.id === id && player.focus, `the focus on ${id}`);
}

/** A growing list of "event:argument" for the named events. */
export function record(emitter, ...names) {
  const log = [];
  for (const name of names) {
    emitter.on(name, (value) => {
      const text = value?.reason ?? value?.phase ?? value?.id ?? value;
      log.push(text === undefined ? name : `${name}:${text}`);
    });
  }
  return log;
}

export const carried = (player) =>
  player.inventory.instances.map(({ item, count }) => `${count} ${item}`);
