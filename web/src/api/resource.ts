// How a page reads from the server. `useResource` keeps what it read fresh, so that a page shows
// colleagues' and players' changes without doing anything about it.
import { useEffect, useMemo, useState } from "preact/hooks";
import { ApiError, signedOut } from "./client.ts";

const REST_MS = 5000;
/** For what the server can only answer by reading a whole table. */
export const COSTLY_REST_MS = 60_000;
/** A slow load rests this many times as long as it took, so that open tabs cannot swamp a server. */
const REST_PER_LOAD = 4;
/** Refusals that asking again soon would not change. */
const LASTING_STATUSES = [400, 403, 404];

export interface Resource<T> {
  data: T | undefined;
  error: Error | undefined;
  /** True for the first load and for `reload`, but not while it refreshes by itself. */
  loading: boolean;
  /** Loads again; `data` stays meanwhile. */
  reload: () => void;
}

export interface OwnedResource<T> extends Resource<T> {
  /** Shows `data` until the next refresh, in place of any answer that is on its way. */
  replace: (data: T) => void;
}

export const isLasting = (error: unknown) =>
  error instanceof ApiError && LASTING_STATUSES.includes(error.status);

/** One `load`, and its latest result. Only the newest request's answer counts. */
class Loader<T> {
  data: T | undefined;
  error: Error | undefined;
  loading = true;
  /** False once its page has gone, when a late `reload` must not set it going again. */
  private wanted = true;
  private newest: object | undefined;
  private timer: number | undefined;
  private answeredMs = 0;
  private readonly load: () => Promise<T>;
  private readonly changed: () => void;
  restMs: number | undefined;

  constructor(load: () => Promise<T>, changed: () => void) {
    this.load = load;
    this.changed = changed;
  }

  readonly reload = () => {
    this.loading = true;
    this.changed();
    this.start();
  };

  readonly replace = (data: T) => this.settle(data, undefined, 0);

  /** Loads again quietly, if anybody would see the answer and none is on its way. */
  readonly refresh = () => {
    if (!this.newest && !document.hidden && !signedOut.peek()) this.start();
  };

  /** Going from window to window does not cut short the rest of a costly load. */
  readonly resume = () => {
    const resting = !this.error && performance.now() - this.answeredMs < COSTLY_REST_MS;
    if (this.restMs !== COSTLY_REST_MS || !resting) this.refresh();
  };

  start(): void {
    if (!this.wanted) return;
    clearTimeout(this.timer);
    const request = { startedMs: performance.now() };
    this.newest = request;
    const settle = (data: T | undefined, error?: Error) => {
      if (this.newest === request) this.settle(data, error, performance.now() - request.startedMs);
    };
    // What is gone or forbidden leaves the page. What is only out of reach stays on it.
    this.load().then(settle, (error) => settle(isLasting(error) ? undefined : this.data, error));
  }

  stop(): void {
    clearTimeout(this.timer);
    this.wanted = false;
  }

  private settle(data: T | undefined, error: Error | undefined, tookMs: number): void {
    if (!this.wanted) return;
    clearTimeout(this.timer);
    this.newest = undefined;
    this.answeredMs = performance.now();
    const isNews = this.loading || data !== this.data || error !== this.error;
    Object.assign(this, { data, error, loading: false });
    if (isNews) this.changed();
    if (this.restMs !== undefined && !isLasting(error))
      this.timer = setTimeout(
        this.refresh,
        Math.max(this.restMs, error ? 0 : tookMs * REST_PER_LOAD),
      );
  }
}

function useLoader<T>(load: () => Promise<T>, inputs: unknown[], restMs?: number) {
  const [, setChanges] = useState(0);
  // NaN differs from itself, and would start a new load with every drawing.
  const steady = inputs.map((input) => (Number.isNaN(input) ? "NaN" : input));
  const loader = useMemo(() => new Loader(load, () => setChanges((count) => count + 1)), steady);
  loader.restMs = restMs;
  useEffect(() => {
    loader.start();
    return () => loader.stop();
  }, [loader]);
  return loader;
}

function resourceOf<T>({ data, error, loading, reload, replace }: Loader<T>): OwnedResource<T> {
  return { data, error, loading, reload, replace };
}

/**
 * The result of `load`, kept fresh: it is loaded when `inputs` change, `restMs` after each answer
 * while the tab is in sight, on coming back to the tab, and after signing in again.
 */
export function useResource<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  restMs = REST_MS,
): OwnedResource<T> {
  const loader = useLoader(load, inputs, restMs);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("focus", loader.resume, listening);
    document.addEventListener("visibilitychange", loader.resume, listening);
    const unsubscribe = signedOut.subscribe(loader.refresh);
    return () => {
      listening.abort();
      unsubscribe();
    };
  }, [loader]);
  return resourceOf(loader);
}

/**
 * The result of `load`, loaded only when `inputs` change and on `reload`. It is for what never
 * changes, is costly to work out, has effects, or must hold still while somebody decides on it.
 */
export function useLoadedOnce<T>(load: () => Promise<T>, inputs: unknown[]): OwnedResource<T> {
  return resourceOf(useLoader(load, inputs));
}
