// Plays the scenarios through a client's driver, against the real server: see README.md.

import { readdirSync, readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startServer } from "../../tests/support/server.mjs";
import { campContent } from "./packs/camp.mjs";
import { marketContent } from "./packs/market.mjs";
import { warehouseContent } from "./packs/warehouse.mjs";
import { yardContent } from "./packs/yard.mjs";
import { Driver } from "./runner/driver.mjs";
import { play } from "./runner/play.mjs";

const PACKS = {
  camp: campContent,
  market: marketContent,
  warehouse: warehouseContent,
  yard: yardContent,
};
const WIRES = ["compact", "json"];
const USAGE =
  "Usage: node clients/scenarios/run.mjs [--only PATTERN] [--wire json] [--trace] -- DRIVER...";

function readScenarios() {
  const folder = new URL("scenarios/", import.meta.url);
  return readdirSync(folder).flatMap((file) => {
    const { pack, scenarios } = JSON.parse(readFileSync(new URL(file, folder), "utf8"));
    const topic = file.replace(".json", "");
    return scenarios.map((each) => ({ pack, ...each, name: `${topic}: ${each.name}` }));
  });
}

/**
 * Declares a `node:test` suite. `command` starts the driver, and is given the port as one more
 * argument. `wires` leaves one out for a client that lacks it.
 */
export function playScenarios(title, command, { only, trace, wires = WIRES } = {}) {
  const chosen = readScenarios().filter(({ name }) => new RegExp(only ?? "").test(name));
  if (chosen.length === 0) throw new Error(`No scenario's name matches ${only}`);

  describe(title, () => {
    const driver = new Driver();
    const servers = new Map();
    const serve = async (pack) =>
      servers.set(pack, await startServer(null, { content: PACKS[pack]() }));
    before(async () => {
      const packs = new Set(chosen.map(({ pack }) => pack));
      await Promise.all([...packs].map(serve));
      await driver.start(command, trace);
    });
    after(() => Promise.all([driver.stop(), ...[...servers.values()].map((each) => each.close())]));

    const declare = ({ name, pack, steps }) => {
      for (const wire of wires) {
        test(`${name} (${wire})`, (t) =>
          play(t, steps, { driver, server: servers.get(pack), wire }));
      }
    };
    describe("side by side", { concurrency: trace ? 1 : 6 }, () => {
      for (const scenario of chosen) if (!scenario.alone) declare(scenario);
    });
    describe("alone", () => {
      for (const scenario of chosen) if (scenario.alone) declare(scenario);
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const options = {
    only: { type: "string" },
    wire: { type: "string" },
    trace: { type: "boolean" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const wires = WIRES.filter((wire) => wire === (values.wire ?? wire));
  if (positionals.length === 0 || wires.length === 0) {
    console.error(USAGE);
    process.exit(2);
  }
  playScenarios(positionals.join(" "), positionals, { ...values, wires });
}
