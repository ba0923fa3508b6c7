import { useEffect, useState } from "preact/hooks";
import { openStream, type StreamStatus } from "../api/index.ts";

const KEPT_MAX = 2000;
const DRAW_EVERY_MS = 250;

/** One entry of the live stream. A use is one happening, at the latest phase heard of. */
export interface Happening {
  key: string;
  type: "use" | "refusal" | "fault" | "content" | "gap";
  at_ms: number;
  room?: string;
  player?: string;
  object?: string;
  option?: string;
  item?: string;
  message?: string;
  use?: string;
  phase?: string;
  outcome?: string;
  cause?: string;
  request?: string;
  reason?: string;
  reason_tag?: string;
  script?: string;
  line?: number;
  revision?: number;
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
    const stop = openStream<Omit<Happening, "key">>("/live", {
      query: { room },
      onStatus: setStatus,
      onMessage(entry) {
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
