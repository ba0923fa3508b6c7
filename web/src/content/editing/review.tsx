import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ask, Badge, Button, Dialog, Notice, plural } from "../../ui/index.ts";
import { differences } from "../model/compare.ts";
import type { Changes, Saved } from "../model/types.ts";
import { Diff } from "./diff.tsx";

const list = new Intl.ListFormat("en");

export function touchesTheGame({ impact }: Saved): boolean {
  return impact !== undefined && impact.instances + impact.rooms > 0;
}

export function describeChanges(changes: Changes): string {
  const counts = (["added", "changed", "archived"] as const).filter((kind) => changes[kind] > 0);
  return (
    counts.map((kind) => `${changes[kind].toLocaleString("en")} ${kind}`).join(", ") ||
    "Nothing changed"
  );
}

export function Impact({ outcome }: { outcome: Saved }) {
  const { instances = 0, players = 0, rooms = 0, stores = 0 } = outcome.impact ?? {};
  const touched = Object.entries({
    room: rooms,
    instance: instances,
    player: players,
    store: stores,
  })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
  return (
    <Notice>
      {touched.length === 0 ? (
        "No room or instance is touched."
      ) : (
        <>
          This touches <strong>{list.format(touched)}</strong>. It takes effect at once, but nothing
          is reset: rooms keep their objects' states, counts and contents.
        </>
      )}
    </Notice>
  );
}

/** Shows what a dry run found, and asks whether to go on. */
export function review(
  title: string,
  action: string,
  outcome: Saved,
  detail: ComponentChildren,
  { danger = false } = {},
): Promise<boolean> {
  return ask((answer) => (
    <Dialog
      title={title}
      size="wide"
      onClose={() => answer(false)}
      footer={
        <>
          <Button autofocus={danger} onClick={() => answer(false)}>
            Cancel
          </Button>
          <Button
            autofocus={!danger}
            kind={danger ? "danger" : "primary"}
            onClick={() => answer(true)}
          >
            {action}
          </Button>
        </>
      }
    >
      <div class="stack">
        <Impact outcome={outcome} />
        {detail}
      </div>
    </Dialog>
  ));
}

export function reviewSave(outcome: Saved, before: unknown, after: unknown): Promise<boolean> {
  return review(
    "Save to the running game?",
    "Save now",
    outcome,
    <Diff differences={differences(before, after)} />,
  );
}

const CHANGE_TONES = { added: "success", changed: "info", archived: "neutral" } as const;
const LISTED_MAX = 60;

export function ChangeList({ changes }: { changes: Changes }) {
  const [listed, setListed] = useState(LISTED_MAX);
  const unlisted = changes.added + changes.changed + changes.archived - listed;
  return (
    <div class="stack tight">
      <strong>{describeChanges(changes)}</strong>
      <ul class="change-list plain-list">
        {changes.entries.slice(0, listed).map(({ collection, id, change }) => (
          <li key={`${collection}/${id}`} class="row">
            <Badge tone={CHANGE_TONES[change]}>{change}</Badge>
            <span class="truncate">{id ? `${collection} › ${id}` : collection}</span>
          </li>
        ))}
        {unlisted > 0 && (
          <li class="muted">
            And {plural(unlisted, "other")}.{" "}
            {listed < changes.entries.length && (
              <button
                type="button"
                class="diff-more"
                onClick={() => setListed(changes.entries.length)}
              >
                Show more
              </button>
            )}
          </li>
        )}
      </ul>
    </div>
  );
}
