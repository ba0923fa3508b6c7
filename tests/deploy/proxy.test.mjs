// What a user does through each reverse proxy that deploy/ has a sample for.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:https";
import { connect, createServer } from "node:net";
import test from "node:test";
import { openPage } from "../support/browser.mjs";
import { hold, region } from "../support/playground.mjs";
import { adminKey, station } from "../support/server.mjs";
import { eventually, within } from "../support/wait.mjs";
import { from, proxies, startBehind } from "./proxies.mjs";

const claiming = (i) => ({ "x-forwarded-for": `192.0.2.${i}` });

async function statusOf(url, body, options) {
  const sent = request(url, { agent: false, ...options }).end(body);
  const [response] = await within(once(sent, "response"), url);
  return response.resume().statusCode;
}

for (const [name, proxy] of Object.entries(proxies)) {
  test(`${name}: the setup link, cookies, the playground and the live stream work`, async (t) => {
    const { server, origin } = await startBehind(t, proxy);
    const link = await eventually(() => /https:\S+setup\S+/.exec(server.stdout)?.[0]);
    assert.ok(link.startsWith(origin));
    const admin = await openPage(t, server, link, {
      key: null,
      baseURL: origin,
      ignoreHTTPSErrors: true,
    });
    await admin.getByRole("link", { name: "Watch it live" }).waitFor();
    const [cookie] = await admin.context().cookies();
    assert.deepEqual([cookie.secure, cookie.httpOnly], [true, true]);
    await admin.goto("/#/rooms/station");
    await admin.locator('[data-object="pry_bar_1"]').waitFor();

    const play = await admin.context().newPage();
    const [socket] = await Promise.all([play.waitForEvent("websocket"), play.goto("/play")]);
    assert.equal(socket.url(), `${origin.replace("https", "wss")}/game`);
    await hold(
      play,
      "Pick up",
      region(play, "Quick slots").getByRole("button", { name: "Pry bar" }),
    );
    await admin.locator('[data-object="pry_bar_1"]').waitFor({ state: "detached" });
  });

  test(`${name}: limits count the client's address, not the proxy's or one that it claims`, async (t) => {
    const { game, origin } = await startBehind(t, proxy, ["--max-connections-per-address", "1"]);
    await (await game("127.0.0.2")).must("hello", { protocol: 1, guest: "Ada" });
    await assert.rejects(game("127.0.0.2"), /429/);
    await assert.rejects(game("127.0.0.2", { headers: claiming(1) }), /429/);
    await (await game("127.0.0.3")).must("hello", { protocol: 1, guest: "Bo" });

    const guess = (address, i) =>
      statusOf(`${origin}/api/v1/session`, '{"key":"wrong"}', {
        ...from(address),
        method: "POST",
        headers: claiming(i),
      });
    const statuses = [];
    for (let i = 0; i < 20; i++) statuses.push(await guess("127.0.0.2", i));
    assert.ok(statuses.includes(429), `${statuses}`);
    assert.equal(await guess("127.0.0.3", 0), 401);
  });

  test(`${name}: the largest content gets through, and paths under /game are the socket`, async (t) => {
    const { game, origin } = await startBehind(t, proxy);
    const content = JSON.stringify(station());
    const padded = content + " ".repeat(32 * 2 ** 20 - Buffer.byteLength(content));
    const headers = { authorization: `Bearer ${adminKey}` };
    assert.equal(
      await statusOf(`${origin}/api/v1/content`, padded, {
        ...from("127.0.0.2"),
        method: "PUT",
        headers,
      }),
      200,
    );

    for (const path of ["/game/", "/game/eu?build=7"])
      await (await game("127.0.0.2", { path })).must("hello", { protocol: 1, guest: "Ada" });
    const plainGet = (path) => statusOf(origin + path, "", from("127.0.0.2"));
    assert.deepEqual([await plainGet("/game"), await plainGet("/games")], [426, 200]);
  });
}

test("Caddy gives up an idle connection before Latch does", async (t) => {
  const relay = createServer().listen(0, "127.0.0.1");
  await once(relay, "listening");
  t.after(() => relay.close());
  const { server, origin } = await startBehind(t, (file, { game }, port) =>
    proxies.Caddy(file, { game, admin: `127.0.0.1:${relay.address().port}` }, port),
  );

  const status = statusOf(`${origin}/healthz`, "", from("127.0.0.2"));
  const [caddy] = await within(once(relay, "connection"), "Caddy to connect");
  const latch = connect(new URL(server.adminUrl).port, "127.0.0.1");
  caddy.pipe(latch).pipe(caddy);
  assert.equal(await status, 200);
  const ends = Object.entries({ caddy, latch }).map(([name, socket]) =>
    once(socket, "end").then(() => name),
  );
  assert.equal(await Promise.race(ends), "caddy");
});
