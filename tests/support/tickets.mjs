// A small game, and the questions that support asks about it.

import assert from "node:assert/strict";
import { startServer } from "./server.mjs";

const content = {
  format: 1,
  rules: {
    attributes: { credits: { ledger: true, start: 30 } },
    sections: [{ id: "hands", slots: 3 }],
    stash_slots: 2,
    stores: [{ id: "bank", slots: 4, vars: { founder: "" } }],
  },
  items: [
    { id: "gem", name: "Gem", stack: 99 },
    { id: "bar", name: "Pry bar", charges: 5, vars: { maker: "" } },
    { id: "bag", name: "Bag", slots: 2 },
  ],
  interactables: [
    { id: "sign", vars: { text: "", state: "open" }, options: [{ id: "read" }] },
    { id: "crate", slots: 4, options: [{ id: "look", container: "own" }] },
  ],
  layouts: [
    {
      id: "hall",
      on_demand: true,
      objects: [{ id: "sign", interactable: "sign", pos: [0, 0, 1] }],
    },
  ],
};

export const hall = { room: "hall", layout: "hall" };
export const playerPath = (id) => `/players/${encodeURIComponent(id)}`;

export async function startDesk(t, options) {
  const server = await startServer(t, { content, ...options });
  const act = (id, ...actions) => server.must("POST", `${playerPath(id)}/actions`, { actions });
  return {
    server,
    act,
    /** Resolves to the newest stack of that item that they have. */
    async give(id, item, more) {
      const { instances } = await act(id, { type: "give", item, ...more });
      return instances
        .filter((stack) => stack.item === item)
        .sort((a, b) => (a.id < b.id ? 1 : -1))[0];
    },
    history: (id, query = "") => server.must("GET", `${playerPath(id)}/history?${query}`),
    giveBack: (instance, player, options) =>
      server.http("POST", `/instances/${instance}/return`, { player }, options),
    async assertAuditClean() {
      assert.deepEqual((await server.must("GET", "/audit")).differences, []);
    },
  };
}
