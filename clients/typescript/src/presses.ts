import type { Connection } from "./connection.js";
import { LatchError } from "./error.js";
import type { ObjectHandle } from "./handle.js";
import type { LatchPlayer } from "./player.js";
import type { ClientInteract, ClientUseItem, ServerReply, ServerUse } from "./protocol.js";
import { type PressOptions, Use } from "./use.js";

type Request = ClientInteract | ClientUseItem;

interface Press {
  use: Use;
  /** Kept, since the object may be gone by the time that its use finishes. */
  handle: ObjectHandle | undefined;
  /** None if the use was started elsewhere: by the player's host, say. */
  message?: Request;
  awaitingReply: boolean;
  shown: boolean;
}

type Step = Pick<ServerUse, "phase" | "outcome" | "cause">;

/** Follows one player's presses, from prediction through the server's events to the end. */
export class Presses {
  readonly #live = new Set<Press>();
  #interacting = false;

  constructor(
    private readonly player: LatchPlayer,
    private readonly connection: Connection,
    /** A use that may have had something open is over. */
    private readonly ended: (use: Use) => void,
  ) {}

  get current(): Use | null {
    let latest: Use | null = null;
    for (const press of this.#live) if (press.shown) latest = press.use;
    return latest;
  }

  start(message: ClientInteract, optimistic: PressOptions["optimistic"]): Promise<Use> {
    const press = this.#add(message.object ?? "", message.option, message);
    const { use } = press;
    const promise = this.#send(press, message);
    if (optimistic && this.#live.has(press) && !this.current) {
      const row = this.player.rowFor(use.object, use.option);
      use.details = { duration_ms: row?.duration_ms };
      use.actingSinceMs = this.connection.serverNowMs;
      use.predictedState = optimistic === true ? undefined : optimistic.state;
      this.#advance(press, { phase: "started" });
      this.player.update();
    }
    return promise;
  }

  /** Resolves with null if the item's use is no hold: the server then starts no use. */
  startItem(message: ClientUseItem): Promise<Use | null> {
    const started = this.#send(this.#add("", "use", message), message);
    return started.then((use) => (use.id === undefined ? null : use));
  }

  receive(event: ServerUse) {
    const live = [...this.#live];
    const press =
      live.find(({ use }) => use.id === event.use) ??
      live.find(
        ({ use }) => !use.id && use.object === event.object && use.option === event.option,
      ) ??
      (event.phase === "finished" ? undefined : this.#add(event.object, event.option));
    if (!press) return;
    const { use } = press;
    use.id = event.use;
    use.details = { ...use.details, ...event };
    // A predicted bar keeps its head start, unless there is a walk to make first.
    if (event.phase === "moving") use.actingSinceMs = undefined;
    use.actingSinceMs ??= event.acting_since_ms;
    this.#advance(press, event);
  }

  /** The rest of their events will not come. Repeating a press's key asks how it turned out. */
  loseTrack(cause: string) {
    for (const press of [...this.#live]) {
      if (press.awaitingReply) continue;
      if (press.message && !press.use.committed) this.#ask(press, press.message, () => {});
      else this.#advance(press, { phase: "finished", cause });
    }
  }

  #add(object: string, option: string, message?: Request): Press {
    const use = new Use(object, option, () => this.connection.serverNowMs);
    const handle = this.player.handleFor(object);
    const press = { use, handle, message, awaitingReply: false, shown: false };
    this.#live.add(press);
    return press;
  }

  #send(press: Press, message: Request): Promise<Use> {
    const { handle } = press;
    return new Promise((resolve, reject) => {
      this.#ask(press, message, (error) => {
        if (!error) return resolve(press.use);
        reject(error);
        handle?.emit("refused", error);
        this.player.emit("refused", error);
      });
    });
  }

  #ask(press: Press, message: Request, done: (error?: LatchError) => void) {
    press.awaitingReply = true;
    this.connection.request(message, (result) => {
      press.awaitingReply = false;
      if (result instanceof LatchError) this.#rollBack(press, result);
      else this.#confirm(press, result);
      this.player.update();
      done(result instanceof LatchError ? result : undefined);
    });
  }

  #confirm(press: Press, reply: ServerReply) {
    if (reply.use === undefined && !press.shown) return void this.#live.delete(press);
    const original = [...this.#live].find((other) => other !== press && other.use.id === reply.use);
    if (original) {
      // The game repeated the key of a use that is still running.
      this.#live.delete(press);
      press.use = original.use;
      return;
    }
    const heard = press.use.id === reply.use;
    press.use.id = reply.use;
    if (reply.phase && (!heard || reply.replayed || reply.phase === "finished")) {
      this.#advance(press, { ...reply, phase: reply.phase });
    }
  }

  #rollBack(press: Press, error: LatchError) {
    if (press.shown) this.#advance(press, { phase: "finished", cause: error.reason });
    this.#live.delete(press);
  }

  #advance(press: Press, { phase, outcome, cause }: Step) {
    const { use } = press;
    if (!this.#live.has(press) || (press.shown && use.phase === phase)) return;
    press.shown = true;
    press.handle = this.player.handleFor(use.object) ?? press.handle;
    use.phase = phase;
    use.committed ||= phase === "committed" || phase === "open" || outcome === "completed";
    if (use.committed) use.predictedState = undefined;
    if (phase === "finished") {
      this.#live.delete(press);
      use.outcome = outcome ?? (use.committed ? "completed" : "cancelled");
      use.cause = cause;
      use.endedMs = this.connection.serverNowMs;
      use.resolve(use);
      if (use.id !== undefined) this.ended(use);
    } else {
      this.#tellInteracting();
    }
    press.handle?.emit("phase", use);
    this.player.emit("phase", use);
    if (phase === "finished" && use.outcome === "cancelled") press.handle?.emit("interrupted", use);
    this.#tellInteracting();
  }

  #tellInteracting() {
    const interacting = this.current !== null;
    if (interacting === this.#interacting) return;
    this.#interacting = interacting;
    this.player.emit("interacting", interacting);
  }
}
