import { useMemo } from "preact/hooks";
import { api, useResource } from "../api/index.ts";
import type { Status } from "./types.ts";

/** The rules in force, and the time on the server's clock, which is the one that deadlines are on. */
export function useStatus(): { rules?: Status["rules"]; nowMs: number } {
  const status = useResource(() => api.get<Status>("/status"), []).data;
  const aheadMs = useMemo(() => (status ? status.now_ms - Date.now() : 0), [status]);
  return { rules: status?.rules, nowMs: Date.now() + aheadMs };
}
