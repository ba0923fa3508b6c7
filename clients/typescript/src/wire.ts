import type { Settings, Socket } from "./options.js";
import type { ClientMessage, ServerFrame, ServerMessage } from "./protocol.js";

/** At three bytes a character, still under the server's limit on a frame. */
const BATCH_CHARACTERS = 8_000;
const SILENCE_CHECKS = 4;

type Page = Record<string, unknown>;

export interface WireListener {
  opened(): void;
  /** The whole messages of one frame. */
  received(messages: ServerMessage[]): void;
  /** Nothing has come for a while: time for a ping. */
  quiet(): void;
  lost(why: string): void;
}

/** One socket: batches what goes out, joins the pages of what comes in, and notices silence. */
export class Wire {
  readonly #socket: Socket;
  readonly #watchdog: ReturnType<typeof setInterval>;
  readonly #pages = new Map<string, Page>();
  #batch: string[] = [];
  #batchCharacters = 0;
  #silentChecks = 0;
  #closed = false;

  constructor(url: string, settings: Settings, listener: WireListener) {
    const socket = new settings.WebSocket(url);
    this.#socket = socket;
    const lose = (why: string) => {
      if (!this.#closed) listener.lost(why);
    };
    socket.onopen = () => listener.opened();
    socket.onerror = (event: { message?: string }) => lose(event.message || "the socket failed");
    socket.onclose = () => lose("the socket closed");
    socket.onmessage = (event: { data: unknown }) => {
      const messages = parseFrame(String(event.data));
      if (!messages) return lose("what answers there is not a Latch game port");
      this.#silentChecks = 0;
      listener.received(messages.flatMap((page) => this.#assemble(page)));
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
    if (this.#batchCharacters + text.length > BATCH_CHARACTERS) this.#flush();
    if (this.#batch.push(text) === 1) queueMicrotask(() => this.#flush());
    this.#batchCharacters += text.length;
  }

  close() {
    this.#flush();
    this.#closed = true;
    clearInterval(this.#watchdog);
    this.#socket.onopen = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #flush() {
    if (this.#batch.length && !this.#closed) this.#socket.send(`{"messages":[${this.#batch}]}`);
    this.#batch = [];
    this.#batchCharacters = 0;
  }

  #assemble(message: ServerMessage): ServerMessage[] {
    const { more, ...page } = message as unknown as Page;
    if (!more && this.#pages.size === 0) return [message];
    const key = JSON.stringify([page.type, page.room, page.for_player]);
    joinPages(this.#pages.get(key) ?? {}, page);
    if (more) this.#pages.set(key, page);
    else this.#pages.delete(key);
    return more ? [] : [page as unknown as ServerMessage];
  }
}

/** Puts what came earlier into `page`. A trade's lists are one level down, in its sides. */
function joinPages(before: Page, page: Page) {
  for (const [name, earlier] of Object.entries(before)) {
    if (Array.isArray(earlier)) page[name] = earlier.concat(page[name] ?? []);
    else if (!(earlier instanceof Object)) continue;
    else if (page.type === "trade") joinPages(earlier as Page, page[name] as Page);
    else page[name] = { ...earlier, ...(page[name] as Page) };
  }
}

function parseFrame(text: string): ServerMessage[] | undefined {
  try {
    const { messages } = JSON.parse(text) as ServerFrame;
    return Array.isArray(messages) ? messages : undefined;
  } catch {
    return undefined;
  }
}
