// Usage: node tests/simulator/plant.mjs [START_OF_NAME]    from the top of the tree
//
// Plants each of planted-bugs.mjs in turn in a copy of the service, and fails unless the simulator
// then reports the property that the bug breaks. The copy is built without the sanitizers and
// assertions, which would otherwise stop some bugs before the simulator's own checks saw them.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { plantedBugs } from "./planted-bugs.mjs";

const COPY = "build/planted";
const COPIED = [
  "Makefile",
  "clients/c",
  "migrations",
  "schema",
  "service",
  "tests/tests.mk",
  "tests/simulator",
  "tests/unit",
];
const SIMULATOR = "build/tests/simulator/simulator";
const CLUSTER_SIMULATOR = "build/tests/simulator/cluster/simulator";
const LAST_SEED = 30;

function run(command, args) {
  const env = { ...process.env, MAKEFLAGS: "" };
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: COPY,
    env,
    encoding: "utf8",
  });
  if (error) throw error;
  return { ok: status === 0, output: (stdout + stderr).trim() };
}

function build() {
  const jobs = `-j${availableParallelism()}`;
  return run("make", [
    "-s",
    jobs,
    "BUILD=build",
    "CFLAGS=-O1 -DNDEBUG",
    SIMULATOR,
    CLUSTER_SIMULATOR,
  ]);
}

function simulate(seed, cluster) {
  if (cluster) {
    const command = [CLUSTER_SIMULATOR, "tests/simulator/cluster/content.json", `${seed}`, "1"];
    return run("node", [resolve("tests/support/with-postgres.mjs"), ...command]);
  }
  const result = run(SIMULATOR, ["tests/simulator", `${seed}`, "1", "quiet"]);
  const database = result.output.match(/^Its database is in (.*latch-simulator-\w+)\.$/m);
  if (database) rmSync(database[1], { recursive: true });
  return result;
}

// In any file, and however it is wrapped, so that code can be moved and reformatted.
function placesOf(code) {
  const pattern = new RegExp(
    [...code.replace(/\s/g, "")].map((letter) => letter.replace(/\W/, "\\$&")).join("\\s*"),
    "g",
  );
  return [join(COPY, "service"), join(COPY, "migrations/postgres")]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.(c|h|sql)$/.test(path))
    .flatMap((path) => {
      const text = readFileSync(path, "utf8");
      return [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
        path,
        text,
        from: index,
        to: index + found.length,
      }));
    });
}

// A bug may break other properties too, and a run ends at the first, so later seeds are tried.
function hunt(bug) {
  const built = build();
  if (!built.ok) return { verdict: "NO LONGER BUILDS", detail: built.output };
  let outcome = { verdict: "MISSED", detail: `Seeds 1 to ${LAST_SEED} all passed.` };
  for (let seed = 1; seed <= LAST_SEED; seed++) {
    const { ok, output } = simulate(seed, bug.cluster);
    if (ok) continue;
    const [, property, how, place] =
      output.match(/^BROKEN: (.*)\n(.*)\nSeed (\d+, step \d+)/m) ?? [];
    if (property?.startsWith(bug.breaks))
      return { caught: true, verdict: `caught with seed ${place}`, detail: `${property} ${how}` };
    outcome = { verdict: `NOT CAUGHT AS "${bug.breaks}"`, detail: output };
  }
  return outcome;
}

function plantAndHunt(bug) {
  const places = placesOf(bug.find);
  if (places.length !== 1) {
    return {
      verdict: "NO LONGER APPLIES",
      detail: `The service has this ${places.length} times, and not once. Update tests/simulator/planted-bugs.mjs.\n${bug.find}`,
    };
  }
  const [{ path, text, from, to }] = places;
  writeFileSync(path, text.slice(0, from) + bug.put + text.slice(to));
  const outcome = hunt(bug);
  writeFileSync(path, text);
  return outcome;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const only = process.argv[2] ?? "";
const bugs = plantedBugs.filter(({ name }) => name.startsWith(only));
if (!bugs.length) fail(`No planted bug's name starts with "${only}".`);

rmSync(COPY, { recursive: true, force: true });
for (const path of COPIED) cpSync(path, join(COPY, path), { recursive: true });
console.log(`Building a copy in ${COPY}.`);
const built = build();
const control = built.ok ? simulate(1, bugs[0].cluster) : built;
if (!control.ok) fail(`The simulator fails with no bug planted:\n${control.output}`);

let caught = 0;
for (const bug of bugs) {
  const outcome = plantAndHunt(bug);
  console.log(`${bug.name}: ${outcome.verdict}\n${outcome.detail.replace(/^/gm, "    ")}`);
  if (outcome.caught) caught++;
}
console.log(`${caught} of ${bugs.length} planted bugs were caught.`);
process.exitCode = caught === bugs.length ? 0 : 1;
