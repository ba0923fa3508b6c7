// Choosing a wire and kept content, against the real server.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import WebSocket from "ws";
import { makeToken } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { fromHex, vectors } from "../frames.mjs";
import {
  approach,
  carried,
  LatchClient,
  LatchHost,
  record,
  settings,
  sharedYard,
  unique,
} from "./support.mjs";

/** A game's own socket, written before there were binary frames. */
class TextSocket {
  #inner;
  constructor(url) {
    this.#inner = new WebSocket(url)
      .on("open", () => this.onopen?.())
      .on("message", (data) => this.onmessage?.({ data }))
      .on("error", (error) => this.onerror?.(error))
      .on("close", () => this.onclose?.());
  }
  send(text) {
    this.#inner.send(text.trim());
  }
  close() {
    this.#inner.close();
  }
}

async function reconnect(client, proxy) {
  const lost = client.once("status");
  proxy.reset();
  await lost;
  await client.refresh();
}

describe("choosing a wire", { timeout: 300_000 }, () => {
  const yard = sharedYard();

  test("a socket for text only gets JSON", async (t) => {
    const { client, proxy } = await yard.enter(t, { WebSocket: TextSocket });
    await (await approach(client, "wire")).press();
    assert.deepEqual([carried(client), proxy.all("hello")[0].wire], [["10 wire"], undefined]);
  });

  test("an unknown wire is told at once", () => {
    const options = { ...settings, url: yard.server.gameUrl, guest: "G", wire: "JSON" };
    assert.throws(() => new LatchClient(options), /"compact" or "json"/);
  });

  test("moves stay in order with requests", async (t) => {
    const { client, proxy } = await yard.enter(t, { moveIntervalMs: 0 });
    const from = proxy.sent.length;
    client.select(1);
    client.move([70, 0, 0], [0, 0, 1]);
    // The move is now in a batch of its own, which has not been sent.
    await Promise.resolve();
    await client.interact("wire", "pick_up");
    client.move([20, 0, 0], [0, 0, 1]);
    await client.interact("winch", "wind");
    assert.deepEqual(
      proxy.sent.slice(from).map(({ type, binary }) => (binary ? `binary ${type}` : type)),
      ["select", "binary move", "interact", "move", "interact"],
    );
  });

  test("one bad move of a host's costs no other player theirs", async (t) => {
    const token = await makeToken({ sub: unique("host"), role: "host" });
    const host = new LatchHost({ ...settings, url: yard.server.gameUrl, token });
    t.after(() => host.disconnect());
    const players = [1, 2, 3, 4].map(() => host.player(unique("player")));
    await Promise.all(players.map((player) => player.join(unique("room"), { layout: "yard" })));
    const refusals = [players[1].once("refused"), players[2].once("refused")];
    const xs = [10, Number.NaN, 1e7, 10];
    for (const [at, player] of players.entries()) player.move([xs[at], 0, 0], [0, 0, 1]);
    for (const { detail } of await Promise.all(refusals)) assert.match(detail.field, /pos/);
    await eventually(() => players[0].focus?.id === "door" && players[3].focus?.id === "door");
  });

  test("a frame that is refused costs the socket, and the next starts afresh", async (t) => {
    const { client, proxy } = await yard.enter(t);
    const errors = [];
    client.on("status", (_status, error) => errors.push(error?.message));
    proxy.injectHex("030900");
    await eventually(() => errors.length === 2);
    assert.match(errors[0], /a frame cannot be read: a room is unknown/);
    await approach(client, "door");
  });

  test("so does a view that is malformed, and only that one socket", async (t) => {
    const { client, proxy } = await yard.enter(t);
    const statuses = record(client, "status");
    const room = client.room.id;
    proxy.inject({ type: "view", room, focus: null, near: [{ object: "late" }] });
    proxy.inject({ type: "objects", room, set: [{ id: "late", interactable: "x" }], removed: [] });
    await eventually(() => statuses.includes("status:online"));
    await approach(client, "door");
    assert.equal(proxy.connectedAtMs.length, 2);
  });

  test("the server takes the vectors' moves, and none of a bad frame", async (t) => {
    const { server } = yard;
    const sockets = [];
    class NotedSocket extends WebSocket {
      constructor(url) {
        super(url);
        sockets.push(this);
      }
    }
    const options = { url: server.gameUrl, WebSocket: NotedSocket };
    const { client } = await yard.enter(t, options);
    const host = new LatchHost({ ...options, token: await makeToken({ sub: "h", role: "host" }) });
    t.after(() => host.disconnect());
    const hosted = ["ada", "zoë"].map((id) => host.player(id));
    for (const player of hosted) await player.join(client.room.id);
    const refusals = [client, ...hosted].map((player) => record(player, "refused"));
    const poseOf = (id = client.id) => server.must("GET", `/players/${encodeURIComponent(id)}`);
    const near = (a, b) => a.every((part, axis) => Math.abs(part - b[axis]) < 0.001);

    for (const { name, moves, hex } of vectors.moves) {
      sockets[moves[0].player ? 1 : 0].send(fromHex(hex));
      await Promise.all([client.refresh(), hosted[0].refresh()]);
      for (const { player, pos, look, epoch } of moves) {
        const truth = await poseOf(player);
        // Joining began a later epoch than 0, so that move is read and then ignored.
        assert.equal(near(pos, truth.pos), epoch !== 0, name);
        assert.ok(!look || near(look, truth.look), name);
      }
    }
    assert.deepEqual(refusals.flat(), []);

    const { pos } = await poseOf();
    for (const { hex } of vectors.bad_moves) sockets[0].send(fromHex(hex));
    await client.refresh();
    assert.deepEqual(refusals.flat(), Array(vectors.bad_moves.length).fill("refused:bad_request"));
    assert.deepEqual((await poseOf()).pos, pos);
  });
});

