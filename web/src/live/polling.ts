import { useEffect } from "preact/hooks";
import { type Resource, signedOut, useResource } from "../api/index.ts";

/** A resource that loads again `restMs` after each answer, while the tab is in sight. */
export function usePolled<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  restMs: number,
): Resource<T> {
  const resource = useResource(load, inputs);
  const { loading, reload } = resource;
  useEffect(() => {
    if (loading) return;
    const timer = setInterval(() => document.hidden || signedOut.peek() || reload(), restMs);
    return () => clearInterval(timer);
  }, [loading, restMs]);
  return resource;
}
