// The decoder, and the client behind it, on frames that no server is needed for.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Decoder } from "../../../clients/typescript/dist/wire/decoder.js";
import { writeMove } from "../../../clients/typescript/dist/wire/moves.js";
import { assemble, frameData, framesOf, fromHex, mutants, vectors } from "../frames.mjs";
import { LatchHost } from "./support.mjs";

const binary = (notation) => fromHex(assemble(notation));
const json = (message) => `2 \`${JSON.stringify(message)}\``;

function decoderAfter(name) {
  const decoder = new Decoder();
  for (const frame of framesOf({ after: name, frames: [] })) decoder.read(frameData(frame));
  return decoder;
}

/** Ruins a value at every depth, as the most careless game might. */
function scribble(value) {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    scribble(inner);
    delete value[key];
  }
  value.scribbled = true;
}

/** A host that has logged in over a socket which the test speaks through. */
async function fakeHost() {
  let socket;
  class FakeSocket {
    binaryType = "blob";
    constructor() {
      socket = this;
    }
    send() {}
    close() {}
  }
  const host = new LatchHost({ url: "ws://127.0.0.1", token: "t", WebSocket: FakeSocket });
  const connected = host.connect();
  await nextTurn();
  const give = (data) => socket.onmessage?.({ data: data.buffer ?? data });
  const tell = (...messages) => give(JSON.stringify({ messages }));
  socket.onopen();
  tell({ type: "reply", id: 1, ok: true, role: "host" });
  await connected;
  return { host, give, tell };
}

describe("the test vectors", () => {
  for (const each of vectors.cases) {
    test(each.name, () => {
      const decoder = new Decoder();
      for (const frame of framesOf(each)) {
        if (!frame.text) assert.equal(frame.hex, assemble(frame.is));
        if (frame.refused) return assert.throws(() => decoder.read(frameData(frame)));
        const messages = decoder.read(frameData(frame));
        // One at a time, so that messages of the same frame are seen to share nothing either.
        assert.equal(messages.length, frame.messages.length);
        for (const [at, message] of messages.entries()) {
          assert.deepEqual(message, frame.messages[at]);
          scribble(message);
        }
      }
    });
  }

  for (const { name, moves, hex } of vectors.moves) {
    test(`moves: ${name}`, () => {
      const bytes = [];
      for (const move of moves) assert.ok(writeMove(bytes, move));
      assert.deepEqual(bytes, [...fromHex(hex)]);
    });
  }
});

describe("the decoder's memory", () => {
  test("a host forgets a player who has left, and a room with the last of them", () => {
    const inventory = (instances) => json({ type: "inventory", for_player: "ada", instances });
    const left = json({ type: "left", room: "r", for_player: "ada", cause: "leave" });
    for (const reference of [inventory([[0, 1]]), "3 1 0"]) {
      const decoder = decoderAfter("a host's socket");
      decoder.read(binary(`${inventory([{}])} ${reference} ${left} 3 2 0`));
      assert.throws(() => decoder.read(binary(reference)), /unknown/);
    }
  });

  test("a list cannot be doubled without end", () => {
    const decoder = decoderAfter("the texts");
    const menu = (rows) => binary(json({ type: "menu", rows }));
    decoder.read(menu([{ verb: "v".repeat(10_000) }]));
    assert.equal(decoder.read(menu(Array(200).fill([0, 1])))[0].rows.length, 200);
    assert.throws(() => decoder.read(menu(Array(200).fill([0, 200]))), /too much/);
  });

  test("a phrase cannot be repeated without end", () => {
    const texts = `1 \`{'phrases':['${"p".repeat(20_000)}'],'reasons':[]}\``;
    const frame = binary(`${texts} 2 \`{'a':'${"<0>".repeat(20_000)}'}\``);
    assert.throws(() => new Decoder().read(frame), /too much/);
  });
});

describe("spoilt frames", () => {
  test("each is decoded to plain data, or refused", () => {
    const isPlain = (value) =>
      typeof value !== "object" ||
      value === null ||
      ([Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value)) &&
        Object.values(value).every(isPlain));
    const counts = { decoded: 0, refused: 0 };
    for (const frames of mutants(20_000)) {
      const decoder = new Decoder();
      let messages;
      try {
        messages = frames.map((frame) => decoder.read(frameData(frame)));
      } catch {}
      counts[messages ? "decoded" : "refused"]++;
      assert.ok(isPlain(messages), JSON.stringify(frames));
    }
    assert.ok(counts.decoded > 2000 && counts.refused > 2000, JSON.stringify(counts));
    assert.deepEqual(Object.keys(Object.prototype), []);
  });

  test("none throws out of the socket's callback", async () => {
    const statuses = new Set();
    for (const frames of mutants(3000)) {
      const { host, give } = await fakeHost();
      for (const id of ["ada", "bob", "cy"]) host.player(id);
      for (const frame of frames) {
        assert.doesNotThrow(() => give(frameData(frame)), JSON.stringify(frames));
      }
      statuses.add(host.status);
      host.disconnect();
    }
    assert.deepEqual([...statuses].sort(), ["online", "reconnecting"]);
  });
});

describe("a large room", () => {
  const thing = (id) => ({ id, interactable: "rock", pos: [0, 0, 0], state: null });
  const objects = (set, more) => ({ type: "objects", room: "r", set, removed: [], ...more });

  test("100,000 objects come in 2,000 pages", async (t) => {
    const { host, give, tell } = await fakeHost();
    t.after(() => host.disconnect());
    give(frameData(vectors.cases[0].frames[0]));
    tell({ type: "room", room: "r", handle: 1 });
    for (let page = 2000; page-- > 0; ) {
      const set = Array.from({ length: 50 }, (_, at) => thing(`${at}.${page}`));
      tell(objects(set, { more: page > 0 }));
    }
    tell(objects([{ id: "7.7", state: "cracked" }]));
    const mirror = host.rooms.get("r").objects;
    assert.equal(mirror.size, 100_000);
    assert.deepEqual(mirror.get("7.7"), { ...thing("7.7"), state: "cracked" });
  });

  test("of a host's 2,000 players, news costs only those whom it concerns", async (t) => {
    const { host, tell } = await fakeHost();
    t.after(() => host.disconnect());
    const ids = Array.from({ length: 2000 }, (_, at) => `p${at}`);
    const pose = (player) => ({ player, pos: [0, 0, 0], look: [0, 0, 1] });
    tell({ type: "room", room: "r" }, objects(ids.map(thing)));
    tell({ type: "players", room: "r", joined: ids.map(pose), left: [] });
    const heard = [];
    host.player("p1").on("pose", ({ player }) => heard.push(player));
    for (const id of ids) {
      const near = [{ object: id, anchor: [0, 0, 0], rows: [] }];
      host.player(id);
      tell({ type: "view", room: "r", for_player: id, focus: null, near });
    }
    host.player("p2").on("pose", ({ player }) => heard.push(player));

    const prototype = Object.getPrototypeOf(host.player("p0"));
    const [emits, updates] = ["emit", "update"].map((name) => t.mock.method(prototype, name).mock);
    tell({ type: "poses", room: "r", poses: ids.map(pose) });
    assert.deepEqual([heard.length, emits.callCount()], [4000, 4000]);
    tell(objects([{ ...thing("p5"), state: "cracked" }]));
    assert.equal(host.player("p5").handles.get("p5").state, "cracked");
    assert.equal(updates.callCount(), 1);
  });
});
