// The pack that item_cost.c plays.

const move = (from, to) => [{ type: "move_items", from: { type: from }, to: { type: to } }];

export const cellarPack = {
  format: 1,
  rules: { sections: [{ id: "pack", slots: 101 }], stash_slots: 1000 },
  items: [
    { id: "rifle", vars: { wear: 0, maker: "" }, show: ["wear"] },
    { id: "nail", stack: 100 },
    { id: "bag", slots: 100 },
    { id: "meat", spoil: { after_ms: 86400000 } },
  ],
  interactables: [
    {
      id: "crate",
      slots: 100,
      options: [
        { id: "stash", container: "stash", priority: 1 },
        { id: "store", actions: move("carried", "container") },
        { id: "fetch", actions: move("container", "carried") },
      ],
    },
  ],
  layouts: [
    {
      id: "cellar",
      on_demand: true,
      max_players: 200,
      objects: [{ id: "crate", interactable: "crate", pos: [0, 0, 1] }],
    },
  ],
};
