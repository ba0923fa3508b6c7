// Usage: node tests/lint/layers.mjs BUILD    from the top of the tree, once BUILD has the objects
//
// Holds service/ to the layers of docs/architecture.md, whose tables are the only copy of them.
// Includes are read from the sources, and calls from the symbols of the objects.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FILES_PER_FOLDER_MAX = 20;
// Actions fire wiring, which is more actions, and content nests in the same way. In no other folder
// may files call one another in a circle.
const RECURSIVE_FOLDERS = ["world/rules", "content/compile"];
const LIBRARY_OWNERS = {
  sqlite3: "store/",
  "libpq-fe": "store/",
  lua: "script/",
  lauxlib: "script/",
  libwebsockets: "gateway/",
  microhttpd: "admin/",
  "curl/curl": "base/",
  "openssl/evp": "auth/",
};
const WORLD_PUBLIC_HEADERS = ["world/world.h", "world/script_engine.h"];
const WORLD_SYSTEM_HEADERS = /^(assert|math|std(bool|def|int|lib)|string)\.h$/;

// What rules/ must read through reads.c, so that a cached prompt knows what it depends on.
const UNRECORDED_READS =
  /(player|target|initiator)->now\.pos|->players\b|->group\b|room_find_object|search_all_objects|describe_player/;

const files = readdirSync("service", { recursive: true }).filter((name) => /\.[ch]$/.test(name));
const sources = files.filter((name) => name.endsWith(".c"));
const architecture = readFileSync("docs/architecture.md", "utf8");
const layerOf = (file) => file.split("/")[0];
// A folder within one of those of world/ is a part of it, and no layer of its own.
const partOf = (file) => dirname(file).split("/").slice(0, 2).join("/");

// A row is the folder, its job, and the folders that it may include.
const mayInclude = new Map(
  [...architecture.matchAll(/^\| `(\w+)\/` \|[^|]*\|([^|]*)\|$/gm)].map(([, layer, others]) => [
    layer,
    [layer, "base", ...(layer === "base" ? [] : ["json"]), ...(others.match(/\w+/g) ?? [])],
  ]),
);
// The folders of world/ are listed from the bottom up, and world/ itself is above them all.
const worldFolders = [...architecture.matchAll(/^\| `(world\/\w+)\/` \|/gm)]
  .map(([, folder]) => folder)
  .concat("world");

function complain(message) {
  console.error(message);
  process.exitCode = 1;
}

function checkUse(file, used, verb) {
  const allowed = mayInclude.get(layerOf(file)) ?? [];
  if (!allowed.includes("any") && !allowed.includes(layerOf(used)))
    complain(`${file} ${verb} ${used}, which docs/architecture.md does not allow.`);
  if (layerOf(used) !== "world" || WORLD_PUBLIC_HEADERS.includes(used)) return;
  if (layerOf(file) !== "world") {
    if (used !== "world/world.c" && dirname(used) !== "world")
      complain(`${file} ${verb} ${used}. Use world/world.h.`);
  } else if (worldFolders.indexOf(partOf(used)) > worldFolders.indexOf(partOf(file))) {
    complain(`${file} ${verb} ${used}, which is in a folder above it.`);
  }
}

function checkText(file) {
  const text = readFileSync(join("service", file), "utf8");
  const [read] = text.match(UNRECORDED_READS) ?? [];
  if (read && partOf(file) === "world/rules" && !file.endsWith("/reads.c"))
    complain(`${file} uses ${read}. Read that through world/rules/reads.c.`);
  if (/\bentity_state\(/.test(text) && dirname(file) !== "world/state")
    complain(`${file} uses entity_state(). Change an entity with EDIT().`);
  if (/^ +journal_(seal|clear)\(/m.test(text) && file !== "world/commit.c")
    complain(`${file} finishes a change, which only world/commit.c does.`);
  for (const [, header] of text.matchAll(/^#include "(.*)"/gm))
    if (files.includes(header)) checkUse(file, header, "includes");
  for (const [, header] of text.matchAll(/^#include <(.*)>/gm)) {
    const owner = LIBRARY_OWNERS[header.replace(/\.h$/, "")];
    if (owner && !file.startsWith(owner)) complain(`${file}: <${header}> belongs in ${owner}.`);
    if (layerOf(file) === "world" && !WORLD_SYSTEM_HEADERS.test(header))
      complain(`${file} includes <${header}>, but world/ has no clock, file or socket.`);
  }
}

function checkFolders() {
  for (const folder of new Set(sources.map(dirname))) {
    const count = sources.filter((file) => dirname(file) === folder).length;
    if (count > FILES_PER_FOLDER_MAX)
      complain(`${folder}/ has ${count} source files. Split it at ${FILES_PER_FOLDER_MAX}.`);
    const inWorld = layerOf(folder) === "world";
    if (inWorld ? !worldFolders.includes(partOf(`${folder}/.c`)) : !mayInclude.has(layerOf(folder)))
      complain(`${folder}/ is not in docs/architecture.md.`);
  }
}

function readCalls(build) {
  const definers = new Map();
  const needs = new Map();
  for (const file of sources) {
    const object = join(build, "service", file.replace(/c$/, "o"));
    const table = execFileSync("nm", ["-gP", object], { encoding: "utf8" });
    const symbols = table.split("\n").map((line) => line.split(" "));
    for (const [name, type] of symbols) if (type !== "U") definers.set(name, file);
    needs.set(
      file,
      symbols.filter(([, type]) => type === "U").map(([name]) => name),
    );
  }
  const calleesOf = (file) => new Set(needs.get(file).flatMap((name) => definers.get(name) ?? []));
  return new Map(sources.map((file) => [file, calleesOf(file)]));
}

// The shortest chain of calls from a file back to itself that is not wholly in one recursive folder.
function circleThrough(start, calls) {
  const home = RECURSIVE_FOLDERS.includes(partOf(start)) ? partOf(start) : null;
  const chains = [...calls.get(start)]
    .filter((file) => partOf(file) !== home)
    .map((file) => [start, file]);
  const seen = new Set();
  for (const chain of chains) {
    const last = chain.at(-1);
    if (last === start) return chain;
    if (seen.has(last)) continue;
    seen.add(last);
    for (const next of calls.get(last)) chains.push([...chain, next]);
  }
}

checkFolders();
files.forEach(checkText);
const calls = readCalls(process.argv[2]);
for (const [file, callees] of calls) {
  for (const callee of callees) checkUse(file, callee, "calls");
  const circle = circleThrough(file, calls);
  if (circle) complain(`A circle of calls: ${circle.join(" > ")}`);
}
