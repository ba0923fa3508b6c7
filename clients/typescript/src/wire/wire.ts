import type { Settings, Socket } from "../options.js";
import type { ClientMessage, ClientMove, ServerMessage } from "../protocol.js";
import { Decoder } from "./decoder.js";
import { writeMove } from "./moves.js";

/** Well under the server's limit on a frame. */
const BATCH_BYTES = 24_000;
const BATCH_CHARACTERS = BATCH_BYTES / 3;
const SILENCE_CHECKS = 4;

export interface WireListener {
  opened(): void;
  /** The whole messages of one frame. */
  received(messages: ServerMessage[]): void;
  /** Nothing has come for a while: time for a ping. */
  quiet(): void;
  lost(why: string): void;
}

/** What a socket with a `binaryType` takes, besides text. */
interface BinarySocket {
  send(bytes: Uint8Array): void;
}

/** One socket: batches what goes out, decodes what comes in, and notices silence. */
export class Wire {
  /** Whether to ask for the compact wire. */
  readonly wantsCompact: boolean;

  readonly #socket: Socket;
  readonly #watchdog: ReturnType<typeof setInterval>;
  readonly #decoder = new Decoder();
  /** At most one of the two batches has anything, which keeps moves and requests in order. */
  #texts: string[] = [];
  #moveBytes: number[] = [];
  #textCharacters = 0;
  #silentChecks = 0;
  #closed = false;

  constructor(url: string, settings: Settings, listener: WireListener) {
    const socket = new settings.WebSocket(url);
    this.#socket = socket;
    // Some script engines, as on phones, have sockets but no TextDecoder.
    this.wantsCompact =
      settings.wire === "compact" && "binaryType" in socket && "TextDecoder" in globalThis;
    if (this.wantsCompact) socket.binaryType = "arraybuffer";

    const lose = (why: string) => {
      if (!this.#closed) listener.lost(why);
    };
    socket.onopen = () => listener.opened();
    socket.onerror = (event: { message?: string }) => lose(event.message || "the socket failed");
    socket.onclose = () => lose("the socket closed");
    socket.onmessage = ({ data }: { data: unknown }) => {
      this.#silentChecks = 0;
      try {
        const binary = this.wantsCompact && typeof data !== "string";
        const frame = binary ? new Uint8Array(data as ArrayBuffer) : String(data);
        listener.received(this.#decoder.read(frame));
      } catch (error) {
        // The game's own code is guarded elsewhere, so the frame is at fault.
        lose(`a frame cannot be read: ${(error as Error).message}`);
      }
    };
    // Counts checks, not time: a throttled tab or a long stall is not the server's silence.
    this.#watchdog = setInterval(() => {
      if (++this.#silentChecks > SILENCE_CHECKS) lose("the server went silent");
      else if (this.#silentChecks === SILENCE_CHECKS / 2) listener.quiet();
    }, settings.silenceMs / SILENCE_CHECKS);
  }

  /** All that is sent in one turn of the event loop shares a frame. */
  send(message: ClientMessage | string) {
    const text = typeof message === "string" ? message : JSON.stringify(message);
    const full = this.#textCharacters + text.length > BATCH_CHARACTERS;
    if (full || this.#moveBytes.length > 0) this.#flush();
    if (this.#texts.push(text) === 1) queueMicrotask(() => this.#flush());
    this.#textCharacters += text.length;
  }

  /** As `send`, but in binary where the server takes that. */
  sendMove(move: ClientMove) {
    if (!this.#decoder.compact) return this.send(move);
    if (this.#texts.length > 0 || this.#moveBytes.length > BATCH_BYTES) this.#flush();
    if (this.#moveBytes.length === 0) queueMicrotask(() => this.#flush());
    if (!writeMove(this.#moveBytes, move)) this.send(move);
  }

  close() {
    this.#flush();
    this.#closed = true;
    clearInterval(this.#watchdog);
    this.#socket.onopen = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #flush() {
    const [texts, moveBytes] = [this.#texts, this.#moveBytes];
    this.#texts = [];
    this.#moveBytes = [];
    this.#textCharacters = 0;
    if (this.#closed) return;
    if (texts.length > 0) this.#socket.send(`{"messages":[${texts}]}`);
    if (moveBytes.length > 0) {
      (this.#socket as unknown as BinarySocket).send(Uint8Array.from(moveBytes));
    }
  }
}
