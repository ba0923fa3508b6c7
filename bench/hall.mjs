// The room that every server runs. It is square plots, each with a winch in the middle, a clear lap
// for one player to walk, and the station's doors, crates, levers and loot scattered around.
// load/load.h has the same measures.

import { readFileSync } from "node:fs";

const plotM = 12;
const plotsAcross = 4;
export const roomPlayers = plotsAcross ** 2;
const objectsPerPlot = 200 / roomPlayers;
const solidsPerPlot = 50 / roomPlayers;

const furniture = [
  { item: "relay" },
  { interactable: "crate" },
  { item: "med_patch" },
  { interactable: "lever" },
  { item: "lamp" },
  { interactable: "locked_door", blocks: true },
  { item: "drum" },
  { interactable: "air_terminal" },
  { item: "core" },
  { interactable: "sealed_door", blocks: true },
];

const winch = {
  id: "winch",
  name: "Winch",
  shape: { box: [2.4, 1, 2.4] },
  options: [
    {
      id: "wind",
      verb: "Wind",
      duration_ms: 200,
      cancel_on: ["damage", "release"],
      actions: [{ type: "adjust", var: "turns", scope: "player", by: 1 }],
    },
  ],
};

/** The first sixteen plots are a square, and so are each sixteen after them. */
function middleOf(plot, plots) {
  const blocksAcross = Math.ceil(Math.sqrt(plots / roomPlayers));
  const block = Math.floor(plot / roomPlayers);
  const column = (block % blocksAcross) * plotsAcross + (plot % plotsAcross);
  const row =
    Math.floor(block / blocksAcross) * plotsAcross + Math.floor((plot % roomPlayers) / plotsAcross);
  return [(column + 0.5) * plotM, 0, (row + 0.5) * plotM];
}

/** How many of something a plot has, when each has `average` of them. */
function shareOf(plot, average) {
  return Math.floor((plot + 1) * average) - Math.floor(plot * average);
}

export function hall(plots = roomPlayers) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const scatter = ([x, , z], clearM) => {
    let [across, along] = [0, 0];
    while (Math.hypot(across, along) < clearM)
      [across, along] = [(random() - 0.5) * plotM, (random() - 0.5) * plotM];
    const pos = [x + across, 0, z + along].map((metres) => Number(metres.toFixed(2)));
    return { pos, yaw_deg: Math.floor(random() * 360) };
  };

  const middles = Array.from({ length: plots }, (_, plot) => middleOf(plot, plots));
  const objects = [];
  const solids = [];
  for (const [plot, pos] of middles.entries()) {
    objects.push({ id: `winch_${pos[0]}_${pos[2]}`, interactable: "winch", pos });
    for (let i = 1; i < shareOf(plot, objectsPerPlot); i++) {
      const { blocks, ...kind } = furniture[objects.length % furniture.length];
      const id = `${kind.item ?? kind.interactable}_${objects.length}`;
      objects.push({ id, ...kind, ...scatter(pos, blocks ? 4.5 : 1.8) });
    }
    for (let i = 0; i < shareOf(plot, solidsPerPlot); i++)
      solids.push({ ...scatter(pos, 5), shape: { box: [3, 3, 0.2] } });
  }
  return { middles, objects, solids };
}

/** A script that gives each who joins the next seat, and a spool of wire to drop. */
function seating(middles) {
  const source = `
    local middles = {${middles.map((pos) => `{${pos}}`)}}
    return {run = function(ctx)
      return {
        {type = "teleport", pos = middles[ctx.room.vars.seated + 1]},
        {type = "adjust", var = "seated", scope = "room", by = 1},
        {type = "give", item = "wire"},
      }
    end}`;
  return { id: "seating", source };
}

/** The station's content, with the hall for its layout. `rules` override the station's. */
export function hallPack({
  players = roomPlayers,
  plots = players,
  toAPlot = 1,
  items = 100,
  rules,
} = {}) {
  const station = new URL("../schema/examples/station.json", import.meta.url);
  const pack = JSON.parse(readFileSync(station, "utf8"));
  const { middles, objects, solids } = hall(plots);
  while (pack.items.length < items)
    pack.items.push({ id: `item_${pack.items.length}`, name: "Scrap", type: "salvage" });
  pack.interactables.push(winch);
  const seats = Array.from({ length: players }, (_, i) => middles[Math.floor(i / toAPlot)]);
  pack.scripts = [seating(seats)];
  pack.layouts = [
    {
      id: "hall",
      on_demand: true,
      max_players: players,
      vars: { air: 500, seated: 0 },
      on: { join: [{ type: "script", script: "seating" }] },
      rules,
      objects,
      solids,
    },
  ];
  return pack;
}
