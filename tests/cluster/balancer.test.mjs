// Three nodes behind HAProxy with deploy/cluster/haproxy.cfg, played only through it.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import test from "node:test";
import WebSocket from "ws";
import { startHaproxy } from "../../deploy/cluster/haproxy.mjs";
import { freePort } from "../../deploy/cluster/postgres.mjs";
import { allPages } from "../support/admin.mjs";
import { startCluster } from "../support/cluster.mjs";
import { httpRequest } from "../support/http.mjs";
import { adminKey, makeToken, root, station } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";
import { eventually, sleep, within } from "../support/wait.mjs";

const outpost = JSON.parse(readFileSync(`${root}schema/examples/outpost.json`, "utf8"));
const options = outpost.interactables.flatMap(({ options = [] }) => options);

async function startBalanced(t, flags) {
  const cluster = await startCluster(t, {
    flags: [...flags, "--trusted-proxies", "127.0.0.1"],
    env: { LATCH_DRAIN_DELAY: undefined },
  });
  const [game, admin] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const haproxy = await within(startHaproxy({ game, admin }, cluster.nodes), "HAProxy");
  t.after(() => haproxy.stop());
  return {
    cluster,
    url: `ws://${game}`,
    async api(method, path, body, headers) {
      const answer = await httpRequest(`http://${admin}`, method, path, body, {
        key: adminKey,
        headers,
      });
      assert.ok(answer.status < 300, `${method} ${path}: ${answer.status} ${answer.text}`);
      return answer.body;
    },
  };
}

const press = (object, option, params) => {
  const { input } = options.find(({ id }) => id === option);
  return { object, option, params, input };
};

test("players and a host share the outpost, through whichever node they reach", async (t) => {
  const { cluster, url, api } = await startBalanced(t, ["--example", "outpost"]);
  async function logIn(claims) {
    const client = await connect(url);
    t.after(() => client.socket.terminate());
    await client.must("hello", { protocol: 1, token: await makeToken(claims) });
    return client;
  }
  const [ada, bo] = [await logIn({ sub: "ada" }), await logIn({ sub: "bo" })];
  const host = await logIn({ sub: "host", role: "host" });
  for (const node of cluster.nodes) {
    const headers = { authorization: `Bearer ${adminKey}` };
    const metrics = await (await fetch(`${node.adminUrl}/metrics`, { headers })).text();
    assert.match(metrics, /^latch_connections 1$/m, "Each is on a node of their own");
  }

  const act = (player, ...actions) => api("POST", `/players/${player}/actions`, { actions });
  const standAt = (pos, ...players) =>
    Promise.all(players.map((player) => act(player, { type: "teleport", pos })));
  const hosted = (type, fields) => host.must(type, { player: "cy", ...fields });
  const use = (client, ...what) =>
    client === host
      ? hosted("interact", { ...press(...what), validation: "no_geometry" })
      : client.must("interact", press(...what));
  const bodyOf = async (client, name) =>
    (await client.until(() => [...client.objects.values()].find((it) => it.player === name))).id;
  const carried = async (player) =>
    (await api("GET", `/players/${player}`)).instances.map(({ item }) => item).sort();

  await t.test("they meet, part and meet again", async () => {
    await bo.must("join", { room: "annex", layout: "outpost" });
    for (const client of [ada, bo]) await client.must("join", { room: "outpost" });
    await hosted("join", { room: "outpost" });
    await ada.until(() => ada.players.has("bo") && ada.players.has("cy"));
    await hosted("join", { room: "annex" });
    await ada.until(() => !ada.players.has("cy"));
  });

  await t.test("two trade", async () => {
    await act("bo", { type: "give", item: "crystal" });
    await standAt([0, 0, -2], "ada");
    await standAt([0, 0, -1], "bo");
    await use(ada, await bodyOf(ada, "bo"), "trade");
    await ada.must("offer", { amounts: { credits: 15 } });
    await bo.must("offer", { items: [{ instance: bo.carried("crystal").id }] });
    for (const client of [ada, bo]) await client.must("accept", { version: bo.trade.version });
    await ada.next("trade", { outcome: "completed" });
    assert.deepEqual([await carried("ada"), await carried("bo")], [["crystal"], []]);
  });

  await t.test("one guild bank is open in two rooms", async () => {
    for (const player of ["ada", "cy"])
      await act(player, { type: "adjust", scope: "player", var: "guild", to: "ada" });
    await standAt([0, 0, 7.5], "ada");
    await use(host, "guild_bank", "open_bank");
    await use(ada, "guild_bank", "open_bank");
    await ada.must("transfer", { instance: ada.carried("crystal").id, to: { type: "store" } });
    const { id } = await host.until(() => host.container?.instances[0]);
    await hosted("transfer", { instance: id, to: { type: "carried" } });
    await ada.until(() => ada.container.instances.length === 0);
    await Promise.all([ada.must("close"), hosted("close")]);
    assert.deepEqual([await carried("ada"), await carried("cy")], [[], ["crystal"]]);
  });

  await t.test("mail crosses rooms", async () => {
    await standAt([-6, 0, -4], "bo");
    await bo.must("move", { pos: [-6, 0, -4], look: [0, 0, -1] });
    await use(bo, "mailbox", "rent_address", { address: "Bo's" });
    await use(bo, "mailbox", "read_mail");
    const what = host.carried("crystal").id;
    await use(host, "mailbox", "send_parcel", { what, address: "Bo's" });
    await bo.until(() => bo.container.instances.some(({ id }) => id === what));
    await bo.must("transfer", { instance: what, to: { type: "carried" } });
    assert.deepEqual([await carried("bo"), await carried("cy")], [["crystal"], []]);
  });
  await cluster.audit();
});

