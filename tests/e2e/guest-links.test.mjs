// A guest who signs in keeps their things.

import assert from "node:assert/strict";
import test from "node:test";
import { badDisk } from "../soak/bad-disk.mjs";
import { give } from "../support/admin.mjs";
import { hello, makeKey, startProvider } from "../support/provider.mjs";
import { makeToken, startServer } from "../support/server.mjs";
import { sqliteOnly } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";

const key = makeKey("ES256", "1");
const login = "auth0|ada";
const loginPath = encodeURIComponent(login);
const hub = { room: "hub", layout: "hub" };
const content = {
  format: 1,
  rules: {
    attributes: { credits: { ledger: true, start: 30 } },
    player_interactable: "person",
    stores: [{ id: "bank", slots: 4 }],
    options: [
      {
        id: "bank",
        input: "menu",
        container: { type: "store", store: "bank", key: { id: "player" } },
      },
      { id: "mail", input: "menu", container: "mail" },
    ],
  },
  interactables: [{ id: "person", options: [{ id: "trade", trade: true }] }],
  items: [{ id: "gem", stack: 99 }],
  layouts: [{ id: "hub", on_demand: true }],
};
const mailTo = (player) => ({
  actions: [{ type: "give", item: "gem", to: { type: "mail", player } }],
});
const gems = ({ instances }) => instances.reduce((sum, { count }) => sum + count, 0);

/** A server with a guest, who carries 3 gems. */
async function start(t, { flags = [], env } = {}) {
  const provider = await startProvider(t, key);
  const server = await startServer(t, {
    content,
    env,
    flags: ["--guests", ...provider.flags, ...flags],
  });
  const guest = await server.guest("Guest", hub);
  await server.must("POST", `/players/${guest.player}/actions`, give("gem", 3));
  const token = await key.sign({ sub: login });
  return {
    server,
    guest,
    token,
    link: (guest_token = guest.token) => hello(server, token, { guest_token }),
  };
}

