// What a picker offers, for each `x-ref` of the schema.
import { isFields, member, type Path } from "../model/json.ts";
import {
  COLLECTIONS,
  packSchema,
  resolve,
  type Schema,
  schemaNamed,
  walk,
} from "../model/schema.ts";
import type {
  Definition,
  Fields,
  Interactable,
  Item,
  Layout,
  Option,
  Pack,
  Placed,
  Rules,
  Store,
  Vars,
} from "../model/types.ts";
import { find, inUse, pack } from "../store.ts";
import type { Suggestion } from "./combobox.tsx";
import type { Scope } from "./context.ts";

const PICKUP: Interactable = {
  id: "pickup",
  name: "Item",
  shape: { sphere: 0.15 },
  params: { duration_ms: 0, partial: false },
  options: [
    {
      id: "pick_up",
      verb: "Pick up",
      duration_ms: "$duration_ms" as never,
      actions: [{ type: "move_items", partial: "$partial" }],
    },
  ],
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
      if (schema.name === "ask" && isFields(value))
        for (const name of Object.keys(value)) add("asked", name);
    }
    namesByPack.set(pack.value, names);
  }
  return [...(names.get(ref) ?? [])].sort();
}

export function storesOf(scope: Scope = {}): Store[] {
  return (scope.rules ?? pack.value.rules)?.stores ?? [];
}

/** The params of these types that may be read here. Wiring and tables may read any option's. */
export function askedFor(scope: Scope, types?: string[]): { id: string; name?: string }[] {
  const asks = scope.ask ? [scope.ask] : scope.interactable?.options?.map(({ ask }) => ask);
  if (!asks) return namesInUse("asked").map((id) => ({ id }));
  const questions = new Map(asks.flatMap((ask) => Object.entries(ask ?? {})));
  return [...questions]
    .map(([id, question]) => ({ id, name: `${member(question, "type")}` }))
    .filter(({ name }) => types?.includes(name) ?? true);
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
  return interactablesMeant(scope, siblings).flatMap(({ states }) => states ?? []);
}

/** The items that an action, a value or a place may be about, the likeliest first. */
function itemsMeant(scope: Scope, { item, tag }: Fields): Item[] {
  const all = [
    ...(scope.item ? [scope.item] : []),
    ...inUse("items").filter(({ id }) => id !== scope.item?.id),
  ];
  if (item) return all.filter(({ id }) => id === item);
  const isTagged = (own: string) => own === tag || own.startsWith(`${tag}.`);
  return tag ? all.filter(({ tags }) => tags?.some(isTagged)) : all;
}

/** The interactables of the objects that `object` may mean. */
function interactablesMeant(scope: Scope, { object }: Fields): Interactable[] {
  if (!object) return scope.interactable ? [scope.interactable] : inUse("interactables");
  const named = placedIn(scope, "objects").filter(({ id }) => id === object);
  return named.flatMap((placed) => interactableOf(placed) ?? []);
}

/** Each name once, beside the first of the owners that declares it. */
function declaredBy(owners: (Definition & { vars?: Vars })[]): Named[] {
  return owners.flatMap((owner) =>
    Object.keys(owner.vars ?? {}).map((id) => ({ id, name: owner.name ?? owner.id })),
  );
}

const BUILT_INTO_STACKS = [
  { id: "charges", name: "built in" },
  { id: "count", name: "built in" },
];

/** `siblings` is a quantity, or else whatever has a `show`. */
function variablesOf(scope: Scope, siblings: Fields): Named[] {
  if (siblings.scope === "item")
    return [...declaredBy(itemsMeant(scope, siblings)), ...BUILT_INTO_STACKS];
  if (siblings.scope === "store")
    return declaredBy(storesOf(scope).filter(({ id }) => !siblings.store || id === siblings.store));
  const own = Object.keys((siblings.vars as Vars | undefined) ?? {});
  if (siblings === scope.item) return own;
  const owners =
    siblings.scope === "room"
      ? scope.layout
        ? [scope.layout]
        : inUse("layouts")
      : "var" in siblings && siblings.scope !== "player"
        ? interactablesMeant(scope, siblings)
        : [];
  return [...own, ...declaredBy(owners), ...namesInUse("var")];
}