describe("kept content", { timeout: 300_000 }, () => {
  const yard = sharedYard();
  const lastContent = (proxy) => proxy.received.findLast(({ type }) => type === "content");
  const told = (proxy) => [lastContent(proxy).full, lastContent(proxy).items.map(({ id }) => id)];

  async function renameWire() {
    const pack = await yard.server.must("GET", "/content");
    const name = unique("Wire");
    pack.items.find(({ id }) => id === "wire").name = name;
    await yard.server.must("PUT", "/content", pack);
    return name;
  }

  async function freshContent(t) {
    const { client } = await yard.client(t);
    await client.connect();
    return client.content;
  }

  test("it is kept between runs as it came, whatever the game did to it", async (t) => {
    const { client: first } = await yard.client(t);
    first.on("message", (message) => Object.assign(message.items[0], { name: "Scribbled" }));
    await first.connect();
    first.content.items.delete("lamp");
    const savedContent = first.exportContent();
    first.disconnect();
    await renameWire();

    const { client, proxy } = await yard.client(t, { savedContent });
    assert.ok(client.content.items.has("lamp"));
    await client.connect();
    assert.deepEqual(told(proxy), [false, ["wire"]]);
    assert.deepEqual(client.content, await freshContent(t));
  });

  test("what is damaged, or from another game, is replaced whole", async (t) => {
    const saved = {
      revision: 1,
      digest: "other",
      full: true,
      items: [{ id: "x" }],
      interactables: [],
    };
    const text = (changes) => JSON.stringify({ ...saved, ...changes });
    const spoilt = [text({ digest: "d".repeat(65) }), text({ items: [null] }), text().slice(0, -9)];
    for (const savedContent of [text(), ...spoilt, "null", "", null]) {
      const { client, proxy } = await yard.client(t, { savedContent });
      await client.connect();
      assert.equal(
        proxy.all("hello")[0].content_digest,
        savedContent === text() ? "other" : undefined,
      );
      assert.deepEqual(client.content, await freshContent(t));
    }
  });

  test("content that was cut off does not count", async (t) => {
    const { client, proxy } = await yard.enter(t);
    const { digest } = lastContent(proxy);
    const page = { type: "content", revision: 99, digest: "half", full: true, interactables: [] };
    proxy.inject({ ...page, items: [{ id: "half" }], more: true });
    await client.refresh();
    await reconnect(client, proxy);
    assert.equal(proxy.all("hello")[1].content_digest, digest);
    assert.deepEqual(client.content, await freshContent(t));
  });
});
