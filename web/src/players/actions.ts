import { api } from "../api/index.ts";

/** Posts actions to a player's or a store's route. `ref` is as it was typed. */
export const act = (route: string, actions: object[], ref?: string) =>
  api.post(route, { actions, ref: ref?.trim() || undefined });
