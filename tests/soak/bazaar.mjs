// The content in which players deal with one another while the server is killed.

export const price = 5;
/** Each is tried in turn, until one lasts long enough to be offered and accepted. */
export const fruits = [100, 400, 1600, 6400].map((ms) => ({
  id: `fruit_${ms}`,
  spoil: { after_ms: ms },
}));
/** What `equip` leaves a player with. Three of the gems are in the pouch. */
export const kit = { gem: 13, pouch: 1, credits: 100 };

const carried = { type: "carried" };
const bank = { type: "store", store: "bank", key: "guild" };
const ropes = { var: "ropes", scope: "store", store: "stock", key: "all" };
const move = (from, to, more) => ({ type: "move_items", from, to, ...more });
const destroy = (from) => move(from, { type: "void" });
const own = (id, actions, more) => ({ id, input: "menu", actions, ...more });

const options = [
  own("equip", [
    destroy(carried),
    destroy({ type: "ground", zone: "floor" }),
    { type: "give", item: "gem", count: 10 },
    { type: "give", item: "pouch" },
    { type: "give", item: "gem", count: 3, to: { type: "item", item: "pouch" } },
    { type: "adjust", attribute: "credits", to: kit.credits },
    { type: "adjust", attribute: "health", to: 100 },
  ]),
  ...fruits.map(({ id }) => own(id, [{ type: "give", item: id }])),
  own("cut", [{ type: "adjust", scope: "item", item: "gem", var: "cut", by: 1, all: true }]),
  own("die", [{ type: "adjust", attribute: "health", to: 0 }]),
  own("travel", [{ type: "teleport", layout: "wilds", room: "wilds" }]),
  own("endow", [destroy(bank), { type: "give", item: "idol", to: bank }]),
  own("bank", [], { container: bank }),
  own("withdraw", [move(bank, carried, { item: "idol", count: 1 })]),
  own("restock", [{ type: "adjust", ...ropes, to: 1 }]),
  own("buy", [
    { type: "adjust", attribute: "credits", by: -price },
    { type: "adjust", ...ropes, by: -1, strict: true },
    { type: "give", item: "rope" },
  ]),
  own(
    "post",
    [move(carried, { type: "mail", player: { param: "to" } }, { instance: { param: "what" } })],
    { ask: { to: { type: "text" }, what: { type: "instance" } } },
  ),
  own("mail", [], { container: "mail" }),
];

export const bazaar = {
  format: 1,
  rules: {
    validation: "no_geometry",
    movement: "trusted",
    drop_flight_ms: 0,
    attributes: {
      health: { start: 100, min: 0, max: 100, on: { min: [move(carried, { type: "ground" })] } },
      credits: { ledger: true },
    },
    sections: [{ id: "pack", slots: 40 }],
    player_interactable: "person",
    options,
    stores: [
      { id: "bank", slots: 4 },
      { id: "stock", vars: { ropes: 0 } },
    ],
  },
  items: [
    { id: "gem", stack: 1000, vars: { cut: 0 }, show: ["cut"], use: { consumed: true } },
    { id: "pouch", slots: 2 },
    { id: "idol" },
    { id: "rope" },
    ...fruits,
  ],
  interactables: [{ id: "person", options: [{ id: "trade", trade: true }] }],
  layouts: [
    { id: "stall", zones: [{ id: "floor", pos: [0, -1, 0], shape: { box: [20, 5, 20] } }] },
    { id: "wilds" },
  ],
};
