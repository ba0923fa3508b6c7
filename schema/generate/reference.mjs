// Usage: make reference
//
// Brings up to date the committed files that follow from content.schema.json: the reference in
// docs/content.md, and the names of the collections in openapi.json.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = JSON.parse(readFileSync(new URL("../content.schema.json", import.meta.url)));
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

/** With its reference followed, and as its first alternative. `others` are the rest, but a param. */
function flatten(schema) {
  const { $ref, anyOf, ...own } = schema;
  const inner = $ref ? target(schema) : anyOf?.[0];
  if (!inner) return schema;
  if (sections.includes(inner)) return { ...own, section: inner };
  const others = anyOf?.slice(1).filter((other) => other.$ref !== "#/$defs/param");
  return {
    ...flatten(inner),
    ...(inner === $defs.id && { isId: true }),
    ...(others && { others }),
    ...own,
  };
}

function numberType({ type, minimum, exclusiveMinimum, maximum }) {
  const figure = (limit) => limit.toLocaleString("en-US");
  const name = type === "integer" ? "whole number" : "number";
  if (maximum >= 1e9) return minimum < 0 ? name : `${name} from ${figure(minimum)}`;
  const least = minimum === undefined ? `above ${exclusiveMinimum}, up` : figure(minimum);
  return `${name}, ${least} to ${figure(maximum)}`;
}

function typeOf(source) {
  const { others = [], ...first } = flatten(source);
  const types = [oneTypeOf(first), ...others.map(typeOf)];
  // "whole number, 1 to 9" must not run into what follows it.
  return types.join(types[0].includes(",") ? ", or " : " or ");
}

function oneTypeOf(schema) {
  if (schema.section)
    return `[${schema.section.title.toLowerCase()}](#${anchor(schema.section.title)})`;
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map(code).join(", ");
  if (schema["x-widget"] === "vector") return "three numbers";
  if (schema["x-widget"] === "range") return "two whole numbers";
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
function withReference(text) {
  const reference = sections.map((schema) => {
    const body = schema.oneOf ? unionBody(schema) : table(schema);
    return `### ${schema.title}\n\n${schema.description}\n\n${body}`;
  });
  return `${text.split(`### ${root.title}\n`)[0]}${reference.join("").trimEnd()}\n`;
}

const collections = Object.keys(root.properties).filter((key) => {
  const { items } = root.properties[key];
  return items?.$ref && target(items).properties?.archived;
});

/** `text` is edited as text, so that the rest keeps its layout. */
function withCollections(text) {
  const names = collections.map((name) => `"${name}"`).join(", ");
  const list = '{"type": "array", "items": {"$ref": "#/components/schemas/Definition"}}';
  const lists = collections.map((name) => `          "${name}": ${list},\n`).join("");
  const edits = [
    [/(?<="collection": \{\s+"name": "collection",[^}]*"enum": \[)[^\]]*/, names],
    [/(?<="Part": \{"enum": \[).*(?=, "rules")/, names],
    [/(?<="Patch": \{\n.*\n.*\n +"properties": \{\n)(.*schemas\/Definition.*\n)+/, lists],
  ];
  return edits.reduce((edited, [pattern, replacement]) => {
    if (!pattern.test(edited)) throw new Error(`Nothing in openapi.json matches ${pattern}.`);
    return edited.replace(pattern, () => replacement);
  }, text);
}

/** Each file, and the function from its text to what that should be. */
export const followers = [
  { file: new URL("../../docs/content.md", import.meta.url), update: withReference },
  { file: new URL("../openapi.json", import.meta.url), update: withCollections },
];

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const { file, update } of followers) writeFileSync(file, update(readFileSync(file, "utf8")));
