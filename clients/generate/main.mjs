// Writes each library's message types from the protocol's schema. With --check, only compares.
import { readFileSync, writeFileSync } from "node:fs";
import { cHeader, cTables } from "./c.mjs";
import { csharp } from "./csharp.mjs";
import { gdscript } from "./gdscript.mjs";
import { typescript } from "./typescript.mjs";

const beside = (path) => new URL(path, import.meta.url);
const { $defs } = JSON.parse(readFileSync(beside("../../schema/protocol.schema.json"), "utf8"));
const definitions = Object.entries($defs).filter(([name]) => !name.startsWith("admin_"));
const banner = "// Generated from schema/protocol.schema.json by `make client-types`. Do not edit.";

const outputs = {
  "typescript/src/protocol.ts": typescript,
  "csharp/Runtime/Protocol.cs": csharp,
  "godot/addons/latch/wire/protocol.gd": gdscript,
  "c/include/latch.h": cHeader,
  "c/src/wire/protocol.c": cTables,
};

for (const [path, generate] of Object.entries(outputs)) {
  const head = path.endsWith(".gd") ? banner.replace("//", "#") : banner;
  const made = generate(new Map(definitions), head);
  // A file that is only partly generated places the banner itself.
  const text = made.includes(head) ? made : `${head}\n${made}`;
  if (!process.argv.includes("--check")) {
    writeFileSync(beside(`../${path}`), text);
  } else if (readFileSync(beside(`../${path}`), "utf8") !== text) {
    console.error(`clients/${path} is behind the schema. Run: make client-types`);
    process.exitCode = 1;
  }
}
