// The list and the editor of a collection that has none of its own, made from its schema.
import type { LucideIcon } from "lucide-preact";
import { type Column, toast } from "../../ui/index.ts";
import { labelOf } from "../form/labels.tsx";
import { isFields } from "../model/json.ts";
import { memberSchema, packSchema, propertiesOf, resolve, type Schema } from "../model/schema.ts";
import { type Collection, type Definition, nameOf } from "../model/types.ts";
import { DefinitionForm } from "./controls.tsx";
import { useDefinition } from "./definition.ts";
import { closePanel, EditorPanel, type Parts } from "./frames.tsx";
import { ListPage, numberColumn, wordsColumn } from "./list-page.tsx";

const COLUMNS_MAX = 5;
/** Every list shows these in its own way, or not at all. */
const NOT_COLUMNS = ["id", "name", "description", "icon", "archived"];

const isNumeric = ({ type }: Schema) => type === "number" || type === "integer";
const signed = (by: unknown) => `${Number(by) < 0 ? "−" : "+"}${Math.abs(Number(by))}`;

/** Nothing for a field that a table's cell cannot sum up. */
function columnFor(key: string, schema: Schema): Column<Definition> | undefined {
  const header = labelOf(key, schema);
  const { items, additionalProperties: values } = schema;
  const list = (row: Definition) => row[key] as string[] | undefined;
  // A default of 0 means none, and is shown as a dash.
  const number = (row: Definition) => (row[key] ?? (schema.default || undefined)) as number;
  if (isNumeric(schema)) return numberColumn(key, header, 140, number);
  if (items && resolve(items).type === "string") return wordsColumn(key, header, list);
  if (items?.$ref || items?.type === "object")
    return numberColumn(key, header, 110, (row) => list(row)?.length);
  if (isFields(values) && isNumeric(resolve(values)))
    return wordsColumn(key, header, (row) =>
      Object.entries(row[key] ?? {}).map(([name, by]) => `${name} ${signed(by)}`),
    );
  if (schema["x-widget"] || (schema.type !== "string" && schema.type !== "boolean")) return;
  const text = (row: Definition) => {
    const value = row[key] ?? schema.default;
    return schema.type === "boolean" ? (value ? "Yes" : "No") : `${value ?? ""}`;
  };
  return {
    id: key,
    header,
    width: schema.type === "boolean" ? 90 : undefined,
    sortBy: text,
    cell: text,
  };
}

export function defaultPages(collection: Collection, icon: LucideIcon): Parts {
  const purpose = packSchema.properties?.[collection]?.description ?? "";
  const columns = propertiesOf(memberSchema(collection))
    .filter(([key, schema]) => !NOT_COLUMNS.includes(key) && !schema["x-advanced"])
    .flatMap(([key, schema]) => columnFor(key, schema) ?? [])
    .slice(0, COLUMNS_MAX);

  function List() {
    return <ListPage collection={collection} icon={icon} purpose={purpose} columns={columns} />;
  }

  function Editor({ id }: { id: string }) {
    const editor = useDefinition<Definition>(collection, id, {
      onSaved(definition) {
        toast(`Saved ${nameOf(definition)}.`);
        closePanel(collection);
      },
    });
    return (
      <EditorPanel editor={editor}>
        <DefinitionForm editor={editor} />
      </EditorPanel>
    );
  }

  return { List, Editor, overList: true };
}