test("the released client plays the station while nodes die and restart", async (t) => {
  const released = `${root}build/released-client/clients/typescript/dist/index.js`;
  if (!existsSync(released)) return t.skip("make test-cluster builds it, from a full git clone");
  const { LatchClient } = await import(released);
  const { cluster, url, api } = await startBalanced(t, ["--demo"]);
  const pack = station();
  await api("PUT", "/rules", {
    rules: { ...pack.rules, validation: "no_geometry", drop_flight_ms: 0 },
  });
  const rooms = cluster.nodes.map((_, i) => `deck_${i}`);
  for (const [i, node] of cluster.nodes.entries())
    await node.must("POST", "/rooms", { id: rooms[i], layout: "station" });
  const players = [];
  for (const i of rooms.keys()) {
    const client = new LatchClient({ url, token: await makeToken({ sub: `p${i}` }), WebSocket });
    t.after(() => client.disconnect());
    await client.join(rooms[i]);
    await (await client.interact("pry_bar_1", "pick_up")).finished;
    await client.join(rooms.at(i - 1));
    players.push({ client, bar: client.inventory.instances[0].id });
    await eventually(() => client.room.id === rooms.at(i - 1));
  }

  /** It is refused if the bar has been lost, and the bar's history tells if it ran twice. */
  let juggled = 0;
  async function juggle({ client, bar }) {
    await (await client.interact(await client.drop(bar), "pick_up")).finished;
    juggled++;
    assert.deepEqual(
      client.inventory.instances.map(({ id }) => id),
      [bar],
    );
  }

  await t.test("after a kill, everyone is back with what they were told of", async () => {
    const killedMs = performance.now();
    await cluster.nodes[0].kill();
    await Promise.all(players.map(juggle));
    t.diagnostic(`Back after ${Math.round(performance.now() - killedMs)} ms`);
    await cluster.nodes[0].start({ samePorts: true });
  });

  await t.test("a restart of each node in turn loses no request", async () => {
    let [restarting, granted] = [true, 0];
    async function grant() {
      const actions = [{ type: "give", item: "wire", to: { type: "stash" } }];
      await api("POST", `/players/p${granted % players.length}/actions`, { actions });
      granted++;
    }
    async function repeat(step) {
      for (; restarting; await sleep(10)) await step();
    }
    async function restartEach() {
      for (const node of cluster.nodes) {
        const stopping = node.stop();
        await eventually(async () => (await fetch(`${node.adminUrl}/readyz`)).status === 503);
        await stopping;
        await node.start({ samePorts: true });
        // HAProxy checks twice a second.
        await sleep(1000);
      }
    }
    await Promise.all([
      restartEach().finally(() => {
        restarting = false;
      }),
      repeat(grant),
      ...players.map((player) => repeat(() => juggle(player))),
    ]);

    const { data } = await api("GET", "/instances?item=wire&limit=1000");
    const stashed = data.filter(({ place }) => place.type === "stash");
    assert.equal(
      stashed.reduce((sum, { count }) => sum + count, 0),
      granted,
    );
  });

  const moves = await allPages({ must: api }, "/events?type=item&item=pry_bar&limit=1000");
  assert.equal(moves.filter(({ kind }) => kind === "move").length, players.length + 2 * juggled);
  await cluster.audit();
});
