// The content that a cluster plays while its parts fail: the outpost's dealings, without the walks.

export const rooms = Array.from({ length: 6 }, (_, i) => `town_${i}`);
export const startingCredits = 100_000;
export const bankAddress = "bank/guild";

const carried = { type: "carried" };
const bank = { type: "store", store: "bank", key: "guild" };
const count = { param: "count" };
const move = (from, to) => ({ type: "move_items", from, to, item: "coin", count });
const own = (id, actions, more) => ({ id, input: "menu", actions, ...more });
const counted = (id, action, ask) =>
  own(id, [action], { ask: { count: { type: "count" }, ...ask } });

export const content = {
  format: 1,
  rules: {
    validation: "no_geometry",
    movement: "trusted",
    drop_flight_ms: 0,
    rejoin_ms: 8000,
    attributes: { credits: { ledger: true, start: startingCredits } },
    sections: [{ id: "pack", slots: 40 }],
    player_interactable: "person",
    stores: [{ id: "bank", slots: 4 }],
    options: [
      counted("mint", { type: "give", item: "coin", count }),
      counted("spend", { type: "take", item: "coin", count }),
      counted("deposit", move(carried, bank)),
      counted("withdraw", move(bank, carried)),
      counted("post", move(carried, { type: "mail", player: { param: "to" } }), {
        to: { type: "text" },
      }),
      own("read_mail", [], { container: "mail" }),
      own("descend", [{ type: "teleport", layout: "cellar" }]),
    ],
  },
  items: [{ id: "coin", stack: 1_000_000 }],
  interactables: [{ id: "person", exclusive: false, options: [{ id: "trade", trade: true }] }],
  layouts: [
    { id: "town", max_players: 100 },
    { id: "cellar", max_players: 100 },
  ],
};
