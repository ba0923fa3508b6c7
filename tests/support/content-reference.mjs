// Makes the reference in docs/content.md from the schema. Run it to bring the page up to date.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const page = new URL("../../docs/content.md", import.meta.url);
const root = JSON.parse(readFileSync(new URL("../../schema/content.schema.json", import.meta.url)));
const { $defs } = root;

const target = (schema) =>
  schema.$ref
    .split("/")
    .slice(1)
    .reduce((at, key) => at[key], root);
const code = (value) => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;
const anchor = (title) => title.toLowerCase().replaceAll(" ", "-");

const unions = ["place", "condition", "action"].map((name) => $defs[name]);
const branches = new Set(unions.flatMap((union) => union.oneOf.map(target)));
const sections = [root, ...Object.values($defs)].filter(
  (schema) => schema.title && (schema.properties || schema.oneOf) && !branches.has(schema),
);

/** With its reference followed, and without the alternative of a param. */
function flatten(schema) {
  const { $ref, anyOf, ...own } = schema;
  const inner = $ref ? target(schema) : anyOf?.[0];
  if (!inner) return schema;
  if (sections.includes(inner)) return { ...own, section: inner };
  return { ...flatten(inner), ...(inner === $defs.id && { isId: true }), ...own };
}

function numberType({ type, minimum, exclusiveMinimum, maximum }) {
  const figure = (limit) => limit.toLocaleString("en-US");
  const name = type === "integer" ? "whole number" : "number";
  if (maximum >= 1e9) return minimum < 0 ? name : `${name} from ${figure(minimum)}`;
  const least = minimum === undefined ? `above ${exclusiveMinimum}, up` : figure(minimum);
  return `${name}, ${least} to ${figure(maximum)}`;
}

function typeOf(source) {
  const schema = flatten(source);
  if (schema.section)
    return `[${schema.section.title.toLowerCase()}](#${anchor(schema.section.title)})`;
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map(code).join(", ");
  if (schema["x-widget"] === "vector") return "three numbers";
  if (schema["x-widget"] === "wiring") return "[wiring](#wiring)";
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `map to ${typeOf(schema.additionalProperties)}`;
  if (schema["x-ref"] === "tag") return "tag";
  if (schema.isId) return "id";
  if (schema.maximum !== undefined) return numberType(schema);
  return { string: "text", boolean: "flag", object: "object" }[schema.type] ?? "JSON";
}

function table({ properties, required = [] }, leftOut = {}) {
  const rows = Object.entries(properties)
    .filter(([name]) => !(name in leftOut))
    .map(([name, source]) => {
      const { description = "", default: fallback } = flatten(source);
      const field = required.includes(name) ? `**${code(name)}**` : code(name);
      const cells = [
        field,
        typeOf(source),
        fallback === undefined ? "" : code(fallback),
        description,
      ];
      return `| ${cells.join(" | ")} |\n`;
    });
  return rows.length
    ? `| Field | Type | Default | Meaning |\n|---|---|---|---|\n${rows.join("")}\n`
    : "";
}

function unionBody(union) {
  const shared = $defs[`${union.title.toLowerCase()}_fields`];
  const parts = union.oneOf.map(target).map((branch) => {
    const fields = table(branch, { type: true, ...shared?.properties });
    return `#### ${code(branch.properties.type.const)}\n\n${branch.description}\n\n${fields}`;
  });
  return `Its \`type\` is one of those below.${shared ? ` Any may have:\n\n${table(shared)}` : "\n\n"}${parts.join("")}`;
}

/** `text`, with the reference in place of whatever follows its introduction. */
export function withReference(text) {
  const reference = sections.map((schema) => {
    const body = schema.oneOf ? unionBody(schema) : table(schema);
    return `### ${schema.title}\n\n${schema.description}\n\n${body}`;
  });
  return `${text.split(`### ${root.title}\n`)[0]}${reference.join("").trimEnd()}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(page, withReference(readFileSync(page, "utf8")));
