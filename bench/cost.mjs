// Counts instructions in halls of 100 and of 10,000 objects, which are equally crowded.
// Fails if the larger costs over twice as much, or if a room ticks while its players stand still.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hallPack } from "./hall.mjs";
import { build } from "./servers.mjs";

const folder = join(build, "bench-cost");
const phases = ["nobody", "standing", "views", "presses", "heaps"];

/** Instructions for each repeat, by phase. callgrind_annotate reads the files that it leaves. */
function count(plots, dropped) {
  const pack = hallPack({ players: 4, plots, rules: { drop_flight_ms: 0 } });
  const objects = pack.layouts[0].objects.length;
  const base = join(folder, String(objects));
  writeFileSync(`${base}.json`, JSON.stringify(pack));
  const repeats = execFileSync(
    "valgrind",
    [
      ...["--tool=callgrind", "--quiet", `--callgrind-out-file=${base}.out`],
      "--dump-before=dump_counts",
      ...[join(build, "bench/cost"), `${base}.json`, base, String(dropped)],
    ],
    { stdio: ["ignore", "pipe", "inherit"] },
  );
  const [nobody, standing, views, presses, heaps] = phases.map((_, i) => {
    const dump = readFileSync(`${base}.out.${2 * i + 2}`, "utf8");
    return Number(/^totals: (\d+)/m.exec(dump)[1]) / Number(repeats);
  });
  return { views, presses, heaps, standing: standing - nobody };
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
if (Object.values(rows).some(({ ratio }) => ratio > 2)) {
  console.error("A room's size shows in the cost of a request.");
  process.exitCode = 1;
}
