// The samples in deploy/, each under its real proxy on loopback, with a certificate nobody trusts.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { scratchFolder } from "../support/folder.mjs";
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

/** The path of a certificate with its key. */
function certificate(file) {
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout -";
  return file("site.pem", execFileSync("openssl", request.split(" "), { stdio: "pipe" }));
}

/** A sample, with only what a user would change. */
function sample(name, server, changes) {
  let text = readFileSync(`${root}deploy/${name}`, "utf8");
  const upstreams = { "127.0.0.1:7420\\b": server.game, "127.0.0.1:7421\\b": server.admin };
  for (const [from, to] of Object.entries({ ...upstreams, ...changes })) {
    assert.match(text, new RegExp(from));
    text = text.replace(new RegExp(from, "g"), to);
  }
  return text;
}

/** Each writes its configuration, and returns its command and any variables. */
export const proxies = {
  Caddy(file, server, port) {
    const options = [
      "admin off",
      "skip_install_trust",
      "auto_https disable_redirects",
      "default_bind 127.0.0.1",
    ];
    file("Caddyfile", `{\n${options.join("\n")}\n}\nimport ${root}deploy/Caddyfile\n`);
    const env = {
      LATCH_DOMAIN: `localhost:${port}`,
      LATCH_GAME_UPSTREAM: server.game,
      LATCH_ADMIN_UPSTREAM: server.admin,
    };
    return { command: ["caddy", "run"], env };
  },

  nginx(file, server, port) {
    const site = sample("nginx.conf", server, {
      "listen 443": `listen 127.0.0.1:${port}`,
      "/etc/letsencrypt/\\S+\\.pem": certificate(file),
    });
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    const main = `daemon off; master_process off; pid nginx.pid; events {}
      http { access_log off; ${folders.map((name) => `${name}_temp_path .;`).join(" ")} ${site} }`;
    return { command: ["nginx", "-e", "stderr", "-p", file(""), "-c", file("nginx.conf", main)] };
  },

  HAProxy(file, server, port) {
    const site = sample("haproxy.cfg", server, {
      "bind :443": `bind 127.0.0.1:${port}`,
      "/etc/haproxy/\\S+\\.pem": certificate(file),
    });
    return { command: ["haproxy", "-db", "-n", "100", "-f", file("haproxy.cfg", site)] };
  },
};

/** The demo behind a proxy. `game(address, options)` opens a socket from that loopback address. */
export async function startBehind(t, configure, flags = []) {
  const port = await freePort();
  const origin = `https://localhost:${port}`;
  const server = await startServer(t, {
    flags: ["--demo", "--public-url", origin, "--trusted-proxies", "127.0.0.1", ...flags],
  });
  const file = scratchFolder(t);
  const { command, env } = configure(file, server, port);
  const proxy = spawn(command[0], command.slice(1), {
    cwd: file(""),
    env: { HOME: file(""), PATH: `${process.env.PATH}:/usr/sbin`, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  proxy.stderr.on("data", (text) => {
    log += text;
  });
  const closed = once(proxy, "close");
  // No sooner, or a page that is still open would see its streams cut.
  server.exited.then(() => proxy.kill("SIGKILL"));
  t.after(() => closed);

  const game = (localAddress, { path = "/game", ...options } = {}) =>
    connect(`wss://localhost:${port}${path}`, { ...from(localAddress), ...options });
  await eventually(() => {
    assert.equal(proxy.exitCode, null, log);
    return game("127.0.0.9").then(
      (client) => client.close(),
      () => false,
    );
  }, "the proxy to answer");
  return { server, game, origin };
}

/** Options for a TLS connection from a loopback address. */
export const from = (localAddress) => ({ rejectUnauthorized: false, family: 4, localAddress });
