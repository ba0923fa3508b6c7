import { fileURLToPath } from "node:url";
import { playScenarios } from "../../../clients/scenarios/run.mjs";

const driver = fileURLToPath(new URL("driver.mjs", import.meta.url));
playScenarios("the TypeScript client", [process.execPath, driver]);
