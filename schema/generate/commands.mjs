// The pieces of C that service/model/command.h and command.c include: one for each thing that must
// be said of every message that a client can send.
import { messagesFrom, resolve } from "./protocol.mjs";

/** @typedef {import("./protocol.mjs").Schema} Schema */
/** @typedef {import("./protocol.mjs").FieldAnnotation} FieldAnnotation */
/** @typedef {{ kind?: string, expected?: string, least?: number, most?: number, nullable?: boolean }} Reading */
/** @typedef {ReturnType<typeof describeField>} Field */

const INT_MAX = 2 ** 31 - 1;
const FLAG_COLUMNS = ["needs_room", "is_play", "is_light"];
const COMMAND_KEYS = ["sender", "cost", "throttled", "before_join", ...FLAG_COLUMNS];
const FIELD_KEYS = ["hosts_only", "member", "kind", "enum", "expected"];

/** What each `enum field_kind` is read into, but for a word. @type {Record<string, string>} */
const C_TYPES = {
  string: "const char *",
  text: "const char *",
  id: "const char *",
  name: "const char *",
  player: "const char *",
  target: "const char *",
  array: "const cJSON *",
  object: "const cJSON *",
  flag: "bool ",
  int: "int ",
  int64: "int64_t ",
  vector: "struct vec3 ",
  destination: "struct destination ",
};

/** @param {string[]} words */
const constant = (...words) => words.join("_").toUpperCase();
/** @param {string} member */
const offsetOf = (member) => `offsetof(struct command, ${member})`;

/** @param {string} where @param {object} annotation @param {string[]} known */
function checkKeys(where, annotation, known) {
  const unknown = Object.keys(annotation).find((key) => !known.includes(key));
  if (unknown) throw new Error(`${where} has "${unknown}". Use one of: ${known.join(", ")}.`);
}

/**
 * How a field is read, as far as its JSON Schema says. Where `expected` is left out, the decoder
 * has one sentence for the whole kind.
 * @param {Schema} schema
 * @returns {Reading}
 */
function readingOf(schema) {
  const types = [schema.type].flat();
  if (schema.enum) {
    return { kind: "word", expected: schema.enum.join(", ").replace(/, (?=[^,]*$)/, " or ") };
  }
  if (typeof schema.const === "number") {
    return { kind: "int", expected: `${schema.const}`, least: schema.const, most: schema.const };
  }
  if (types.includes("integer")) {
    const { minimum: least = Number.MIN_SAFE_INTEGER, maximum: most = 2 ** 53 } = schema;
    const nullable = types.includes("null");
    if (nullable && least < 0) throw new Error("Null is read as -1, so its minimum must be 0 up.");
    const from = schema.minimum === undefined ? "" : ` from ${least}`;
    const to = schema.maximum === undefined ? "" : ` to ${most}`;
    const expected = `a whole number${from}${to}${nullable ? ", or null" : ""}`;
    const kind = least >= -INT_MAX && most <= INT_MAX ? "int" : "int64";
    return { kind, expected, least, most, nullable };
  }
  if (schema.type === "string" && schema.maxLength) {
    const { minLength: least = 0, maxLength: most } = schema;
    return { kind: "text", expected: `a string of ${least} to ${most} bytes`, least, most };
  }
  if (schema.type === "string") return { kind: "string" };
  if (schema.type === "boolean") return { kind: "flag" };
  if (schema.type === "array") return { kind: "array" };
  return {};
}

/** @param {string} message @param {string} key @param {Schema} schema @param {boolean} required */
function describeField(message, key, schema, required) {
  const annotation = schema["x-field"] ?? {};
  checkKeys(`The x-field of ${message}.${key}`, annotation, FIELD_KEYS);
  const reading = annotation.kind ? { kind: annotation.kind } : readingOf(schema);
  /** @type {Reading & FieldAnnotation & { member: string }} */
  const field = { member: key, ...reading, ...annotation };
  const enumName = annotation.enum ?? `command_${field.member}`;
  const type = field.kind === "word" ? `enum ${enumName} ` : C_TYPES[field.kind ?? ""];
  if (!type || !field.kind) {
    throw new Error(
      `Nothing can read ${message}.${key}. Give its x-field a "kind" from: ` +
        `${Object.keys(C_TYPES).join(", ")}.`,
    );
  }
  const words = (schema.enum ?? []).map((word) => ({ word, value: constant(enumName, word) }));
  return { ...field, kind: field.kind, message, key, required, type, words };
}

