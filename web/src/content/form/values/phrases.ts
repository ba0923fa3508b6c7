// The words for values, quantities and places. Sentences and summaries share them.
import { isFields } from "../../model/json.ts";
import type { Schema } from "../../model/schema.ts";
import type { Fields } from "../../model/types.ts";

/** A value has one of these members, which says what kind it is. */
export const KINDS = {
  random: "a random number",
  var: "the variable",
  attribute: "the player’s attribute",
  count: "the count of",
  worth: "the worth of",
  clock: "the time in",
  id: "the id of",
  param: "the answer to",
};
export type Kind = keyof typeof KINDS;

export const CLOCKS = { ms: "milliseconds", day: "days" };

export const IDS = {
  player: "the player",
  target: "the target",
  object: "the object in use",
  room: "the room",
  group: "the room’s group",
  instance: "the item at hand",
};

/** Whose variable it is. Picking one sets its `fields`, of which an empty one is then asked for. */
export const OWNERS = {
  at_hand: { words: "the item at hand", fields: { scope: "item" } },
  in_use: { words: "the object in use", fields: {} },
  player: { words: "the player", fields: { scope: "player" } },
  room: { words: "the room", fields: { scope: "room" } },
  object: { words: "the object", fields: { object: "" } },
  item: { words: "a carried", fields: { scope: "item", item: "" } },
  tag: { words: "a carried item tagged", fields: { scope: "item", tag: "" } },
  instance: { words: "the stack with the id", fields: { scope: "item", instance: "" } },
  store_at_hand: { words: "the store at hand", fields: { scope: "store" } },
  store: { words: "the store", fields: { scope: "store", store: "", key: { id: "player" } } },
};
export type Owner = keyof typeof OWNERS;

export const PLACES = {
  carried: "what the player carries",
  stash: "the stash",
  container: "the container",
  item: "the item at hand",
  store: "the store at hand",
  mail: "the player’s mail",
  ground: "the ground",
  void: "the void",
};

/** The members that together name a quantity. */
export const QUANTITY_KEYS = [
  "attribute",
  "var",
  "scope",
  "object",
  "item",
  "tag",
  "instance",
  "store",
  "key",
];

export function isQuantity({ properties }: Schema): boolean {
  return Boolean(properties?.attribute && properties.var);
}

export function kindOf(value: Fields): Kind | undefined {
  return (Object.keys(KINDS) as Kind[]).find((kind) => value[kind] !== undefined);
}

export function ownerOf(quantity: Fields): Owner {
  const { scope, object } = quantity;
  if (scope === "player" || scope === "room") return scope;
  if (scope === "store") return quantity.store === undefined ? "store_at_hand" : "store";
  if (scope !== "item") return object === undefined ? "in_use" : "object";
  const pickers = ["item", "tag", "instance"] as const;
  return pickers.find((key) => quantity[key] !== undefined) ?? "at_hand";
}

export function isAtHand(instance: unknown): boolean {
  return isFields(instance) && instance.id === "instance";
}

const wordFor = (words: Record<string, string>, key: unknown) =>
  Object.hasOwn(words, `${key}`) ? words[`${key}`] : `${key}`;
/** A name that has yet to be typed is a gap. */
const named = (name: unknown) => `${name || "…"}`;
const joined = (...parts: unknown[]) => parts.filter(Boolean).join(" ");

export function describeInstance(instance: unknown): string {
  if (isAtHand(instance)) return IDS.instance;
  if (isFields(instance) && "param" in instance) return `the stack chosen as “${instance.param}”`;
  return isFields(instance)
    ? `the stack named by ${describeValue(instance)}`
    : `stack ${named(instance)}`;
}

function describeStore({ store, key }: Fields): string {
  if (store === undefined && key === undefined) return PLACES.store;
  return joined(OWNERS.store.words, named(store), key !== undefined && `for ${describeValue(key)}`);
}

