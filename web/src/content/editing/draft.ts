// Unsaved work: its undo history, and a copy in the tab's storage that outlives a reload.
import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { merge } from "../model/compare.ts";
import { equal } from "../model/json.ts";

interface State<T> {
  /** What the edits started from; undefined for something new. */
  base: T | undefined;
  value: T;
  /** Functions, so that a colleague's save is merged only into the versions that are gone back to. */
  past: (() => T)[];
  future: (() => T)[];
  /** Edits of one step are undone together. */
  step?: unknown;
}

const UNDO_MAX = 200;
const STORE_AFTER_MS = 300;
const HISTORIES_MAX = 20;

/** Of the editors that were closed most lately, by storage key. Opening one again resumes it. */
const closed = new Map<string, State<unknown>>();

function keep(storageKey: string, state: State<unknown>): void {
  closed.delete(storageKey);
  if (state.past.length + state.future.length > 0) closed.set(storageKey, state);
  for (const oldest of [...closed.keys()].slice(0, -HISTORIES_MAX)) closed.delete(oldest);
}

const storageKeyOf = (key: string) => `latch.draft.${key}`;

function changeHistory<T>({ past, future }: State<T>, change: (version: T) => T) {
  const changed = (version: () => T) => () => change(version());
  return { past: past.map(changed), future: future.map(changed) };
}

/** With what others have saved since `state.base` put into each version, so that undo keeps it. */
function historyOn<T>(state: State<T>, theirs: T | undefined) {
  const { base, past, future } = state;
  if (base === undefined || theirs === undefined || equal(base, theirs)) return { past, future };
  return changeHistory(state, (mine) => merge(base, mine, theirs, (clash) => clash.theirs) as T);
}

export class Draft<T> {
  constructor(
    private readonly state: Signal<State<T>>,
    private readonly storageKey: string,
    private readonly start: T,
  ) {}

  get value(): T {
    return this.state.value.value;
  }

  get base(): T | undefined {
    return this.state.value.base;
  }

  get dirty(): boolean {
    return !equal(this.value, this.base ?? this.start);
  }

  get canUndo(): boolean {
    return this.state.value.past.length > 0;
  }

  get canRedo(): boolean {
    return this.state.value.future.length > 0;
  }

  /** Edits in a row with the same `step`, such as one drag, make one entry of the history. */
  set = (value: T, step?: unknown): void => {
    const now = this.state.value;
    if (equal(value, now.value)) return;
    const continues = step !== undefined && step === now.step;
    const last = now.value;
    const past = continues ? now.past : [...now.past, () => last].slice(-UNDO_MAX);
    this.state.value = { ...now, value, past, future: [], step };
  };

  /** For forms: all the typing in one field is one step. */
  edit = (value: T): void => {
    this.set(
      value,
      document.activeElement?.closest("input:not([type=checkbox]), textarea, .code") ?? undefined,
    );
  };

  undo = (): void => {
    const { base, value, past, future } = this.state.value;
    const [previous] = past.slice(-1);
    if (previous)
      this.state.value = {
        base,
        value: previous(),
        past: past.slice(0, -1),
        future: [() => value, ...future],
      };
  };

  redo = (): void => {
    const { base, value, past, future } = this.state.value;
    const [next, ...rest] = future;
    if (next)
      this.state.value = { base, value: next(), past: [...past, () => value], future: rest };
  };

  markSaved(saved: T): void {
    this.state.value = { ...this.state.value, base: saved, step: undefined };
    this.store();
  }

  /** Goes on from a colleague's version. What `value` leaves out of the draft is one undo away. */
  rebase(base: T, value: T): void {
    const now = this.state.value;
    const { past, future } = historyOn(now, base);
    const mine = merge(now.base, now.value, base, (clash) => clash.mine) as T;
    const givenUp = equal(mine, value) ? [] : [() => mine];
    this.state.value = { base, value, past: [...past, ...givenUp], future };
  }

  /** A first save gives something new its own address. Its history moves to that editor's `key`. */
  moveHistory(key: string, change: (version: T) => T): void {
    const now = this.state.value;
    keep(storageKeyOf(key), { ...now, ...changeHistory(now, change) });
    this.state.value = { ...now, past: [], future: [] };
  }

  discard = (): void => {
    this.set(this.base ?? this.start);
    this.store();
  };

  store = (): void => {
    try {
      if (this.dirty)
        sessionStorage.setItem(
          this.storageKey,
          JSON.stringify({ base: this.base, value: this.value }),
        );
      else sessionStorage.removeItem(this.storageKey);
    } catch {
      // Too large to keep. The draft is still in memory, and leaving still warns.
    }
  };
}

/** `key` must not change. With no edits the draft follows `saved`. */
export function useDraft<T>(key: string, saved: T | undefined, start: T): Draft<T> {
  const storageKey = storageKeyOf(key);
  const state = useSignal<State<T>>(undefined as never);
  if (!state.peek()) {
    const stored = sessionStorage.getItem(storageKey);
    const now = stored ? JSON.parse(stored) : { base: saved, value: saved ?? start };
    const earlier = closed.get(storageKey) as State<T> | undefined;
    state.value = { past: [], future: [], ...(earlier && historyOn(earlier, now.base)), ...now };
  }
  const draft = new Draft(state, storageKey, start);

  useEffect(() => {
    if (saved && !draft.dirty && !equal(saved, draft.base)) draft.rebase(saved, saved);
  }, [saved]);

  useEffect(() => {
    const timer = setTimeout(draft.store, STORE_AFTER_MS);
    addEventListener("pagehide", draft.store);
    return () => {
      clearTimeout(timer);
      removeEventListener("pagehide", draft.store);
    };
  }, [draft.value]);
  // What is stored must not outlast a draft that was settled just before its page was left.
  useLayoutEffect(
    () => () => {
      draft.store();
      keep(storageKey, state.peek());
    },
    [],
  );

  return draft;
}
