// A pack for players who deal with one another, which both libraries and the playground are tried on.

const shape = { box: [0.6, 1, 0.6] };
const at = (x, id) => ({ id, interactable: id, pos: [x, 0, 1.2] });
const credits = (by) => ({ type: "adjust", attribute: "credits", by });
const row = (id, verb, name, more) => ({ id, input: "menu", verb, name, ...more });
const count = { n: { type: "count", max: 9 } };
const asked = { param: "n" };

/** Enough that a list of them takes more than one page. */
export const MANY = 400;

export function marketContent() {
  const buy = {
    ask: count,
    actions: [credits({ ...asked, times: -2 }), { type: "give", item: "rope", count: asked }],
  };
  return {
    format: 1,
    rules: {
      movement: "trusted",
      attributes: {
        credits: { start: 20, ledger: true },
        health: { start: 50, min: 0, max: 100 },
      },
      sections: [{ id: "pockets", slots: 8 }],
      vars: { motto: "" },
      show: ["motto"],
      player_interactable: "person",
      stores: [{ id: "bank", slots: 4, vars: { dues: 3 }, show: ["dues"] }],
      options: [
        row("knot", "Tie", "Net", {
          duration_ms: 50,
          actions: [
            { type: "take", item: "rope", count: 2 },
            { type: "give", item: "net" },
          ],
        }),
        row("mail", "Read", "Mail", { container: "mail" }),
      ],
    },
    items: [
      { id: "rope", name: "Rope", stack: 20 },
      { id: "net", name: "Net" },
      { id: "pebble", name: "Pebble" },
      { id: "sack", name: "Sack", slots: MANY },
      {
        id: "salve",
        name: "Salve",
        stack: 5,
        use: {
          consumed: true,
          duration_ms: 50,
          target: { kind: "player", required: true },
          actions: [{ type: "adjust", who: "target", attribute: "health", by: 10 }],
        },
      },
      { id: "splint", name: "Splint", use: { consumed: true, duration_ms: 600_000 } },
      { id: "purse", name: "Purse", use: { ask: count, actions: [credits(asked)] } },
    ],
    dialogues: [
      {
        id: "oath",
        nodes: [
          {
            id: "start",
            text: "What do you live by?",
            choices: [
              {
                id: "swear",
                text: "Swear",
                ask: { motto: { type: "text", min: 1 } },
                actions: [
                  { type: "adjust", scope: "player", var: "motto", to: { param: "motto" } },
                ],
              },
            ],
          },
        ],
      },
    ],
    interactables: [
      {
        id: "person",
        name: "Person",
        shape: { box: [0.6, 1.8, 0.6] },
        exclusive: false,
        options: [
          { id: "trade", verb: "Trade", trade: true },
          { id: "frisk", verb: "Frisk", input: "secondary", container: "target" },
          {
            id: "post",
            verb: "Post",
            input: "tertiary",
            ask: { what: { type: "instance" } },
            actions: [
              {
                type: "move_items",
                from: { type: "carried" },
                instance: { param: "what" },
                to: { type: "mail", player: { id: "target" } },
              },
            ],
          },
        ],
      },
      {
        id: "stall",
        name: "Stall",
        shape,
        options: [
          row("rope", "Buy", "Rope", buy),
          row("net", "Buy", "Net", { actions: [credits(-15), { type: "give", item: "net" }] }),
          row("haggle", "Haggle", "Prices", { visible: [{ type: "client", name: "bold" }] }),
        ],
      },
      {
        id: "catalogue",
        name: "Catalogue",
        shape,
        options: Array.from({ length: MANY }, (_, i) => row(`lot_${i}`, "Buy", `Lot ${i}`, buy)),
      },
      {
        id: "bank",
        name: "Bank",
        shape,
        exclusive: false,
        options: [
          { id: "open", verb: "Open", container: { type: "store", store: "bank", key: "all" } },
        ],
      },
      {
        id: "elder",
        name: "Elder",
        shape,
        options: [{ id: "talk", verb: "Talk", dialogue: "oath" }],
      },
    ],
    layouts: [
      {
        id: "market",
        name: "Market",
        on_demand: true,
        spawns: [{ id: "start", pos: [0, 0, 0], look: [0, 0, 1] }],
        solids: [{ pos: [0, -0.1, 0], shape: { box: [20, 0.1, 10] } }],
        objects: [at(-8, "stall"), at(-4, "catalogue"), at(4, "bank"), at(8, "elder")],
      },
    ],
  };
}
