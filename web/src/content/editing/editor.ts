// Saving a draft: a dry run, a review if it touches the running game, and what to do when refused.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ApiError, api, type Problem } from "../../api/index.ts";
import { useLeaveGuard } from "../../shell/router.ts";
import { confirm, fieldsAreReadable, resetTyping, toast } from "../../ui/index.ts";
import type { Fault } from "../form/context.ts";
import { equal, formatPath, getAt, parsePath } from "../model/json.ts";
import type { Pack, Saved } from "../model/types.ts";
import { pack, refreshPack } from "../store.ts";
import { resolveConflict } from "./conflict.tsx";
import { type Draft, useDraft } from "./draft.ts";
import { reviewSave, touchesTheGame } from "./review.tsx";
import { uploads, uploadsSucceed } from "./uploads.ts";

/** The part of the pack that one editor works on. */
export interface Subject<T> {
  key: string;
  /** For something that is not saved yet. */
  start: T;
  /** Its saved version. With `value`, also that of something new, by the id that it has there. */
  read: (pack: Pack, value?: T) => T | undefined;
  /** The body for PATCH /content. */
  patch: (value: T, base: T | undefined) => object;
  /** A problem's path from this subject's root, or undefined if it lies in other content. */
  locate: (problem: Problem) => string | undefined;
  /** Faults that take a request to find. Asked only if the save touches the running game. */
  verify?: (value: T, base: T | undefined) => Promise<Fault[]>;
  /** In place of the usual review. False calls the save off, and a function is run after it. */
  review?: (
    outcome: Saved,
    base: T | undefined,
    value: T,
  ) => Promise<boolean | (() => Promise<void>)>;
  /** Faults that the server could only report as something else. */
  check?: (value: T, base: T | undefined) => Fault[];
  onSaved?: (value: T) => void;
  /** Mine, with what both people happened to give one id told apart. */
  beforeMerge?: (base: T, mine: T, theirs: T) => T;
}

export interface Editor<T> {
  draft: Draft<T>;
  /** Those of the last save's faults whose value has not been changed since. */
  faults: Fault[];
  /** What went wrong that no field can show. */
  failures: string[];
  saving: boolean;
  /** Whether the draft is now saved. */
  save: () => Promise<boolean>;
  discard: () => void;
}

interface Refusal<T> {
  value: T;
  faults: Fault[];
  failures: string[];
}

