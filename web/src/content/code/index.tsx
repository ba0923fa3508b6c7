import { useState } from "preact/hooks";
import { lazy } from "../../shell/lazy.tsx";
import { useLeaveGuard } from "../../shell/router.ts";
import { confirm, fitsDouble, Notice, numbersInJson } from "../../ui/index.ts";
import type { Fault } from "../form/context.ts";
import { formatPath, isFields } from "../model/json.ts";
import { hasType, isAlternative, type Schema, walk } from "../model/schema.ts";
import type { CodeEditorProps } from "./code-editor.tsx";
import "./code.css";

export const CodeEditor = lazy<CodeEditorProps>(
  async () => (await import("./code-editor.tsx")).CodeEditor,
);

/** Two-space JSON, with short lists of plain values on one line. */
function format(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /\[\n((?: +[^\n[{]{1,24}\n){1,6}) *\]/g,
    (_, lines: string) => `[${lines.trim().replace(/\n +/g, " ")}]`,
  );
}

/** Forms and previews count on lists being lists and so on. The server checks the rest. */
function requireTypes(root: Schema, document: unknown): void {
  if (!isFields(document)) throw new Error("It must be an object");
  for (const { schema, value, path } of walk(root, document)) {
    if (schema.type && !isAlternative(schema, value) && !hasType(schema, value))
      throw new Error(`${formatPath(path)} must be of the type ${schema.type}`);
  }
}

export function JsonEditor<T>({
  schema,
  value,
  onChange,
  faults,
}: {
  schema: Schema;
  value: T;
  onChange: (value: T) => void;
  faults: Fault[];
}) {
  // What was typed stands for as long as the draft is the one that it led to.
  const [typed, setTyped] = useState<{ text: string; draft: string; error?: string }>();
  const formatted = format(value);
  const current = typed?.draft === formatted ? typed : undefined;

  // Text that cannot be read is in no draft, so the draft's own guard does not know of it.
  useLeaveGuard(current?.error !== undefined, () =>
    confirm({
      title: "Leave the unfinished JSON?",
      body: "What you typed cannot be read yet, and will be lost.",
      action: "Discard it",
      cancel: "Keep editing",
      danger: true,
    }),
  );

  function change(text: string) {
    try {
      const parsed = JSON.parse(text);
      requireTypes(schema, parsed);
      const long = numbersInJson(text).find((number) => !fitsDouble(number));
      if (long) throw new Error(`${long} has too many digits to be kept exactly`);
      onChange(parsed as T);
      setTyped({ text, draft: format(parsed) });
    } catch (error) {
      setTyped({ text, draft: formatted, error: (error as Error).message });
    }
  }

  return (
    <div class="editor-body">
      <CodeEditor
        label="JSON"
        language="json"
        value={current?.text ?? formatted}
        onChange={change}
        marks={faults.map(({ path, message }) => ({ at: path, message }))}
      />
      {current?.error && (
        <div data-unreadable tabIndex={-1}>
          <Notice tone="warning">
            {current.error}. Nothing can be saved until that is mended.
          </Notice>
        </div>
      )}
    </div>
  );
}
