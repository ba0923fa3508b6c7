import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Answer, api, useResource } from "../api/index.ts";

const CHECK_EVERY_MS = 60_000;

/** Whether the server is a node of a cluster. Undefined until it has said. */
export const inCluster = signal<boolean | undefined>(undefined);

/** Keeps `inCluster` up to date. One component calls it, for as long as someone is signed in. */
export function useClusterCheck(): void {
  const status = useResource(
    () => api.get<Answer<"getStatus">>("/status"),
    [],
    CHECK_EVERY_MS,
  ).data;
  useEffect(() => {
    if (status) inCluster.value = status.node !== undefined;
  }, [status]);
}
