import type { ObjectHandle } from "./handle.js";
import type { LatchPlayer } from "./player.js";

/** What the library needs of a WebSocket. The browser's and that of the `ws` package both fit. */
export interface Socket {
  onopen: ((event: never) => void) | null;
  onmessage: ((event: never) => void) | null;
  onerror: ((event: never) => void) | null;
  onclose: ((event: never) => void) | null;
  /**
   * Only a socket that has this is used for the compact wire. It is set to `arraybuffer`; binary
   * frames must then come as such, and `send` must also take a `Uint8Array`.
   */
  binaryType?: string;
  send(text: string): void;
  close(): void;
}

export type HandleClass = new (player: LatchPlayer, id: string) => ObjectHandle;

export interface LatchOptions {
  /** The game port, such as `ws://127.0.0.1:7420`. */
  url: string;
  /** A function is called before each connection, so that it can renew an expired token. */
  token?: string | (() => string | Promise<string>);
  /** A display name, to play without a token on a server that allows guests. */
  guest?: string;
  /** With `token`: the `guestToken` of a guest who has now signed in, and is to keep their things. */
  linkGuest?: string;
  /** By default the global one, which Node has from version 22. */
  WebSocket?: new (
    url: string,
  ) => Socket;
  /** Default `compact`, which gives way to JSON if the server or the socket cannot carry it. */
  wire?: "compact" | "json";
  /** What `exportContent` gave in an earlier run. The server then sends only what has changed. */
  savedContent?: string | null;

  /** Answers to `client` conditions, by name. One without an answer passes. */
  conditions?: Record<string, (handle: ObjectHandle) => boolean>;
  /** The class of every handle, but for those in `handleClasses`. */
  handleClass?: HandleClass;
  /** Handle classes by interactable. */
  handleClasses?: Record<string, HandleClass>;

  /** The least time between a player's moves. Default 100. */
  moveIntervalMs?: number;
  /** How long a request may wait for its answer, reconnections included. Default 15,000. */
  requestTimeoutMs?: number;
  /** A server that is silent for this long, though pinged, counts as lost. Default 10,000. */
  silenceMs?: number;
  /** Default true. */
  reconnect?: boolean;
  /** The first delay before reconnecting, which then doubles. Default 250. */
  reconnectMinMs?: number;
  /** Default 5,000. */
  reconnectMaxMs?: number;
}

const DEFAULTS = {
  wire: "compact" as "compact" | "json",
  moveIntervalMs: 100,
  requestTimeoutMs: 15_000,
  silenceMs: 10_000,
  reconnect: true,
  reconnectMinMs: 250,
  reconnectMaxMs: 5_000,
};

export type Settings = LatchOptions & typeof DEFAULTS & Required<Pick<LatchOptions, "WebSocket">>;

export function withDefaults(options: LatchOptions): Settings {
  const WebSocket = options.WebSocket ?? globalThis.WebSocket;
  if (!WebSocket) {
    throw new TypeError('There is no global WebSocket: pass one in, from the "ws" package, say.');
  }
  if (!/^wss?:\/\//i.test(options.url)) throw new TypeError("`url` must be ws:// or wss://.");
  if (!options.token && !options.guest) throw new TypeError("Give a `token` or a `guest` name.");
  if (options.linkGuest && !options.token) throw new TypeError("`linkGuest` needs a `token`.");
  if (![undefined, "compact", "json"].includes(options.wire)) {
    throw new TypeError('`wire` must be "compact" or "json".');
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...DEFAULTS, ...Object.fromEntries(given), url: options.url, WebSocket };
}