/** "health", or "wear of the item at hand". */
export function describeQuantity(quantity: Fields): string {
  if (quantity.var === undefined) return named(quantity.attribute);
  const owner = ownerOf(quantity);
  const whose =
    owner === "instance"
      ? describeInstance(quantity.instance)
      : owner === "store"
        ? describeStore(quantity)
        : joined(OWNERS[owner].words, owner in quantity && named(quantity[owner]));
  return `${named(quantity.var)} of ${whose}`;
}

/** "1, 0, 2", or "the answer to “at”". */
export function describePoint(point: unknown): string {
  return isFields(point) ? describeValue(point) : [point].flat().join(", ");
}

/** What is the target's where it would be the player's. */
const TARGETS_PLACES = {
  carried: "what the target carries",
  stash: "the target’s stash",
  mail: "the target’s mail",
};

export function describePlace(place: Fields): string {
  const { type, section, slot, object, zone, item, tag, instance, player, pos } = place;
  const isTargets = place.who === "target";
  const holder =
    (type === "store" && describeStore(place)) ||
    (player !== undefined && `the mail of ${describeValue(player)}`) ||
    (type === "container" && object) ||
    (item && `${OWNERS.item.words} ${item}`) ||
    (tag && `${OWNERS.tag.words} ${tag}`) ||
    (instance && describeInstance(instance)) ||
    wordFor({ ...PLACES, ...(isTargets && TARGETS_PLACES) }, type);
  const within = joined(section, slot !== undefined && `slot ${slot}`);
  if (type === "carried" && within) return `the ${isTargets ? "target" : "player"}’s ${within}`;
  const near =
    type === "ground" &&
    ((zone && `in ${zone}`) ||
      (object && `at ${object}`) ||
      (pos && `at ${describePoint(pos)}`) ||
      (isTargets && "at the target"));
  const whose = type === "item" && isTargets && "of the target";
  return joined(within && `${within} of`, holder, near, whose);
}

function describeStacks(stacks: unknown): string {
  const { in: place, item, tag, instance, where } = isFields(stacks) ? stacks : ({} as Fields);
  const what = instance
    ? describeInstance(instance)
    : item === undefined
      ? "everything"
      : `every ${named(item)}`;
  const from = isFields(place) ? place : { type: "carried" };
  return joined(
    what,
    tag !== undefined && `tagged ${named(tag)}`,
    (place || !instance) && `${from.type === "ground" ? "on" : "in"} ${describePlace(from)}`,
    where && "that passes its conditions",
  );
}

const DESCRIBERS: Record<Kind, (value: Fields) => string> = {
  random: ({ random }) => `${KINDS.random} from ${[random].flat().join(" to ")}`,
  var: (value) => `the ${describeQuantity(value)}`,
  attribute: (value) => `the player’s ${describeQuantity(value)}`,
  count: ({ count }) => `${KINDS.count} ${describeStacks(count)}`,
  worth: ({ worth }) => `${KINDS.worth} ${describeStacks(worth)}`,
  clock: ({ clock }) => `${KINDS.clock} ${wordFor(CLOCKS, clock)}`,
  id: ({ id }) => `${KINDS.id} ${wordFor(IDS, id)}`,
  param: ({ param }) => `${KINDS.param} “${named(param)}”`,
};

function describeKind(kind: Kind, value: Fields): string {
  if (value.who !== "target") return DESCRIBERS[kind](value);
  if (kind === "attribute" || (kind === "var" && value.scope === "player"))
    return `the target’s ${named(value[kind])}`;
  return `${DESCRIBERS[kind](value)}, for the target`;
}

/** A number, a text, a param or a value: "a random number from 1 to 5, times 2". */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return value.startsWith("$") ? value : `“${value}”`;
  if (!isFields(value)) return `${value}`;
  const kind = kindOf(value);
  const steps = ["times", "plus"]
    .filter((step) => value[step] !== undefined)
    .map((step) => {
      const operand = value[step];
      const hasSteps = isFields(operand) && ("times" in operand || "plus" in operand);
      return `${step} ${hasSteps ? `(${describeValue(operand)})` : describeValue(operand)}`;
    });
  return [kind ? describeKind(kind, value) : "…", ...steps].join(", ");
}
