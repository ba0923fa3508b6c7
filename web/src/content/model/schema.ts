// Reads schema/content.schema.json, from which every form is made.
import document from "../../../../schema/content.schema.json";
import { getAt, isFields, member, type Path } from "./json.ts";
import type { Collection, Fields } from "./types.ts";

export interface Schema {
  $ref?: string;
  title?: string;
  description?: string;
  type?: string;
  const?: unknown;
  enum?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  maxProperties?: number;
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  propertyNames?: Schema;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  "x-ref"?: string;
  "x-widget"?: string;
  "x-advanced"?: boolean;
  /** What other members must be for this one to mean anything. True is "set", and false "not set". */
  "x-needs"?: Fields;
  /** Added by resolve(): the name under $defs that it ends at. */
  name?: string;
  /** Added by resolve(): "$name" may stand for it. */
  takesParam?: boolean;
  /** Added by resolve(): a value that is worked out in play may stand for it. */
  takesValue?: boolean;
  /** Added by resolve(): it is a number or a text. */
  takesText?: boolean;
  /** Added by resolve(): it is a text, for which a whole number may stand. */
  takesNumber?: boolean;
  /** Added by resolve(): a store may stand for it. */
  takesStore?: boolean;
}

const resolved = new WeakMap<Schema, Schema>();

/** Follows $ref, and reads "this or something else" as "this". What is written beside either wins. */
export function resolve(schema: Schema): Schema {
  let result = resolved.get(schema);
  if (!result) {
    const { $ref, anyOf, ...own } = schema;
    const steps = $ref?.split("/").slice(1);
    if (steps)
      result = { name: steps.at(-1), ...resolve(getAt(document, steps) as Schema), ...own };
    else if (anyOf?.[0]) result = { ...resolve(anyOf[0]), ...alternatives(anyOf.slice(1)), ...own };
    else result = schema;
    resolved.set(schema, result);
  }
  return result;
}

function alternatives(others: Schema[]): Schema {
  return {
    takesParam: others.some(({ $ref }) => $ref === "#/$defs/param"),
    takesValue: others.some(({ $ref }) => $ref === "#/$defs/value"),
    takesText: others.some(({ type }) => type === "string"),
    takesNumber: others.some(({ type }) => type === "integer"),
    takesStore: others.some(({ $ref }) => $ref === "#/$defs/store_place"),
  };
}

export function schemaNamed(name: string): Schema {
  return { name, ...resolve(getAt(document, ["$defs", name]) as Schema) };
}

export const packSchema = document as unknown as Schema;

/** The schema of one of a list's members. */
export function memberSchema(list: string): Schema {
  return resolve(packSchema.properties?.[list]?.items ?? {});
}

/** The lists in a pack whose members can be archived. */
export const COLLECTIONS = Object.keys(document.properties).filter(
  (key) => memberSchema(key).properties?.archived,
) as Collection[];

export function singular(collection: Collection): string {
  return memberSchema(collection).name ?? collection;
}

export function propertiesOf(schema: Schema): [string, Schema][] {
  return Object.entries(schema.properties ?? {}).map(([key, child]) => [key, resolve(child)]);
}

/** The kinds of a condition, action or place, by their `type`. */
export function variantsOf(schema: Schema): Map<string, Schema> {
  return new Map(
    schema.oneOf?.map(resolve).map((kind) => [`${kind.properties?.type?.const}`, kind]),
  );
}

/** Which of its alternatives describes `value`, a list or an object. */
function schemaOfWhole(schema: Schema, value: unknown): Schema {
  if (schema.takesValue || (schema["x-widget"] === "point" && isFields(value)))
    return schemaNamed("value");
  if (schema.takesStore) return schemaNamed("store_place");
  return variantsOf(schema).get(`${member(value, "type")}`) ?? schema;
}

/** The schema of one member or entry of `value`. */
export function childSchema(schema: Schema, value: unknown, key: string | number): Schema {
  const actual = schemaOfWhole(schema, value);
  const child =
    typeof key === "number"
      ? actual.items
      : (member(actual.properties, key) ?? actual.additionalProperties);
  return isFields(child) ? resolve(child) : {};
}

export interface Visit {
  schema: Schema;
  value: unknown;
  path: Path;
  parent: unknown;
}

/** Every value inside `value`, with its schema. */
export function* walk(schema: Schema, value: unknown, path: Path = []): Generator<Visit> {
  const entries = Array.isArray(value)
    ? value.entries()
    : isFields(value)
      ? Object.entries(value)
      : [];
  for (const [key, child] of entries) {
    const visit = {
      schema: childSchema(schema, value, key),
      value: child,
      path: [...path, key],
      parent: value,
    };
    yield visit;
    yield* walk(visit.schema, child, visit.path);
  }
}

/** The least that a new value of this schema starts with. */
export function blank(schema: Schema): unknown {
  if (schema.default !== undefined) return schema.default;
  if (schema.const !== undefined) return schema.const;
  if (schema.oneOf?.[0]) return blank(resolve(schema.oneOf[0]));
  if (schema.name === "shape") return { box: [1, 1, 1] };
  if (schema.name === "question") return { type: "count" };
  if (schema["x-widget"] === "vector" || schema["x-widget"] === "point") return [0, 0, 0];
  if (schema.type === "array") return [];
  if (schema.type === "boolean") return true;
  if (schema.type !== "object") return undefined;
  const fields: Fields = {};
  for (const [key, child] of propertiesOf(schema)) {
    const value = schema.required?.includes(key) ? blank(child) : undefined;
    if (value !== undefined) fields[key] = value;
  }
  return fields;
}

export function hasType(schema: Schema, value: unknown): boolean {
  if (schema.type === "array") return Array.isArray(value);
  if (schema.type === "object") return isFields(value);
  return typeof value === (schema.type === "integer" ? "number" : schema.type);
}

/** Whether `value` has the type of one of the schema's other alternatives. */
export function isAlternative(schema: Schema, value: unknown): boolean {
  if (typeof value === "string") return Boolean(schema.takesParam || schema.takesText);
  if (typeof value === "number") return schema.takesNumber === true;
  const takesFields = schema.takesValue || schema.takesStore || schema["x-widget"] === "point";
  return isFields(value) && takesFields === true;
}

/** Whether a member means anything, given the others. */
export function applies(schema: Schema, siblings: Fields): boolean {
  return Object.entries(schema["x-needs"] ?? {}).every(([key, needed]) =>
    typeof needed === "boolean" ? Boolean(siblings[key]) === needed : siblings[key] === needed,
  );
}
