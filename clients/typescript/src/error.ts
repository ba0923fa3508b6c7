import type { Detail, Reason, ServerClosing, ServerReply } from "./protocol.js";

/** After `timeout` and `disconnected`, the request may or may not have taken effect. */
export type ErrorReason = Reason | ServerClosing["reason"] | "timeout" | "disconnected";

/** A refusal, or a request that got no answer. */
export class LatchError extends Error {
  override readonly name = "LatchError";
  /** The authored tag of the condition that failed. */
  readonly reasonTag?: string;
  readonly detail: Detail;
  /** What is wrong in the actions of a refused `act`. */
  readonly errors: NonNullable<ServerReply["errors"]>;
  /** The type of the message that failed. */
  request?: string;
  /** Send the same request with this key to learn its outcome, with no second effect. */
  idempotencyKey?: string;

  constructor(
    readonly reason: ErrorReason,
    message: string,
    reply?: ServerReply,
  ) {
    super(message);
    this.reasonTag = reply?.reason_tag;
    this.detail = reply?.detail ?? {};
    this.errors = reply?.errors ?? [];
    this.request = reply?.request;
  }

  static fromReply(reply: ServerReply) {
    return new LatchError(reply.reason ?? "bad_request", reply.message ?? "Refused.", reply);
  }
}

/** Refusals are ordinary in a game, so one that nobody awaits must not end the process. */
export function ignorable<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}
