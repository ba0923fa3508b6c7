// Classes for what the server sends. Words stay strings, so that a newer server's do not break an
// older game.
import { pascalCase, referredTo, typeName, wrap } from "./names.mjs";

const SCALARS = {
  string: ["String", "text"],
  boolean: ["bool", "flag"],
  integer: ["int", "integer"],
  number: ["float", "number"],
};
const IN_EVERY_MESSAGE = ["type", "room", "for_player", "more"];
/** An int cannot be null, and 0 is a slot like any other. */
const WHEN_ABSENT = { selected: -1, slot: -1 };
/** Every Godot object has a method `set`. */
const RENAMED = { set: "changed" };

const indent = (lines) => lines.map((line) => line && `\t${line}`);
const block = (head, lines) => [`${head}:`, ...indent(lines)];

function comment({ description }) {
  if (!description) return [];
  const text = description
    .replace(/[[\]]/g, (bracket) => (bracket === "[" ? "[lb]" : "[rb]"))
    .replace(/`(.*?)`/g, "[code]$1[/code]");
  return wrap(text, 88).map((line) => `## ${line}`);
}

function constants([name, schema]) {
  const words = schema.enum.map((word) => `const ${word.toUpperCase()} := "${word}"`);
  return [...comment(schema), ...block(`class ${typeName(name)}s`, words)];
}

export function gdscript(definitions) {
  const classes = new Map();

  /** The GDScript type of a value, and the expression that reads it from `json`. */
  function reader(schema, name, json, optional, absent) {
    if (schema.$ref) {
      const definition = referredTo(schema);
      if (definition === "vec3") return ["Vector3", `LatchJson.vector(${json})`];
      return reader(definitions.get(definition), typeName(definition), json, optional, absent);
    }
    if (schema.properties) {
      declare(name, schema);
      const read = `${name}.new(LatchJson.map(${json}))`;
      return [name, optional ? `${read} if ${json} != null else null` : read];
    }
    const element = schema.items ?? schema.additionalProperties;
    if (typeof element === "object") {
      const each = schema.items ? "each" : `from.${json.match(/"(.*)"/)[1]}[each]`;
      const [type, read] = reader(element, name.replace(/s$/, ""), each, false);
      return [schema.items ? `Array[${type}]` : `Dictionary[String, ${type}]`, read];
    }
    const [only, ...others] = [schema.type].flat().filter((type) => type !== "null");
    if (only === "object") return ["Dictionary", `LatchJson.map(${json})`];
    if (others.length || !SCALARS[only]) return ["Variant", json];
    const [type, read] = SCALARS[only];
    // The server leaves out a field that has its default.
    const fallback = schema.default ?? absent;
    const rest = fallback === undefined ? "" : `, ${JSON.stringify(fallback)}`;
    return [type, `LatchJson.${read}(${json}${rest})`];
  }

  function assignment(member, type, json, read) {
    if (type.startsWith("Array[")) {
      return block(`for each: Variant in LatchJson.list(${json})`, [`${member}.append(${read})`]);
    }
    if (type.startsWith("Dictionary[")) {
      return block(`for each: String in LatchJson.map(${json})`, [`${member}[each] = ${read}`]);
    }
    return [`${member} = ${read}`];
  }

  function declare(name, schema) {
    if (classes.has(name)) return;
    classes.set(name, []);
    const isMessage = schema.properties.type?.const !== undefined;
    const fields = [];
    const reads = [];
    for (const [key, field] of Object.entries(schema.properties)) {
      if (isMessage && IN_EVERY_MESSAGE.includes(key)) continue;
      const member = RENAMED[key] ?? key;
      const json = `from.get("${key}")`;
      const optional = !schema.required?.includes(key);
      const [type, read] = reader(field, name + pascalCase(key), json, optional, WHEN_ABSENT[key]);
      fields.push(...comment(field), `var ${member}: ${type}`);
      reads.push(...assignment(member, type, json, read));
    }
    const head = `class ${name} extends ${isMessage ? "LatchMessage" : "LatchRecord"}`;
    const init = block("func _init(from: Dictionary = {}) -> void", ["super(from)", ...reads]);
    classes.set(name, [...comment(schema), ...block(head, [...fields, "", ...init])]);
  }

  const cases = definitions.get("server_message").oneOf.flatMap((message) => {
    const [type] = reader(message, "", "json", false);
    const word = definitions.get(referredTo(message)).properties.type.const;
    return block(`"${word}"`, [`return ${type}.new(from)`]);
  });
  const head = [
    "class_name LatchProtocol",
    "## What the server sends, as classes, and the protocol's words, as constants.",
    "",
    '@warning_ignore_start("shadowed_global_identifier")',
  ];
  const dispatch = block("static func read(from: Dictionary) -> LatchMessage", [
    ...block('match from.get("type")', cases),
    "return LatchMessage.new(from)",
  ]);
  const words = [...definitions].filter(([, schema]) => schema.enum).map(constants);
  const parts = [head, dispatch, ...classes.values(), ...words];
  return `${parts.map((lines) => lines.join("\n")).join("\n\n\n")}\n`;
}
