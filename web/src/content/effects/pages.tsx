import { Sparkles } from "lucide-preact";
import { toast } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import { useDefinition } from "../editing/definition.ts";
import { closePanel, EditorPanel } from "../editing/frames.tsx";
import { ListPage, numberColumn, wordsColumn } from "../editing/list-page.tsx";
import { type Effect, nameOf } from "../model/types.ts";

const COLUMNS = [
  wordsColumn<Effect>("tags", "Grants", (effect) => effect.tags),
  wordsColumn<Effect>("add", "Modifiers", ({ add = {} }) =>
    Object.entries(add).map(([name, by]) => `${name} ${by < 0 ? "−" : "+"}${Math.abs(by)}`),
  ),
  numberColumn<Effect>("duration", "Lasts (s)", 110, ({ duration_ms }) =>
    duration_ms ? duration_ms / 1000 : undefined,
  ),
];

export function EffectList() {
  return (
    <ListPage
      collection="effects"
      icon={Sparkles}
      purpose="An effect gives a player tags and changes their attributes: while they hold a tool, carry too much, or are stunned."
      columns={COLUMNS}
    />
  );
}

export function EffectEditor({ id }: { id: string }) {
  const editor = useDefinition<Effect>("effects", id, {
    onSaved(effect) {
      toast(`Saved ${nameOf(effect)}.`);
      closePanel("effects");
    },
  });
  return (
    <EditorPanel editor={editor}>
      <DefinitionForm editor={editor} />
    </EditorPanel>
  );
}
