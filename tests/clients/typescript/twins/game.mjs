// One server, and a cast of players on one wire: on sockets of their own, through a host, or both.

import { makeToken, startServer } from "../../../support/server.mjs";
import { eventually } from "../../../support/wait.mjs";
import { startProxy } from "../../proxy.mjs";
import { LatchClient, LatchHost, settings } from "../support.mjs";

export const HOME = "outpost";

export class Game {
  /** Each `{name, player, link}`. A player with a socket and a host has two. */
  seats = [];
  /** Each `{name, endpoint, proxy, heard}`: a connection, with its `message` events as text. */
  links = [];

  static async start(t, { content, wire, own, hosted }) {
    const game = new Game();
    game.rangeM = content.rules.object_range_m;
    game.server = await startServer(t, { content });
    await game.server.must("POST", "/rooms", { id: HOME, layout: "outpost" });
    const connect = async (Endpoint, claims) => {
      const proxy = await startProxy(t, game.server);
      const token = await makeToken(claims);
      const endpoint = new Endpoint({
        ...settings,
        url: proxy.url,
        token,
        wire,
        moveIntervalMs: 0,
      });
      t.after(() => endpoint.disconnect());
      const link = { name: claims.sub, endpoint, proxy, heard: [], errors: [] };
      endpoint.on("message", (message) => link.heard.push(JSON.stringify(message)));
      endpoint.on("status", (_status, error) => error && link.errors.push(error.message));
      game.links.push(link);
      return link;
    };
    for (const sub of own) {
      const link = await connect(LatchClient, { sub });
      game.seats.push({ name: sub, player: link.endpoint, link });
    }
    const link = hosted.length > 0 && (await connect(LatchHost, { sub: "host", role: "host" }));
    for (const id of hosted) {
      game.seats.push({ name: `hosted ${id}`, player: link.endpoint.player(id), link });
    }
    for (const { player } of game.seats) await player.join(HOME);
    return game;
  }

  /** The room as the admin sees it, in an order that does not depend on the server. */
  async truth(room) {
    const truth = await this.server.must("GET", `/rooms/${room}`);
    const byId = (a, b) => (anonymous(a.id) < anonymous(b.id) ? -1 : 1);
    return { objects: truth.objects.sort(byId), players: truth.players.sort(byId) };
  }

  /** Resolves when every connection has heard the events of all that has been answered. */
  async catchUp() {
    await eventually(() => this.seats.every(({ player }) => player.room), "all to be in rooms");
    await Promise.all(this.seats.map(({ player }) => player.configure({})));
  }
}

/** A generated id is its server's prefix and a count. A time is on its server's clock. */
export const anonymous = (text) =>
  text
    .replace(/\b[\da-z]{15}(?=1[\da-z]\b|2[\da-z]{2}\b|3[\da-z]{3}\b)/g, "~")
    .replace(/_ms":\d{13}/g, '_ms":0');