test("the login becomes the guest, with all that was theirs, and the guest's token ends", async (t) => {
  const { server, guest, token, link } = await start(t);
  const id = guest.player;
  const intoStore = { actions: [{ type: "give", item: "gem", count: 5, to: { type: "store" } }] };
  await server.must("POST", `/stores/bank/${id}/actions`, intoStore);
  await server.must("POST", `/players/${id}/actions`, mailTo(id));
  const drop = {
    instance: (await server.must("GET", `/players/${id}`)).instances[0].id,
    count: 1,
    idempotency_key: "k",
  };
  await guest.must("drop", drop);
  const before = await server.must("GET", `/players/${id}`);

  const ada = await server.connect();
  ada.send(
    { type: "hello", id: "hello", protocol: 1, token, guest_token: guest.token },
    { type: "join", id: "join", room: "hub", resume: true },
  );
  const reply = await ada.next("reply", { id: "hello" });
  assert.deepEqual([reply.player, reply.token], [id, undefined]);
  await ada.next("reply", { id: "join", ok: true });
  await guest.next("closing", { reason: "replaced" });
  assert.deepEqual(await server.must("GET", `/players/${id}`), { ...before, guest: false, login });
  assert.equal((await ada.must("drop", drop)).replayed, true);
  for (const [option, count] of [
    ["bank", 5],
    ["mail", 1],
  ]) {
    await ada.must("interact", { option, input: "menu" });
    assert.equal(gems(ada.container), count);
    await ada.must("close");
  }

  for (const restart of [false, true]) {
    if (restart) await server.kill().then(() => server.start());
    const refusal = await hello(server, guest.token);
    assert.equal(refusal.reason, "unauthorized");
    assert.match(refusal.message, /has signed in/);
    assert.equal((await hello(server, token)).player, id);
    assert.equal((await hello(server, await makeToken({ sub: login }))).player, id);
    assert.equal((await link()).player, id);
  }
  const { data } = await server.must("GET", "/players?search=auth0");
  assert.deepEqual(
    data.map((player) => [player.id, player.login, player.guest]),
    [[id, login, false]],
  );
  assert.equal((await server.must("GET", "/players")).data.length, 1);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("what follows a former guest's token does not act as them", async (t) => {
  const { server, guest, token, link } = await start(t);
  await link();
  await server.restart();
  const client = await server.connect();
  client.send(
    { type: "hello", protocol: 1, token: guest.token },
    { type: "join", id: "join", ...hub },
  );
  assert.match((await client.next("reply", { id: "join" })).message, /Say hello first/);
  assert.equal((await client.must("hello", { protocol: 1, token })).player, guest.player);
});

test("a backend can go on using the login's id, and a host is told the player's", async (t) => {
  const { server, guest, link } = await start(t);
  await link();
  for (const round of [1, 2]) {
    const headers = { "idempotency-key": `order-${round}` };
    for (let i = 0; i < 2; i++)
      await server.must("POST", `/players/${loginPath}/actions`, give("gem"), { headers });
    const player = await server.must("GET", `/players/${loginPath}`);
    assert.deepEqual([player.id, player.login, gems(player)], [guest.player, login, 3 + round]);

    await server.must("POST", "/players/bob/actions", mailTo(login));
    await server.must("POST", `/stores/mail/${loginPath}/actions`, {
      actions: [{ type: "give", item: "gem", to: { type: "store" } }],
    });
    for (const id of [guest.player, loginPath])
      assert.equal(gems(await server.must("GET", `/stores/mail/${id}`)), 2 * round);

    const refusal = await (await server.host()).refused("unknown_player", "join", {
      player: login,
      ...hub,
    });
    assert.equal(refusal.detail.player, guest.player);
    await server.restart({ flags: ["--unload-after", "1ms"] });
  }
  assert.deepEqual(
    (await server.must("GET", "/players")).data.map(({ id }) => id),
    ["bob", guest.player],
  );
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("signing in during a trade cancels it, and a host keeps its player", async (t) => {
  const { server, guest, link } = await start(t);
  const bob = await server.player("bob", hub);
  const body = [...bob.objects.values()].find(({ player }) => player === guest.player);
  await bob.must("interact", { object: body.id, option: "trade" });
  await guest.must("offer", { items: [{ instance: guest.carried("gem").id }] });
  const { version } = guest.trade;
  await guest.must("accept", { version });
  assert.equal((await link()).player, guest.player);
  await bob.next("trade", { outcome: "cancelled" });
  await bob.refused("no_option", "accept", { version });
  assert.equal(gems(await server.must("GET", `/players/${loginPath}`)), 3);

  const hosted = await server.guest("Hosted");
  const host = await server.host();
  await host.must("join", { player: hosted.player, ...hub });
  const reply = await hello(server, await key.sign({ sub: "cy" }), { guest_token: hosted.token });
  assert.equal(reply.player, hosted.player);
  await host.must("act", { player: hosted.player, ...give("gem") });
  assert.equal(gems(await server.must("GET", "/players/cy")), 1);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("a login that has a player or mail is not linked, and nothing changes", async (t) => {
  const { server, guest, token } = await start(t);
  const ada = await server.connect();
  await ada.must("hello", { protocol: 1, token });
  await server.must("POST", `/players/${loginPath}/actions`, mailTo("has-mail"));
  const other = await server.guest("Other");
  await hello(server, await key.sign({ sub: "has-guest" }), { guest_token: other.token });

  const client = await server.connect();
  for (const [sub, player] of [
    [login, login],
    ["has-mail", "has-mail"],
    ["has-guest", other.player],
  ]) {
    const proof = { protocol: 1, token: await key.sign({ sub }), guest_token: guest.token };
    assert.equal((await client.refused("login_in_use", "hello", proof)).detail.player, player);
  }
  await Promise.all([guest, ada].map((each) => each.must("ping")));
  const player = await server.must("GET", `/players/${guest.player}`);
  assert.deepEqual([player.guest, player.login, gems(player)], [true, undefined, 3]);
  assert.equal(
    (await client.must("hello", { protocol: 1, token: guest.token })).player,
    guest.player,
  );
});

test("linking needs proof of both", async (t) => {
  const { server, guest, token, link } = await start(t);
  const claims = { sub: guest.player, guest: true };
  const notProof = [
    [await makeToken(claims, "a secret that the server does not have"), /not signed/],
    [await makeToken({ ...claims, exp: 1 }), /expired/],
    [await makeToken({ sub: guest.player }), /not a guest's/],
    [await key.sign(claims), /ES256/],
  ];
  for (const [guestToken, cause] of notProof) {
    const reply = await link(guestToken);
    assert.deepEqual([reply.reason, reply.detail], ["unauthorized", { field: "guest_token" }]);
    assert.match(reply.message, cause);
  }
  const guest_token = guest.token;
  const expired = await hello(server, await key.sign({ sub: login, exp: 1 }), { guest_token });
  assert.deepEqual([expired.reason, expired.detail?.field], ["unauthorized", undefined]);
  for (const notLogin of [undefined, guest.token, await makeToken({ sub: "h", role: "host" })])
    assert.equal((await hello(server, notLogin, { guest_token })).reason, "bad_request");
  assert.equal((await server.must("GET", `/players/${guest.player}`)).guest, true);
  assert.equal((await server.http("GET", `/players/${loginPath}`)).status, 404);

  await server.restart({ flags: [] });
  assert.match((await hello(server, token, { guest_token })).message, /takes no guests/);
});

test("of links that race, one wins for each guest and for each login", async (t) => {
  const { server, guest } = await start(t);
  const guests = [guest, await server.guest("B"), await server.guest("C")];
  await server.restart({ flags: ["--guests"] });
  const tokens = await Promise.all(["x", "y", "z"].map((sub) => makeToken({ sub })));
  const pairs = tokens.flatMap((token) =>
    guests.map((each) => ({ token, guest_token: each.token })),
  );
  const clients = await Promise.all(pairs.map(() => server.connect()));
  const replies = await Promise.all(
    clients.map((client, i) => client.request("hello", { protocol: 1, ...pairs[i] })),
  );

  const { data } = await server.must("GET", "/players");
  assert.deepEqual(data.map((player) => player.login).sort(), ["x", "y", "z"]);
  assert.deepEqual(
    replies
      .filter(({ ok }) => ok)
      .map(({ player }) => player)
      .sort(),
    data.map(({ id }) => id),
  );
  for (const { reason } of replies)
    assert.ok([undefined, "login_in_use", "unauthorized"].includes(reason));
});

test(
  "a link is not told before it is saved, and a retry after a crash completes it",
  sqliteOnly("it holds a sync"),
  async (t) => {
    const disk = badDisk(t);
    const { server, guest, token, link } = await start(t, { env: disk.env });
    const client = await server.connect();
    await disk.hold(() =>
      client.send({ type: "hello", id: 1, protocol: 1, token, guest_token: guest.token }),
    );
    await server.kill();
    await client.closed;
    assert.deepEqual(client.messages, []);

    await server.start({ env: {} });
    assert.equal((await link()).player, guest.player);
    const { data } = await server.must("GET", "/players");
    assert.deepEqual(
      [data.length, gems(await server.must("GET", `/players/${loginPath}`))],
      [1, 3],
    );
    assert.deepEqual((await server.must("GET", "/audit")).differences, []);
  },
);

test("a former guest is never erased, and an erased guest leaves nothing to link", async (t) => {
  const { server, guest, link } = await start(t);
  await guest.must("leave");
  await link();
  const absent = await server.guest("Absent");
  await server.restart({ flags: ["--guests", "--prune-guests-after", "1ms"] });
  await eventually(
    async () => (await server.http("GET", `/players/${absent.player}`)).status === 404,
  );
  assert.equal(gems(await server.must("GET", `/players/${loginPath}`)), 3);
  assert.equal(
    (await hello(server, await makeToken({ sub: "bob" }), { guest_token: absent.token })).player,
    "bob",
  );
});
