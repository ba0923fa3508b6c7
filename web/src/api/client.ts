import { signal } from "@preact/signals";

export interface Problem {
  path: string;
  message: string;
}

/** A refusal from the server, or with `status` 0 a failure to reach it. */
export class ApiError extends Error {
  readonly status: number;
  readonly reason: string;
  readonly errors: Problem[];
  /** The whole answer, for routes that say more. */
  readonly body: unknown;

  constructor(status: number, body: { reason?: string; message?: string; errors?: Problem[] }) {
    super(body.message ?? `The server answered with status ${status}.`);
    this.status = status;
    this.reason = body.reason ?? "unknown";
    this.errors = body.errors ?? [];
    this.body = body;
  }
}

/** Turns true when the server asks for a sign-in. Whoever signs in sets it back. */
export const signedOut = signal(false);

/** The session's proof that a request comes from these pages, and not from another site. */
export const csrfToken = signal("");

export interface Options {
  query?: Record<string, string | number | boolean | null | undefined>;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is a Blob or FormData. */
  body?: unknown;
  signal?: AbortSignal;
}

export function apiUrl(path: string, query: Options["query"] = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query))
    if (value != null) search.set(name, String(value));
  return `/api/v1${path}${search.toString() && `?${search}`}`;
}

/** Escapes what is put into a path: path`/rooms/${id}`. */
export function path(fixed: TemplateStringsArray, ...parts: (string | number)[]): string {
  return String.raw(fixed, ...parts.map(encodeURIComponent));
}

/** The raw answer, for its headers or its stream. Throws an ApiError for a status from 400. */
export function send(method: string, route: string, options: Options = {}): Promise<Response> {
  const writes = method !== "GET" && !options.query?.dry_run;
  return writes ? write(method, route, options) : exchange(method, route, options);
}

const RETRY_AFTER_MS = [200, 1000];
/** No answer at all, or a proxy's word that it got none. */
const UNANSWERED_STATUSES = [0, 502, 504];

/** By route, the last write, if nobody knows what became of it. */
const unanswered = new Map<string, { request: string; key: string }>();

/**
 * Every write has an idempotency key, and is sent again if its answer is lost. If that fails too,
 * the error's reason is "unanswered", and the key is kept for when the user asks for the same again.
 */
async function write(method: string, route: string, options: Options): Promise<Response> {
  const request = JSON.stringify([method, options.query, options.headers, options.body]);
  const last = isFile(options.body) ? undefined : unanswered.get(route);
  // randomUUID() is missing from a page that is served over plain HTTP.
  const key =
    last?.request === request ? last.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.delete(route);
  const headers = { "Idempotency-Key": key, ...options.headers };
  for (const waitMs of [0, ...RETRY_AFTER_MS]) {
    if (waitMs) await new Promise((resolve) => setTimeout(resolve, waitMs));
    try {
      const response = await exchange(method, route, { ...options, headers });
      // An answer can also be lost halfway through.
      await response.clone().arrayBuffer();
      return response;
    } catch (error) {
      if (options.signal?.aborted) throw error;
      if (!(error instanceof ApiError) || UNANSWERED_STATUSES.includes(error.status)) continue;
      // A server that is busy, or has signed us out, says nothing of an earlier try.
      if ([401, 429, 503].includes(error.status)) unanswered.set(route, { request, key });
      throw error;
    }
  }
  unanswered.set(route, { request, key });
  throw new ApiError(0, {
    reason: "unanswered",
    message:
      "The server cannot be reached. This may have gone through: try again, and it will not happen twice.",
  });
}

const isFile = (body: unknown) => body instanceof Blob || body instanceof FormData;

async function exchange(method: string, route: string, options: Options): Promise<Response> {
  const { body, query, signal } = options;
  const isJson = body !== undefined && !isFile(body);
  const csrf = csrfToken.peek();
  const response = await fetch(apiUrl(route, query), {
    method,
    signal,
    cache: "no-store",
    body: isJson ? JSON.stringify(body) : (body as BodyInit | undefined),
    headers: {
      ...(csrf && { "X-CSRF-Token": csrf }),
      ...(isJson && { "Content-Type": "application/json" }),
      ...options.headers,
    },
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new ApiError(0, { reason: "unreachable", message: "The server cannot be reached." });
  });
  if (response.status < 400) return response;
  // The refusal of a session that has since been replaced says nothing of the new one.
  if (response.status === 401 && csrf === csrfToken.peek()) signedOut.value = true;
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

export async function request<T>(method: string, route: string, options?: Options): Promise<T> {
  const text = await (await send(method, route, options)).text();
  return (text ? JSON.parse(text) : undefined) as T;
}

const withBody =
  (method: string) =>
  <T = unknown>(route: string, body?: unknown, options?: Options) =>
    request<T>(method, route, { ...options, body });

export const api = {
  get: <T>(route: string, query?: Options["query"]) => request<T>("GET", route, { query }),
  post: withBody("POST"),
  put: withBody("PUT"),
  patch: withBody("PATCH"),
  delete: <T = unknown>(route: string, options?: Options) => request<T>("DELETE", route, options),
};

export interface List<T> {
  data: T[];
  next: string | null;
}

/** Follows a list's cursor to its end. */
export async function listAll<T>(route: string, query?: Options["query"]): Promise<T[]> {
  const all: T[] = [];
  let after: string | null = null;
  do {
    const page: List<T> = await api.get(route, { ...query, limit: 1000, after });
    all.push(...page.data);
    after = page.next;
  } while (after);
  return all;
}
