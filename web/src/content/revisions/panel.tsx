import { Undo2 } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { can } from "../../access/session.ts";
import { api, path, useLoadedOnce } from "../../api/index.ts";
import { navigate, useQuery } from "../../shell/router.ts";
import { Button, Dialog, formatTime, Loaded, Tabs, toast } from "../../ui/index.ts";
import { explain } from "../editing/bulk.tsx";
import { Diff } from "../editing/diff.tsx";
import { ChangeList, review } from "../editing/review.tsx";
import { differences } from "../model/compare.ts";
import type { Pack, Revision, Saved } from "../model/types.ts";

const read = (number: number) => api.get<Revision & { pack: Pack }>(path`/revisions/${number}`);

interface PanelProps {
  number: number;
  current: number;
  onRestored: () => void;
}

export function RevisionPanel({ number, current, onRestored }: PanelProps) {
  const [against, setAgainst] = useQuery("against", "previous");
  const other = against === "current" ? current : Math.max(0, number - 1);
  const pair = useLoadedOnce(() => Promise.all([read(other), read(number)]), [number, other]);
  const found = useMemo(
    () => (pair.data ? differences(pair.data[0].pack, pair.data[1].pack) : []),
    [pair.data],
  );

  async function restore() {
    const route = path`/revisions/${number}/restore`;
    try {
      const outcome = await api.post<Saved>(route, undefined, { query: { dry_run: 1 } });
      if (
        !(await review(
          `Restore revision ${number}?`,
          "Restore",
          outcome,
          <ChangeList changes={outcome.changes} />,
        ))
      )
        return;
      const { revision } = await api.post<Saved>(route, undefined, {
        headers: { "If-Match": `"${outcome.revision}"` },
      });
      toast(`Restored, as revision ${revision}.`);
      onRestored();
    } catch (error) {
      await explain(`Cannot restore revision ${number}`, error as Error);
    }
  }

  const restorable = number !== current;
  const tabs = [
    { id: "previous", label: "What it changed" },
    ...(restorable ? [{ id: "current", label: "What restoring it would change" }] : []),
  ];
  const footer = restorable && can("designer") && (
    <Button kind="primary" icon={Undo2} onClick={restore}>
      Restore this revision
    </Button>
  );
  return (
    <Dialog
      size="side"
      title={`Revision ${number}`}
      onClose={() => navigate("#/revisions")}
      footer={footer}
    >
      <div class="stack editor-panel">
        <Tabs label="Compare" tabs={tabs} value={against} onChange={setAgainst} />
        <Loaded resource={pair}>
          {([, { author, at_ms }]) => (
            <>
              <p class="muted">
                Saved by {author} on {formatTime(at_ms)}.
              </p>
              <Diff differences={found} />
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
