// The two ways back: undoing one save, and restoring all of an old revision. Each is a dry run, a
// review and then a save, and gives false if it was not made.
import type { ComponentChildren } from "preact";
import { ApiError, api, type Options, path, type Schema } from "../../api/index.ts";
import { ask, Button, Dialog, Notice, plural, toast } from "../../ui/index.ts";
import { explain, untilAnswered } from "../editing/bulk.tsx";
import { Clashes } from "../editing/clashes.tsx";
import { ChangeList, review } from "../editing/review.tsx";
import type { Saved } from "../model/types.ts";

interface Plan {
  verb: string;
  done: string;
  route: string;
  query?: Options["query"];
  outcome: Saved;
  warning?: ComponentChildren;
}

async function carryOut(number: number, { verb, done, route, query, outcome, warning }: Plan) {
  if (outcome.changes.entries.length === 0) {
    toast("That would change nothing.", "info");
    return false;
  }
  const detail = (
    <>
      {warning && <Notice tone="warning">{warning}</Notice>}
      <ChangeList changes={outcome.changes} />
    </>
  );
  if (
    !(await review(`${verb} revision ${number}?`, verb, outcome, detail, {
      danger: Boolean(warning),
    }))
  )
    return false;
  const headers = { "If-Match": `"${outcome.revision}"` };
  const saved = await untilAnswered(() => api.post<Saved>(route, undefined, { query, headers }));
  if (saved) toast(`${done}, as revision ${saved.revision}.`);
  return true;
}

export async function restoreRevision(number: number): Promise<boolean> {
  const route = path`/revisions/${number}/restore`;
  try {
    const outcome = await api.post<Schema<"Restored">>(route, undefined, { query: { dry_run: 1 } });
    const losses = (outcome.discards ?? []).map(
      ({ author, saves }) => `${plural(saves, "save")} by ${author ?? "the server"}`,
    );
    const warning = losses.length > 0 && (
      <>
        This discards <strong>{new Intl.ListFormat("en").format(losses)}</strong>. To take back only
        one save, open it and undo it.
      </>
    );
    return await carryOut(number, { verb: "Restore", done: "Restored", route, outcome, warning });
  } catch (error) {
    await explain(`Cannot restore revision ${number}`, error as Error);
    return false;
  }
}

export async function undoRevision(number: number, onConflict?: string): Promise<boolean> {
  const route = path`/revisions/${number}/undo`;
  const query = { on_conflict: onConflict };
  try {
    const outcome = await api.post<Saved>(route, undefined, { query: { ...query, dry_run: 1 } });
    return await carryOut(number, { verb: "Undo", done: "Undone", route, query, outcome });
  } catch (error) {
    const conflicts = error instanceof ApiError && (error.body as Schema<"Error">).conflicts;
    if (!conflicts) {
      await explain(`Cannot undo revision ${number}`, error as Error);
      return false;
    }
    const choice = await askAbout(conflicts);
    return choice !== undefined && undoRevision(number, choice);
  }
}

function askAbout(conflicts: Schema<"Conflict">[]): Promise<string | undefined> {
  return ask((answer) => (
    <Dialog
      title="Later saves changed the same things"
      size="wide"
      onClose={() => answer(undefined)}
      footer={
        <>
          <Button onClick={() => answer(undefined)}>Cancel</Button>
          <Button kind="danger" onClick={() => answer("overwrite")}>
            Undo these too
          </Button>
          <Button kind="primary" onClick={() => answer("keep")}>
            Keep these
          </Button>
        </>
      }
    >
      <div class="stack">
        <p>The rest of the save can be undone either way.</p>
        <Clashes
          clashes={conflicts.map(({ collection, id, path, before, after, current }) => ({
            where: [collection, id, path].filter(Boolean).join(" › "),
            values: { "Before this save": before, "After it": after, Now: current ?? undefined },
          }))}
        />
      </div>
    </Dialog>
  ));
}
