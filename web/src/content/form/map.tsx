// Objects whose keys the designer chooses: props, params, variables, attributes and wiring.
import { ListPlus, Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, IconButton } from "../../ui/index.ts";
import { isFields, member, setAt } from "../model/json.ts";
import { blank, childSchema, resolve, type Schema } from "../model/schema.ts";
import type { Fields, Option } from "../model/types.ts";
import {
  defaultVars,
  EVENTS,
  eventsOf,
  findInteractable,
  interactableOf,
  paramsSchema,
  suggestionsFor,
} from "./choices.ts";
import { Combobox, type Suggestion } from "./combobox.tsx";
import { useFaults, useScope, type ValueProps } from "./context.ts";
import { Group } from "./labels.tsx";
import { Menu, ObjectField } from "./object.tsx";
import { usePaging } from "./paging.tsx";
import { AnyField } from "./scalar.tsx";
import { isCompound, Value } from "./value.tsx";

/** A long menu has thousands of events, and beyond this many they are found by typing. */
const EVENTS_LISTED = 100;

/** `schemaOf` is for entries of which more is known than the map's schema says. */
export function MapField(
  props: ValueProps<Fields> & { schemaOf?: (key: string) => Schema | undefined },
) {
  const { schema, path, label, value, onChange, siblings = {} } = props;
  const scope = useScope();
  const [typed, setTyped] = useState("");
  // A name stays in the form while its value is empty, though it is not in the content.
  const [emptied, setEmptied] = useState<string[]>([]);
  const fields = value ?? (schema.default as Fields) ?? {};
  const [order] = useState(() => new Set<string>());
  for (const key of Object.keys(fields)) order.add(key);
  const keys = [...order].filter(
    (key) => member(fields, key) !== undefined || emptied.includes(key),
  );
  const faulty = useFaults(path).find((fault) => fault.path.length > path.length);
  const { shown, tools, reveal } = usePaging({
    plural: label.toLowerCase(),
    indexes: [...keys.keys()],
    textOf: (index) => `${keys[index]}`,
    faulty: faulty && keys.indexOf(`${faulty.path[path.length]}`),
  });

  const isWiring = schema["x-widget"] === "wiring";
  const entry = childSchema(schema, fields, "");
  const names = resolve(schema.propertyNames ?? {});
  const defaults = path.at(-1) === "vars" ? defaultVars(scope, siblings, path) : {};
  const placedKind = interactableOf(siblings);
  const wired = placedKind ?? scope.interactable;

  function known(): Suggestion[] {
    if (isWiring && names.enum)
      return names.enum.map((event) => ({ value: event, note: member(EVENTS, event) as string }));
    if (isWiring) return eventsOf(wired, placedKind && (siblings.options as Option[] | undefined));
    const declared = Object.entries(defaults).map(([name, start]) => ({
      value: name,
      note: `by default ${JSON.stringify(start)}`,
    }));
    return [...declared, ...suggestionsFor(names, scope)];
  }
  const offers = () => known().filter((offer) => !keys.includes(offer.value));
  // A script may offer options that no form knows of.
  const events = isWiring ? offers() : [];
  const takesAnyName =
    !isWiring ||
    events.length > EVENTS_LISTED ||
    (!names.enum && (!wired || wired.script !== undefined));

  function set(key: string, child: unknown, keep = true) {
    setEmptied([
      ...emptied.filter((other) => other !== key),
      ...(keep && child === undefined ? [key] : []),
    ]);
    const next = setAt(fields, [key], child);
    onChange(Object.keys(next).length > 0 || schema.default ? next : undefined);
  }

  function add(name: string) {
    const key = name.trim();
    setTyped("");
    if (!key || keys.includes(key)) return;
    order.add(key);
    reveal(keys.length);
    if (entry.takesText) set(key, member(defaults, key) ?? 0);
    else set(key, entry.type === "object" ? blank(entry) : undefined);
  }

  return (
    <Group {...props} class="nested">
      {tools}
      {shown.map((index) => {
        const key = `${keys[index]}`;
        const remove = () => set(key, undefined, false);
        return (
          <div key={key} class={isCompound(entry) ? "map-group" : "map-row"}>
            <Value
              schema={{ ...(props.schemaOf?.(key) ?? entry), description: undefined }}
              path={[...path, key]}
              label={isWiring ? `On ${key}` : key}
              value={member(fields, key)}
              onChange={(changed) => set(key, changed)}
              onRemove={isCompound(entry) ? remove : undefined}
            />
            {!isCompound(entry) && <IconButton icon={X} label={`Remove ${key}`} onClick={remove} />}
          </div>
        );
      })}
      {events.length > 0 && events.length <= EVENTS_LISTED && (
        <div class="row">
          <Menu
            label="Add event"
            options={events.map((offer) => [offer.value, `When ${offer.note ?? offer.value}`])}
            onPick={add}
          />
        </div>
      )}
      {takesAnyName && (
        <div class="row tight map-add">
          <Combobox
            aria-label={`New name in ${label}`}
            placeholder="New name"
            value={typed}
            onChange={setTyped}
            onPick={add}
            suggest={offers}
          />
          <Button icon={Plus} onClick={() => add(typed)}>
            Add
          </Button>
        </div>
      )}
    </Group>
  );
}

/** Anything at all: one value, or named ones. */
export function DataField(props: ValueProps) {
  const [named, setNamed] = useState(false);
  const { value } = props;
  if (isFields(value) || (named && value === undefined))
    return (
      <MapField
        {...props}
        value={value}
        onChange={(changed) => {
          setNamed(true);
          props.onChange(changed);
        }}
        onRemove={() => {
          setNamed(false);
          props.onChange(undefined);
        }}
      />
    );
  return (
    <AnyField {...props}>
      {value === undefined && (
        <IconButton
          icon={ListPlus}
          label={`Give ${props.label} named fields`}
          onClick={() => setNamed(true)}
        />
      )}
    </AnyField>
  );
}

/** Where params override an interactable's, they are the fields that it declares. */
export function ParamsField(props: ValueProps<Fields>) {
  const { path, siblings = {}, onChange } = props;
  const owner =
    path.at(-2) === "ground"
      ? findInteractable(siblings.interactable as string | undefined)
      : interactableOf(siblings);
  const { interactable } = useScope();
  if (path.length === 1 && interactable) {
    // Its own params, each with a picker if the field that uses it has one.
    const schemaOf = (key: string) => {
      const used = paramsSchema(interactable).properties?.[key];
      return used?.["x-ref"] ? { ...used, default: undefined, takesParam: false } : undefined;
    };
    return <MapField {...props} schemaOf={schemaOf} />;
  }
  if (!owner?.params) return <MapField {...props} />;
  return (
    <ObjectField
      {...props}
      schema={{ ...paramsSchema(owner), description: props.schema.description }}
      onChange={(params) => onChange(Object.keys(params as Fields).length > 0 ? params : undefined)}
    />
  );
}
