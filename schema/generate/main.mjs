// Usage: node schema/generate/main.mjs PATH
//
// Writes one of the files that the build makes from schema/protocol.schema.json. The last part of
// PATH says which.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { asyncapi } from "./asyncapi.mjs";
import { commandFiles } from "./commands.mjs";

const BANNER = "/* Generated from schema/protocol.schema.json by schema/generate/. Do not edit. */";

const texts = new Map([["asyncapi.json", JSON.stringify(asyncapi, null, 2)]]);
for (const [name, lines] of Object.entries(commandFiles))
  texts.set(name, [BANNER, ...lines].join("\n"));

const path = process.argv[2] ?? "";
const text = texts.get(basename(path));
if (!text) throw new Error(`Give a path that ends in one of: ${[...texts.keys()].join(", ")}.`);

// Builds with different flags share these files and may run at once, so none may see half of one.
const partial = `${path}.${process.pid}`;
mkdirSync(dirname(path), { recursive: true });
writeFileSync(partial, `${text}\n`);
renameSync(partial, path);
