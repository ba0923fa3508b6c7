// Changes to saved definitions that need no editor: archiving, and editing many rows.
import { ApiError, api, type Problem } from "../../api/index.ts";
import { ask, confirm, Dialog, Notice, plural, toast } from "../../ui/index.ts";
import { differences } from "../model/compare.ts";
import { equal, setAt } from "../model/json.ts";
import { singular } from "../model/schema.ts";
import { type Collection, type Definition, nameOf, type Saved } from "../model/types.ts";
import { refreshPack } from "../store.ts";
import { Diff } from "./diff.tsx";
import { describeProblem } from "./editor.ts";
import { review } from "./review.tsx";

interface Wording {
  /** Such as "Archive" and "Archived". */
  verb: string;
  done: string;
  note?: string;
}

/** Saves `change` of each definition as one revision, after a review. False if surely nothing was saved. */
export async function changeAll(
  collection: Collection,
  chosen: Definition[],
  change: (definition: Definition) => Definition,
  wording: Wording,
): Promise<boolean> {
  const before = chosen.filter((each) => !equal(each, change(each)));
  const after = before.map(change);
  if (before.length === 0) {
    toast("That would change nothing.", "info");
    return false;
  }
  const what =
    before.length === 1 && before[0]
      ? nameOf(before[0])
      : plural(before.length, singular(collection));
  const body = {
    [collection]: after,
    expect: { [collection]: Object.fromEntries(before.map((each) => [each.id, each])) },
  };
  const detail = wording.note ? (
    <p>{wording.note}</p>
  ) : (
    <Diff differences={differences(before, after)} />
  );
  try {
    const outcome = await api.patch<Saved>("/content", body, { query: { dry_run: 1 } });
    if (!(await review(`${wording.verb} ${what}?`, wording.verb, outcome, detail))) return false;
    if (!(await untilAnswered(() => api.patch("/content", body)))) return true;
  } catch (error) {
    await explain(`Cannot ${wording.verb.toLowerCase()} ${what}`, error as Error, (problem) =>
      describeIn(collection, after, problem),
    );
    return false;
  } finally {
    // What was saved stands even if this read fails.
    await refreshPack().catch(() => {});
  }
  toast(`${wording.done} ${what}.`);
  return true;
}

/**
 * Offers to repeat the very same request while its answer is lost, since one that is worked out
 * afresh would multiply twice. Undefined if the user gives up.
 */
export async function untilAnswered<T>(write: () => Promise<T>): Promise<T | undefined> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof ApiError) || error.reason !== "unanswered") throw error;
    }
    const again = await confirm({
      title: "The server did not answer",
      body: "The change may have been saved. Try again to find out: it will not be made twice.",
      action: "Try again",
      cancel: "Close",
    });
    if (!again) return undefined;
  }
}

/** The server counts what it was sent, as in `items[0].value`. People know its name. */
function describeIn(collection: Collection, sent: Definition[], problem: Problem): string {
  const [, index, within] =
    new RegExp(`^${collection}\\[(\\d+)\\]\\.?(.*)`, "s").exec(problem.path) ?? [];
  const definition = sent[Number(index)];
  if (!definition) return describeProblem(problem);
  return describeProblem({
    ...problem,
    path: [nameOf(definition), within].filter(Boolean).join(", "),
  });
}

export function explain(title: string, error: Error, describe = describeProblem): Promise<void> {
  const refusal = error instanceof ApiError ? error : undefined;
  const stale =
    "Somebody else has just changed this, so nothing was saved. Look at it as it is now, and try again.";
  return ask((answer) => (
    <Dialog title={title} size="wide" onClose={answer}>
      <div class="stack">
        <Notice tone="danger">{refusal?.status === 412 ? stale : error.message}</Notice>
        <ul class="stack tight plain-list">
          {refusal?.errors.map(describe).map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      </div>
    </Dialog>
  ));
}

export function setArchived(
  collection: Collection,
  definitions: Definition[],
  archived: boolean,
): Promise<boolean> {
  const wording = archived
    ? {
        verb: "Archive",
        done: "Archived",
        note: "What is archived can no longer be given or placed. What exists of it goes on working, and you can bring it back at any time.",
      }
    : { verb: "Unarchive", done: "Unarchived", note: "It can be given and placed again." };
  return changeAll(
    collection,
    definitions,
    (definition) => setAt(definition, ["archived"], archived || undefined),
    wording,
  );
}
