// The decoder on frames that no server is needed for, and the lint.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scratchFolder } from "../../support/folder.mjs";
import { assemble, framesOf, mutants, vectors } from "../frames.mjs";
import { runScript } from "./support.mjs";

async function decode(t, given) {
  const file = scratchFolder(t);
  const paths = [file("given.json", JSON.stringify(given)), file("made.json")];
  await runScript("decode", paths, { allowed: /Exponent too high/ });
  return JSON.parse(readFileSync(paths[1], "utf8"));
}

test("every script compiles, with untyped declarations and other warnings as errors", async () => {
  assert.match(await runScript("lint"), /compiled \d\d/);
});

test("the test vectors", async (t) => {
  const sockets = vectors.cases.map(framesOf);
  const made = await decode(t, { sockets, moves: vectors.moves.map(({ moves }) => moves) });
  for (const [at, frames] of sockets.entries()) {
    const got = made.sockets[at].map(({ messages, fault }) => [messages, fault !== ""]);
    const wanted = frames.map(({ messages = [], refused = false }) => [messages, refused]);
    const { name } = vectors.cases[at];
    assert.deepEqual({ [name]: got }, { [name]: wanted });
  }
  assert.deepEqual(
    made.moves,
    vectors.moves.map(({ hex }) => hex.replaceAll(" ", "")),
  );
});

test("spoilt frames are read or refused, and stop no script", async (t) => {
  const { sockets } = await decode(t, { sockets: [...mutants(3000)] });
  const refused = sockets.filter((frames) => frames.at(-1).fault).length;
  assert.ok(refused > 1000 && refused < 2900, `${refused} were refused`);
});

test("a list cannot be doubled without end", async (t) => {
  const inventory = (instances) => `2 \`${JSON.stringify({ type: "inventory", instances })}\``;
  const records = [inventory([{ text: "x".repeat(100_000) }])];
  for (let size = 1; size < 2 ** 20; size *= 2) records.push(inventory(Array(2).fill([0, size])));
  const frames = [
    ...framesOf({ after: "the texts", frames: [] }),
    { hex: assemble(records.join(" ")) },
  ];
  const { sockets } = await decode(t, { sockets: [frames] });
  assert.equal(sockets[0].at(-1).fault, "a frame stands for too much");
});

test("any text that a player types is written as JSON", async (t) => {
  const echo = ["\u0001\u000b\u001f\n", "\\v\\\u000b\\\\v", '"é😀"'];
  assert.deepEqual((await decode(t, { echo })).echo, echo);
});
