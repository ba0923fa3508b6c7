// Classes for what the server sends, read without reflection so that they survive IL2CPP. Words
// stay strings, so that a newer server's do not break an older game.
import { pascalCase, referredTo, typeName, wrap } from "./names.mjs";

const SCALARS = {
  string: ["string", "AsString()"],
  boolean: ["bool", "AsBool()"],
  integer: ["long", "AsLong()"],
  number: ["double", "AsDouble()"],
};
const IN_EVERY_MESSAGE = ["type", "room", "for_player", "more"];
/** What the library itself changes, as an object that is a player follows their pose. */
const FOLLOWED = ["RoomObject.Pos", "RoomObject.YawDeg"];

const indent = (lines) => lines.map((line) => line && `    ${line}`);
const block = (head, lines) => [head, "{", ...indent(lines), "}"];
const spaced = (groups) => groups.flatMap((lines, index) => (index ? ["", ...lines] : lines));

function comment({ description }) {
  if (!description) return [];
  const text = description.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return wrap(`<summary>${text}</summary>`, 88).map((line) => `/// ${line}`);
}

function constants([name, schema]) {
  const words = schema.enum.map((word) => `public const string ${pascalCase(word)} = "${word}";`);
  return [...comment(schema), ...block(`public static class ${typeName(name)}s`, words)];
}

export function csharp(definitions) {
  const classes = new Map();

  /** The C# type of a value, and the expression that reads it from `json`. */
  function reader(schema, name, json, optional) {
    if (schema.$ref) {
      const definition = referredTo(schema);
      if (definition !== "vec3") {
        return reader(definitions.get(definition), typeName(definition), json, optional);
      }
      return optional ? ["Vec3?", `${json}.OrNull?.AsVec3()`] : ["Vec3", `${json}.AsVec3()`];
    }
    if (schema.properties) {
      declare(name, schema);
      return [name, `${optional ? `${json}.IsNull ? null : ` : ""}new ${name}(${json})`];
    }
    const element = schema.items ?? schema.additionalProperties;
    if (typeof element === "object") {
      const [type, read] = reader(element, name.replace(/s$/, ""), "each", false);
      return schema.items
        ? [`IReadOnlyList<${type}>`, `${json}.AsList(each => ${read})`]
        : [`IReadOnlyDictionary<string, ${type}>`, `${json}.AsMap(each => ${read})`];
    }
    const types = [schema.type].flat();
    const [only, ...others] = types.filter((type) => type !== "null");
    if (others.length || !SCALARS[only]) return ["JsonValue", json];
    const [type, read] = SCALARS[only];
    // The server leaves out a field that has its default.
    if (optional && "default" in schema) {
      return [type, `${json}.OrNull?.${read} ?? ${JSON.stringify(schema.default)}`];
    }
    const nullable = (optional || types.includes("null")) && !["string", "bool"].includes(type);
    return nullable ? [`${type}?`, `${json}.OrNull?.${read}`] : [type, `${json}.${read}`];
  }

  function declare(name, schema) {
    if (classes.has(name)) return;
    classes.set(name, []);
    const isMessage = schema.properties.type?.const !== undefined;
    const fields = [];
    const reads = [];
    for (const [key, field] of Object.entries(schema.properties)) {
      if (isMessage && IN_EVERY_MESSAGE.includes(key)) continue;
      const member = pascalCase(key);
      const optional = !schema.required?.includes(key);
      const [type, read] = reader(field, name + member, `json["${key}"]`, optional);
      const declared = FOLLOWED.includes(`${name}.${member}`)
        ? `${type} ${member} { get; internal set; }`
        : `readonly ${type} ${member};`;
      fields.push(...comment(field), `public ${declared}`);
      reads.push(`${member} = ${read};`);
    }
    const head = `public sealed class ${name} : ${isMessage ? "ServerMessage" : "Record"}`;
    const read = block(`public ${name}(JsonValue json) : base(json)`, reads);
    classes.set(name, [...comment(schema), ...block(head, spaced([fields, read]))]);
  }

  const cases = definitions.get("server_message").oneOf.map((message) => {
    const [, read] = reader(message, "", "json", false);
    return `"${definitions.get(referredTo(message)).properties.type.const}" => ${read},`;
  });
  const dispatch = block("public partial class ServerMessage", [
    'internal static ServerMessage Read(JsonValue json) => json["type"].AsString() switch',
    "{",
    ...indent([...cases, "_ => new ServerMessage(json),"]),
    "};",
  ]);
  const words = [...definitions].filter(([, schema]) => schema.enum).map(constants);
  const body = block("namespace Latch.Protocol", spaced([dispatch, ...classes.values(), ...words]));
  return ["using System.Collections.Generic;", "", ...body, ""].join("\n");
}
