// Writes a .meta file for each file and folder of clients/csharp, or with --check says which are
// wrong. Unity ignores whatever has none in a package that was added by git URL.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../csharp/", import.meta.url));
const BUILD_OUTPUT = ["bin", "obj"];

const IMPORTERS = {
  ".asmdef": "AssemblyDefinitionImporter:\n  externalObjects: {}",
  ".json": "PackageManifestImporter:\n  externalObjects: {}",
  ".cs": `MonoImporter:
  externalObjects: {}
  serializedVersion: 2
  defaultReferences: []
  executionOrder: 0
  icon: {instanceID: 0}`,
  ".jslib": `PluginImporter:
  externalObjects: {}
  serializedVersion: 2
  iconMap: {}
  executionOrder: {}
  defineConstraints: []
  isPreloaded: 0
  isOverridable: 0
  isExplicitlyReferenced: 0
  validateReferences: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      WebGL: WebGL
    second:
      enabled: 1
      settings: {}`,
};
const DEFAULT_IMPORTER = "DefaultImporter:\n  externalObjects: {}";

/** A project refers to the assembly by its GUID, so the asmdef's path and this recipe are frozen. */
const guidOf = (path) => createHash("md5").update(`dev.latch.client/${path}`).digest("hex");

function metaOf({ path, isFolder }) {
  const importer = isFolder
    ? `folderAsset: yes\n${DEFAULT_IMPORTER}`
    : (IMPORTERS[extname(path)] ?? DEFAULT_IMPORTER);
  const rest = "  userData:\n  assetBundleName:\n  assetBundleVariant:\n";
  return `fileFormatVersion: 2\nguid: ${guidOf(path)}\n${importer}\n${rest}`;
}

function* entriesIn(folder) {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    if (entry.name.startsWith(".") || BUILD_OUTPUT.includes(path)) continue;
    yield { path, isFolder: entry.isDirectory() };
    if (entry.isDirectory()) yield* entriesIn(`${path}/`);
  }
}

// An orphan's wanted text is undefined.
const wanted = new Map();
for (const entry of entriesIn("")) {
  if (extname(entry.path) !== ".meta") wanted.set(`${entry.path}.meta`, metaOf(entry));
  else if (!wanted.has(entry.path)) wanted.set(entry.path, undefined);
}

for (const [path, text] of wanted) {
  const file = join(root, path);
  if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`clients/csharp/${path} is missing, changed or orphaned: run make client-types.`);
    process.exitCode = 1;
  } else if (text) {
    writeFileSync(file, text);
  } else {
    rmSync(file);
  }
}
