import { Plus } from "lucide-preact";
import { useContext, useState } from "preact/hooks";
import { Button, Field, Select } from "../../ui/index.ts";
import { getAt, isFields, member, type Path, setAt } from "../model/json.ts";
import {
  applies,
  blank,
  propertiesOf,
  type Schema,
  schemaNamed,
  variantsOf,
} from "../model/schema.ts";
import type { Ask, Fields } from "../model/types.ts";
import { FormContext, useFaults, useScope, type ValueProps } from "./context.ts";
import { Group, hintOf, labelOf } from "./labels.tsx";
import { isCompound, Value } from "./value.tsx";
import { QuantityField } from "./values/field.tsx";
import { isQuantity, QUANTITY_KEYS } from "./values/phrases.ts";

interface FieldsProps {
  schema: Schema;
  path: Path;
  value: Fields;
  onChange: (value: Fields) => void;
  /** Members that the page edits by other means, or that do not apply. */
  omit?: string[];
}

/** An object's members. Those that are advanced or hold others appear once set or asked for. */
export function FieldGrid(props: FieldsProps) {
  const { faults, scope } = useContext(FormContext);
  if (!props.schema.properties?.ask) return <Members {...props} />;
  const ask = isFields(props.value.ask) ? (props.value.ask as Ask) : {};
  return (
    <FormContext.Provider value={{ faults, scope: { ...scope, ask } }}>
      <Members {...props} />
    </FormContext.Provider>
  );
}

function Members({ schema, path, value, onChange, omit = [] }: FieldsProps) {
  const [asked, setAsked] = useState<string[]>([]);
  const faults = useFaults(path);
  const inherited = useInherited(schema);
  const declared = propertiesOf(schema);
  const unknown = Object.keys(value).filter((key) => !member(schema.properties, key));
  const inSentence = isQuantity(schema) ? QUANTITY_KEYS : [];
  const fields = [...declared, ...unknown.map((key): [string, Schema] => [key, {}])].filter(
    ([key, child]) =>
      child.const === undefined &&
      !omit.includes(key) &&
      !inSentence.includes(key) &&
      (applies(child, value) || member(value, key) !== undefined),
  );

  const isRequired = (key: string) => schema.required?.includes(key);
  const isPlain = (child: Schema) =>
    !child["x-advanced"] && (!isCompound(child) || child.default !== undefined);
  const isShown = ([key, child]: [string, Schema]) =>
    isPlain(child) ||
    isRequired(key) ||
    asked.includes(key) ||
    member(value, key) !== undefined ||
    faults.some((fault) => fault.path[path.length] === key);
  const hidden = fields.filter((field) => !isShown(field));
  const advanced = hidden.filter(([, child]) => child["x-advanced"]);

  function set(key: string, child: unknown) {
    // A field that is emptied while typing stays where it is.
    if (!asked.includes(key)) setAsked([...asked, key]);
    onChange(setAt(value, [key], child));
  }

  function reveal(key: string) {
    const child = fields.find(([name]) => name === key)?.[1] ?? {};
    const startsSet = child.default === undefined && isCompound(child) && child.type === "object";
    set(key, startsSet ? blank(child) : undefined);
  }

  function remove(key: string) {
    setAsked(asked.filter((other) => other !== key));
    onChange(setAt(value, [key], undefined));
  }

  return (
    <div class="field-grid">
      {inSentence.length > 0 && <QuantityField {...{ schema, path, value, onChange }} />}
      {fields.filter(isShown).map(([key, child]) => (
        <Value
          key={key}
          schema={
            isFields(inherited) && !isCompound(child) && key in inherited
              ? { ...child, default: inherited[key] }
              : child
          }
          path={[...path, key]}
          label={labelOf(key, child)}
          value={member(value, key)}
          siblings={value}
          required={isRequired(key)}
          onChange={(changed) => set(key, changed)}
          onRemove={isRequired(key) || isPlain(child) ? undefined : () => remove(key)}
        />
      ))}
      {hidden.length > 0 && (
        <div class="more-fields">
          {hidden
            .filter(([, child]) => !child["x-advanced"])
            .map(([key, child]) => (
              <Button
                key={key}
                small
                icon={Plus}
                title={child.description}
                onClick={() => reveal(key)}
              >
                {child.title}
              </Button>
            ))}
          {advanced.length > 0 && (
            <Menu
              label="More fields"
              options={advanced.map(([key, child]) => [key, child.title ?? key])}
              onPick={reveal}
            />
          )}
        </div>
      )}
    </div>
  );
}

/** For a set of overrides, the game's own rules. */
function useInherited(schema: Schema): unknown {
  const { inherited } = useScope();
  if (schema.name === "layout_rules") return inherited;
  if (schema.name === "interactor") return getAt(inherited, ["interactor"]);
  if (schema.name !== "item_use") return undefined;
  const builtIn = schemaNamed("interactor").properties?.blocked_tags?.default;
  return { blocked_tags: getAt(inherited, ["interactor", "blocked_tags"]) ?? builtIn };
}

/** A list of things to add, which goes back to its label after each pick. */
export function Menu(props: {
  label: string;
  options: [string, string][];
  onPick: (value: string) => void;
}) {
  return (
    <select
      class="input menu"
      aria-label={props.label}
      value=""
      onChange={({ currentTarget: select }) => {
        props.onPick(select.value);
        select.value = "";
      }}
    >
      <option value="" hidden>{`${props.label}…`}</option>
      {props.options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function ObjectField(props: ValueProps<Fields>) {
  return (
    <Group {...props} class="nested">
      <FieldGrid {...props} value={props.value ?? {}} />
    </Group>
  );
}

export function kindsOf(schema: Schema): [string, string][] {
  return [...variantsOf(schema)].map(([type, kind]) => [type, kind.title ?? type]);
}

/** One of several kinds of object, such as a place. */
export function VariantField(props: ValueProps<Fields>) {
  const { schema, value = {}, onChange } = props;
  const kinds = variantsOf(schema);
  const kind = kinds.get(`${value.type}`);

  const options = kindsOf(schema).map(([type, label]) => ({ value: type, label }));
  return (
    <Group {...props} class="nested">
      <div class="stack">
        <Field label="Kind" hint={kind && hintOf(kind)}>
          <Select
            value={`${value.type}`}
            options={options}
            onChange={(type) => onChange(blank(kinds.get(type) ?? {}))}
          />
        </Field>
        {kind && <FieldGrid key={value.type} {...props} schema={kind} value={value} />}
      </div>
    </Group>
  );
}
