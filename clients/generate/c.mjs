// Structs for the end of latch.h, and the tables by which the library reads and writes them. Words
// stay strings, so that a newer server's do not break an older game.
import { readFileSync } from "node:fs";
import { referredTo, wrap } from "./names.mjs";

const SCALARS = {
  string: ["const char *", "TEXT"],
  boolean: ["bool ", "BOOL"],
  integer: ["int64_t ", "INTEGER"],
  number: ["double ", "NUMBER"],
};
/** What the library itself reads or writes, in every message. */
const OF_THE_SERVER = ["type", "more"];
const OF_THE_CLIENT = ["type", "id", "player"];
/** These have fields, but no struct: the library makes them. */
const OWN_REQUESTS = ["client_hello", "client_move"];
/** Their one field is an argument of their function. */
const PLAIN_REQUESTS = ["client_close", "client_cancel", "client_select", "client_menu"];
/** windows.h defines `near` as a macro. A flag that is on by default is negated, to start at 0. */
const RENAMED = { "view.near": "nearby", "view_message.near": "nearby" };
const NEGATED = { "join_request.poses": "no_poses" };
/** Members that are for the library, and are not sent. */
const UNSENT = {
  interact_request: [
    "/* Starts the use at once, and rolls it back if the server refuses. */",
    "bool optimistic;",
    "/* The same, and the handle shows this state until the use commits or ends. */",
    "const char *predicted_state;",
  ],
};

const indent = (lines) => lines.map((line) => `    ${line}`);
const singular = (name) => name.replace(/s$/, "");
const structName = (definition) =>
  definition.replace(/^server_(.*)/, "$1_message").replace(/^client_(.*)/, "$1_request");

function comment(text) {
  const lines = text ? wrap(text, 88) : [];
  const last = lines.length - 1;
  return lines.map((line, at) => `${at ? " *" : "/*"} ${line}${at === last ? " */" : ""}`);
}

/** Every struct, each after those that it holds, with its members and the rows of its table. */
function collect(definitions) {
  const structs = new Map();

  /** A value's C type and FIELD_ kind; for a record, also its struct. */
  function typeOf(schema, name, sent, keyed) {
    if (schema.$ref) {
      const definition = referredTo(schema);
      if (definition === "vec3") return { type: "struct latch_vec3 ", kind: "VEC3" };
      if (definition === "params") {
        return { type: "struct latch_param ", kind: "PARAM", shape: "MAP" };
      }
      return typeOf(definitions.get(definition), structName(definition), sent, keyed);
    }
    if (schema.properties) {
      declare(name, schema, sent, keyed);
      return { type: `struct latch_${name} `, kind: "RECORD", record: name };
    }
    if (schema.items) {
      const element = typeOf(schema.items, singular(name), sent);
      return element.kind.startsWith("JSON") ? element : { ...element, shape: "LIST" };
    }
    if (typeof schema.additionalProperties === "object") {
      const entry = typeOf(schema.additionalProperties, singular(name), sent, true);
      const value = { type: "struct latch_value ", kind: "VALUE" };
      return { ...(entry.record ? entry : value), shape: "MAP" };
    }
    const types = [schema.type].flat();
    const [only, ...others] = types.filter((type) => type !== "null");
    const free = sent ? ["const char *", "JSON_TEXT"] : ["struct latch_json ", "JSON"];
    const [type, kind] = (others.length === 0 && SCALARS[only]) || free;
    return { type, kind, nullable: types.includes("null") };
  }

  function field(owner, key, schema, required, sent) {
    const path = `${owner}.${key}`;
    const member = NEGATED[path] ?? RENAMED[path] ?? key;
    const value = typeOf(schema, `${owner.replace(/_message$/, "")}_${key}`, sent);
    const { type, record } = value;
    const shape = value.shape ?? (required && !value.nullable ? "REQUIRED" : "OPTIONAL");
    const offset = (name) => `offsetof(struct latch_${owner}, ${name})`;
    let { kind } = value;
    let { description } = schema;
    let members = [`${type}${member};`];
    let beside = "0";
    if (value.shape) {
      const pointer = kind === "TEXT" ? "const char *const *" : `const ${type}*`;
      members = [`${pointer}${member};`, `size_t ${member}_count;`];
      beside = offset(`${member}_count`);
    } else if (shape === "OPTIONAL" && ["RECORD", "VEC3"].includes(kind)) {
      members = [`const ${type}*${member};`];
    } else if (shape === "OPTIONAL" && ["INTEGER", "NUMBER"].includes(kind)) {
      members.push(`bool has_${member};`);
      beside = offset(`has_${member}`);
    }
    if (kind === "JSON_TEXT") description = `As JSON. ${description ?? ""}`.trim();
    if (kind === "BOOL" && schema.default === true) kind = "USUALLY_TRUE";
    if (NEGATED[path]) [kind, description] = ["NEGATED", `Sends \`${key}\` as false.`];
    const layout = record ? `&latch_${record}_layout` : "NULL";
    const row = `{"${key}", FIELD_${kind}, FIELD_${shape}, ${offset(member)}, ${beside}, ${layout}},`;
    return { members: [...comment(description), ...members], row };
  }

  function declare(name, schema, sent, keyed) {
    if (structs.has(name)) return;
    const isMessage = schema.properties.type?.const !== undefined;
    const skipped = isMessage ? (sent ? OF_THE_CLIENT : OF_THE_SERVER) : [];
    const fields = Object.entries(schema.properties)
      .filter(([key]) => !skipped.includes(key))
      .map(([key, each]) => field(name, key, each, schema.required?.includes(key), sent));
    if (fields.length === 0) return;
    const members = [
      // The library finds these two by their place.
      ...(sent ? [] : ["struct latch_json json;"]),
      ...(keyed ? ["const char *name;"] : []),
      ...fields.flatMap((each) => each.members),
      ...(UNSENT[name] ?? []),
    ];
    const rows = fields.map(({ row }) => row);
    structs.set(name, { description: schema.description, members, rows });
  }

  const namesIn = (union) => definitions.get(union).oneOf.map(referredTo);
  for (const name of namesIn("client_message")) {
    if ([...OWN_REQUESTS, ...PLAIN_REQUESTS].includes(name)) continue;
    declare(structName(name), definitions.get(name), true);
  }
  const messages = namesIn("server_message").map((name) => {
    declare(structName(name), definitions.get(name), false);
    return definitions.get(name).properties.type.const;
  });
  return { structs, messages };
}

