import type { Status } from "./connection.js";
import type { Content } from "./content.js";
import { Emitter } from "./emitter.js";
import { ignorable, LatchError } from "./error.js";
import type { LatchOptions } from "./options.js";
import { LatchPlayer } from "./player.js";
import type { ClientAct } from "./protocol.js";
import type { LatchRoom, SharedEvents } from "./room.js";
import { Session } from "./session.js";

/** A trusted game server's one connection, for many players in many rooms. */
export class LatchHost extends Emitter<SharedEvents> {
  readonly #session: Session;

  constructor(options: Omit<LatchOptions, "guest" | "linkGuest">) {
    super();
    this.#session = new Session(options, this);
  }

  get status(): Status {
    return this.#session.connection.status;
  }
  get content(): Content {
    return this.#session.cache.content;
  }
  /** The rooms that its players are in. */
  get rooms(): ReadonlyMap<string, LatchRoom> {
    return this.#session.rooms;
  }
  get serverNowMs(): number {
    return this.#session.connection.serverNowMs;
  }

  /** The content as text, to pass as `savedContent` in a later run. An older server's is undefined. */
  exportContent(): string | undefined {
    return this.#session.cache.export();
  }

  connect(): Promise<void> {
    return this.#session.connection.connect();
  }

  disconnect() {
    this.#session.connection.close();
  }

  /** The same object for the same id, until `remove`. Listen to it, then `join` it to a room. */
  player(id: string): LatchPlayer {
    return this.#session.players.get(id) ?? new LatchPlayer(this.#session, id);
  }

  /** Takes the player out of their room, and forgets them. */
  async remove(id: string): Promise<void> {
    const player = this.#session.players.get(id);
    try {
      if (player?.mayBeJoined) await player.leave();
    } finally {
      if (!player?.room) this.#session.players.delete(id);
    }
  }

  /**
   * Applies actions that need no player. They take no idempotency key, so they are never sent
   * twice: a lost socket rejects with `disconnected`.
   */
  act(
    room: string,
    actions: ClientAct["actions"],
    object?: string,
    options: Pick<ClientAct, "ref"> = {},
  ): Promise<void> {
    const { ref } = options;
    const promise = new Promise<void>((resolve, reject) => {
      this.#session.connection.request({ type: "act", room, actions, object, ref }, (result) =>
        result instanceof LatchError ? reject(result) : resolve(),
      );
    });
    return ignorable(promise);
  }
}
