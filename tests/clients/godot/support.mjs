// Runs the real engine, with settings and user data of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { adminKey, root } from "../../support/server.mjs";

/** The addon, the demo and the tests' scripts, as `make client-godot` has put them together. */
export const project = join(root, "build/godot");
/** Godot goes on after an error in a script, and ends with 0, so what it prints is the verdict. */
export const complaint = /^(SCRIPT ERROR|ERROR|WARNING):/m;

const PATIENCE_MS = 120_000;

export function godotCommand(args, home = join(project, ".home")) {
  const engine = join(root, "tests/clients/godot/godot.sh");
  const folders = [`XDG_CONFIG_HOME=${home}`, `XDG_DATA_HOME=${home}`];
  return ["env", ...folders, engine, "--headless", "--no-header", ...args];
}

/**
 * Runs Godot to its end, and returns what it printed. A script may print `? ["name", ...]`: that
 * one of `services` is then called with the rest, and its result is given back as a line of input.
 */
export async function runGodot(args, { home, services, allowed } = {}) {
  const [command, ...rest] = godotCommand(args, home);
  const child = spawn(command, rest, { timeout: PATIENCE_MS, killSignal: "SIGKILL" });
  let output = "";
  const note = (line) => {
    if (!allowed?.test(line)) output += `${line}\n`;
    // The script's coroutine has died, and nothing would end the engine.
    if (line.startsWith("SCRIPT ERROR")) setTimeout(() => child.kill("SIGKILL"), 500).unref();
  };
  createInterface(child.stderr).on("line", note);
  createInterface(child.stdout).on("line", async (line) => {
    if (!line.startsWith("? ")) return note(line);
    try {
      const [name, ...values] = JSON.parse(line.slice(2));
      child.stdin.write(`${JSON.stringify((await services[name](...values)) ?? null)}\n`);
    } catch (error) {
      output += `${error.stack}\n`;
      child.kill("SIGKILL");
    }
  });
  const [status] = await once(child, "close");
  assert.ok(status === 0 && !complaint.test(output), `Godot ended with ${status}:\n${output}`);
  return output;
}

export const runScript = (name, args = [], options = {}) =>
  runGodot(["--path", project, "--script", `scripts/${name}.gd`, "--", ...args], options);

/** What a script may ask of a server. */
export const servicesOf = (server) => ({
  server: () => ({ gameUrl: server.gameUrl, adminUrl: server.adminUrl, key: adminKey }),
  http: (method, path, body) => server.must(method, path, body),
  act: (player, actions) => server.must("POST", `/players/${player}/actions`, { actions }),
  restart: () => server.restart({ samePorts: true }),
});
