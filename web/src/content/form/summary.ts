import { formatDuration } from "../../ui/index.ts";
import { isFields, member } from "../model/json.ts";
import { childSchema, type Schema, variantsOf } from "../model/schema.ts";
import type { Fields } from "../model/types.ts";
import {
  describeInstance,
  describePlace,
  describePoint,
  describeQuantity,
  describeValue,
  isQuantity,
  QUANTITY_KEYS,
} from "./values/phrases.ts";

/** Their values need no label to be understood. */
const BARE = [
  "verb",
  "text",
  "item",
  "table",
  "object",
  "state",
  "timer",
  "effect",
  "tag",
  "name",
  "script",
];
/** Their titles lead into a value as they are. Any other is a noun, and takes a colon. */
const LEADING = ["by", "to", "below", "at_least", "equals", "max_m"];
const WHO = { user: "for the player", target: "for the target", room: "for everybody in the room" };
const CONTAINERS = {
  own: "its own container",
  stash: "the stash",
  target: "what the target carries",
  mail: "the player’s mail",
};
const TARGETS = { player: "a player", object: "an object" };

/** An entry in a few words, for its folded card: "airlock_door · open". */
export function summarize(schema: Schema, value: unknown): string {
  if (!isFields(value)) return "";
  const said = ["id", "type", ...(isQuantity(schema) ? QUANTITY_KEYS : [])];
  const phrases = Object.entries(value)
    .filter(([key]) => !said.includes(key))
    .sort(([a], [b]) => Number(BARE.includes(b)) - Number(BARE.includes(a)))
    .map(([key, given]) => phrase(key, childSchema(schema, value, key), given));
  return [...(isQuantity(schema) ? [describeQuantity(value)] : []), ...phrases].join(" · ");
}

function phrase(key: string, schema: Schema, value: unknown): string {
  const title = (schema.title ?? key).toLowerCase();
  if (value === true) return title;
  if (value === false) return `not ${title}`;
  if (key === "who") return `${member(WHO, `${value}`) ?? value}`;
  if (key === "input" && value === "menu") return "in the menu";
  if (schema.takesStore)
    return `opens ${isFields(value) ? describePlace(value) : (member(CONTAINERS, `${value}`) ?? value)}`;
  if (schema["x-widget"] === "point") return `${title} ${describePoint(value)}`;
  if (key === "instance") return describeInstance(value);
  if (schema.takesValue && isFields(value))
    return `${title}${LEADING.includes(key) ? "" : ":"} ${describeValue(value)}`;
  if (schema.takesText) return `${title} ${describeValue(value)}`;
  if (isFields(value)) return phraseOfFields(key, title, schema, value);
  if (Array.isArray(value)) {
    if (key === "where") return `where ${value.map((each) => clause(schema, each)).join(" and ")}`;
    if (value.length === 0) return `no ${title}`;
    return value.some(isFields) ? `${title} (${value.length})` : `${title} ${value.join(", ")}`;
  }
  if (/(^|_)ms$/.test(key) && typeof value === "number") return `${title} ${formatDuration(value)}`;
  if (key.endsWith("_pct")) return `${title} ${value}%`;
  if (key.endsWith("_kg")) return `${title} ${value} kg`;
  if (key === "times") return `${value} ${value === 1 ? "time" : "times"}`;
  if (key === "slots") return `${value} ${value === 1 ? "slot" : "slots"}`;
  if (key === "scope") return `belongs to the ${value}`;
  return BARE.includes(key) ? `${value}` : `${title} ${value}`;
}

function phraseOfFields(key: string, title: string, schema: Schema, value: Fields): string {
  if (schema.name === "place")
    return `${key === "overflow" ? "the rest to" : title} ${describePlace(value)}`;
  if (key === "vars" || key === "data")
    return Object.entries(value)
      .map(
        ([name, given]) =>
          `${name} = ${key === "vars" ? describeValue(given) : JSON.stringify(given)}`,
      )
      .join(" · ");
  if (key === "ask")
    return `asks for ${Object.entries(value)
      .map(([name, question]) => `${name} (${member(question, "type")})`)
      .join(", ")}`;
  if (key === "target")
    return `${value.required ? "only " : ""}on ${member(TARGETS, `${value.kind}`) ?? "a player or an object"}`;
  if (key === "placed" && isFields(value.pos))
    return `${value.interactable ?? value.item ?? "…"} at ${describePoint(value.pos)}`;
  if (key === "on") return `on ${Object.keys(value).join(", ")}`;
  return value.type ? `${title} ${value.type}` : title;
}

/** One of a list of conditions or actions, to stand inside another's summary. */
export function clause(list: Schema, condition: unknown): string {
  const type = isFields(condition) ? `${condition.type}` : "";
  const kind = variantsOf(childSchema(list, [], 0)).get(type) ?? {};
  const words = summarize(kind, condition).replaceAll(" · ", " ");
  return type === "compare" ? words : `${kind.title?.toLowerCase() ?? type} ${words}`;
}
