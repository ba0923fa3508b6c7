import { isFields } from "../model/json.ts";
import { childSchema, type Schema } from "../model/schema.ts";

/** Their values need no label to be understood. */
const BARE = [
  "verb",
  "text",
  "item",
  "object",
  "state",
  "timer",
  "effect",
  "tag",
  "name",
  "script",
  "attribute",
  "var",
];

/** An entry in a few words, for its folded card: "airlock_door · open". */
export function summarize(schema: Schema, value: unknown): string {
  if (!isFields(value)) return "";
  return Object.entries(value)
    .filter(([key]) => key !== "id" && key !== "type")
    .sort(([a], [b]) => Number(BARE.includes(b)) - Number(BARE.includes(a)))
    .map(([key, member]) => phrase(key, childSchema(schema, value, key), member))
    .join(" · ");
}

function phrase(key: string, schema: Schema, value: unknown): string {
  const title = (schema.title ?? key).toLowerCase();
  if (value === true) return title;
  if (value === false) return `not ${title}`;
  if (isFields(value)) return value.type ? `${title} ${value.type}` : title;
  if (Array.isArray(value))
    return value.some(isFields) ? `${title} (${value.length})` : `${title} ${value.join(", ")}`;
  if (/(^|_)ms$/.test(key) && typeof value === "number") return `${title} ${value / 1000} s`;
  if (key.endsWith("_pct")) return `${title} ${value}%`;
  return BARE.includes(key) ? `${value}` : `${title} ${value}`;
}
