// Saving a layout that has rooms: which changes wait for a reset, and the offer of one.
import { can } from "../../access/session.ts";
import { resetRooms } from "../../live/room-reset.tsx";
import { ask, Button, Dialog, Notice, plural, toastError } from "../../ui/index.ts";
import { Diff } from "../editing/diff.tsx";
import { differences } from "../model/compare.ts";
import { equal, getAt, isFields } from "../model/json.ts";
import type { Layout, Placed, Saved } from "../model/types.ts";

const LISTED_MAX = 8;
const list = new Intl.ListFormat("en");

/** Plain variables are read from the layout until play changes them. The rest are set once. */
const varsSetOnce = ({ item, vars }: Placed) =>
  Object.entries(vars ?? {}).filter(([, value]) => item || isFields(value));

/** What an object takes from the layout only when it is made, by the words for it. */
const STARTING: Record<string, (placed: Placed) => unknown> = {
  count: ({ count }) => count ?? 1,
  charges: ({ charges }) => charges,
  contents: ({ contents }) => contents ?? [],
  state: ({ state }) => state,
  "being enabled": ({ enabled }) => enabled ?? true,
  variables: varsSetOnce,
  "wiring for “create”": (placed) => getAt(placed, ["on", "create"]),
};

/** A line for each object, and for the layout, with changes that existing rooms will not show. */
function waitingChanges(before: Layout, after: Layout): string[] {
  const saved = new Map(before.objects?.map((placed) => [placed.id, placed]));
  const lines = (after.objects ?? []).flatMap((placed) => {
    const old = saved.get(placed.id);
    const changed = Object.entries(STARTING)
      .filter(([, read]) => old && old !== placed && !equal(read(old), read(placed)))
      .map(([words]) => words);
    return changed.length > 0 ? [`${placed.id}: ${list.format(changed)}`] : [];
  });
  const same = equal(getAt(before, ["on", "create"]), getAt(after, ["on", "create"]));
  return same ? lines : ["The layout: wiring for “create”", ...lines];
}

type Answer = "cancel" | "save" | "reset";

/** Gives false if the save is called off, and otherwise what to do once it is made. */
export async function reviewLayout(outcome: Saved, before: Layout | undefined, after: Layout) {
  const waiting = before ? waitingChanges(before, after) : [];
  const rooms = outcome.impact?.rooms ?? 0;
  const offersReset = waiting.length > 0 && can("admin");
  const chosen = await ask<Answer>((answer) => (
    <Dialog
      title="Save to the running game?"
      size="wide"
      onClose={() => answer("cancel")}
      footer={
        <>
          <Button onClick={() => answer("cancel")}>Cancel</Button>
          {offersReset && <Button onClick={() => answer("reset")}>Save and reset…</Button>}
          <Button autofocus kind="primary" onClick={() => answer("save")}>
            Save now
          </Button>
        </>
      }
    >
      <div class="stack">
        <Notice tone={waiting.length > 0 ? "warning" : undefined}>
          This touches <strong>{plural(rooms, "room")}</strong>.{" "}
          {waiting.length === 0 ? (
            "It takes effect at once. What players have taken or changed stays so."
          ) : (
            <>
              These changes wait for a reset{offersReset || ", which an admin can do"}. New rooms
              have them, and any others take effect at once.
              <ul class="plain-list small" aria-label="Waits for a reset">
                {waiting.slice(0, LISTED_MAX).map((line) => (
                  <li key={line}>{line}</li>
                ))}
                {waiting.length > LISTED_MAX && <li>And {waiting.length - LISTED_MAX} more.</li>}
              </ul>
            </>
          )}
        </Notice>
        <Diff differences={differences(before, after)} />
      </div>
    </Dialog>
  ));
  if (chosen === "cancel") return false;
  // The save stands, whatever becomes of the reset.
  return async () => {
    if (chosen === "reset") await resetRooms({ layout: after.id }).catch(toastError);
  };
}
