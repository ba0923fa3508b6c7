// The room that every server runs. It is square plots, each with a winch in the middle, a clear lap
// for one player to walk, and the station's doors, crates, levers and loot scattered around.
// load/load.h has the same measures.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const tree = fileURLToPath(new URL("..", import.meta.url));
const plotM = 12;
const plotsAcross = 4;
export const roomPlayers = plotsAcross ** 2;
const objectsPerPlot = 200 / roomPlayers;
const laneHalfWidthM = 2;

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

/** With `lanes`, nothing blocks a line from west to east through the middle of each plot. */
export function hall(plots = roomPlayers, { solidsPerPlot = 50 / roomPlayers, lanes } = {}) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const scatter = ([x, , z], clearM, blocks) => {
    let [across, along] = [0, 0];
    const inLane = () => lanes && blocks && Math.abs(along) < laneHalfWidthM;
    while (Math.hypot(across, along) < clearM || inLane())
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
      objects.push({ id, ...kind, ...scatter(pos, blocks ? 4.5 : 1.8, blocks) });
    }
    for (let i = 0; i < shareOf(plot, solidsPerPlot); i++)
      solids.push({ ...scatter(pos, 5, true), shape: { box: [3, 3, 0.2] } });
  }
  return { middles, objects, solids };
}

/** A script that gives each who joins the next seat, and a spool of wire to drop. */
function seating(id, middles) {
  const source = `
    local middles = {${middles.map((pos) => `{${pos}}`)}}
    return {run = function(ctx)
      return {
        {type = "teleport", pos = middles[ctx.room.vars.seated + 1]},
        {type = "adjust", var = "seated", scope = "room", by = 1},
        {type = "give", item = "wire"},
      }
    end}`;
  return { id, source };
}

/** Players are seated `toAPlot` together, in plots that are `spacing` apart both ways. */
function addLayout(
  pack,
  id,
  { players = roomPlayers, plots = players, toAPlot = 1, spacing = 1, rules, ...more },
) {
  const { middles, objects, solids } = hall(plots, more);
  const taken = middles.filter(([x, , z]) =>
    [x, z].every((m) => Math.floor(m / plotM) % spacing === 0),
  );
  const seats = Array.from({ length: players }, (_, i) => taken[Math.floor(i / toAPlot)]);
  pack.scripts.push(seating(`${id}_seating`, seats));
  pack.layouts.push({
    id,
    on_demand: true,
    max_players: players,
    vars: { air: 500, seated: 0 },
    on: { join: [{ type: "script", script: `${id}_seating` }] },
    rules,
    objects,
    solids,
  });
}

/**
 * The station's content, with the hall for its layout. `rules` override the station's. `plaza` has
 * the same options for a second layout, and `sources` is the tree whose station it is.
 */
export function hallPack({ items = 100, plaza, sources = tree, ...options } = {}) {
  const station = JSON.parse(readFileSync(join(sources, "schema/examples/station.json"), "utf8"));
  const pack = { ...station, scripts: [], layouts: [] };
  while (pack.items.length < items)
    pack.items.push({ id: `item_${pack.items.length}`, name: "Scrap", type: "salvage" });
  pack.interactables.push(winch);
  addLayout(pack, "hall", options);
  if (plaza) addLayout(pack, "plaza", plaza);
  return pack;
}
