// Counts instructions in halls of 100 and of 10,000 objects, which are equally crowded.
// Fails if the larger costs over twice as much, or if a room ticks while its players stand still.
// Then counts what bags, a full stash and spoiling stacks cost, what a long menu does, and what a
// move does when players are objects. It fails past the limits below.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cellarPack } from "./cellar.mjs";
import { hallPack } from "./hall.mjs";
import { build } from "./servers.mjs";
import { shopPack } from "./shop.mjs";

const folder = join(build, "bench-cost");

/** What it printed, and the instructions of each measure. callgrind_annotate reads the files. */
function run(program, name, pack, measures, ...more) {
  const base = join(folder, name);
  writeFileSync(`${base}.json`, JSON.stringify(pack));
  const printed = execFileSync(
    "valgrind",
    [
      ...["--tool=callgrind", "--quiet", `--callgrind-out-file=${base}.out`],
      ...["--instr-atstart=no", "--dump-before=dump_counts"],
      ...[join(build, "bench", program), `${base}.json`, base, ...more],
    ],
    { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" },
  );
  const totals = Array.from({ length: measures }, (_, i) =>
    Number(/^totals: (\d+)/m.exec(readFileSync(`${base}.out.${2 * i + 2}`, "utf8"))[1]),
  );
  return { printed: printed.split(" ").map(Number), totals };
}

function requireThat(holds, otherwise) {
  if (holds) return;
  console.error(otherwise);
  process.exitCode = 1;
}

/** Instructions for each repeat, by phase. */
function count(plots, dropped) {
  const pack = hallPack({ players: 4, plots, rules: { drop_flight_ms: 0 } });
  const { printed, totals } = run(
    "cost",
    `${pack.layouts[0].objects.length}`,
    pack,
    5,
    `${dropped}`,
  );
  const [nobody, standing, views, presses, heaps] = totals.map((total) => total / printed[0]);
  return { views, presses, heaps, standing: standing - nobody };
}

function countItems() {
  const {
    printed: [repeats, ticks],
    totals,
  } = run("item_cost", "items", cellarPack, 8);
  const [loose, bagged, changeFew, sendFew, changeFull, sendFull, idle, spoiling] = totals.map(
    (total, i) => Math.round(total / (i < 6 ? repeats : ticks)),
  );
  console.table({
    "100 stacks to a crate and back": loose,
    "a bag of those, likewise": bagged,
    "changing a stack in an open stash of 2": changeFew,
    "opening that stash": sendFew,
    "changing a stack in an open stash of 1,000": changeFull,
    "opening that one": sendFull,
    "a quiet tick of 101 players": idle,
    "the same with 100,000 spoiling stacks": spoiling,
  });
  requireThat(bagged <= 2 * loose, "A bag costs over twice as much to move as what is in it.");
  requireThat(
    changeFull - changeFew <= 1.05 * (sendFull - sendFew),
    "Changing one stack costs more for the others than sending them.",
  );
  requireThat(spoiling <= 1.05 * idle, "Stacks that spoil cost something before they are due.");
}

function countRooms() {
  const [small, large] = [count(8, 100), count(800, 10000)];
  const row = (phase) => ({
    "100 objects": Math.round(small[phase]),
    "10,000 objects": Math.round(large[phase]),
    ratio: Number((large[phase] / small[phase]).toFixed(2)),
  });
  const rows = {
    "a move and its view": row("views"),
    "a drop and a press, saved": row("presses"),
    "a move beside as many dropped items": row("heaps"),
    "standing still for a tick": { ...row("standing"), ratio: null },
  };
  console.table(rows);
  requireThat(
    Object.values(rows).every(({ ratio }) => ratio <= 2),
    "A room's size shows in the cost of a request.",
  );
}

function countMenus() {
  const measures = [
    "walking",
    "others change",
    "what it did not read changes",
    "what it read changes",
  ];
  const [short, long] = [1, 500].map((rows) => {
    const { printed, totals } = run("menu_cost", `menu-${rows}`, shopPack(rows), 9);
    const [repeats, sent] = printed;
    const each = totals.map((total) => Math.round(total / repeats));
    return {
      closed: each.slice(0, 4),
      opening: each[4],
      open: each.slice(5),
      sent: sent / repeats,
    };
  });
  const row = (i) => ({
    "1 row, closed": short.closed[i],
    "500 rows, closed": long.closed[i],
    "500 rows, open": long.open[i],
  });
  console.table({
    ...Object.fromEntries(measures.map((name, i) => [name, row(i)])),
    "opening it": { "500 rows, open": long.opening },
  });
  // Working the menu out at one repeat in a hundred would show.
  const trifle = long.opening / 100;
  for (const [i, name] of measures.entries()) {
    requireThat(long.closed[i] - short.closed[i] <= trifle, `A closed menu's rows cost: ${name}.`);
    const allowed = i === measures.length - 1 ? 1.1 * long.opening : trifle;
    requireThat(long.open[i] - long.closed[i] <= allowed, `An open menu costs too much: ${name}.`);
  }
  requireThat(long.sent === 1, "A change to what a menu read does not send it exactly once.");
}

const person = {
  id: "person",
  shape: { box: [0.6, 1.8, 0.6] },
  options: [
    { id: "trade", trade: true },
    {
      id: "revive",
      input: "secondary",
      duration_ms: 3000,
      usable: [{ type: "compare", who: "target", attribute: "health", below: 1 }],
      actions: [{ type: "adjust", who: "target", attribute: "health", to: 30 }],
    },
  ],
};

function countCrowd(players, toAPlot) {
  const [without, asObjects] = [false, true].map((areObjects) => {
    const pack = hallPack({ players, toAPlot, plots: Math.max(16, Math.ceil(players / toAPlot)) });
    pack.interactables.push(person);
    if (areObjects) pack.rules = { ...pack.rules, player_interactable: person.id };
    const name = `crowd-${players}-${toAPlot}-${areObjects}`;
    const { printed, totals } = run("crowd_cost", name, pack, 1, `${players}`, `${toAPlot}`);
    return Math.round(totals[0] / printed[0]);
  });
  return { without, "as objects": asObjects, ratio: Number((asObjects / without).toFixed(2)) };
}

function countCrowds(players) {
  const rows = {
    [`a move among ${players}, spread out`]: countCrowd(players, 1),
    [`a move among ${players}, crowded`]: countCrowd(players, Math.min(players, 32)),
  };
  console.table(rows);
  requireThat(
    Object.values(rows).every(({ ratio }) => ratio <= 1.5),
    "A move costs over 1.5 times as much when players are objects.",
  );
}

const parts = {
  rooms: countRooms,
  items: countItems,
  menus: countMenus,
  "crowds-16": () => countCrowds(16),
  "crowds-500": () => countCrowds(500),
};
const only = process.argv[2] ?? "";
const chosen = Object.keys(parts).filter((name) => name.startsWith(only));
requireThat(chosen.length, `ONLY must be one of: ${Object.keys(parts).join(", ")}.`);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const name of chosen) parts[name]();
