import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { makeToken } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { startProxy } from "../proxy.mjs";
import { approach, carried, LatchHost, record, settings, sharedYard, unique } from "./support.mjs";

describe("hosting", { timeout: 300_000 }, () => {
  const yard = sharedYard();

  /** A host with two players in one room, and a third in another. */
  async function startHost(t) {
    const proxy = await startProxy(t, yard.server);
    const token = await makeToken({ sub: unique("host"), role: "host" });
    const host = new LatchHost({ ...settings, url: proxy.url, token });
    t.after(() => host.disconnect());
    const [shared, other] = [unique("room"), unique("room")];
    const players = [1, 2, 3].map(() => host.player(unique("player")));
    await Promise.all(
      players.map((player, index) => player.join(index < 2 ? shared : other, { layout: "yard" })),
    );
    return { host, proxy, players };
  }

  test("each player has their own mirrors, and the host hears a room's event once", async (t) => {
    const { host, players } = await startHost(t);
    const [first, second, third] = players;
    assert.equal(first.room, second.room);
    assert.equal(host.rooms.size, 2);
    const logs = [host, second, third].map((hearer) => record(hearer, "objectRemoved"));

    const use = await first.interact("wire", "pick_up", { validation: "no_geometry" });
    assert.equal(use.outcome, "completed");
    await third.act([{ type: "give", item: "lamp" }]);
    assert.deepEqual(players.map(carried), [["10 wire"], [], ["1 lamp"]]);
    assert.deepEqual(logs, [["objectRemoved:wire"], ["objectRemoved:wire"], []]);

    await host.act(third.room.id, [{ type: "set_state", object: "door", state: "open" }]);
    await eventually(() => third.room.objects.get("door").state === "open");
    await host.remove(third.id);
    assert.equal(host.rooms.size, 1);
  });

  test("a player's own client follows a use that the host started", async (t) => {
    const [hosted] = (await startHost(t)).players;
    const { client } = await yard.client(t, { token: await makeToken({ sub: hosted.id }) });
    await client.join(hosted.room.id);
    const log = record(client, "phase");
    await (await approach(hosted, "winch")).press();
    await eventually(() => log.length === 4);
    assert.deepEqual([log.at(-1), client.interacting], ["phase:finished", false]);
  });

  test("its players' moves share a frame", async (t) => {
    const { proxy, players } = await startHost(t);
    await Promise.all(players.map((player) => approach(player, "door")));
    const frames = proxy.all("move").map(({ frame }) => frame);
    assert.deepEqual(frames, Array(3).fill(frames[0]));
  });

  test("players travel one by one", async (t) => {
    const { host, players } = await startHost(t);
    for (const player of players.slice(0, 2)) {
      await (await approach(player, "hatch")).press();
      await eventually(() => player.focus?.id === "pump");
    }
    assert.equal(players[0].room, players[1].room);
    assert.deepEqual([...host.rooms.values()].map(({ layout }) => layout).sort(), [
      "cellar",
      "yard",
    ]);
  });

  test("after a reset all are back, and nothing is done twice", async (t) => {
    const { host, proxy, players } = await startHost(t);
    proxy.resetAfter("act");
    await players[0].act([{ type: "give", item: "wire", count: 2 }]);
    assert.deepEqual(carried(players[0]), ["2 wire"]);
    for (const player of players) await approach(player, "door");

    proxy.resetAfter("act");
    const cue = [{ type: "cue", name: "klaxon", to: "room" }];
    await assert.rejects(host.act(players[0].room.id, cue), { reason: "disconnected" });
    await players[0].refresh();
    assert.equal(proxy.all("act").filter(({ room }) => room).length, 1);
  });

  test("a player who is no longer the host's to take out is forgotten all the same", async (t) => {
    const { host, proxy, players } = await startHost(t);
    const hosted = players[2];
    const { client } = await yard.client(t, { token: await makeToken({ sub: hosted.id }) });
    await client.join(hosted.room.id);
    proxy.resetBefore("leave");
    await assert.rejects(host.remove(hosted.id), { reason: "not_joined" });
    assert.deepEqual([hosted.room, host.rooms.size], [null, 1]);
    assert.notEqual(host.player(hosted.id), hosted);
  });

  test("a player's token is no host's", async () => {
    const token = await makeToken({ sub: "player" });
    const host = new LatchHost({ ...settings, url: yard.server.gameUrl, token });
    await assert.rejects(host.connect(), /needs a host's token/);
  });
});