const messages = messagesFrom("client").map(({ name, schema }) => {
  const columns = schema["x-command"] ?? {};
  checkKeys(`The x-command of ${name}`, columns, COMMAND_KEYS);
  const fields = Object.entries(schema.properties ?? {})
    .filter(([key]) => key !== "type" && key !== "id")
    .map(([key, field]) =>
      describeField(name, key, resolve(field), !!schema.required?.includes(key)),
    );
  return { name, columns, fields };
});

/** Fields of one name share a member of `struct command`. @type {Map<string, Field[]>} */
const sharers = new Map();
for (const field of messages.flatMap(({ fields }) => fields)) {
  const others = sharers.get(field.member) ?? [];
  const clash = others.find(({ type }) => type !== field.type);
  if (clash) {
    throw new Error(
      `${field.message}.${field.key} and ${clash.message}.${clash.key} differ in type. ` +
        'Give one another "member" in its x-field.',
    );
  }
  sharers.set(field.member, [...others, field]);
}

/** A pointer says by being NULL that it was left out. Anything else needs a flag. @param {Field} field */
const hasFlag = ({ member, type }) =>
  !type.endsWith("*") && !!sharers.get(member)?.some(({ required }) => !required);

/** @param {(first: Field, all: Field[]) => string[]} lines */
const forEachMember = (lines) =>
  [...sharers.values()].flatMap((all) => (all[0] ? lines(all[0], all) : []));

/** @param {Field} field */
function fieldRow(field) {
  const words = field.words.map(({ word, value }) => `{"${word}", ${value}}, `).join("");
  const cells = [
    `.key = "${field.key}"`,
    `.kind = ${constant("field", field.kind)}`,
    `.offset = ${offsetOf(field.member)}`,
    hasFlag(field) && `.has_offset = ${offsetOf(`has_${field.member}`)}`,
    field.required && ".required = true",
    field.hosts_only && ".hosts_only = true",
    field.nullable && ".nullable = true",
    field.most !== undefined && `.least = ${field.least}, .most = ${field.most}`,
    words && `.words = (const struct field_word[]){${words}{0}}`,
    field.expected && `.expected = ${JSON.stringify(field.expected)}`,
  ];
  return `        {${cells.filter(Boolean).join(",\n         ")}},`;
}

/** @param {(typeof messages)[number]} message */
function specRow({ name, columns, fields }) {
  const { sender = "player", cost = 1, throttled = "always", before_join = "never" } = columns;
  return [
    `[${constant("command", name)}] = {`,
    `    .name = "${name}",`,
    `    .sender = ${constant("sender", sender)},`,
    `    .cost = ${cost},`,
    `    .throttled = ${constant("throttled", throttled)},`,
    `    .before_join = ${constant("before_join", before_join)},`,
    ...Object.entries(columns)
      .filter(([column]) => FLAG_COLUMNS.includes(column))
      .map(([column, value]) => `    .${column} = ${value},`),
    "    .fields = (const struct field_spec[]){",
    ...fields.map(fieldRow),
    "        {0},",
    "    },",
    "},",
  ];
}

/** The lines of each file, by its name. */
export const commandFiles = {
  "command_types.inc": messages.map(({ name }) => `${constant("command", name)},`),
  "command_members.inc": forEachMember((field, all) => {
    const values = new Set(all.flatMap(({ words }) => words.map(({ value }) => value)));
    const declared = values.size && !field.enum ? `{ ${[...values].join(", ")} } ` : "";
    const users = all.map(({ message }) => message).join(", ");
    return [
      `${field.type}${declared}${field.member}; /* ${users} */`,
      ...(hasFlag(field) ? [`bool has_${field.member};`] : []),
    ];
  }),
  "command_offsets.inc": forEachMember(({ kind, member }) => [
    `{${constant("field", kind)}, ${offsetOf(member)}},`,
  ]),
  "command_specs.inc": messages.flatMap(specRow),
};
