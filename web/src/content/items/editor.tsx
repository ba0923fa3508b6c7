import { MapPin } from "lucide-preact";
import { can } from "../../access/session.ts";
import { navigate } from "../../shell/router.ts";
import { Button, Notice, toast } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import { useDefinition } from "../editing/definition.ts";
import { closePanel, EditorPanel } from "../editing/frames.tsx";
import { rule } from "../form/choices.ts";
import { placeHref } from "../layouts/links.ts";
import { type Item, nameOf } from "../model/types.ts";

export function ItemEditor({ id }: { id: string }) {
  const editor = useDefinition<Item>("items", id, {
    onSaved(item) {
      toast(`Saved ${nameOf(item)}.`);
      closePanel("items");
    },
  });
  const { draft, isNew } = editor;
  const { type, archived } = draft.value;
  const fitsNowhere =
    type !== undefined &&
    rule("sections").every(({ accepts }) => accepts && !accepts.includes(type));
  const unsaved = isNew || draft.dirty;

  async function place() {
    if (!unsaved || (await editor.save())) navigate(placeHref({ item: draft.value.id }));
  }

  const actions = can("designer") && !archived && (
    <Button icon={MapPin} onClick={place}>
      {unsaved ? "Save and place" : "Place in a layout"}
    </Button>
  );
  return (
    <EditorPanel editor={editor} actions={actions}>
      <DefinitionForm editor={editor} scope={{ item: draft.value }} />
      {fitsNowhere && (
        <Notice tone="warning">
          No section accepts the type “{type}”, so players cannot carry this. Sections are in the{" "}
          <a href="#/rules">rules</a>.
        </Notice>
      )}
    </EditorPanel>
  );
}
