// Unsaved work: its undo history, and a copy in the tab's storage that outlives a reload.
import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { equal } from "../model/json.ts";

interface State<T> {
  /** What the edits started from; undefined for something new. */
  base: T | undefined;
  value: T;
  past: T[];
  future: T[];
  /** Edits of one step are undone together. */
  step?: unknown;
}

const UNDO_MAX = 200;
const STORE_AFTER_MS = 300;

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
    const past = continues ? now.past : [...now.past, now.value].slice(-UNDO_MAX);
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
        value: previous,
        past: past.slice(0, -1),
        future: [value, ...future],
      };
  };

  redo = (): void => {
    const { base, value, past, future } = this.state.value;
    const [next, ...rest] = future;
    if (next) this.state.value = { base, value: next, past: [...past, value], future: rest };
  };

  markSaved(saved: T): void {
    this.state.value = { ...this.state.value, base: saved, step: undefined };
    this.store();
  }

  /** Starts again from a colleague's version. Undoing past here would drop their work unseen. */
  rebase(base: T | undefined, value: T): void {
    this.state.value = { base, value, past: [], future: [] };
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
  const storageKey = `latch.draft.${key}`;
  const state = useSignal<State<T>>(undefined as never);
  if (!state.peek()) {
    const stored = sessionStorage.getItem(storageKey);
    state.value = {
      past: [],
      future: [],
      ...(stored ? JSON.parse(stored) : { base: saved, value: saved ?? start }),
    };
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
  useLayoutEffect(() => draft.store, []);

  return draft;
}