function declarations(definitions) {
  const { structs, messages } = collect(definitions);
  const words = [...definitions].flatMap(([name, schema]) => {
    const define = (word) => `#define LATCH_${`${name}_${word}`.toUpperCase()} "${word}"`;
    return schema.enum ? [[...comment(schema.description), ...schema.enum.map(define)]] : [];
  });
  const records = [...structs].map(([name, { description, members }]) => [
    ...comment(description),
    `struct latch_${name} {`,
    ...indent(members),
    "};",
  ]);
  const types = ["unknown", ...messages].map((type) => `LATCH_MESSAGE_${type.toUpperCase()}`);
  const pointers = messages.map((type) => `const struct latch_${type}_message *${type};`);
  const union = ["union {", ...indent(["const void *any;", ...pointers]), "} as;"];
  const any = [
    ["enum latch_message_type {", indent(types).join(",\n"), "};"],
    [
      "/* Any message. One of an unknown type has only its `json`. */",
      "struct latch_message {",
      ...indent(["enum latch_message_type type;", "struct latch_json json;", ...union]),
      "};",
    ],
  ];
  return [...words, ...records, ...any].map((lines) => `\n${lines.join("\n")}\n`).join("");
}

/** latch.h is written by hand, but for what lies between the banner and the line that ends it. */
export function cHeader(definitions, banner) {
  const text = readFileSync(new URL("../c/include/latch.h", import.meta.url), "utf8");
  const before = text.slice(0, text.indexOf(banner));
  const after = text.slice(text.indexOf("// End of what is generated."));
  return `${before}${banner}\n${declarations(definitions)}\n${after}`;
}

export function cTables(definitions) {
  const { structs, messages } = collect(definitions);
  const layouts = [...structs].flatMap(([name, { rows }]) => [
    `static const struct latch_field ${name}_fields[] = {`,
    ...indent(rows),
    "};",
    `const struct latch_layout latch_${name}_layout = {`,
    `    sizeof(struct latch_${name}), ${name}_fields, COUNT_OF(${name}_fields)};`,
    "",
  ]);
  const types = messages.map(
    (type) => `{"${type}", LATCH_MESSAGE_${type.toUpperCase()}, &latch_${type}_message_layout},`,
  );
  return [
    "// clang-format off",
    '#include "records.h"',
    "",
    ...layouts,
    "const struct latch_message_layout latch_message_layouts[] = {",
    ...indent([...types, "{NULL, LATCH_MESSAGE_UNKNOWN, NULL},"]),
    "};",
    "",
  ].join("\n");
}
