import { History, Undo2 } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { can } from "../../access/session.ts";
import { api, path, useLoadedOnce } from "../../api/index.ts";
import { navigate, useQuery } from "../../shell/router.ts";
import { Button, Dialog, formatTime, Loaded, Tabs } from "../../ui/index.ts";
import { Diff } from "../editing/diff.tsx";
import { differences } from "../model/compare.ts";
import type { Pack, Revision } from "../model/types.ts";
import { restoreRevision, undoRevision } from "./going-back.tsx";

const read = (number: number) => api.get<Revision & { pack: Pack }>(path`/revisions/${number}`);

interface PanelProps {
  number: number;
  current: number;
  onChanged: () => void;
}

export function RevisionPanel({ number, current, onChanged }: PanelProps) {
  const [against, setAgainst] = useQuery("against", "previous");
  const other = against === "current" ? current : Math.max(0, number - 1);
  const pair = useLoadedOnce(() => Promise.all([read(other), read(number)]), [number, other]);
  const found = useMemo(
    () => (pair.data ? differences(pair.data[0].pack, pair.data[1].pack) : []),
    [pair.data],
  );

  const run = (goBack: (number: number) => Promise<boolean>) => async () => {
    if (await goBack(number)) onChanged();
  };

  const restorable = number !== current;
  const tabs = [
    { id: "previous", label: "What it changed" },
    ...(restorable ? [{ id: "current", label: "What restoring it would change" }] : []),
  ];
  const footer = pair.data && can("designer") && (
    <>
      {restorable && (
        <Button icon={History} onClick={run(restoreRevision)}>
          Restore this revision
        </Button>
      )}
      {number > 0 && (
        <Button kind="primary" icon={Undo2} onClick={run(undoRevision)}>
          Undo this save
        </Button>
      )}
    </>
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
