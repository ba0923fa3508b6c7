import { type ErrorReason, ignorable, LatchError } from "./error.js";
import type { Settings } from "./options.js";
import type {
  ClientHello,
  ClientMessage,
  ClientMove,
  ServerMessage,
  ServerReply,
} from "./protocol.js";
import { Wire } from "./wire/wire.js";

export type Status = "closed" | "connecting" | "online" | "reconnecting";

/** Trying again would not help, or would fight the newer login. */
const FINAL: ErrorReason[] = [
  "replaced",
  "kicked",
  "banned",
  "too_large",
  "unauthorized",
  "forbidden",
  "bad_request",
];

/** Called in order with the events around it, which a promise would not be. */
export type Answer = (result: ServerReply | LatchError) => void;

interface Request {
  message: ClientMessage;
  text: string;
  answer: Answer;
  /** None for a step in coming online, which lasts only as long as its socket. */
  timeout?: ReturnType<typeof setTimeout>;
  /** It waits behind a request that has a `followUp`, and has not been sent. */
  held?: boolean;
  followUp?: (() => void) | undefined;
}

export interface ConnectionListener {
  received(message: ServerMessage): void;
  frameEnded(): void;
  /** Of the content that need not be sent again. */
  contentDigest(): string | undefined;
  /** The server has accepted the login. Time to call `prepare` for each room to return to. */
  greeted(hello: ServerReply): void;
  statusChanged(status: Status, error?: LatchError): void;
}

/** Stays logged in across sockets, and sends again what was not answered. */
export class Connection {
  status: Status = "closed";
  /** For a guest, the token to come back with. */
  guestToken?: string;

