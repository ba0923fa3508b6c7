import { useState } from "preact/hooks";
import { api } from "../api/index.ts";

/** Posts actions so that pressing the button again, after a lost answer, has no second effect. */
export function useActionsOnce(route: string): (actions: object[]) => Promise<unknown> {
  const [keys] = useState(() => new Map<string, string>());
  return (actions) => {
    const request = JSON.stringify(actions);
    const key = keys.get(request) ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
    keys.set(request, key);
    return api.post(route, { actions }, { headers: { "Idempotency-Key": key } });
  };
}
