// Counts instructions in halls of 100 and of 10,000 objects, which are equally crowded.
// Fails if the larger costs over twice as much, or if a room ticks while its players stand still.
// Then counts what bags, a full stash and spoiling stacks cost, and fails past the limits below.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cellarPack } from "./cellar.mjs";
import { hallPack } from "./hall.mjs";
import { build } from "./servers.mjs";

const folder = join(build, "bench-cost");

/** What it printed, and the instructions of each measure. callgrind_annotate reads the files. */
function run(program, name, pack, measures, ...more) {
  const base = join(folder, name);
  writeFileSync(`${base}.json`, JSON.stringify(pack));
  const printed = execFileSync(
    "valgrind",
    [
      ...["--tool=callgrind", "--quiet", `--callgrind-out-file=${base}.out`],
      "--dump-before=dump_counts",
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

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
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
countItems();
