// The blanks of a sentence: a choice of words, a name, and the parts that several sentences share.
import { Ellipsis } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton, Select } from "../../../ui/index.ts";
import { isFields, type Path, setAt } from "../../model/json.ts";
import { childSchema, type Schema, schemaNamed } from "../../model/schema.ts";
import type { Fields } from "../../model/types.ts";
import { suggestionsFor } from "../choices.ts";
import { Combobox } from "../combobox.tsx";
import { useScope } from "../context.ts";
import { FieldGrid } from "../object.tsx";
import { isAtHand, OWNERS, type Owner, ownerOf, PLACES, QUANTITY_KEYS } from "./phrases.ts";
import { Operand } from "./sentence.tsx";

export interface PartProps {
  schema: Schema;
  path: Path;
  /** Of the whole value. Each blank's own label starts with it. */
  label: string;
  value: Fields;
  onChange: (value: Fields) => void;
}

export function Choice<K extends string>(props: {
  label: string;
  words: Partial<Record<K, string>>;
  value: unknown;
  onChange: (key: K) => void;
}) {
  const options = Object.entries(props.words).map(([value, label]) => ({
    value,
    label: `${label}`,
  }));
  return (
    <Select
      class="choice"
      // The field round it has lent its id to the number or text.
      id={undefined}
      aria-label={props.label}
      options={options}
      value={`${props.value}`}
      onChange={(key) => props.onChange(key as K)}
    />
  );
}

/** The member `of`. Emptied, it stays as "", so that the sentence keeps its shape. */
export function Name({ schema, label, value, onChange, of }: PartProps & { of: string }) {
  const scope = useScope();
  const own = childSchema(schema, value, of);
  const title = own.title?.toLowerCase() ?? of;
  return (
    <Combobox
      class="picker"
      aria-label={`${label}: ${title}`}
      placeholder={title}
      value={`${value[of] ?? ""}`}
      onChange={(name) => onChange({ ...value, [of]: name })}
      suggest={() => suggestionsFor(own, scope, value)}
    />
  );
}

export function without(fields: Fields, keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}

/** "[wear] of [the item at hand]". */
export function Variable(props: PartProps) {
  const { schema, path, label, value, onChange } = props;
  const owner = ownerOf(value);
  const scopes = childSchema(schema, value, "scope").enum;
  const owners = Object.entries(OWNERS).filter(([, { fields }]) =>
    scopes?.includes(`${(fields as Fields).scope ?? "object"}`),
  );
  const pick = (picked: Owner) =>
    onChange({ ...without(value, QUANTITY_KEYS), var: value.var, ...OWNERS[picked].fields });
  // Content that was written elsewhere may give several, such as an item and a tag.
  const given = (key: string) => value[key] !== undefined;
  return (
    <>
      <Name {...props} of="var" /> of
      <Choice
        label={`${label}: whose`}
        words={Object.fromEntries(owners.map(([key, { words }]) => [key, words]))}
        value={owner}
        onChange={(picked) => pick(picked as Owner)}
      />
      {given("object") && <Name {...props} of="object" />}
      {given("item") && <Name {...props} of="item" />}
      {given("tag") && owner !== "tag" && "tagged"}
      {given("tag") && <Name {...props} of="tag" />}
      {given("instance") && (
        <Operand
          schema={childSchema(schema, value, "instance")}
          path={[...path, "instance"]}
          label={`${label}: instance`}
          value={value.instance}
          onChange={(instance) => onChange({ ...value, instance: instance ?? "" })}
        />
      )}
      {given("store") && <Name {...props} of="store" />}
      {(given("store") || given("key")) && (
        <>
          for
          <Operand
            schema={childSchema(schema, value, "key")}
            path={[...path, "key"]}
            label={`${label}: key`}
            value={value.key}
            onChange={(key) => onChange(setAt(value, ["key"], key))}
          />
        </>
      )}
    </>
  );
}

const SELECTIONS = {
  all: "everything",
  item: "every",
  tag: "everything tagged",
  instance: "the item at hand",
};
const SELECTED = {
  all: {},
  item: { item: "" },
  tag: { tag: "" },
  instance: { instance: { id: "instance" } },
};

/** Whether it has more to it than the sentence can say. */
function isDetailed({ in: place, item, tag, instance, where }: Fields): boolean {
  const filters = [item, tag, instance].filter((filter) => filter !== undefined);
  return (
    where !== undefined ||
    filters.length > 1 ||
    (instance !== undefined && !isAtHand(instance)) ||
    (isFields(place) && Object.keys(place).length > 1)
  );
}

/** "[everything tagged] [Ore] in [the container]", with a form for the rest. */
export function Stacks({ path, label, value, onChange }: Omit<PartProps, "schema">) {
  const schema = schemaNamed("stacks");
  const part = { schema, path, label, value, onChange };
  const [asked, setAsked] = useState(false);
  const detailed = isDetailed(value);
  // The form must not go from under the hand that empties one of its fields.
  useEffect(() => {
    if (detailed) setAsked(true);
  }, [detailed]);

  const selection = isAtHand(value.instance)
    ? "instance"
    : ((["item", "tag"] as const).find((key) => key in value) ?? "all");
  const place = isFields(value.in) ? value.in.type : "carried";
  const { void: _, ...places } = PLACES;
  return (
    <>
      <Choice
        label={`${label}: of what`}
        words={SELECTIONS}
        value={selection}
        onChange={(picked) =>
          onChange({ ...without(value, ["item", "tag", "instance"]), ...SELECTED[picked] })
        }
      />
      {(selection === "item" || selection === "tag") && <Name {...part} of={selection} />}
      {(selection !== "instance" || value.in !== undefined) && (
        <>
          {place === "ground" ? "on" : "in"}
          <Choice
            label={`${label}: place`}
            words={places}
            value={place}
            onChange={(type) =>
              onChange(setAt(value, ["in"], type === "carried" ? undefined : { type }))
            }
          />
        </>
      )}
      {!detailed && (
        <IconButton
          small
          icon={Ellipsis}
          label={`${label}: narrow it down`}
          aria-pressed={asked}
          onClick={() => setAsked(!asked)}
        />
      )}
      {(asked || detailed) && (
        <div class="sentence-details compact">
          <FieldGrid
            {...part}
            omit={[selection, ...(selection === "all" ? ["item", "tag"] : [])]}
          />
        </div>
      )}
    </>
  );
}
