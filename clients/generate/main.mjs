// Writes each library's message types from the protocol's schema. With --check, only compares.
import { readFileSync, writeFileSync } from "node:fs";
import { csharp } from "./csharp.mjs";
import { gdscript } from "./gdscript.mjs";
import { typescript } from "./typescript.mjs";

const beside = (path) => new URL(path, import.meta.url);
const { $defs } = JSON.parse(readFileSync(beside("../../schema/protocol.schema.json"), "utf8"));
const definitions = Object.entries($defs).filter(([name]) => !name.startsWith("admin_"));
const banner = "// Generated from schema/protocol.schema.json by `make client-types`. Do not edit.";

const outputs = { "typescript/src/protocol.ts": typescript, "csharp/Runtime/Protocol.cs": csharp };
outputs["godot/addons/latch/wire/protocol.gd"] = gdscript;

for (const [path, generate] of Object.entries(outputs)) {
  const text = `${path.endsWith(".gd") ? banner.replace("//", "#") : banner}\n${generate(new Map(definitions))}`;
  if (!process.argv.includes("--check")) {
    writeFileSync(beside(`../${path}`), text);
  } else if (readFileSync(beside(`../${path}`), "utf8") !== text) {
    console.error(`clients/${path} is behind the schema. Run: make client-types`);
    process.exitCode = 1;
  }
}