  /** Those that are not held are in the order in which they are sent. */
  readonly #requests = new Map<number, Request>();
  /** For each player who awaits a follow-up, the ids of the requests that they have made since. */
  readonly #held = new Map<string | undefined, number[]>();
  readonly #moves = new Map<string | undefined, ClientMove>();
  #url: string;
  /** Sent until it has worked. The token may expire afterwards, and would then spoil a hello. */
  #guestToLink: string | undefined;
  #wire?: Wire;
  #lastId = 0;
  #attempt = 0;
  #failures = 0;
  #preparing = 0;
  #clockOffsetMs = Date.now() - performance.now();
  #retryTimer?: ReturnType<typeof setTimeout>;
  #moveTimer?: ReturnType<typeof setTimeout>;
  #connected: { promise: Promise<void>; settle(error?: LatchError): void } | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly listener: ConnectionListener,
  ) {
    this.#url = settings.url;
    this.#guestToLink = settings.linkGuest || undefined;
  }

  /** The server's clock, as late as its messages are. */
  get serverNowMs() {
    return performance.now() + this.#clockOffsetMs;
  }

  /** The first attempt is not repeated, so that a wrong address shows at once. */
  connect(): Promise<void> {
    if (this.#connected) return this.#connected.promise;
    let settle = (_error?: LatchError) => {};
    const promise = new Promise<void>((resolve, reject) => {
      settle = (error) => (error ? reject(error) : resolve());
    });
    this.#connected = { promise: ignorable(promise), settle };
    this.#open();
    this.#setStatus("connecting");
    return promise;
  }

  close(error?: LatchError) {
    if (this.status === "closed") return;
    const cause = error ?? new LatchError("disconnected", "The connection was closed.");
    const unanswered = [...this.#requests.keys()];
    this.#dropWire();
    this.#connected?.settle(cause);
    this.#connected = undefined;
    this.#setStatus("closed", error);
    for (const id of unanswered) this.#answer(id, new LatchError(cause.reason, cause.message));
  }

  /** `followUp` runs on success. What it asks goes ahead of the player's later requests. */
  request(message: ClientMessage, answer: Answer, followUp?: () => void) {
    const { id, request } = this.#register(message, answer);
    request.held = true;
    request.followUp = followUp;
    request.timeout = setTimeout(() => {
      this.#answer(id, new LatchError("timeout", `No answer to ${message.type} came in time.`));
    }, this.settings.requestTimeoutMs);
    if (this.status === "closed") {
      this.#answer(id, new LatchError("disconnected", "Not connected: call connect() or join()."));
    } else {
      this.#sendInTurn(id);
    }
  }

  /** A request that must be answered before the connection counts as online. */
  prepare(message: ClientMessage, answer: Answer) {
    this.#preparing++;
    const { request } = this.#register(message, (result) => {
      if (result instanceof LatchError && ["overloaded", "rate_limited"].includes(result.reason)) {
        return this.#lose(result);
      }
      const wire = this.#wire;
      answer(result);
      if (wire === this.#wire && --this.#preparing === 0) this.#comeOnline();
    });
    this.#wire?.send(request.text);
  }

  /** Only each player's latest move is sent, and all players' in one frame. */
  move(message: ClientMove) {
    if (this.status !== "online") return;
    this.#moves.set(message.player, message);
    if (this.#moveTimer !== undefined) return;
    this.#pauseMoves();
    queueMicrotask(() => this.#sendMoves());
  }

  forgetMove(player: string | undefined) {
    this.#moves.delete(player);
  }

  #sendInTurn(id: number) {
    const request = this.#requests.get(id);
    if (!request) return;
    const player = playerOf(request.message);
    const held = this.#held.get(player);
    if (held) return void held.push(id);
    request.held = false;
    this.#requests.delete(id);
    this.#requests.set(id, request);
    if (request.followUp) this.#held.set(player, []);
    if (this.status !== "online") return;
    // A press is judged from where the player stands now. As JSON, the move shares its frame.
    const move = this.#moves.get(player);
    if (move) this.#wire?.send(move);
    this.forgetMove(player);
    this.#wire?.send(request.text);
  }

  #endHold(player: string | undefined, followUp: (() => void) | undefined) {
    const held = this.#held.get(player) ?? [];
    this.#held.delete(player);
    followUp?.();
    for (const id of held) this.#sendInTurn(id);
  }

  #pauseMoves() {
    this.#moveTimer = setTimeout(() => {
      this.#moveTimer = undefined;
      if (this.#moves.size > 0) this.#pauseMoves();
      this.#sendMoves();
    }, this.settings.moveIntervalMs);
  }

  #sendMoves() {
    for (const move of this.#moves.values()) this.#wire?.sendMove(move);
    this.#moves.clear();
  }

  #register(message: ClientMessage, answer: Answer) {
    const id = ++this.#lastId;
    // Encoded now: a retry must be the same request, whatever the game does to its arguments.
    const request: Request = { message, text: JSON.stringify({ ...message, id }), answer };
    this.#requests.set(id, request);
    return { id, request };
  }

  #answer(id: number, result: ServerReply | LatchError) {
    const request = this.#requests.get(id);
    if (!request) return;
    this.#requests.delete(id);
    clearTimeout(request.timeout);
    if (result instanceof LatchError) {
      result.request = request.message.type;
      if ("idempotency_key" in request.message) {
        result.idempotencyKey = request.message.idempotency_key;
      }
    }
    try {
      request.answer(result);
    } finally {
      const followUp = result instanceof LatchError ? undefined : request.followUp;
      if (request.followUp && !request.held) this.#endHold(playerOf(request.message), followUp);
    }
  }

  async #open() {
    const attempt = ++this.#attempt;
    try {
      const hello = await this.#hello();
      if (attempt !== this.#attempt) return;
      let opened = false;
      this.#wire = new Wire(this.#url, this.settings, {
        opened: () => {
          opened = true;
          const wire = this.#wire?.wantsCompact ? "compact" : undefined;
          this.prepare({ ...hello, wire }, (result) => this.#greet(result));
        },
        received: (messages) => this.#receive(messages),
        quiet: () => opened && this.#wire?.send({ type: "ping", id: 0 }),
        lost: (why) => this.#lose(new LatchError("disconnected", `${this.#url}: ${why}.`)),
      });
    } catch (error) {
      if (attempt !== this.#attempt) return;
      this.#lose(new LatchError("disconnected", `Could not connect: ${error}`));
    }
  }

  async #hello(): Promise<ClientHello> {
    const { token: source, guest } = this.settings;
    const token = await (typeof source === "function" ? source() : (this.guestToken ?? source));
    const proof = token ? { token, guest_token: this.#guestToLink } : { guest };
    return { type: "hello", protocol: 1, ...proof, content_digest: this.listener.contentDigest() };
  }

  #greet(result: ServerReply | LatchError) {
    if (result instanceof LatchError) return this.#lose(result);
    this.guestToken = result.token;
    this.#guestToLink = undefined;
    if (result.now_ms) this.#clockOffsetMs = result.now_ms - performance.now();
    this.listener.greeted(result);
  }

  #comeOnline() {
    this.#failures = 0;
    for (const { held, text } of this.#requests.values()) if (!held) this.#wire?.send(text);
    this.#connected?.settle();
    this.#setStatus("online");
  }

  #receive(messages: ServerMessage[]) {
    const wire = this.#wire;
    for (const message of messages) {
      if (wire !== this.#wire) break;
      if (message.type === "closing") {
        this.#url = message.url ?? this.#url;
        this.#lose(new LatchError(message.reason, message.message));
      } else if (message.type === "reply" && typeof message.id === "number") {
        // The sample that was least delayed is the best.
        const offsetMs = (message.now_ms ?? -Infinity) - performance.now();
        this.#clockOffsetMs = Math.max(this.#clockOffsetMs, offsetMs);
        this.#answer(message.id, message.ok ? message : LatchError.fromReply(message));
      } else {
        this.listener.received(message);
      }
    }
    this.listener.frameEnded();
  }

  #lose(error: LatchError) {
    const { reconnect, reconnectMinMs, reconnectMaxMs } = this.settings;
    const first = this.status === "connecting";
    const retry = error.reason === "moved" || (reconnect && !first);
    if (!retry || FINAL.includes(error.reason)) return this.close(error);
    const wasOnline = this.status === "online";
    const unsafe = [...this.#requests].filter(
      ([, { message }]) => wasOnline && !repeatable(message),
    );
    this.#dropWire();
    // Spread out, so that a restarted server is not met by everyone at once.
    const delayMs = Math.min(reconnectMaxMs, reconnectMinMs * 2 ** this.#failures++);
    this.#retryTimer = setTimeout(() => this.#open(), delayMs * (0.5 + Math.random() / 2));
    if (!first) this.#setStatus("reconnecting", error);
    for (const [id] of unsafe) this.#answer(id, new LatchError("disconnected", error.message));
  }

  #dropWire() {
    this.#attempt++;
    this.#wire?.close();
    this.#wire = undefined;
    this.#preparing = 0;
    this.#moves.clear();
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#moveTimer);
    this.#moveTimer = undefined;
    for (const [id, request] of this.#requests) {
      if (request.timeout === undefined) this.#requests.delete(id);
    }
  }

  #setStatus(status: Status, error?: LatchError) {
    if (status === this.status) return;
    this.status = status;
    this.listener.statusChanged(status, error);
  }
}

/** Every other request has a key, or does no more the second time than the first. */
const repeatable = (message: ClientMessage) => message.type !== "act" || !!message.idempotency_key;

const playerOf = (message: ClientMessage) => ("player" in message ? message.player : undefined);
