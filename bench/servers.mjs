// Starts a server on one core and the load generator on another.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { hallPack, roomPlayers } from "./hall.mjs";

export const build = fileURLToPath(new URL("../build/", import.meta.url));
/** Not in the system's temporary folder, which may be in memory, where a sync is free. */
export const scratch = join(build, "bench-data");
export const latch = process.env.LATCH_BINARY ?? join(build, "latch");
const release = join(build, "release");

const secrets = {
  LATCH_ADMIN_KEY: "bench-admin-key-0123456789abcdef0123456789",
  LATCH_TOKEN_SECRET: "bench-token-secret-0123456789abcdef0123456789",
};
const peer = (name) => fileURLToPath(new URL(`peers/${name}.mjs`, import.meta.url));

// All the players come from one address. Nothing else differs from the defaults.
const serve = ["serve", "--max-connections-per-address", "16000"];
serve.push("--game", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--log-level", "warn", "--data");
const today = { command: [latch, ...serve], audits: true };
const released = {
  command: [join(release, "build/latch"), ...serve],
  audits: true,
  sources: release,
};

/** Each command is given a data folder as its last word. */
export const kinds = {
  latch: { ...today, dialect: "compact" },
  json: { ...today, dialect: "json" },
  release: { ...released, dialect: "json" },
  hosts: { ...today, dialect: "compact_host" },
  hosts_json: { ...today, dialect: "json_host" },
  hosts_release: { ...released, dialect: "json_host" },
  floor: { command: [join(build, "bench/floor")], dialect: "compact" },
  colyseus: { command: [process.execPath, peer("colyseus")], dialect: "colyseus" },
  node_sqlite: { command: [process.execPath, peer("node-sqlite")], dialect: "json" },
};

function startPinned(core, command, settings) {
  const child = spawn("taskset", ["--cpu-list", core, ...command], {
    env: { PATH: process.env.PATH, NODE_ENV: "production", ...secrets, ...settings },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    pid: child.pid,
    say: (line) => child.stdin.write(`${line}\n`),
    async nextLine() {
      const { value, done } = await lines.next();
      if (done) throw new Error(`${command.join(" ")} has ended.`);
      return value;
    },
    end() {
      child.kill("SIGKILL");
      return closed;
    },
  };
}

/** Gives the share of the time since in which a hypervisor kept the worse core from this machine. */
export function meterTheft() {
  const stolenMs = () =>
    [...readFileSync("/proc/stat", "utf8").matchAll(/^cpu[01](?: \d+){7} (\d+)/gm)].map(
      ([, hundredths]) => hundredths * 10,
    );
  const [before, startMs] = [stolenMs(), performance.now()];
  return () =>
    Math.max(...stolenMs().map((ms, core) => ms - before[core])) / (performance.now() - startMs);
}

async function saveContent(address, pack) {
  const response = await fetch(`http://${address}/api/v1/content`, {
    method: "PUT",
    headers: {
      authorization: `Bearer ${secrets.LATCH_ADMIN_KEY}`,
      "content-type": "application/json",
    },
    body: JSON.stringify(pack),
  });
  if (!response.ok) throw new Error(`The hall was refused: ${await response.text()}`);
}

/**
 * Runs `measure` against a new server, which is then killed with no chance to save.
 *   content  the options of hallPack()
 *   settings more variables for the server's environment
 *   stored   a data folder to start from
 *   examine  is given the data folder after the kill, and what `measure` returned
 */
export async function withServer(kind, { content, settings, stored, examine }, measure) {
  mkdirSync(scratch, { recursive: true });
  const data = mkdtempSync(join(scratch, `${kind}-`));
  if (stored) cpSync(stored, data, { recursive: true });
  await once(spawn("sync", ["--file-system", data]), "close");

  const { command, dialect, sources } = kinds[kind];
  const server = startPinned("0", [...command, data], settings);
  const generators = [];
  let result;
  try {
    const [, port, admin] = /game=\S+:(\d+)(?: admin=(\S+))?/.exec(await server.nextLine());
    if (admin) await saveContent(admin, hallPack({ ...content, sources }));
    /** Returns a function that gives it a command: see load/main.c. `prefix` is what runs it. */
    const startGenerator = (layout, players, prefix = []) => {
      const words = [join(build, "bench/load/load"), dialect, port, server.pid, layout, players];
      const generator = startPinned("1", [...prefix, ...words]);
      generators.push(generator);
      return async (order, number) => {
        const stolen = meterTheft();
        generator.say(`${order} ${Math.round(number)}`);
        return { ...JSON.parse(await generator.nextLine()), stolen: stolen() };
      };
    };
    result = await measure({
      pid: server.pid,
      startGenerator,
      run: startGenerator("hall", content?.players ?? roomPlayers),
      residentKb: () =>
        Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]),
    });
  } finally {
    for (const generator of generators) await generator.end();
    await server.end();
  }
  examine?.(data, result);
  rmSync(data, { recursive: true });
  return result;
}
