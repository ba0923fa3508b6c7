import { DoorOpen, MapPin } from "lucide-preact";
import { can } from "../../access/session.ts";
import { currentQuery, href } from "../../shell/router.ts";
import { ask, Card, Dialog, LinkButton } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import { NEW, useDefinition } from "../editing/definition.ts";
import { EditorPage } from "../editing/frames.tsx";
import { ListPage, wordsColumn } from "../editing/list-page.tsx";
import { placeHref } from "../layouts/links.ts";
import type { Interactable } from "../model/types.ts";
import { PromptPreview } from "./preview.tsx";
import { TEMPLATES } from "./templates.ts";
import "./interactables.css";

const COLUMNS = [
  wordsColumn<Interactable>("states", "States", (each) => each.states),
  wordsColumn<Interactable>("options", "Options", (each) =>
    each.options?.map((option) => option.verb ?? option.id),
  ),
];

function chooseTemplate(): void {
  void ask<void>((close) => (
    <Dialog title="Start from" size="wide" onClose={close}>
      <div class="templates">
        {Object.entries(TEMPLATES).map(([id, { label, about, icon: Icon }]) => (
          <a
            key={id}
            class="template"
            href={href(["interactables", NEW], { template: id })}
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
  const editor = useDefinition<Interactable>("interactables", id, {
    start: TEMPLATES[currentQuery().template ?? "blank"]?.make(),
  });
  const interactable = editor.draft.value;
  const place = can("designer") && !editor.isNew && !interactable.archived && (
    <LinkButton icon={MapPin} href={placeHref({ interactable: id })}>
      Place
    </LinkButton>
  );
  return (
    <EditorPage editor={editor} actions={place}>
      <div class="editor-body">
        <div class="with-aside">
          <Card>
            <DefinitionForm
              editor={editor}
              scope={{ interactable, params: Object.keys(interactable.params ?? {}) }}
            />
          </Card>
          <PromptPreview interactable={interactable} />
        </div>
      </div>
    </EditorPage>
  );
}
