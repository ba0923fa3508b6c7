// The other end of the compact wire, for tests: it makes the server's frames and reads moves.

import { readFileSync } from "node:fs";
import { dice } from "../soak/market.mjs";

const path = new URL("../../schema/wire-vectors.json", import.meta.url);
export const vectors = JSON.parse(readFileSync(path, "utf8"));

/** A case's frames, from the start of its socket. */
export function framesOf({ after, frames }) {
  const before = vectors.cases.find(({ name }) => name === after);
  return after ? [...framesOf(before), ...frames] : frames;
}

export const fromHex = (hex) => new Uint8Array(Buffer.from(hex.replaceAll(" ", ""), "hex"));

/** As a socket would give it. */
export const frameData = ({ text, hex }) => (text ? JSON.stringify(text) : fromHex(hex));

const uint = (value) =>
  value < 128 ? [value] : [(value % 128) + 128, ...uint(Math.floor(value / 128))];

function json(text) {
  const parts = text.replaceAll("'", '"').split(/<(\d+)>/);
  const phrase = (number) => (number < 31 ? [number] : [31, number - 31]);
  const bytes = Buffer.concat(parts.map((part, at) => Buffer.from(at % 2 ? phrase(+part) : part)));
  return Buffer.concat([Buffer.from(uint(bytes.length)), bytes]);
}

function field(word) {
  if (word.startsWith("`")) return json(word.slice(1, -1));
  if (word.startsWith("0x")) return fromHex(word.slice(2));
  if (word.startsWith("u16:")) return [word.slice(4) % 256, word.slice(4) >> 8];
  if (/^[+-]/.test(word)) return uint(word < 0 ? -2 * word - 1 : 2 * word);
  return uint(Number(word));
}

/** The hex of a frame in the notation of the vectors' `is`, with a space between fields. */
export const assemble = (notation) =>
  (notation.match(/`[^`]*`|\S+/g) ?? [])
    .map((word) => Buffer.from(field(word)).toString("hex"))
    .join(" ");

/** The messages that a binary frame from a client stands for. */
export function readMoves(bytes, fromHost) {
  let at = 0;
  const skip = (size) => {
    at += size;
    return at - size;
  };
  const readUint = () => {
    const byte = bytes.readUInt8(skip(1));
    return byte < 128 ? byte : byte - 128 + 128 * readUint();
  };
  const doubles = () => [0, 1, 2].map(() => bytes.readDoubleLE(skip(8)));
  const moves = [];
  while (at < bytes.length) {
    const flags = bytes.readUInt8(skip(1)) - 16;
    if (flags < 0 || flags > 7) throw new Error(`Not moves: ${bytes.toString("hex")}`);
    const move = { type: "move" };
    if (fromHost) move.player = bytes.toString("utf8", skip(readUint()), at);
    move.pos = doubles();
    if (flags & 1) move.look = [0, 1, 2].map(() => bytes.readFloatLE(skip(4)));
    if (flags & 2) move.camera = doubles();
    if (flags & 4) move.epoch = readUint();
    moves.push(move);
  }
  return moves;
}

const ODD_BYTES = [0, 1, 2, 3, 4, 31, 0x22, 0x5b, 0x7b, 0x7f, 0x80, 0xff];
const ODD_FIELDS = ["0", "1", "2", "5", "200", "4294967295", "+1", "0xffffffff7f", "`{}`"];
const ODD_VALUES = ["null", "-1", "1e999", "[]", "[[0,9]]", "[null]", "{}", "'__proto__'", "'r'"];

/** Replaces one of the matches, if there is any. */
function replaceOne(roll, text, pattern, values) {
  const match = roll.among([...text.matchAll(pattern)]);
  if (!match) return text;
  return (
    text.slice(0, match.index) + roll.among(values) + text.slice(match.index + match[0].length)
  );
}

/** Changed bytes seldom get past a json's length, so most changes are made to the notation. */
function mutate(roll, { is, hex }) {
  const value = /(?<=':)(?:'\w*'|[\d.-]+|true|null|\[[^[\]`]*\]|\{[^{}`]*\})/g;
  const key = /'\w+'(?=:)/g;
  const word = /(?<=^| )[+-]?\d+(?= |$)/g;
  const way = roll(6);
  if (way < 2) return assemble(replaceOne(roll, is, value, ODD_VALUES));
  if (way < 3) return assemble(replaceOne(roll, is, key, ["'__proto__'", "'more'", "'x'"]));
  if (way < 4) return assemble(replaceOne(roll, is, word, ODD_FIELDS));
  const bytes = [...fromHex(hex)];
  const added = Array.from({ length: roll(3) }, () =>
    roll(2) ? roll.among(ODD_BYTES) : roll(256),
  );
  bytes.splice(roll(bytes.length), roll(8) ? roll(3) : Infinity, ...added);
  return Buffer.from(bytes).toString("hex");
}

/** The frames of so many sockets: each time those of a case, with one or two spoilt. */
export function* mutants(count, seed = Number(process.env.SEED ?? 1)) {
  const roll = dice(seed);
  for (let made = 0; made < count; made++) {
    const frames = framesOf(roll.among(vectors.cases));
    const spoilt = [frames.length - 1 - roll(2), roll(4 * frames.length)];
    yield frames.map(({ text, ...frame }, at) =>
      text ? { text } : { hex: spoilt.includes(at) ? mutate(roll, frame) : frame.hex },
    );
  }
}
