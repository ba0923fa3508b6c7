// The content that the long runs play, and their dice.

/** Coins come from a well, at once or by a hold, and can be spent, dropped and stashed. */
export function market() {
  const give = [{ type: "give", item: "coin" }];
  const stow = [{ type: "move_items", from: { type: "carried" }, to: { type: "stash" } }];
  const echo = [{ type: "after", ms: 300, actions: [{ type: "cue", name: "echo", to: "room" }] }];
  const options = [
    { id: "draw", verb: "Draw", actions: give },
    { id: "haul", verb: "Haul", duration_ms: 15, actions: give },
    { id: "stow", verb: "Stow", actions: stow },
    { id: "shout", verb: "Shout", usable: [{ type: "script", script: "awake" }], actions: echo },
  ];
  return {
    format: 1,
    rules: { validation: "no_geometry", movement: "trusted", drop_flight_ms: 0, rejoin_ms: 5000 },
    items: [
      {
        id: "coin",
        name: "Coin",
        type: "consumable",
        stack: 1_000_000,
        charges: 1,
        use: { consumed: true },
      },
    ],
    interactables: [{ id: "well", name: "Well", exclusive: false, options }],
    scripts: [{ id: "awake", source: "return {check = function(ctx) return true end}" }],
    layouts: [
      {
        id: "market",
        on_demand: true,
        expire_ms: 5000,
        max_players: 100,
        objects: [{ id: "well", interactable: "well", pos: [0, 0, 1] }],
      },
    ],
  };
}

export const inMarket = (room) => ({ room, layout: "market" });
export const atWell = (option) => ({ object: "well", option });
export const giveCoins = (count) => ({ actions: [{ type: "give", item: "coin", count }] });

/** A seeded roll(n), from 0 to n - 1, with roll.among(list). */
export function dice(seed) {
  let state = seed;
  const roll = (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * sides);
  };
  return Object.assign(roll, { among: (list) => list[roll(list.length)] });
}

/** The value that `share` of the samples do not exceed. */
export function percentile(samples, share) {
  return [...samples].sort((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
}
