import { useState } from "preact/hooks";
import { api, type List, type Schema, useLoadedOnce, useStream } from "../../api/index.ts";
import { nameOfObject } from "../../live/object-names.ts";
import { href } from "../../shell/router.ts";
import { Card, formatTime, plural } from "../../ui/index.ts";
import type { Revision, Script } from "../model/types.ts";

type RunTimeFault = Schema<"LiveEntry">;

const FAULTS_KEPT = 10;

/** What has gone wrong in a script since its source was last saved: newest first, each once. */
export function useRunTimeFaults(script: Script | undefined): RunTimeFault[] {
  const [seen, setSeen] = useState<RunTimeFault[]>([]);
  const savedAtMs = useLoadedOnce(() => lastSavedMs(script), [script?.source]).data;

  useStream<RunTimeFault>(
    script ? "/live" : null,
    (fault) => {
      if (fault.type !== "fault" || fault.script !== script?.id) return;
      const isSame = (other: RunTimeFault) =>
        other.line === fault.line && other.message === fault.message;
      setSeen((last) => [fault, ...last.filter((other) => !isSame(other))].slice(0, FAULTS_KEPT));
    },
    { type: "fault" },
  );
  return savedAtMs === undefined ? [] : seen.filter((fault) => fault.at_ms >= savedAtMs);
}

async function lastSavedMs(script: Script | undefined): Promise<number> {
  if (!script) return 0;
  const { data } = await api.get<List<Revision>>("/revisions", { limit: 100 });
  const isOfScript = ({ changes }: Revision) =>
    changes.entries.some(({ collection, id }) => collection === "scripts" && id === script.id);
  return data.find(isOfScript)?.at_ms ?? 0;
}

export function RecentFaults({ faults }: { faults: RunTimeFault[] }) {
  return (
    <Card title={plural(faults.length, "run-time error")}>
      <ul class="stack plain-list">
        {faults.map(({ at_ms, message, line, room, object }) => (
          <li key={`${line} ${message}`}>
            <div class="field-error">
              {line ? `Line ${line}: ` : ""}
              {message}
            </div>
            <div class="muted small">
              {formatTime(at_ms)}
              {room && (
                <>
                  {" in "}
                  <a href={href(["rooms", room])}>{room}</a>
                </>
              )}
              {object && ` at ${nameOfObject(room, object)}`}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
