// The form's fields for what may be worked out in play.
import { isFields } from "../../model/json.ts";
import { childSchema } from "../../model/schema.ts";
import { messageOf, useFaults, useScope, type ValueProps } from "../context.ts";
import { Group, Labelled } from "../labels.tsx";
import { KINDS, QUANTITY_KEYS } from "./phrases.ts";
import { Plain, Sentence, startOfVariable } from "./sentence.tsx";
import { Choice, Name, type PartProps, Variable, without } from "./words.tsx";
import "./values.css";

/** A number or a text, which takes a field's room until it becomes a sentence. */
export function ComputableField(props: ValueProps) {
  const { value } = props;
  if (!isFields(value))
    return (
      <Labelled {...props}>
        <Plain {...props} labelled />
      </Labelled>
    );
  return (
    <Group {...props} onRemove={undefined} leaf>
      <div class="sentence">
        <Sentence {...props} value={value} />
      </div>
    </Group>
  );
}

const QUANTITIES = { attribute: KINDS.attribute, var: KINDS.var };

/** The members of a comparison, an adjustment or a channel's end that say which quantity it is. */
export function QuantityField(props: Omit<PartProps, "label">) {
  const { schema, path, value, onChange } = props;
  const scope = useScope();
  const part = { ...props, label: "Quantity" };
  const kind = value.var === undefined ? "attribute" : "var";
  const error = messageOf(
    useFaults(path).filter((fault) => QUANTITY_KEYS.includes(`${fault.path[path.length]}`)),
  );

  function pick(picked: keyof typeof QUANTITIES) {
    const ofItems = childSchema(schema, value, "scope").enum?.includes("item");
    const variable = ofItems ? startOfVariable(scope, path) : { var: "" };
    onChange({ ...without(value, [...QUANTITY_KEYS, "all"]), ...(picked === "var" && variable) });
  }

  return (
    <fieldset class="group" aria-label="Quantity">
      <div class="sentence">
        <Choice label="Quantity: kind" words={QUANTITIES} value={kind} onChange={pick} />
        {kind === "var" ? <Variable {...part} /> : <Name {...part} of="attribute" />}
      </div>
      {error && <div class="field-error">{error}</div>}
    </fieldset>
  );
}
