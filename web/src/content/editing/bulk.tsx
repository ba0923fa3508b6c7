// Changes to saved definitions that need no editor: archiving, and editing many rows.
import { ApiError, api } from "../../api/index.ts";
import { ask, Dialog, Notice, plural, toast } from "../../ui/index.ts";
import { differences } from "../model/compare.ts";
import { setAt } from "../model/json.ts";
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

/** Saves `change` of each definition as one revision, after a review. False if nothing was saved. */
export async function changeAll(
  collection: Collection,
  before: Definition[],
  change: (definition: Definition) => Definition,
  wording: Wording,
): Promise<boolean> {
  const after = before.map(change);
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
    await api.patch("/content", body);
  } catch (error) {
    await explain(`Cannot ${wording.verb.toLowerCase()} ${what}`, error as Error);
    await refreshPack();
    return false;
  }
  await refreshPack();
  toast(`${wording.done} ${what}.`);
  return true;
}

export function explain(title: string, error: Error): Promise<void> {
  const refusal = error instanceof ApiError ? error : undefined;
  const stale =
    "Somebody else has just changed this, so nothing was saved. Look at it as it is now, and try again.";
  return ask((answer) => (
    <Dialog title={title} size="wide" onClose={answer}>
      <div class="stack">
        <Notice tone="danger">{refusal?.status === 412 ? stale : error.message}</Notice>
        <ul class="stack tight plain-list">
          {refusal?.errors.map(describeProblem).map((text) => (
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
