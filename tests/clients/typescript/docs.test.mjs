// Runs the examples in the docs as a newcomer would, in a folder of their own.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { root, startServer } from "../../support/server.mjs";

const tools = join(root, "tests/node_modules");

function firstBlock(page, language) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  return text.split(`\`\`\`${language}\n`)[1].split("```")[0];
}

function project(t) {
  const cwd = mkdtempSync(join(tmpdir(), "latch-game-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const env = { ...process.env, PATH: join(tools, ".bin") + delimiter + process.env.PATH };
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const run = async (command, ...args) =>
    (await promisify(execFile)(command, args, { cwd, env, timeout: 120_000 })).stdout;
  write("package.json", '{"type": "module"}');

  async function play(code) {
    const server = await startServer(t);
    write("game.js", code.replace("ws://127.0.0.1:7420", server.gameUrl));
    return run(process.execPath, "game.js");
  }
  const link = (from, to) => symlinkSync(join(tools, from), join(cwd, "node_modules", to));
  return { cwd, write, run, play, link };
}

test("the first client is under 30 lines, and prints what its page says", async (t) => {
  const code = firstBlock("first-client.md", "js");
  assert.ok(code.split("\n").length < 30);
  const { play, link } = project(t);
  link("", "");
  assert.equal(await play(code), firstBlock("first-client.md", "text"));
});

test("the packed library installs, has types, and runs its example", async (t) => {
  const { cwd, write, run, play, link } = project(t);
  // From a copy, since packing builds the files that the other tests are importing.
  const filter = (path) => !["dist", "node_modules"].includes(basename(path));
  cpSync(join(root, "clients/typescript"), join(cwd, "source"), { recursive: true, filter });
  const packed = await run("npm", "pack", "--silent", "./source");
  await run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed.trim()}`);
  link("ws", "ws");
  assert.match(await play(firstBlock("clients.md", "js")), /^completed pry_bar$/m);

  write(
    "typed.ts",
    `import { type Input, LatchClient, ObjectHandle, type Row } from "latch-client";
     class Door extends ObjectHandle {}
     const client = new LatchClient({ url: "", WebSocket, handleClasses: { door: Door } });
     client.on("rows", (rows) => rows satisfies Row[]);
     // As games wrote before there were menus, mail, or uses with no object.
     const keys: Record<Input, string> = { interact: "E", secondary: "", tertiary: "", quaternary: "" };
     client.on("rows", (rows) => rows.map((row) => keys[row.input]));
     client.on("use", (use, room) => room.objects.get(use.object));
     client.on("container", (open) => open && client.transfer(open.object, { type: open.place }));
     client.useItem("") satisfies Promise<void>;
     // @ts-expect-error There is no such input.
     client.press("jump");`,
  );
  await run(
    "tsc",
    "--noEmit",
    "--strict",
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
    "typed.ts",
  );
});
