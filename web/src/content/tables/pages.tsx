import { Dices } from "lucide-preact";
import { Card } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import { useDefinition } from "../editing/definition.ts";
import { EditorPage } from "../editing/frames.tsx";
import { ListPage, numberColumn, wordsColumn } from "../editing/list-page.tsx";
import { FormContext } from "../form/context.ts";
import { nameOf, type Table, type TableRow } from "../model/types.ts";
import { find } from "../store.ts";
import { OddsChart } from "./odds.tsx";
import { Rows } from "./rows.tsx";
import "./tables.css";

/** More than a cell can show. */
const OUTCOMES_LISTED = 12;

function outcomeOf({ item, table }: TableRow): string[] {
  const definition = find("items", item) ?? find("tables", table);
  return definition ? [nameOf(definition)] : [];
}

const COLUMNS = [
  numberColumn<Table>("rows", "Rows", 80, ({ rows }) => rows?.length),
  wordsColumn<Table>("gives", "Gives", ({ rows }) =>
    [...new Set(rows?.flatMap(outcomeOf))].slice(0, OUTCOMES_LISTED),
  ),
];

export function TableList() {
  return (
    <ListPage
      collection="tables"
      icon={Dices}
      purpose="A table lists weighted outcomes, such as the loot of a chest. The action Roll draws from it."
      columns={COLUMNS}
    />
  );
}

export function TableEditor({ id }: { id: string }) {
  const editor = useDefinition<Table>("tables", id, { start: { rows: [{}] } });
  const table = editor.draft.value;
  return (
    <EditorPage editor={editor}>
      <div class="editor-body">
        <div class="with-aside table-editor">
          <div class="stack">
            <Card>
              <DefinitionForm editor={editor} omit={["rows"]} />
            </Card>
            <FormContext.Provider value={{ faults: editor.faults, scope: {} }}>
              <Rows rows={table.rows ?? []} onChange={(rows) => editor.edit({ ...table, rows })} />
            </FormContext.Provider>
          </div>
          <OddsChart table={table} />
        </div>
      </div>
    </EditorPage>
  );
}
