// The library as a studio gets it: built and installed by CMake, and found by their own build.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { root } from "../../support/server.mjs";

const folder = mkdtempSync(join(tmpdir(), "latch-client-"));
const prefix = join(folder, "moved");
const archive = join(prefix, "lib/liblatch-client.a");
const consumer = join(root, "tests/clients/c/consumer");
const env = { ...process.env, MAKEFLAGS: "", PKG_CONFIG_PATH: join(prefix, "lib/pkgconfig") };
const run = async (program, ...args) =>
  (await promisify(execFile)(program, args, { cwd: folder, env })).stdout;

before(async () => {
  const source = join(root, "clients/c");
  await run("cmake", "-S", source, "-B", "library", "-DCMAKE_INSTALL_LIBDIR=lib");
  await run("cmake", "--build", "library", "--parallel", "2");
  await run("cmake", "--install", "library", "--prefix", join(folder, "installed"));
  renameSync(join(folder, "installed"), prefix);
});
after(() => rmSync(folder, { recursive: true }));

async function assertSaysHello(program) {
  assert.deepEqual(JSON.parse(await run(join(folder, program))).messages, [
    { type: "hello", protocol: 1, guest: "Ada", wire: "compact", id: 2 },
  ]);
}

test("CMake finds it", async () => {
  await run("cmake", "-S", consumer, "-B", "game", `-DCMAKE_PREFIX_PATH=${prefix}`);
  await run("cmake", "--build", "game");
  await assertSaysHello("game/consumer");
});

test("pkg-config finds it, and its one header is clean as C++", async () => {
  assert.deepEqual(readdirSync(join(prefix, "include")), ["latch.h"]);
  const flags = (await run("pkg-config", "--cflags", "--libs", "latch-client")).trim().split(" ");
  const warnings = `all extra pedantic error shadow conversion old-style-cast undef
    zero-as-null-pointer-constant`.split(/\s+/);
  for (const standard of ["c++11", "c++20"]) {
    const strictly = [`-std=${standard}`, ...warnings.map((name) => `-W${name}`)];
    await run("c++", ...strictly, join(consumer, "main.cpp"), ...flags, "-o", standard);
    await assertSaysHello(standard);
  }
});

test("the manual's C compiles", async () => {
  const manual = readFileSync(join(root, "docs/client-c.md"), "utf8");
  const examples = [...manual.matchAll(/^```c\n(.*?)^```/gms)].map(([, code]) => code);
  assert.ok(examples.length > 0);
  writeFileSync(join(folder, "manual.c"), examples.join("\n"));
  const strictly = ["-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"];
  await run("cc", ...strictly, `-I${prefix}/include`, "-c", "manual.c");
});

test("its names are prefixed, and it needs no clock, socket, thread or global", async () => {
  const symbols = (await run("nm", "-gP", archive)).split("\n").map((line) => line.split(" "));
  const foreign = symbols.filter(([name, type]) => type && !name.startsWith("latch_"));
  const standard =
    /^(malloc|free|mem(cmp|cpy|move|set)|str(chr|cmp|len|tod)|snprintf|atan2|cos|sin|floor|_\w+)$/;
  assert.deepEqual(
    foreign.filter(([name, type]) => type !== "U" || !standard.test(name)),
    [],
  );
  const writable = (await run("size", "-A", archive)).match(
    /^\.t?(data|bss)(\.rel|\.rel\.local)? +\d+/gm,
  );
  assert.ok(writable.length > 0);
  assert.deepEqual(
    writable.filter((section) => !section.endsWith(" 0")),
    [],
  );
});
