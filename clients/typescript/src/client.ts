import type { Status } from "./connection.js";
import type { LatchOptions } from "./options.js";
import { LatchPlayer } from "./player.js";
import { SELF, Session } from "./session.js";

/** One player's own connection. */
export class LatchClient extends LatchPlayer {
  constructor(options: LatchOptions) {
    super(new Session(options), SELF);
  }

  get status(): Status {
    return this.session.connection.status;
  }

  /** Keep it, and pass it as `token` next time, for a guest to come back as the same player. */
  get guestToken(): string | undefined {
    return this.session.connection.guestToken;
  }

  /** The server's clock, for the `acting_since_ms` of other players' uses. */
  get serverNowMs(): number {
    return this.session.connection.serverNowMs;
  }

  /** The content as text, to pass as `savedContent` in a later run. An older server's is undefined. */
  exportContent(): string | undefined {
    return this.session.cache.export();
  }

  /** Logs in without joining a room. */
  connect(): Promise<void> {
    return this.session.connection.connect();
  }

  /** The server keeps the player's place for `rejoin_ms`; `leave()` first to give it up. */
  disconnect() {
    this.session.connection.close();
  }
}
