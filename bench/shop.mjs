// The pack that menu_cost.c plays.

/** Each row has a price, a stock of its own and an item. */
export function shopPack(rows) {
  const wares = Array.from({ length: rows }, (_, i) => `ware_${i}`);
  const sell = (item, i) => ({
    id: item,
    input: "menu",
    actions: [
      { type: "adjust", attribute: "credits", by: -(i + 1) },
      { type: "adjust", var: item, by: -1, strict: true },
      { type: "give", item },
    ],
  });
  return {
    format: 1,
    rules: { attributes: { credits: { start: 250, ledger: true }, speed: { start: 7 } } },
    items: wares.map((id) => ({ id })),
    interactables: [
      {
        id: "vendor",
        vars: Object.fromEntries(wares.map((id) => [id, 5])),
        options: [{ id: "browse", actions: [{ type: "show_menu" }] }, ...wares.map(sell)],
      },
      { id: "crate", slots: 100, options: [{ id: "search", container: "own" }] },
    ],
    layouts: [
      {
        id: "shop",
        on_demand: true,
        objects: [
          { id: "vendor", interactable: "vendor", pos: [0, 0, 1] },
          { id: "crate", interactable: "crate", pos: [2, 0, 0] },
        ],
      },
    ],
  };
}
