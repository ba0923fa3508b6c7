// A small game in which everything that can cross between nodes does.

import { startCluster } from "../support/cluster.mjs";

const coins = (key) => ({ scope: "store", store: "guild", key, var: "coins" });
const pay = (from, to) => [
  { type: "adjust", ...coins(from), by: -1 },
  { type: "adjust", ...coins(to), by: 1 },
];
const desk = [
  { id: "open", container: { type: "store", store: "guild", key: "red" } },
  { id: "read_mail", container: "mail" },
  { id: "red_to_blue", actions: pay("red", "blue") },
  { id: "blue_to_red", actions: pay("blue", "red") },
  {
    id: "take_rope",
    actions: [
      {
        type: "move_items",
        item: "rope",
        count: 1,
        from: { type: "store", store: "guild", key: "red" },
        to: { type: "carried" },
      },
    ],
  },
  {
    id: "post",
    ask: { what: { type: "instance" }, to: { type: "text", min: 1, max: 128 } },
    actions: [
      {
        type: "move_items",
        from: { type: "carried" },
        instance: { param: "what" },
        to: { type: "mail", player: { param: "to" } },
      },
    ],
  },
  {
    id: "visit",
    ask: { room: { type: "text", min: 1, max: 64 } },
    actions: [{ type: "teleport", room: { param: "room" } }],
  },
  { id: "raid", actions: [{ type: "teleport", layout: "hall", fresh: true }] },
  {
    id: "post_later",
    actions: [
      {
        type: "after",
        ms: 1500,
        actions: [
          { type: "give", item: "rope", to: { type: "store", store: "guild", key: "red" } },
        ],
      },
    ],
  },
];
const objects = [
  { id: "desk", interactable: "desk", pos: [0, 0, 1] },
  { id: "dispenser", interactable: "dispenser", pos: [1, 0, 1] },
];

export const town = {
  format: 1,
  rules: { stores: [{ id: "guild", slots: 20, vars: { coins: 0 } }] },
  items: [
    { id: "rope", stack: 100 },
    { id: "sword", vars: { maker: "" } },
  ],
  interactables: [
    { id: "desk", exclusive: false, options: desk },
    { id: "dispenser", exclusive: false, options: desk.filter(({ id }) => id === "take_rope") },
  ],
  layouts: [
    { id: "hall", on_demand: true, objects },
    { id: "cell", on_demand: true, max_players: 1, objects },
  ],
};

/** Each node holds one hall, whose id is `hall` and its place in `nodes`. */
export async function startTown(t, options) {
  const cluster = await startCluster(t, { content: town, ...options });
  for (const [place, node] of cluster.nodes.entries())
    await node.must("POST", "/rooms", { id: `hall${place}`, layout: "hall" });
  return cluster;
}

export const press = (player, option, params) =>
  player.request("interact", { object: "desk", option, params });

export const act = (node, path, ...actions) => node.must("POST", `${path}/actions`, { actions });

export const units = ({ instances }, item) =>
  instances.filter((stack) => stack.item === item).reduce((sum, { count }) => sum + count, 0);
