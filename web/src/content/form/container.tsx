import { Select } from "../../ui/index.ts";
import { isFields } from "../model/json.ts";
import { schemaNamed } from "../model/schema.ts";
import type { Fields } from "../model/types.ts";
import { storesOf } from "./choices.ts";
import { useScope, type ValueProps } from "./context.ts";
import { Group, Labelled } from "./labels.tsx";
import { FieldGrid } from "./object.tsx";

const WORDS: Record<string, string> = {
  "": "Not set",
  own: "The object’s own",
  stash: "The player’s stash",
  target: "What the target carries",
  mail: "The player’s mail",
  store: "A store",
};

/** What an option opens: a word, or a store with its key. */
export function ContainerField(props: ValueProps<string | Fields>) {
  const { schema, path, value = "", onChange } = props;
  const [first] = storesOf(useScope());
  const kinds = ["", ...(schema.enum ?? []), "store"];
  const store = { type: "store", ...(first && { store: first.id }), key: { id: "player" } };
  return (
    <>
      <Labelled {...props} path={isFields(value) ? [...path, "type"] : path}>
        <Select
          value={isFields(value) ? "store" : value}
          options={kinds.map((kind) => ({ value: kind, label: WORDS[kind] ?? kind }))}
          onChange={(kind) => onChange(kind === "store" ? store : kind || undefined)}
        />
      </Labelled>
      {isFields(value) && (
        <Group schema={{}} path={path} label="Store to open" class="nested">
          <FieldGrid {...props} schema={schemaNamed("store_place")} value={value} />
        </Group>
      )}
    </>
  );
}
