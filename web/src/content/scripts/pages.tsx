import { FileCode } from "lucide-preact";
import { Card, type Column } from "../../ui/index.ts";
import { CodeEditor } from "../code/index.tsx";
import { DefinitionForm } from "../editing/controls.tsx";
import { useDefinition } from "../editing/definition.ts";
import { EditorPage } from "../editing/frames.tsx";
import { ListPage, numberColumn } from "../editing/list-page.tsx";
import type { Script } from "../model/types.ts";
import { RecentFaults, useRunTimeFaults } from "./faults.tsx";
import { COMPLETIONS, Reference, STARTER } from "./reference.tsx";
import "./scripts.css";

const COLUMNS: Column<Script>[] = [
  { id: "description", header: "Description", cell: (script) => script.description as string },
  numberColumn("lines", "Lines", 90, (script) => script.source?.trimEnd().split("\n").length),
];

export function ScriptList() {
  return (
    <ListPage
      collection="scripts"
      icon={FileCode}
      purpose="Scripts are Lua, for the few rules that conditions and actions cannot say: a keypad, a quest gate, an odd terminal."
      columns={COLUMNS}
    />
  );
}

export function ScriptEditor({ id }: { id: string }) {
  const editor = useDefinition<Script>("scripts", id, { start: { source: STARTER } });
  const { draft } = editor;
  const { source = "" } = draft.value;
  const faults = useRunTimeFaults(draft.base);

  const refused = editor.faults
    .filter(({ path }) => path[0] === "source")
    .map(({ message }) => ({ at: Number(/^line (\d+)/i.exec(message)?.[1] ?? 1), message }));
  // A run-time error's line is of the saved source.
  const failed = source === draft.base?.source ? faults.filter((fault) => fault.line) : [];
  const marks = [
    ...refused,
    ...failed.map(({ line = 1, message }) => ({ at: line, message: `At run time: ${message}` })),
  ];

  return (
    <EditorPage editor={editor} label="Code">
      <div class="editor-body script">
        <CodeEditor
          label="Lua source"
          language="lua"
          value={source}
          onChange={(text) => draft.edit({ ...draft.value, source: text })}
          marks={marks}
          completions={COMPLETIONS}
        />
        <div class="stack script-aside">
          {faults.length > 0 && <RecentFaults faults={faults} />}
          <Card class="compact">
            <DefinitionForm editor={editor} omit={["source"]} />
          </Card>
          <Reference />
        </div>
      </div>
    </EditorPage>
  );
}
