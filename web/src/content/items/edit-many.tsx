import { useState } from "preact/hooks";
import {
  ask,
  Button,
  Dialog,
  Field,
  invalid,
  NumberInput,
  plural,
  Select,
  useSubmission,
} from "../../ui/index.ts";
import { changeAll } from "../editing/bulk.tsx";
import { labelOf } from "../form/labels.tsx";
import { Value } from "../form/value.tsx";
import { setAt } from "../model/json.ts";
import { childSchema, type Schema, schemaNamed } from "../model/schema.ts";
import type { Item } from "../model/types.ts";
import { find } from "../store.ts";

const FIELDS = [
  "value",
  "weight_kg",
  "stack",
  "charges",
  "type",
  "tags",
  "icon",
  "held_effect",
  "carried_effect",
  "active_effect",
];

interface Operation {
  label: string;
  suits: (schema: Schema) => boolean;
  apply: (present: never, given: never, schema: Schema) => unknown;
}

const isNumber = ({ type }: Schema) => type === "number" || type === "integer";
const isList = ({ type }: Schema) => type === "array";
const rounded = (value: number, { type }: Schema) =>
  Number(value.toFixed(type === "integer" ? 0 : 3));
const orUnset = (list: string[]) => (list.length > 0 ? list : undefined);

const OPERATIONS: Operation[] = [
  {
    label: "Add tags",
    suits: isList,
    apply: (present: string[] = [], given: string[] = []) =>
      orUnset([...new Set([...present, ...given])]),
  },
  {
    label: "Remove tags",
    suits: isList,
    apply: (present: string[] = [], given: string[] = []) =>
      orUnset(present.filter((tag) => !given.includes(tag))),
  },
  { label: "Set to", suits: () => true, apply: (_, given) => given },
  {
    label: "Multiply by",
    suits: isNumber,
    apply: (present: number, given: number, schema) => rounded(present * given, schema),
  },
  {
    label: "Increase by",
    suits: isNumber,
    apply: (present: number, given: number, schema) => rounded(present + given, schema),
  },
];

export function editMany(items: Item[]): Promise<void> {
  return ask((close) => <EditMany ids={items.map((item) => item.id)} close={close} />);
}

function EditMany({ ids, close }: { ids: string[]; close: () => void }) {
  const [field, setField] = useState("value");
  const [chosen, setChosen] = useState("");
  const [given, setGiven] = useState<unknown>();
  const schemaOf = (key: string) => childSchema(schemaNamed("item"), {}, key);
  const schema = schemaOf(field);
  const operations = OPERATIONS.filter((operation) => operation.suits(schema));
  const operation =
    operations.find(({ label }) => label === chosen) ?? (operations[0] as Operation);

  function change(item: Item): Item {
    const present = item[field] ?? schema.default;
    // For charges, -1 is "no limit", which is no number to calculate with.
    if (field === "charges" && present === -1 && operation.suits === isNumber) return item;
    const next = operation.apply(present as never, given as never, schema);
    return next === present ? item : setAt(item, [field], next);
  }

  const form = useSubmission(["given"], async () => {
    // "Set to" nothing puts a field back to its default.
    if (given === undefined && operation.suits === isNumber)
      throw invalid("given", "Give a number.");
    const items = ids.flatMap((id) => find("items", id) ?? []);
    if (await changeAll("items", items, change, { verb: "Change", done: "Changed" })) close();
  });

  return (
    <Dialog
      title={`Edit ${plural(ids.length, "item")}`}
      onClose={close}
      onSubmit={form.submit}
      footer={
        <>
          <Button onClick={() => close()}>Cancel</Button>
          <Button kind="primary" type="submit" busy={form.busy}>
            Preview
          </Button>
        </>
      }
    >
      <div class="stack">
        <div class="identity">
          <Field label="Field">
            <Select
              value={field}
              options={FIELDS.map((key) => ({ value: key, label: labelOf(key, schemaOf(key)) }))}
              onChange={(key) => {
                setField(key);
                setGiven(undefined);
              }}
            />
          </Field>
          <Field label="Change">
            <Select
              value={operation.label}
              options={operations.map(({ label }) => label)}
              onChange={setChosen}
            />
          </Field>
        </div>
        {isNumber(schema) ? (
          <Field
            label={operation.label}
            error={given === undefined ? form.errorOf("given") : undefined}
          >
            <NumberInput value={given as number | undefined} onChange={setGiven} />
          </Field>
        ) : (
          <Value
            key={field}
            schema={schema}
            path={[field]}
            label={operation.label}
            value={given}
            onChange={setGiven}
          />
        )}
        {form.notice}
      </div>
    </Dialog>
  );
}
