/** A small pack whose items have a state of their own, for the tests of the admin's pages. */
export function workshop() {
  const repair = [
    { type: "adjust", attribute: "credits", by: -25 },
    { type: "adjust", scope: "item", item: "rifle", var: "wear", to: 0 },
    { type: "adjust", var: "customer", to: { id: "player" } },
    { type: "after", scope: "object", timer: "cool", ms: 600_000, repeat: true, actions: [] },
    { type: "emit", name: "repaired", data: { tier: 2 } },
  ];
  return {
    format: 1,
    rules: {
      attributes: {
        health: { start: 100, min: 0, max: 100 },
        credits: { start: 1200, ledger: true },
      },
      sections: [
        { id: "hands", slots: 4 },
        { id: "head", slots: 1, fill: false, show: true },
      ],
    },
    effects: [{ id: "armoured", add_max: { health: 50 } }],
    items: [
      {
        id: "rifle",
        name: "Rifle",
        value: 400,
        charges: 30,
        vars: { wear: 0, maker: "" },
        show: ["wear"],
        use: { actions: [{ type: "adjust", scope: "item", var: "wear", by: 1 }] },
      },
      { id: "helmet", name: "Helmet", value: 120, section_effects: { head: "armoured" } },
      {
        id: "backpack",
        name: "Backpack",
        sections: [
          { id: "main", slots: 6 },
          { id: "side", slots: 2 },
        ],
      },
      { id: "pouch", name: "Pouch", slots: 2 },
      { id: "ore", name: "Iron ore", value: 4, stack: 50, tags: ["Ore"] },
      { id: "meat", name: "Meat", value: 2, stack: 10, spoil: { after_ms: 7_200_000 } },
    ],
    tables: [
      { id: "rare", name: "Rare", rows: [{ item: "rifle" }, { weight: 3, item: "helmet" }] },
    ],
    interactables: [
      {
        id: "bench",
        name: "Bench",
        shape: { box: [1, 1, 0.6] },
        vars: { customer: "nobody" },
        sections: [
          { id: "tray", slots: 2 },
          { id: "fuel", slots: 1 },
        ],
        options: [{ id: "repair", verb: "Repair", actions: repair }],
      },
    ],
    layouts: [
      {
        id: "shop",
        name: "Shop",
        on_demand: true,
        vars: { weather: "rain" },
        solids: [{ pos: [0, 0, 4], shape: { box: [6, 3, 0.3] } }],
        objects: [
          {
            id: "bench",
            interactable: "bench",
            pos: [0, 0, 1.2],
            contents: [{ item: "pouch", section: "tray" }],
          },
          { id: "heap", item: "ore", count: 40, pos: [2, 0, 0] },
        ],
      },
    ],
  };
}
