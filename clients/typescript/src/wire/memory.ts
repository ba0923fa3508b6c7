import type { Budget } from "./budget.js";
import { type Fields, isFields } from "./pages.js";
import { refuse } from "./reader.js";

/** The list that each of these messages may take from the last of its type. */
const LISTS = new Map([
  ["inventory", "instances"],
  ["container", "instances"],
  ["menu", "rows"],
]);

export class KnownRoom {
  /** Ids by handle. The server hands out the same handles again, so this stays small. */
  readonly players = new Map<unknown, unknown>();
  /** By id. */
  readonly objects = new Map<unknown, string>();

  constructor(
    readonly id: unknown,
    readonly handle: unknown,
    /** Those of a host's players who are there. */
    readonly hosted: Set<unknown>,
  ) {}
}

/**
 * What came earlier on a compact socket, and may be referred to. Values are kept as JSON text and
 * parsed for each use, so no two messages share anything, and a game may change what it is given.
 */
export class Memory {
  readonly #rooms = new Map<unknown, KnownRoom>();
  readonly #roomsByHandle = new Map<unknown, KnownRoom>();
  /** By `for_player`, and then by the type of the message. */
  readonly #lists = new Map<unknown, Map<unknown, string[]>>();

  constructor(private readonly budget: Budget) {}

  room(handle: number): KnownRoom {
    return this.#roomsByHandle.get(handle) ?? refuse("a room is unknown");
  }

  /** One element of the list in that player's last message of that type. */
  recall(player: unknown, type: unknown, place: number): string {
    const text = this.#lists.get(player)?.get(type)?.[place] ?? refuse("an element is unknown");
    this.budget.spend(text.length);
    return text;
  }

  keep(player: unknown, type: unknown, list: string[]) {
    this.#lists.set(player, (this.#lists.get(player) ?? new Map()).set(type, list));
  }

  /** Makes a message, whose pages are joined, what the JSON wire would have sent, and notes it. */
  complete(message: Fields) {
    const { type, for_player: player } = message;
    if (type === "room") this.#startRoom(message);
    const room = this.#rooms.get(message.room);
    const list = LISTS.get(type as string);
    if (list) this.#completeList(message, list);
    else if (type === "objects") this.#completeObjects(message, room);
    else if (type === "players") notePlayers(message, room);
    else if (type === "view") this.keep(player, type, listOf(message.near).map(textOf));

    if (player === undefined) return;
    // A join's reply, or a travel's correction: only a player who is there is told of a room.
    if (type !== "left") return void room?.hosted.add(player);
    if (message.cause !== "travel") this.#lists.delete(player);
    if (room?.hosted.delete(player) && room.hosted.size === 0) this.#forget(room);
  }

  #startRoom(message: Fields) {
    const before = this.#rooms.get(message.room);
    const room = new KnownRoom(message.room, message.handle, before?.hosted ?? new Set());
    delete message.handle;
    this.#forget(before);
    this.#forget(this.#roomsByHandle.get(room.handle));
    this.#rooms.set(room.id, room);
    this.#roomsByHandle.set(room.handle, room);
  }

  #forget(room: KnownRoom | undefined) {
    if (!room) return;
    this.#rooms.delete(room.id);
    this.#roomsByHandle.delete(room.handle);
  }

  #completeObjects(message: Fields, room: KnownRoom | undefined) {
    for (const id of listOf(message.removed)) room?.objects.delete(id);
    message.set = listOf(message.set).map((value) => {
      const sent = fieldsOf(value);
      const object = "interactable" in sent ? sent : this.#changed(room, sent);
      room?.objects.set(object.id, textOf(object));
      return object;
    });
  }

  #changed(room: KnownRoom | undefined, changes: Fields): Fields {
    const before = room?.objects.get(changes.id) ?? refuse("an object is unknown");
    this.budget.spend(before.length);
    const object = { ...JSON.parse(before), ...changes };
    for (const [name, value] of Object.entries(changes)) {
      if (value === null && name !== "state") delete object[name];
    }
    return object;
  }

  #completeList(message: Fields, name: string) {
    const { type, for_player: player } = message;
    const texts: string[] = [];
    for (const element of listOf(message[name])) {
      if (!Array.isArray(element)) {
        texts.push(textOf(element));
        continue;
      }
      const whole = element.every((number) => Number.isInteger(number) && number >= 0);
      if (!whole || element.length !== 2) refuse("a run of elements is malformed");
      const [first, count] = element;
      for (let taken = 0; taken < count; taken++) {
        texts.push(this.recall(player, type, first + taken));
      }
    }
    this.keep(player, type, texts);
    message[name] = JSON.parse(`[${texts}]`);
  }
}

function notePlayers(message: Fields, room: KnownRoom | undefined) {
  for (const joined of listOf(message.joined).map(fieldsOf)) {
    room?.players.set(joined.handle, joined.player);
    delete joined.handle;
  }
}

export const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : refuse("a list is missing");

export const fieldsOf = (value: unknown): Fields =>
  isFields(value) ? value : refuse("an object is missing");

const textOf = (value: unknown) => JSON.stringify(fieldsOf(value));
