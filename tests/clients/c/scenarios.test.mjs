import { playScenarios } from "../../../clients/scenarios/run.mjs";

playScenarios("the C client", [process.env.C_DRIVER ?? "build/asan/tests/clients/c/driver"]);