/** The defaults that the `vars` of a `give`, a stack, a row or a placed object are laid over. */
export function defaultVars(scope: Scope, siblings: Fields, path: Path): Vars {
  // A definition's own `vars` declare them.
  if (path.length < 2) return {};
  const [item] = siblings.item ? itemsMeant(scope, siblings) : [];
  return { ...interactableOf(siblings)?.vars, ...item?.vars };
}

type Named = string | { id?: string; name?: string };

const SOURCES: Record<string, (scope: Scope, siblings: Fields) => Named[]> = {
  ...Object.fromEntries(COLLECTIONS.map((collection) => [collection, () => inUse(collection)])),
  attribute: () => [...Object.keys(rule("attributes")), "speed", "max_carry_kg"],
  var: variablesOf,
  asked: (scope) => askedFor(scope, ["count", "text", "instance"]),
  store: storesOf,
  section: () => rule("sections"),
  object_section: (scope, siblings) =>
    interactablesMeant(scope, siblings).flatMap(({ sections }) => sections ?? []),
  item_section: (scope, siblings) =>
    itemsMeant(scope, siblings).flatMap(({ sections }) => sections ?? []),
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
    if (id && !found.has(id)) found.set(id, { value: id, note: name });
  }
  return [...found.values()];
}

/** What the events with fixed names mean, in words that follow "when". */
export const EVENTS = {
  create: "it is made or reset",
  enter: "a player enters it",
  exit: "a player leaves it",
  item_enter: "an item lands in it",
  join: "a player joins",
  leave: "a player leaves",
  "leave:travel": "a player travels to another room",
  "leave:leave": "a player quits the room",
  "leave:timeout": "a player who lost the connection does not come back",
  "leave:admin": "an admin removes a player",
  "leave:deleted": "the room is deleted with a player in it",
  min: "it falls to its minimum",
  put: "an item is put in",
  taken: "an item is taken out",
};

/** The events that an object can be wired to. `own` are the options that it adds to its kind's. */
export function eventsOf(interactable?: Interactable, own: Option[] = []): Suggestion[] {
  const options = [...(interactable?.options ?? []), ...own];
  const ofOptions = (event: string, what: string) =>
    options.map(({ id, verb }) => ({ value: `${event}:${id}`, note: `“${verb ?? id}” ${what}` }));
  return [
    ...(interactable?.states ?? []).map((state) => ({
      value: `state:${state}`,
      note: `it becomes ${state}`,
    })),
    ...ofOptions("option", "is done"),
    ...(options.length > 0 ? [{ value: "option:*", note: "any option is done" }] : []),
    ...ofOptions("cancel", "is cancelled"),
    ...ofOptions("end", "ends"),
    { value: "create", note: EVENTS.create },
  ];
}

const paramsSchemas = new WeakMap<Interactable, Schema>();

/** A form for an interactable's params, each typed by the first place where it is used. */
export function paramsSchema(interactable: Interactable): Schema {
  const known = paramsSchemas.get(interactable);
  if (known) return known;
  const uses = [...walk(schemaNamed("interactable"), interactable)];
  const properties = Object.entries(interactable.params ?? {}).map(([name, value]) => {
    const used = resolve(uses.find((visit) => visit.value === `$${name}`)?.schema ?? {});
    return [
      name,
      {
        ...used,
        title: name,
        description: undefined,
        default: value,
        takesValue: false,
        "x-advanced": false,
        "x-needs": undefined,
      },
    ];
  });
  const schema = { type: "object", properties: Object.fromEntries(properties) };
  paramsSchemas.set(interactable, schema);
  return schema;
}
