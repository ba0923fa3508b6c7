import { playScenarios } from "../../../clients/scenarios/run.mjs";
import { godotCommand, project } from "./support.mjs";

playScenarios("Godot", godotCommand(["--path", project, "--script", "scripts/driver.gd", "--"]));
