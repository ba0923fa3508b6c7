// What every editor has round its form: saving, failures, and the tabs for JSON and uses.
import { Archive, ArchiveRestore, Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { can } from "../../access/session.ts";
import { href, navigate, useQuery } from "../../shell/router.ts";
import {
  Badge,
  Button,
  Field,
  humanize,
  IconButton,
  Notice,
  Tabs,
  TextInput,
} from "../../ui/index.ts";
import { JsonEditor } from "../code/index.tsx";
import { FormContext, messageOf, type Scope } from "../form/context.ts";
import { FieldGrid } from "../form/object.tsx";
import { Value } from "../form/value.tsx";
import { formatPath, setAt } from "../model/json.ts";
import { childSchema, memberSchema, packSchema } from "../model/schema.ts";
import type { Definition } from "../model/types.ts";
import { pack } from "../store.ts";
import { setArchived } from "./bulk.tsx";
import { type DefinitionEditor, NEW } from "./definition.ts";
import type { Editor } from "./editor.ts";
import { References } from "./references.tsx";
import { type Direction, UndoButtons } from "./undo.tsx";
import { uploads } from "./uploads.ts";
import "./editing.css";

export function SaveButtons<T>({
  editor,
  onTravel,
}: {
  editor: Editor<T>;
  onTravel?: (direction: Direction) => void;
}) {
  const { draft, saving, save, discard } = editor;
  const allowed = can("designer");
  const canSave = allowed && (draft.dirty || draft.base === undefined || uploads.value.length > 0);
  const latest = useRef(save);
  latest.current = canSave ? save : async () => false;
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      // A field that takes its text on losing the focus must do so first.
      const focused = document.activeElement as HTMLElement | null;
      focused?.blur();
      focused?.focus();
      setTimeout(() => latest.current());
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  if (!allowed) return <Badge>Viewers cannot save</Badge>;
  return (
    <>
      <UndoButtons draft={draft} onTravel={onTravel} />
      {draft.dirty && (
        <Button kind="quiet" onClick={discard}>
          Discard
        </Button>
      )}
      <Button
        kind="primary"
        title="Ctrl+S"
        busy={saving}
        disabled={!canSave}
        onClick={() => void save()}
      >
        Save
      </Button>
    </>
  );
}

export function Status<T>({ editor: { draft } }: { editor: Editor<T> }) {
  return (
    <>
      {(draft.base as Definition | undefined)?.archived && <Badge>Archived</Badge>}
      {draft.dirty && <Badge tone="warning">Unsaved</Badge>}
    </>
  );
}

export function DefinitionActions<T extends Definition>({
  editor,
}: {
  editor: DefinitionEditor<T>;
}) {
  const { collection, draft } = editor;
  const saved = draft.base;
  if (!saved || !can("designer")) return null;
  return (
    <>
      <IconButton
        icon={Copy}
        label="Duplicate"
        onClick={() => navigate(href([collection, NEW], { copy: saved.id }))}
      />
      <IconButton
        icon={saved.archived ? ArchiveRestore : Archive}
        label={saved.archived ? "Unarchive" : "Archive"}
        disabled={draft.dirty}
        onClick={() => setArchived(collection, [saved], !saved.archived)}
      />
    </>
  );
}

const FAILURES_SHOWN = 5;

export function Failures<T>({ editor: { faults, failures } }: { editor: Editor<T> }) {
  const lines = [
    ...faults.map(({ path, message }) =>
      path.length > 0 ? `${formatPath(path)}: ${message}` : message,
    ),
    ...failures,
  ];
  if (lines.length === 0) return null;
  return (
    <Notice tone="danger">
      <strong>Not saved.</strong> Your changes are still here.
      <ul class="plain-list small">
        {lines.slice(0, FAILURES_SHOWN).map((line) => (
          <li key={line}>{line}</li>
        ))}
        {lines.length > FAILURES_SHOWN && <li>And {lines.length - FAILURES_SHOWN} more.</li>}
      </ul>
    </Notice>
  );
}

interface EditorTabsProps<T> {
  editor: Editor<T> & { collection?: DefinitionEditor<Definition>["collection"] };
  /** The first tab's name, and what it shows. */
  label?: string;
  children: ComponentChildren;
  /** What a second tab, "Menu", shows. */
  menu?: ComponentChildren;
}

export function EditorTabs<T>({ editor, label = "Form", children, menu }: EditorTabsProps<T>) {
  const [tab, setTab] = useQuery("tab", "form");
  const { collection, draft } = editor;
  const id = (draft.base as Definition | undefined)?.id;
  const tabs = [
    { id: "form", label },
    ...(menu ? [{ id: "menu", label: "Menu" }] : []),
    { id: "json", label: "JSON" },
    ...(collection && id ? [{ id: "uses", label: "Where used" }] : []),
  ];
  return (
    <>
      <Tabs label="View" tabs={tabs} value={tab} onChange={setTab} />
      <Failures editor={editor} />
      {tab === "json" ? (
        <JsonEditor
          schema={collection ? memberSchema(collection) : packSchema}
          value={draft.value}
          onChange={draft.edit}
          faults={editor.faults}
        />
      ) : tab === "uses" && collection && id ? (
        <References collection={collection} id={id} />
      ) : tab === "menu" && menu ? (
        menu
      ) : (
        children
      )}
    </>
  );
}

interface DefinitionFormProps<T extends Definition> {
  editor: DefinitionEditor<T>;
  scope?: Scope;
  omit?: string[];
}

export function DefinitionForm<T extends Definition>({
  editor,
  scope,
  omit = [],
}: DefinitionFormProps<T>) {
  const { collection, draft, faults, isNew, edit } = editor;
  const { value } = draft;
  const errorOf = (key: string) => messageOf(faults.filter((fault) => fault.path[0] === key));
  const schema = memberSchema(collection);
  const shared = ["icon", "description"].filter((key) => schema.properties?.[key]);
  const name = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (editor.claimFocus()) name.current?.querySelector("input")?.select();
  }, []);

  return (
    <FormContext.Provider value={{ faults, scope: { inherited: pack.value.rules, ...scope } }}>
      <div class="stack">
        <div class="identity" ref={name}>
          <Field label="Name" error={errorOf("name")}>
            <TextInput
              placeholder={value.id}
              value={value.name ?? ""}
              onChange={(text) => edit(setAt(value, ["name"], text || undefined))}
            />
          </Field>
          <Field
            label="Id"
            error={errorOf("id")}
            hint={isNew && "What content and saved games call it. It cannot change later."}
          >
            <TextInput
              class="mono"
              readOnly={!isNew}
              value={value.id ?? ""}
              onChange={(id) => edit({ ...value, id })}
            />
          </Field>
          {shared.map((key) => (
            <Value
              key={key}
              schema={{ ...childSchema(schema, value, key), description: undefined }}
              path={[key]}
              label={humanize(key)}
              value={value[key]}
              onChange={(changed) => edit(setAt(draft.value, [key], changed))}
            />
          ))}
        </div>{" "}
        <FieldGrid
          schema={schema}
          path={[]}
          value={value}
          onChange={(changed) => edit(changed as T)}
          omit={["id", "name", "archived", ...shared, ...omit]}
        />
      </div>
    </FormContext.Provider>
  );
}
