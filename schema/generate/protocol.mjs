// Reads schema/protocol.schema.json, and gives its messages with their references followed.
import { readFileSync } from "node:fs";

/**
 * A message's `x-command`. `struct command_spec` in service/model/command.h explains each column.
 * @typedef {object} CommandAnnotation
 * @property {"anonymous" | "player" | "host"} [sender] By default "player".
 * @property {number} [cost] By default 1.
 * @property {boolean} [needs_room]
 * @property {boolean} [is_play]
 * @property {boolean} [is_light]
 * @property {"always" | "unless_host" | "never"} [throttled] By default "always".
 * @property {"never" | "if_linked" | "if_linked_or_free" | "if_linked_and_free"} [before_join]
 */

/**
 * A field's `x-field`. A plain string, integer, boolean, enum or array needs none.
 * @typedef {object} FieldAnnotation
 * @property {boolean} [hosts_only]
 * @property {string} [member] Its name in `struct command`, if that is not its key.
 * @property {string} [kind] Its `enum field_kind`, if its type does not say.
 * @property {string} [enum] An enum of service/model/ to hold its words. By default one is made.
 * @property {string} [expected] What a refusal says that it must be.
 */

/**
 * @typedef {{
 *   $ref?: string, type?: string | string[], const?: string | number, enum?: string[],
 *   minimum?: number, maximum?: number, minLength?: number, maxLength?: number,
 *   properties?: Record<string, Schema>, required?: string[], oneOf?: Schema[],
 *   "x-command"?: CommandAnnotation, "x-field"?: FieldAnnotation,
 * }} Schema
 */

/** @type {{ $defs: Record<string, Schema> }} */
const { $defs } = JSON.parse(
  readFileSync(new URL("../protocol.schema.json", import.meta.url), "utf8"),
);

/**
 * The schema, laid over the definition that it refers to.
 * @param {Schema} schema
 * @returns {Schema}
 */
export function resolve({ $ref, ...own }) {
  if (!$ref) return own;
  const definition = $defs[$ref.replace("#/$defs/", "")];
  if (!definition) throw new Error(`The schema has no ${$ref}.`);
  const base = resolve(definition);
  return { ...base, ...own, "x-field": { ...base["x-field"], ...own["x-field"] } };
}

/** @param {"client" | "server"} side */
export function messagesFrom(side) {
  return ($defs[`${side}_message`]?.oneOf ?? []).map(resolve).map((schema) => ({
    name: String(schema.properties?.type?.const),
    schema,
  }));
}
