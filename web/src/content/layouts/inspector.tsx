// The right pane: the form for what is selected, or with nothing selected for the layout itself.
import { Copy, RotateCw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { href } from "../../shell/router.ts";
import { Checkbox, Field, IconButton, plural, TextInput } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import type { DefinitionEditor } from "../editing/definition.ts";
import { interactableOf } from "../form/choices.ts";
import { type Fault, FormContext, messageOf } from "../form/context.ts";
import { FieldGrid } from "../form/object.tsx";
import { setAt, startsWith } from "../model/json.ts";
import { type Schema, schemaNamed } from "../model/schema.ts";
import { holdsItems, type Layout } from "../model/types.ts";
import { find } from "../store.ts";
import { rename } from "./edits.ts";
import { KINDS, type Thing } from "./things.ts";
import type { Workspace } from "./workspace.ts";

const SCHEMAS = { objects: "placed", zones: "zone", solids: "solid", spawns: "spawn" };

export function Inspector({
  workspace,
  editor,
}: {
  workspace: Workspace;
  editor: DefinitionEditor<Layout>;
}) {
  const things = workspace.selected.value;
  const [first] = things;
  return (
    <section class="layout-right compact" aria-label="Inspector">
      <div class="layout-right-heading">
        <h2 class="grow truncate">
          {things.length > 1
            ? `${plural(things.length, "thing")} selected`
            : (first?.label ?? "Layout")}
        </h2>
        {first && workspace.canEdit && (
          <>
            <IconButton
              small
              icon={RotateCw}
              label="Rotate"
              title="Rotate (R)"
              onClick={() => workspace.turn(90)}
            />
            <IconButton
              small
              icon={Copy}
              label="Duplicate the selection"
              title="Duplicate (Ctrl+D)"
              onClick={workspace.duplicate}
            />
            <IconButton
              small
              icon={Trash2}
              label="Delete"
              title="Delete (Del)"
              onClick={workspace.removeSelected}
            />
          </>
        )}
      </div>
      <div class="layout-right-body" tabIndex={workspace.canEdit ? undefined : 0}>
        <fieldset disabled={!workspace.canEdit}>
          {!first && <LayoutForm workspace={workspace} editor={editor} />}
          {first && things.length === 1 && (
            <ThingForm key={first.key} workspace={workspace} thing={first} faults={editor.faults} />
          )}
          {things.length > 1 && workspace.canEdit && (
            <p class="muted">
              Move, rotate, copy or delete them together. Select one alone to see its fields.
            </p>
          )}
        </fieldset>
      </div>
    </section>
  );
}

function LayoutForm({
  workspace,
  editor,
}: {
  workspace: Workspace;
  editor: DefinitionEditor<Layout>;
}) {
  const { layout, groundCarries } = workspace;
  function edit(changed: Layout) {
    const carries = groundCarries.value && changed.ground_y !== layout.ground_y;
    editor.edit(carries ? workspace.withGroundAt(changed.ground_y) : changed);
  }
  return (
    <div class="stack">
      <DefinitionForm editor={{ ...editor, edit }} scope={{ layout }} omit={[...KINDS]} />
      <Checkbox
        label="What stands on the ground follows its height"
        value={groundCarries.value}
        onChange={(carries) => {
          groundCarries.value = carries;
        }}
      />
    </div>
  );
}

/** The placed object's schema without what does not apply to this one, and with its params in view. */
function schemaOf({ kind, placed }: Thing): { schema: Schema; omit: string[] } {
  const schema = schemaNamed(SCHEMAS[kind]);
  if (kind !== "objects") return { schema, omit: kind === "solids" ? [] : ["id"] };
  const interactable = interactableOf(placed);
  const item = find("items", placed.item);
  const { params, states } = interactable ?? {};
  const isContainer = holdsItems(interactable);
  const unused = [
    ...(placed.item ? ["interactable"] : ["item", "count", "charges"]),
    !params && "params",
    !isContainer && "contents",
    !states && "state",
  ];
  return {
    schema: {
      ...schema,
      required: [
        "pos",
        ...(params && !placed.item ? ["params"] : []),
        ...(isContainer ? ["contents"] : []),
        ...(item?.vars ? ["vars"] : []),
      ],
    },
    omit: [
      "id",
      ...unused.filter((key): key is string => key !== false && placed[key] === undefined),
    ],
  };
}

function ThingForm({
  workspace,
  thing,
  faults,
}: {
  workspace: Workspace;
  thing: Thing;
  faults: Fault[];
}) {
  const { layout, draft } = workspace;
  const { placed } = thing;
  const path = [thing.kind, thing.index];
  const { schema, omit } = schemaOf(thing);
  const faultsAt = (...keys: string[]) =>
    messageOf(
      faults.filter(
        (fault) =>
          fault.path.length === 2 + keys.length && startsWith(fault.path, [...path, ...keys]),
      ),
    );
  const definition = placed.item
    ? href(["items", placed.item])
    : placed.interactable && href(["interactables", placed.interactable]);

  return (
    <FormContext.Provider
      value={{ faults, scope: { layout, interactable: interactableOf(placed) } }}
    >
      <div class="stack">
        {faultsAt() && <div class="field-error">{faultsAt()}</div>}
        {omit.includes("id") && (
          <IdField workspace={workspace} thing={thing} error={faultsAt("id")} />
        )}
        <FieldGrid
          schema={schema}
          path={path}
          value={placed}
          omit={omit}
          onChange={(changed) => draft.edit(setAt(layout, path, changed))}
        />
        {workspace.canEdit && thing.kind === "objects" && !placed.item && !placed.on && (
          <p class="muted small">To wire it, drag the purple handle to another object.</p>
        )}
        {definition && (
          <a class="small" href={definition} target="_blank" rel="noopener">
            Open its definition
          </a>
        )}
      </div>
    </FormContext.Provider>
  );
}

/** Renames on leaving the field: half-typed, the id might be another thing's, and take its wires. */
function IdField({
  workspace,
  thing,
  error,
}: {
  workspace: Workspace;
  thing: Thing;
  error?: string;
}) {
  const [typed, setTyped] = useState<string>();
  const problem = typed === undefined || typed === thing.placed.id ? error : problemWith(typed);

  function problemWith(id: string): string | undefined {
    const { pattern = "", description } = schemaNamed("id");
    const isIn = (layout?: Layout) => layout?.[thing.kind]?.some((other) => other.id === id);
    if (isIn(workspace.layout)) return "Something else here has this id.";
    const wasAnothers =
      thing.kind === "objects" && !workspace.typedIds.isItsOwn(thing.placed.id, id);
    if (wasAnothers && isIn(workspace.draft.base))
      return "Another object is saved with this id, and rooms would give this one its state.";
    return new RegExp(pattern).test(id) ? undefined : description;
  }

  function finish() {
    if (typed && !problem) {
      if (thing.kind === "objects") workspace.typedIds.noteRenamed(thing.placed.id, typed);
      workspace.change(rename(workspace.layout, thing, typed));
    }
    // A refused id stays in sight, with the reason.
    if (!typed || !problem) setTyped(undefined);
  }

  return (
    <Field label="Id" error={problem}>
      <TextInput
        class="mono"
        value={typed ?? thing.placed.id ?? ""}
        onChange={setTyped}
        onBlur={finish}
        onKeyDown={(event) => event.key === "Enter" && finish()}
      />
    </Field>
  );
}
