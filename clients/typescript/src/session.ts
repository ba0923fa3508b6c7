import { Connection, type Status } from "./connection.js";
import { ContentCache } from "./content.js";
import type { Emitter } from "./emitter.js";
import { LatchError } from "./error.js";
import { Members } from "./members.js";
import { type LatchOptions, type Settings, withDefaults } from "./options.js";
import type { LatchPlayer } from "./player.js";
import type { ServerMessage, ServerReply, ServerRoom } from "./protocol.js";
import { type Announce, LatchRoom, type SharedEvents } from "./room.js";

/** The key of a client's one player, whose messages name nobody. */
export const SELF = undefined;

/** What one connection knows, and who hears each message: a client's player, or a host's many. */
export class Session {
  readonly settings: Settings;
  readonly connection: Connection;
  readonly cache: ContentCache;
  readonly rooms = new Map<string, LatchRoom>();
  readonly players = new Map<string | undefined, LatchPlayer>();
  /** Who the server says that the connection is. */
  identity = "";

  readonly #members = new Map<string, Members>();
  readonly #unsettled = new Set<LatchPlayer>();

  constructor(
    options: LatchOptions,
    private readonly host?: Emitter<SharedEvents>,
  ) {
    this.settings = withDefaults(options);
    this.cache = new ContentCache(options.savedContent);
    this.connection = new Connection(this.settings, {
      received: (message) => this.#receive(message),
      frameEnded: () => this.#settle(),
      contentDigest: () => this.cache.digest,
      greeted: (hello) => this.#greet(hello),
      statusChanged: (status, error) => this.#changeStatus(status, error),
    });
  }

  /** Moves a player's ears from one room to another. A room that nobody hears is forgotten. */
  listen(player: LatchPlayer, from: string | undefined, to: string | undefined) {
    if (from === to) return;
    if (to && !this.#members.has(to)) this.#members.set(to, new Members());
    this.membersOf(to)?.add(player);
    if (!from) return;
    const members = this.#members.get(from);
    members?.delete(player);
    if (members?.size) return;
    this.#members.delete(from);
    this.rooms.delete(from);
  }

  membersOf(room: string | undefined): Members | undefined {
    return this.#members.get(room ?? "");
  }

  /** Has the player's handles brought up to date once the whole frame is applied. */
  touch(player: LatchPlayer) {
    this.#unsettled.add(player);
  }

  #settle() {
    for (const player of this.#unsettled) player.settle();
    this.#unsettled.clear();
  }

  #announcer(hearers: LatchPlayer[] | Members): Announce {
    return (name, ...values) => {
      this.host?.emit(name, ...values);
      const players = hearers instanceof Members ? hearers.listeningTo(name) : hearers;
      for (const player of players) (player as Emitter<SharedEvents>).emit(name, ...values);
    };
  }

  #greet(hello: ServerReply) {
    const role = this.host ? "host" : "player";
    if (hello.role !== role) {
      const message = `This needs a ${role}'s token, and was given a ${hello.role}'s.`;
      return this.connection.close(new LatchError("forbidden", message));
    }
    this.identity = hello.player ?? "";
    for (const player of this.players.values()) player.rejoin();
  }

  #changeStatus(status: Status, error?: LatchError) {
    const players = [...this.players.values()];
    for (const player of players) player.connectionChanged(status);
    this.#announcer(players)("status", status, error);
  }

  #receive(message: ServerMessage) {
    // These are strings in the released types, whether or not the server names an object.
    if (message.type === "use" || message.type === "container") message.object ??= "";
    const owner = "for_player" in message ? message.for_player : SELF;
    const player = this.players.get(owner);
    const room = "room" in message ? message.room : undefined;
    const members = this.membersOf(room);
    const announce = this.#announcer(player ? [player] : (owner === SELF && members) || []);
    if (message.type === "content") {
      this.cache.apply(message, () => announce("message", message));
      return this.#announcer([...this.players.values()])("content", this.cache.content);
    }
    announce("message", message);

    if (message.type === "room") return this.#startSnapshot(message, player);
    if (message.type === "cue") return announce("cue", message);
    const mirror = this.rooms.get(room ?? "");
    for (const object of mirror?.objectsChangedBy(message) ?? []) {
      for (const viewer of members?.viewing(object) ?? []) this.touch(viewer);
    }
    mirror?.apply(message, announce);

    const addressee =
      message.type === "use" && this.host ? this.players.get(message.player) : player;
    addressee?.receive(message);
  }

  #startSnapshot(message: ServerRoom, newcomer: LatchPlayer | undefined) {
    const room = new LatchRoom(message.room, message.layout, message.rules);
    this.rooms.set(room.id, room);
    this.host?.emit("room", room);
    for (const player of [...(this.membersOf(room.id)?.all ?? []), newcomer])
      player?.enter(room.id);
  }
}
