import type {
  AnyInput,
  Input,
  Outcome,
  Params,
  Phase,
  ServerUse,
  Target,
  Validation,
} from "./protocol.js";

export interface KeyOptions {
  /** By default a new one. Give your own to make a retry safe across your own restart. */
  idempotencyKey?: string;
}

export interface AskOptions extends KeyOptions {
  /** The answers to the `ask` of the row, the choice or the item's use. */
  params?: Params;
}

export interface ItemOptions extends AskOptions {
  target?: Target;
}

export interface PressOptions extends AskOptions {
  /**
   * Starts the use here and now, and rolls it back if the server refuses. With a `state`, the
   * handle also shows that state until the use commits or ends.
   */
  optimistic?: boolean | { state: string };
  /** Hosts only: which checks to skip. */
  validation?: Validation;
}

export interface InteractOptions extends PressOptions {
  /** By default that of the option's row, or else `interact`. */
  input?: Input;
}

export interface MenuPressOptions extends PressOptions {
  /** `menu` presses an option of a menu that need not be open. */
  input?: AnyInput;
}

/** The player's running of one option, or a held use of an item. Every one that starts finishes. */
export class Use {
  /** Unknown while the use is only predicted. */
  id?: string;
  phase: Phase = "started";
  /** Whether it has taken effect. */
  committed = false;
  outcome?: Outcome;
  /** Why it ended early: the server's cause, the reason for a refusal, or `disconnected`. */
  cause?: string;
  /** All that the server has said of it: `spot`, `payload`, `duration_ms` and so on. */
  details: Partial<ServerUse> = {};
  /** Never rejects. */
  readonly finished: Promise<Use>;

  /** @internal */
  predictedState?: string;
  /** @internal */
  resolve: (use: Use) => void = () => {};
  /** @internal */
  actingSinceMs?: number;
  /** @internal */
  endedMs?: number;

  constructor(
    /** Empty for one of the player's own options, and for an item's use. */
    readonly object: string,
    readonly option: string,
    private readonly serverNowMs: () => number,
  ) {
    this.finished = new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  /** It is being shown, but the server has not agreed yet. */
  get predicted() {
    return this.id === undefined && this.phase !== "finished";
  }

  /** How full a hold's bar is, from 0 to 1. A channel has no known end, and stays at 0. */
  get progress(): number {
    if (this.outcome === "completed" || this.phase === "open") return 1;
    const durationMs = this.details.duration_ms;
    if (!durationMs || this.actingSinceMs === undefined) return 0;
    const elapsedMs = (this.endedMs ?? this.serverNowMs()) - this.actingSinceMs;
    return Math.min(1, Math.max(0, elapsedMs / durationMs));
  }
}
