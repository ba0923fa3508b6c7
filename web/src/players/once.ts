import { useState } from "preact/hooks";
import { api } from "../api/index.ts";

/** Posts actions so that pressing the button again, after a lost answer, has no second effect. */
export function useActionsOnce(
  route: string,
): (actions: object[], ref?: string) => Promise<unknown> {
  const [keys] = useState(() => new Map<string, string>());
  return (actions, ref) => {
    const body = { actions, ref: ref?.trim() || undefined };
    const request = JSON.stringify(body);
    const key = keys.get(request) ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
    keys.set(request, key);
    return api.post(route, body, { headers: { "Idempotency-Key": key } });
  };
}
