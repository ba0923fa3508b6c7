import { useEffect, useState } from "preact/hooks";
import { openStream, type Schema, type StreamStatus } from "../api/index.ts";
import { learnObjectName, nameOfObject } from "./object-names.ts";

const KEPT_MAX = 2000;
const DRAW_EVERY_MS = 250;

/** One entry of the live stream. A use is one happening, at the latest phase heard of. */
export type Happening = Schema<"LiveEntry"> & {
  key: string;
  /** Of a use that was under way at a gap: whether it is known to have ended since. */
  lost?: "ended" | "unknown";
};

/** A use's end may have been among what was missed, and no use outlasts a restart. */
function loseUses(kept: Map<string, Happening>, lost: Happening["lost"]): void {
  for (const [key, each] of kept)
    if (each.type === "use" && !each.outcome && each.lost !== "ended")
      kept.set(key, { ...each, lost });
}

/** Newest first, starting with what the server remembers. */
export function useHappenings(room?: string): { all: Happening[]; status: StreamStatus } {
  const [all, setAll] = useState<Happening[]>([]);
  const [status, setStatus] = useState<StreamStatus>("connecting");
  useEffect(() => {
    const kept = new Map<string, Happening>();
    let heard = 0;
    let timer: number | undefined;
    setAll([]);
    const stop = openStream<Schema<"LiveEntry">>("/live", {
      query: { room },
      onStatus: setStatus,
      onMessage(entry) {
        if (entry.type === "gap") loseUses(kept, entry.restarted ? "ended" : "unknown");
        const { room: where, object, object_name: name } = entry;
        if (where && object && name && nameOfObject(where, object) === object)
          learnObjectName(where, object, name);
        const key = entry.use ?? `#${heard++}`;
        kept.set(key, { ...entry, key, at_ms: kept.get(key)?.at_ms ?? entry.at_ms });
        const [oldest = ""] = kept.keys();
        if (kept.size > KEPT_MAX) kept.delete(oldest);
        timer ??= setTimeout(() => {
          timer = undefined;
          setAll([...kept.values()].reverse());
        }, DRAW_EVERY_MS);
      },
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [room]);
  return { all, status };
}
