// The client libraries, on both wires, with every socket on another node than its room.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { startProxy } from "../clients/proxy.mjs";
import * as current from "../clients/typescript/support.mjs";
import { give } from "../support/admin.mjs";
import { makeToken, root } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";
import { roomOnEach, startYards, unique } from "./relay-support.mjs";

const { approach, carried, record, settings } = current;
const releasedPath = `${root}build/released-client/clients/typescript/dist/index.js`;
const released = existsSync(releasedPath) && (await import(releasedPath));

describe("the libraries through other nodes", () => {
  let cluster;
  before(async () => {
    cluster = await startYards(null);
  });
  after(() => cluster.audit().finally(() => cluster.close()));

  /** The proxy holds each message to the schema. Any reconnection fails the test. */
  async function connect(t, Endpoint, node, claims, options) {
    const proxy = await startProxy(t, node);
    const token = await makeToken(claims);
    const endpoint = new Endpoint({ ...settings, url: proxy.url, token, ...options });
    t.after(() => {
      endpoint.disconnect();
      assert.equal(proxy.connectedAtMs.length, 1);
    });
    return Object.assign(endpoint, { proxy });
  }

  for (const wire of ["compact", "json"]) {
    const player = (t, node) =>
      connect(t, current.LatchClient, node, { sub: unique("p") }, { wire });
    const host = (t, node) =>
      connect(t, current.LatchHost, node, { sub: "host", role: "host" }, { wire });

    test(`players and a host meet, trade, teleport and part, on the ${wire} wire`, async (t) => {
      const [first, second, third] = cluster.nodes;
      const rooms = await roomOnEach(cluster);
      const ada = await player(t, first);
      const cy = (await host(t, third)).player(unique("cy"));
      for (const each of [ada, cy]) await each.join(rooms[1]);
      await second.must("POST", `/players/${ada.id}/actions`, give("wire", 4));

      cy.move([0, 0, 1], [0, 0, -1]);
      await eventually(() => ada.focus?.object.player === cy.id);
      await ada.press();
      await eventually(() => cy.trade);
      await ada.offer({ items: [{ instance: ada.inventory.instances[0].id }] });
      await eventually(() => cy.trade.version === ada.trade.version);
      await Promise.all([ada, cy].map((each) => each.accept(each.trade.version)));
      await eventually(() => carried(cy).length && !carried(ada).length);

      for (const each of [ada, cy]) {
        await (await approach(each, "hatch")).press();
        await eventually(() => each.room?.layout === "cellar");
      }
      await eventually(() => ada.room.players.has(cy.id));

      await Promise.all([ada.join(rooms[2]), cy.join(rooms[0])]);
      await (await approach(ada, "wire")).press();
      await (await approach(cy, "wire")).press();
      assert.deepEqual([carried(ada), carried(cy)], [["10 wire"], ["10 wire", "4 wire"]]);
      assert.equal("hex" in ada.proxy.frames.at(-1), wire === "compact");
    });

    test(`a host keeps apart rooms on three nodes, on the ${wire} wire`, async (t) => {
      const rooms = await roomOnEach(cluster);
      const server = await host(t, cluster.nodes[0]);
      const hosted = rooms.map(() => server.player(unique("npc")));
      const walkers = await Promise.all(rooms.map((_, i) => player(t, cluster.nodes.at(i - 1))));
      for (const [i, room] of rooms.entries()) await walkers[i].join(room);

      for (const turn of [0, 1, 2]) {
        const roomOf = (i) => (i + turn) % rooms.length;
        await Promise.all(hosted.map((each, i) => each.join(rooms[roomOf(i)])));
        for (const [i, walker] of walkers.entries()) walker.move([100 + turn, 0, i]);
        const targets = ["door", "winch", "locker"];
        await Promise.all(hosted.map((each, i) => approach(each, targets[roomOf(i)])));
        for (const [i, { room }] of hosted.entries()) {
          const walker = room.players.get(walkers[roomOf(i)].id);
          await eventually(() => `${walker.pos}` === `${[100 + turn, 0, roomOf(i)]}`);
        }
      }
    });

    test(`a player's socket follows when their host moves them, on the ${wire} wire`, async (t) => {
      const rooms = await roomOnEach(cluster);
      const ada = await player(t, cluster.nodes[0]);
      await ada.join(rooms[1]);
      const hosted = (await host(t, cluster.nodes[1])).player(ada.id);
      const log = record(ada, "left");
      await hosted.join(rooms[2]);
      await eventually(() => log.length);
      await ada.join(rooms[2]);
      await hosted.act(give("wire", 2).actions);
      await eventually(() => carried(ada).length);
    });
  }

  const skip = !released && "make test-cluster builds it, from a full git clone";
  test("the released client and host play the station and change rooms", { skip }, async (t) => {
    const rooms = await roomOnEach(cluster, "station");
    const ada = await connect(t, released.LatchClient, cluster.nodes[0], { sub: unique("p") });
    const host = await connect(t, released.LatchHost, cluster.nodes[0], { sub: "h", role: "host" });
    const cy = host.player(unique("cy"));
    const unchecked = { validation: "no_geometry" };
    for (const each of [ada, cy]) await each.join(rooms[1]);

    ada.move([-1, 0, -1]);
    await (await ada.interact("pry_bar_1", "pick_up")).finished;
    await (await cy.interact("airlock_lever", "pull", unchecked)).finished;
    await eventually(() => ada.room.objects.get("airlock_door").state === "open");
    assert.equal(cy.room.objects.has("pry_bar_1"), false);

    for (const room of [rooms[2], rooms[0]]) {
      for (const each of [ada, cy]) await each.join(room);
      const dropped = await ada.drop(ada.inventory.instances[0].id);
      await eventually(() => cy.room.objects.has(dropped));
      ada.move([-1, 0, -1]);
      await (await ada.interact("pry_bar_1", "pick_up")).finished;
      assert.deepEqual([ada.room.id, carried(ada)], [room, ["1 pry_bar"]]);
    }
  });
});
