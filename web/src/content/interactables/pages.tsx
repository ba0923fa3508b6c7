import { DoorOpen, MapPin } from "lucide-preact";
import { can } from "../../access/session.ts";
import { currentQuery, href } from "../../shell/router.ts";
import { ask, Card, Dialog, LinkButton } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import { NEW, useDefinition } from "../editing/definition.ts";
import { EditorPage } from "../editing/frames.tsx";
import { ListPage, wordsColumn } from "../editing/list-page.tsx";
import { FormContext } from "../form/context.ts";
import { placeHref } from "../layouts/links.ts";
import { MenuTable } from "../menu/table.tsx";
import { useUnreadCells } from "../menu/unread.ts";
import type { Interactable } from "../model/types.ts";
import { PromptPreview } from "./preview.tsx";
import { TEMPLATES } from "./templates.ts";
import "./interactables.css";

/** More than a cell can show. */
const OPTIONS_LISTED = 24;

const COLUMNS = [
  wordsColumn<Interactable>("states", "States", (each) => each.states),
  wordsColumn<Interactable>("options", "Options", (each) =>
    each.options?.slice(0, OPTIONS_LISTED).map((option) => option.verb ?? option.id),
  ),
];

function chooseTemplate(): void {
  void ask<void>((close) => (
    <Dialog title="Start from" size="wide" onClose={close}>
      <div class="templates">
        {Object.entries(TEMPLATES).map(([id, { label, about, icon: Icon, tab }]) => (
          <a
            key={id}
            class="template"
            href={href(["interactables", NEW], { template: id, tab })}
            onClick={() => close()}
          >
            <Icon size={20} aria-hidden />
            <strong>{label}</strong> <span class="muted small">{about}</span>
          </a>
        ))}
      </div>
    </Dialog>
  ));
}

export function InteractableList() {
  return (
    <ListPage
      collection="interactables"
      icon={DoorOpen}
      purpose="Interactables are what players use: doors, levers, crates and characters. Start from a template."
      pictures
      columns={COLUMNS}
      onNew={chooseTemplate}
    />
  );
}

export function InteractableEditor({ id }: { id: string }) {
  const unread = useUnreadCells();
  const editor = useDefinition<Interactable>("interactables", id, {
    start: TEMPLATES[currentQuery().template ?? "blank"]?.make(),
    check: (value) => unread.faults(value, []),
  });
  const interactable = editor.draft.value;
  const place = can("designer") && !editor.isNew && !interactable.archived && (
    <LinkButton icon={MapPin} href={placeHref({ interactable: id })}>
      Place
    </LinkButton>
  );
  const scope = { interactable, params: Object.keys(interactable.params ?? {}) };
  const menu = (
    <FormContext.Provider value={{ faults: editor.faults, scope }}>
      <MenuTable path={[]} value={interactable} onChange={editor.edit} unread={unread} />
    </FormContext.Provider>
  );
  return (
    <EditorPage editor={unread.boundTo(editor)} actions={place} menu={menu}>
      <div class="editor-body">
        <div class="with-aside">
          <Card>
            <DefinitionForm editor={editor} scope={scope} />
          </Card>
          <PromptPreview interactable={interactable} />
        </div>
      </div>
    </EditorPage>
  );
}
