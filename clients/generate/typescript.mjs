import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { referredTo, typeName, wrap } from "./names.mjs";
import { asReleased } from "./released.mjs";

function comment({ description, default: usual }) {
  const lines = description ? wrap(description, 88) : [];
  if (usual !== undefined) lines.push(`@default ${JSON.stringify(usual)}`);
  if (lines.length === 0) return "";
  return lines.length === 1 ? `/** ${lines[0]} */\n` : `/**\n * ${lines.join("\n * ")}\n */\n`;
}

function objectType({ properties, required = [], additionalProperties: others }) {
  if (!properties)
    return `Record<string, ${typeof others === "object" ? typeOf(others) : "unknown"}>`;
  const fields = Object.entries(properties).map(
    ([name, field]) =>
      `${comment(field)}${name}${required.includes(name) ? "" : "?"}: ${typeOf(field)};`,
  );
  if (others) fields.push("[other: string]: unknown;");
  return `{\n${fields.join("\n")}\n}`;
}

function arrayType({ items, minItems, maxItems }) {
  if (minItems && minItems === maxItems) return `[${Array(minItems).fill(typeOf(items))}]`;
  return `(${typeOf(items)})[]`;
}

function typeOf(schema) {
  if (schema.$ref) return typeName(referredTo(schema));
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((word) => JSON.stringify(word)).join(" | ");
  if (schema.oneOf) return schema.oneOf.map(typeOf).join(" | ");
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ type })).join(" | ");
  if (schema.type === "object") return objectType(schema);
  if (schema.type === "array") return arrayType(schema);
  return schema.type === "integer" ? "number" : (schema.type ?? "unknown");
}

export function typescript(definitions) {
  const declarations = [...asReleased(definitions)].map(([name, schema]) => {
    const head = schema.properties ? `interface ${typeName(name)}` : `type ${typeName(name)} =`;
    return `\n${comment(schema)}export ${head} ${typeOf(schema)}\n`;
  });
  const root = fileURLToPath(new URL("../..", import.meta.url));
  return `\n${execFileSync(
    "tests/node_modules/.bin/biome",
    ["format", "--stdin-file-path=protocol.ts"],
    {
      cwd: root,
      input: declarations.join(""),
    },
  )}`;
}
