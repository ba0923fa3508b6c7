// The real Caddyfile, with Caddy on loopback and a certificate from its own authority.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { openPage } from "../support/browser.mjs";
import { hold, region } from "../support/playground.mjs";
import { root, startServer } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";
import { eventually } from "../support/wait.mjs";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

async function startBehindCaddy(t, flags = []) {
  const domain = `localhost:${await freePort()}`;
  const server = await startServer(t, {
    flags: [
      "--demo",
      "--public-url",
      `https://${domain}`,
      "--trusted-proxies",
      "127.0.0.1",
      ...flags,
    ],
  });
  const home = mkdtempSync(join(tmpdir(), "latch-caddy-"));
  const options = [
    "admin off",
    "skip_install_trust",
    "auto_https disable_redirects",
    "default_bind 127.0.0.1",
  ];
  writeFileSync(
    join(home, "Caddyfile"),
    `{\n${options.join("\n")}\n}\nimport ${root}deploy/Caddyfile\n`,
  );
  const env = {
    HOME: home,
    PATH: process.env.PATH,
    LATCH_DOMAIN: domain,
    LATCH_GAME_UPSTREAM: server.game,
    LATCH_ADMIN_UPSTREAM: server.admin,
  };
  const caddy = spawn("caddy", ["run"], { cwd: home, env });
  t.after(async () => {
    caddy.kill("SIGKILL");
    await once(caddy, "close");
    rmSync(home, { recursive: true, force: true });
  });

  const game = (localAddress) =>
    connect(`wss://${domain}/game`, { rejectUnauthorized: false, family: 4, localAddress });
  await eventually(
    () =>
      game("127.0.0.9").then(
        (client) => client.close(),
        () => false,
      ),
    "Caddy to answer",
  );
  return { server, game, origin: `https://${domain}` };
}

test("the setup link, cookies, the playground and the live stream work through Caddy", async (t) => {
  const { server, origin } = await startBehindCaddy(t);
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
  await hold(play, "Pick up", region(play, "Quick slots").getByRole("button", { name: "Pry bar" }));
  await admin.locator('[data-object="pry_bar_1"]').waitFor({ state: "detached" });
});

test("limits count the client's address, and not the proxy's", async (t) => {
  const { game } = await startBehindCaddy(t, ["--max-connections-per-address", "1"]);
  await (await game("127.0.0.2")).must("hello", { protocol: 1, guest: "Ada" });
  await assert.rejects(game("127.0.0.2"), /429/);
  await (await game("127.0.0.3")).must("hello", { protocol: 1, guest: "Bo" });
});