export function useEditor<T>(subject: Subject<T>): Editor<T> {
  // Read once for each pack: just after a save, the old pack must not pass for a colleague's news.
  const saved = useMemo(() => subject.read(pack.value), [pack.value]);
  const draft = useDraft(subject.key, saved, subject.start);
  const [refusal, setRefusal] = useState<Refusal<T>>();
  const [saving, setSaving] = useState(false);
  const busy = useRef(false);
  const shown = useRef(true);
  useLayoutEffect(
    () => () => {
      shown.current = false;
    },
    [],
  );

  async function attempt(): Promise<boolean> {
    const { value, base } = draft;
    const faults = subject.check?.(value, base) ?? [];
    setRefusal({ value, faults, failures: [] });
    if (faults.length > 0) return false;
    try {
      const body = subject.patch(value, base);
      const outcome = await api.patch<Saved>("/content", body, { query: { dry_run: 1 } });
      const agreed = !touchesTheGame(outcome) || (await review(outcome, base, value));
      if (!agreed) return false;
      const { revision } = await api.patch<Saved>("/content", body);
      draft.markSaved(value);
      // The save stands even if this read fails.
      await refreshPack().catch(() => {});
      if (agreed !== true) await agreed();
      return announce(value, `Saved as revision ${revision}.`);
    } catch (error) {
      if (error instanceof ApiError && error.status === 412) return settle(value, base);
      throw error;
    }
  }

  async function review(outcome: Saved, base: T | undefined, value: T) {
    const faults = (await subject.verify?.(value, base)) ?? [];
    if (faults.length === 0) return (subject.review ?? reviewSave)(outcome, base, value);
    setRefusal({ value, faults, failures: [] });
    return false;
  }

  function announce(value: T, text: string): true {
    // What follows a save may change the page, and the user may have gone on to another.
    if (subject.onSaved && shown.current) subject.onSaved(value);
    else toast(text);
    return true;
  }

  async function settle(mine: T, base: T | undefined): Promise<boolean> {
    const theirs = subject.read(await refreshPack(), mine);
    // An earlier try went through, and its answer was lost.
    if (equal(theirs, mine)) {
      draft.markSaved(mine);
      // The guard against leaving goes with the next drawing.
      await new Promise((resolve) => setTimeout(resolve));
      return announce(mine, "Saved.");
    }
    // A colleague has just taken the id of something new, which check() now finds.
    if (theirs === undefined || base === undefined) {
      const faults = subject.check?.(mine, base) ?? [];
      setRefusal({
        value: mine,
        faults,
        failures: faults.length > 0 ? [] : ["The saved content changed meanwhile."],
      });
      return false;
    }
    const merged = await resolveConflict(
      base,
      subject.beforeMerge?.(base, mine, theirs) ?? mine,
      theirs,
    );
    if (merged === undefined) return false;
    draft.rebase(theirs, merged);
    return draft.dirty ? attempt() : true;
  }

  async function save(): Promise<boolean> {
    if (busy.current || !fieldsAreReadable()) return false;
    busy.current = true;
    setSaving(true);
    try {
      return (await uploadsSucceed()) && (await attempt());
    } catch (error) {
      setRefusal(sortProblems(error as Error, subject, draft.value));
      return false;
    } finally {
      busy.current = false;
      setSaving(false);
    }
  }

  function discard() {
    draft.discard();
    resetTyping();
    const latest = subject.read(pack.value);
    if (latest && !equal(latest, draft.base)) draft.rebase(latest, latest);
    setRefusal(undefined);
  }

  useLeaveGuard(draft.dirty || uploads.value.length > 0, async () => {
    const leave = await confirm({
      title: "Leave without saving?",
      body: "Your changes here will be discarded.",
      action: "Discard changes",
      cancel: "Keep editing",
      danger: true,
    });
    if (leave) discard();
    return leave;
  });

  useEffect(() => {
    const first = document.querySelector(".field-error");
    if (refusal?.faults.length) first?.scrollIntoView({ block: "center" });
  }, [refusal]);

  const unchanged = ({ path }: Fault) =>
    equal(getAt(refusal?.value, path), getAt(draft.value, path));
  return {
    draft,
    saving,
    save,
    discard,
    faults: refusal?.faults.filter(unchanged) ?? [],
    failures: refusal?.failures ?? [],
  };
}

function sortProblems<T>(error: Error, subject: Subject<T>, value: T): Refusal<T> {
  const problems = error instanceof ApiError ? error.errors : [];
  const refusal: Refusal<T> = {
    value,
    faults: [],
    failures: problems.length > 0 ? [] : [error.message],
  };
  for (const problem of problems) {
    const path = subject.locate(problem);
    const message = asSentence(problem.message);
    if (path === undefined) refusal.failures.push(describeProblem(problem));
    else refusal.faults.push(atItsParam({ path: parsePath(path, value), message }, value));
  }
  return refusal;
}

/** The server finds a param's bad value where the param is used. It is mended where it is given. */
function atItsParam(fault: Fault, value: unknown): Fault {
  const name = /^\$(\w+)$/.exec(`${getAt(value, fault.path)}`)?.[1];
  if (!name || getAt(value, ["params", name]) === undefined) return fault;
  return {
    path: ["params", name],
    message: `${fault.message} It is used at ${formatPath(fault.path)}.`,
  };
}

function asSentence(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
}

export function describeProblem({ path, message }: Problem): string {
  return path ? `${path}: ${message}` : message;
}
