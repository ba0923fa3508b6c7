import type { ServerMessage } from "../protocol.js";
import { Budget } from "./budget.js";
import { fieldsOf, type KnownRoom, listOf, Memory } from "./memory.js";
import { type Fields, Pages } from "./pages.js";
import { Phrases } from "./phrases.js";
import { Reader, refuse } from "./reader.js";

const TEXTS = 1;
const MESSAGE = 2;
const POSES = 3;
const VIEW = 4;

const PITCHES = 181;

/** What a socket has once its first binary frame has come. */
interface Compact {
  phrases: Phrases;
  reasons: string[];
  memory: Memory;
}

/** Turns one socket's frames, of either wire, into whole messages. docs/wire.md has the format. */
export class Decoder {
  readonly #budget = new Budget();
  #compact?: Compact;

  constructor(private readonly pages = new Pages()) {}

  /** The server has sent a binary frame, and so takes binary moves. */
  get compact() {
    return this.#compact !== undefined;
  }

  /** If it throws, the decoder is of no more use. */
  read(frame: string | Uint8Array): ServerMessage[] {
    this.#budget.renew();
    const messages: (Fields | undefined)[] = [];
    if (typeof frame === "string") {
      for (const page of parseText(frame)) messages.push(this.#addPage(page));
    } else {
      for (const reader = new Reader(frame); !reader.done; ) messages.push(this.#record(reader));
    }
    return messages.filter(Boolean) as unknown as ServerMessage[];
  }

  #record(reader: Reader): Fields | undefined {
    const kind = reader.byte();
    const compact = this.#compact;
    if (!compact) return kind === TEXTS ? void this.#begin(reader) : refuse("no phrases came");
    if (kind === MESSAGE) return this.#addPage(JSON.parse(compact.phrases.expand(reader.bytes())));
    if (kind === POSES) return readPoses(reader, compact.memory.room(reader.uint()));
    if (kind === VIEW) return readView(reader, compact);
    return refuse(`a record of kind ${kind} does not belong`);
  }

  #begin(reader: Reader) {
    const texts = fieldsOf(JSON.parse(new Phrases([], this.#budget).expand(reader.bytes())));
    this.#compact = {
      phrases: new Phrases(stringsOf(texts.phrases), this.#budget),
      reasons: stringsOf(texts.reasons),
      memory: new Memory(this.#budget),
    };
  }

  #addPage(page: unknown): Fields | undefined {
    const message = this.pages.add(fieldsOf(page));
    if (message) this.#compact?.memory.complete(message);
    return message;
  }
}

function parseText(frame: string): unknown[] {
  try {
    return listOf(JSON.parse(frame).messages);
  } catch {
    return refuse("what answers there is not a Latch game port");
  }
}

const stringsOf = (list: unknown) =>
  listOf(list).map((text) => (typeof text === "string" ? text : refuse("a text is missing")));

const playerOf = (room: KnownRoom, handle: number) =>
  room.players.get(handle) ?? refuse("a player is unknown");

function readPoses(reader: Reader, room: KnownRoom): Fields {
  const poses = [];
  let [x, y, z] = [0, 0, 0];
  for (let count = reader.uint(); count > 0; count--) {
    const head = reader.uint();
    x += reader.int();
    z += reader.int();
    if (head & 1) y += reader.int();
    const player = playerOf(room, head >>> 1);
    poses.push({ player, pos: [x / 100, y / 100, z / 100], look: direction(reader.u16()) });
  }
  return { type: "poses", room: room.id, poses };
}

function direction(look: number): number[] {
  const yaw = (Math.floor(look / PITCHES) * Math.PI) / 180;
  const pitch = (((look % PITCHES) - 90) * Math.PI) / 180;
  const exact = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  // Adding 0 turns -0 into 0, which atan2 tells apart.
  return exact.map((part) => Math.round(part * 1000) / 1000 + 0);
}

function readView(reader: Reader, { phrases, reasons, memory }: Compact): Fields {
  const room = memory.room(reader.uint());
  const handle = reader.uint();
  const player = handle === 0 ? undefined : playerOf(room, handle);
  const focus = reader.uint();

  const texts: string[] = [];
  const near: Fields[] = [];
  for (let count = reader.uint(); count > 0; count--) {
    const source = reader.uint();
    const text = source
      ? memory.recall(player, "view", source - 1)
      : phrases.expand(reader.bytes());
    const { reason: _replaced, ...entry } = fieldsOf(JSON.parse(text));
    const status = reader.uint();
    entry.visible = (status & 1) !== 0;
    entry.usable = (status & 2) !== 0;
    if (status >>> 2) entry.reason = reasons[status >>> 2] ?? refuse("a reason is unknown");
    texts.push(text);
    near.push(entry);
  }
  memory.keep(player, "view", texts);
  if (player !== undefined) room.hosted.add(player);
  return {
    type: "view",
    room: room.id,
    ...(player !== undefined && { for_player: player }),
    focus: focus ? (near[focus - 1]?.object ?? refuse("the focus is not in the view")) : null,
    near,
  };
}
