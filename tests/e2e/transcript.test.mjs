// Replays conversations that were recorded from earlier versions. The server may say more than it
// did then, in new messages or new fields, but never less. Those of one type keep their order.
//
// A transcript's first line is its content pack. Each other line has a `client`, and what it `sent`
// or `heard`. "$1" stands for a value that the server makes up, the same one each time.
// Never edit a transcript: if the protocol grows, add another.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { makeToken, startServer } from "../support/server.mjs";

const folder = new URL("transcripts/", import.meta.url);
const isPlaceholder = (value) => typeof value === "string" && /^\$\d+$/.test(value);

/** `known` with what the match adds to it, or null. A list of things may be in any order. */
function match(recorded, actual, known) {
  if (isPlaceholder(recorded))
    return actual !== undefined && (known[recorded] ?? actual) === actual
      ? { ...known, [recorded]: actual }
      : null;
  if (typeof recorded !== "object" || !recorded || !actual)
    return recorded === actual ? known : null;
  if (Array.isArray(recorded) && recorded.length !== actual.length) return null;
  const unordered = Array.isArray(recorded) && typeof recorded[0] !== "number";
  let found = known;
  for (const [key, value] of Object.entries(recorded)) {
    const candidates = unordered ? actual : [actual[key]];
    found &&= candidates.map((candidate) => match(value, candidate, found)).find(Boolean) ?? null;
  }
  return found;
}

for (const name of readdirSync(folder)) {
  test(`the server still answers ${name}`, async (t) => {
    const text = readFileSync(new URL(name, folder), "utf8");
    const [content, ...lines] = text.trim().split("\n").map(JSON.parse);
    const server = await startServer(t, { content });
    const clients = {};
    let known = {};

    for (const { client: who, sent, claims, heard } of lines) {
      clients[who] ??= await server.connect();
      const client = clients[who];
      if (sent) {
        const message = { ...sent, ...(claims && { token: await makeToken(claims) }) };
        client.socket.send(JSON.stringify(message, (_, v) => (isPlaceholder(v) ? known[v] : v)));
        continue;
      }
      const what = `${who} to hear ${JSON.stringify(heard)}`;
      const message = await client.until(
        () => client.messages.find((candidate) => match(heard, candidate, known)),
        what,
      );
      known = match(heard, message, known);
      const at = client.messages.indexOf(message);
      client.messages = client.messages.filter(({ type }, i) => i > at || type !== message.type);
    }
    assert.ok(Object.keys(known).length > 0);
  });
}
