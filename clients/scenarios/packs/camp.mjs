// A pack for items with a state of their own, which both libraries and the playground are tried on.

const shape = { box: [0.8, 1, 0.6] };
const wall = (x, z, width, depth, more) => ({
  pos: [x, 0, z],
  shape: { box: [width, 3, depth] },
  ...more,
});
const adjust = (name, by, more) => ({ type: "adjust", var: name, by, ...more });
const toggle = (id, verb, more) => ({
  id,
  verb,
  actions: [{ type: "set_state", state: "on" }],
  ...more,
});

/** Enough stacks that a list of them takes more than one page. */
export const TRUNK_SLOTS = 500;

export function campContent() {
  const open = { on_demand: true, spawns: [{ id: "start", pos: [0, 0, 0], look: [0, 0, 1] }] };
  return {
    format: 1,
    rules: {
      attributes: {
        health: { start: 80, min: 0, max: 100 },
        speed: { start: 7, min: 1 },
        credits: { start: 25, ledger: true },
        tokens: { max: 10, ledger: true },
      },
      sections: [
        { id: "quick", slots: 4 },
        { id: "pockets", slots: 4 },
        { id: "head", slots: 1, accepts: ["helmet"], fill: false, show: true },
        { id: "back", slots: 1, accepts: ["bag"], fill: false, show: true },
      ],
      show: ["kills"],
    },
    effects: [
      { id: "armoured", add_max: { health: 20 } },
      { id: "burning_flare", show: true },
    ],
    items: [
      {
        id: "rifle",
        name: "Rifle",
        type: "tool",
        weight_kg: 3,
        value: 200,
        charges: 30,
        vars: { wear: 0, maker: "", serial: 7 },
        show: ["wear", "maker"],
        props: { bars: { wear: { max: 100, reverse: true } } },
        use: { actions: [adjust("wear", 10, { scope: "item" })] },
      },
      { id: "helmet", name: "Helmet", type: "helmet", section_effects: { head: "armoured" } },
      { id: "flare", name: "Flare", type: "tool", held_effect: "burning_flare" },
      { id: "coal", name: "Coal", weight_kg: 0.5, value: 2, stack: 20 },
      { id: "pebble", name: "Pebble" },
      { id: "meat", name: "Meat", stack: 5, spoil: { after_ms: 3_600_000 } },
      { id: "rucksack", name: "Rucksack", type: "bag", weight_kg: 1, slots: 6 },
      // Its section has the name of the player's first, and is not to be taken for it.
      {
        id: "pouch",
        name: "Pouch",
        type: "bag",
        sections: [{ id: "quick", slots: 2, show: true }],
      },
      { id: "holster", name: "Holster", sections: [{ id: "gun", slots: 1, fill: false }] },
      {
        id: "trunk",
        name: "Trunk",
        type: "bag",
        sections: [{ id: "main", slots: TRUNK_SLOTS, show: true }],
      },
    ],
    interactables: [
      {
        id: "furnace",
        name: "Furnace",
        shape,
        exclusive: false,
        vars: { heat: 20, secret: 1 },
        show: ["heat"],
        sections: [
          { id: "input", slots: 4 },
          { id: "fuel", slots: 1, fill: false, show: true, on: { put: [adjust("heat", 100)] } },
        ],
        options: [{ id: "open", verb: "Open", container: "own" }],
      },
      {
        id: "chest",
        name: "Chest",
        shape,
        sections: [
          { id: "lid", slots: 4 },
          { id: "main", slots: TRUNK_SLOTS },
        ],
        options: [{ id: "open", verb: "Open", container: "own" }],
      },
      {
        id: "console",
        name: "Console",
        shape,
        states: ["off", "on"],
        options: [
          toggle("push", "Start", {
            usable: [{ type: "has_item", item: "flare", reason_tag: "Needs.Flare" }],
          }),
        ],
      },
      {
        id: "button",
        name: "Button",
        states: ["off", "on"],
        options: [toggle("push", "Push")],
      },
      {
        id: "valve",
        name: "Valve",
        states: ["off", "on"],
        options: [toggle("push", "Turn", { input: "secondary", duration_ms: 400 })],
      },
    ],
    layouts: [
      {
        id: "camp",
        name: "Camp",
        ...open,
        vars: { alarm: 0, code: 1234 },
        show: ["alarm"],
        solids: [
          wall(0, -5, 14, 0.2),
          wall(0, 5, 14, 0.2),
          wall(-7, 0, 0.2, 10),
          wall(7, 0, 0.2, 10),
          wall(-3, -2.5, 3, 0.2, { blocks: ["movement"] }),
          wall(3, -2.5, 3, 1.5, { blocks: ["sight"] }),
        ],
        objects: [
          { id: "furnace", interactable: "furnace", pos: [0, 0, 3.7] },
          { id: "console", interactable: "console", pos: [5, 0, 3.7] },
          ...["button", "valve"].map((id, index) => ({
            id,
            interactable: id,
            pos: [4.75 + index / 2, 1, 3.3],
            attached_to: "console",
            merge_rows: true,
          })),
          { id: "rifle", item: "rifle", pos: [-5, 0, 3.7], charges: 12, vars: { wear: 80 } },
        ],
      },
      {
        id: "store",
        ...open,
        objects: [
          {
            id: "chest",
            interactable: "chest",
            pos: [0, 0, 1.2],
            contents: [{ item: "pebble", count: TRUNK_SLOTS, section: "main" }],
          },
        ],
      },
    ],
  };
}
