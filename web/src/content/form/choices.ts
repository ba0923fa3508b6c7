// What a picker offers, for each `x-ref` of the schema.
import { isFields } from "../model/json.ts";
import {
  COLLECTIONS,
  packSchema,
  resolve,
  type Schema,
  schemaNamed,
  walk,
} from "../model/schema.ts";
import type { Fields, Interactable, Layout, Pack, Placed, Rules } from "../model/types.ts";
import { find, inUse, pack } from "../store.ts";
import type { Suggestion } from "./combobox.tsx";
import type { Scope } from "./context.ts";

const PICKUP: Interactable = {
  id: "pickup",
  name: "Item",
  shape: { sphere: 0.15 },
  params: { duration_ms: 0 },
  options: [{ id: "pick_up", verb: "Pick up", duration_ms: "$duration_ms" as never }],
};

/** Includes the one that is built in. */
export function findInteractable(id = PICKUP.id): Interactable | undefined {
  return find("interactables", id) ?? (id === PICKUP.id ? PICKUP : undefined);
}

export function interactableOf(
  placed: Pick<Placed, "interactable" | "item">,
): Interactable | undefined {
  if (placed.item) return findInteractable(find("items", placed.item)?.ground?.interactable);
  return placed.interactable ? findInteractable(placed.interactable) : undefined;
}

export function sidesOf(interactable?: Interactable): string[] {
  return interactable?.sides?.map((side) => side.id) ?? ["front", "back"];
}

export function rule<K extends "attributes" | "sections">(name: K): NonNullable<Rules[K]> {
  return (pack.value.rules?.[name] ?? schemaNamed("rules").properties?.[name]?.default) as never;
}

const namesByPack = new WeakMap<Pack, Map<string, Set<string>>>();

/** Tags, variables, timers and item types are not declared: these are the ones in use. */
function namesInUse(ref: string): string[] {
  let names = namesByPack.get(pack.value);
  if (!names) {
    names = new Map();
    const add = (kind: string, name: string) =>
      names?.set(kind, (names.get(kind) ?? new Set<string>()).add(name));
    for (const { schema, value, path } of walk(packSchema, pack.value)) {
      if (schema["x-ref"] && typeof value === "string" && !value.startsWith("$"))
        add(schema["x-ref"], value);
      if (path.at(-1) === "vars" && isFields(value))
        for (const name of Object.keys(value)) add("var", name);
    }
    namesByPack.set(pack.value, names);
  }
  return [...(names.get(ref) ?? [])].sort();
}

function placedIn(
  scope: Scope,
  kind: "objects" | "zones" | "spawns",
  layoutId?: unknown,
): Placed[] {
  const layout: Layout | undefined = find("layouts", layoutId) ?? scope.layout;
  return (layout ? [layout] : inUse("layouts")).flatMap((each) => each[kind] ?? []);
}

function statesOf(scope: Scope, siblings: Fields): string[] {
  if (siblings.interactable) return interactableOf(siblings)?.states ?? [];
  if (!siblings.object) return scope.interactable?.states ?? [];
  const named = placedIn(scope, "objects").filter((object) => object.id === siblings.object);
  return named.flatMap((object) => interactableOf(object)?.states ?? []);
}

type Named = string | { id?: string; name?: string };

const SOURCES: Record<string, (scope: Scope, siblings: Fields) => Named[]> = {
  ...Object.fromEntries(COLLECTIONS.map((collection) => [collection, () => inUse(collection)])),
  attribute: () => [...Object.keys(rule("attributes")), "speed", "max_carry_kg"],
  section: () => rule("sections"),
  item_type: () => [
    ...rule("sections").flatMap(({ accepts }) => accepts ?? []),
    ...namesInUse("item_type"),
  ],
  state: statesOf,
  side: (scope) => sidesOf(scope.interactable),
  node: (scope) => scope.dialogue?.nodes ?? [],
  object: (scope) => placedIn(scope, "objects"),
  zone: (scope) => placedIn(scope, "zones"),
  spawn: (scope, siblings) => placedIn(scope, "spawns", siblings.layout),
};

export function suggestionsFor(schema: Schema, scope: Scope, siblings: Fields = {}): Suggestion[] {
  const ref = schema["x-ref"] ?? "";
  const named = schema.enum ?? SOURCES[ref]?.(scope, siblings) ?? (ref ? namesInUse(ref) : []);
  const found = new Map<string, Suggestion>();
  if (schema.takesParam)
    for (const name of scope.params ?? [])
      found.set(`$${name}`, { value: `$${name}`, note: "param" });
  for (const entry of named) {
    const { id, name } = typeof entry === "string" ? { id: entry, name: undefined } : entry;
    if (id) found.set(id, { value: id, note: name });
  }
  return [...found.values()];
}

/** The events that an object can be wired to. */
export function eventsOf(interactable?: Interactable): Suggestion[] {
  const options = interactable?.options ?? [];
  const ofOptions = (event: string, what: string) =>
    options.map(({ id, verb }) => ({ value: `${event}:${id}`, note: `“${verb ?? id}” ${what}` }));
  return [
    ...(interactable?.states ?? []).map((state) => ({
      value: `state:${state}`,
      note: `it becomes ${state}`,
    })),
    ...ofOptions("option", "is done"),
    ...ofOptions("cancel", "is cancelled"),
    ...ofOptions("end", "ends"),
  ];
}

/** A form for an interactable's params, each typed by the first place where it is used. */
export function paramsSchema(interactable: Interactable): Schema {
  const uses = [...walk(schemaNamed("interactable"), interactable)];
  const properties = Object.entries(interactable.params ?? {}).map(([name, value]) => {
    const used = resolve(uses.find((visit) => visit.value === `$${name}`)?.schema ?? {});
    return [
      name,
      { ...used, title: name, description: undefined, default: value, "x-advanced": false },
    ];
  });
  return { type: "object", properties: Object.fromEntries(properties) };
}
