// The admin port as browsers and backends use it: cookies, event streams and raw sockets.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { adminKey } from "./server.mjs";
import { within } from "./wait.mjs";

/** The smallest PNG: one pixel. */
export const png = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const give = (item, count = 1) => ({ actions: [{ type: "give", item, count }] });

/** Asserts the status and reason of an answer, or a promise of one, and returns its body. */
export async function refused(answer, status, reason) {
  const { status: got, body, text } = await answer;
  assert.deepEqual([got, body.reason], [status, reason], text);
  return body;
}

/** Signs in at /session or /setup. The result's http() sends its cookie and its CSRF token. */
export async function signIn(server, credentials, path = "/session") {
  const answer = await server.http("POST", path, credentials, { key: null });
  assert.equal(answer.status, 200, answer.text);
  const setCookie = answer.headers.get("set-cookie");
  const cookie = setCookie.split(";")[0];
  const http = (method, route, body, headers) =>
    server.http(method, route, body, {
      key: null,
      headers: { cookie, "x-csrf-token": answer.body.csrf, ...headers },
    });
  return { ...answer.body, setCookie, cookie, http };
}

/** A request with headers that fetch() will not send. Resolves to Node's response, unread. */
export async function plainRequest(server, path, { body, ...options } = {}) {
  const sent = request(`${server.adminUrl}${path}`, { agent: false, ...options });
  sent.on("error", () => {}).end(body);
  const [response] = await within(once(sent, "response"), path);
  return response;
}

export async function textOf(response) {
  return Buffer.concat(await response.toArray()).toString();
}

/** A socket that has sent `text`. Its `received` grows with what comes back. */
export async function rawSocket(server, text) {
  const { hostname, port } = new URL(server.adminUrl);
  const socket = connect(port, hostname);
  socket.received = "";
  socket.on("error", () => {});
  socket.on("data", (bytes) => {
    socket.received += bytes;
  });
  await once(socket, "connect");
  socket.write(text);
  return socket;
}

/** Opens a text/event-stream under /api/v1. */
export async function openStream(server, path, { key = adminKey, headers } = {}) {
  const response = await plainRequest(server, `/api/v1${path}`, {
    headers: { authorization: `Bearer ${key}`, accept: "text/event-stream", ...headers },
  });
  assert.equal(response.statusCode, 200);
  assert.equal(response.headers["content-type"], "text/event-stream");

  const changes = new EventEmitter();
  const stream = {
    response,
    entries: [],
    lastId: undefined,
    ended: new Promise((resolve) => response.once("close", resolve)),
    close: () => response.destroy(),
    /** Waits until `check` gives something true for the entries so far, and returns that. */
    until(check) {
      const wait = async () => {
        while (!check(stream.entries)) await once(changes, "change");
        return check(stream.entries);
      };
      return within(wait(), `${path}: ${check}`);
    },
    find: (matches) => stream.until((entries) => entries.find(matches)),
  };

  let rest = "";
  response.setEncoding("utf8").on("error", () => {});
  response.on("data", (text) => {
    const blocks = (rest + text).split("\n\n");
    rest = blocks.pop();
    for (const line of blocks.flatMap((block) => block.split("\n"))) {
      if (line.startsWith("id: ")) stream.lastId = line.slice(4);
      if (line.startsWith("data: ")) stream.entries.push(JSON.parse(line.slice(6)));
    }
    changes.emit("change");
  });
  return stream;
}

/** Every entry of a list, a page at a time. `path` has a query already. */
export async function allPages(server, path) {
  const entries = [];
  for (let page; page?.next !== null; entries.push(...page.data))
    page = await server.must("GET", page ? `${path}&after=${encodeURIComponent(page.next)}` : path);
  return entries;
}
