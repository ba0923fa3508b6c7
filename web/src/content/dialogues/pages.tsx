import { MessagesSquare, RotateCcw } from "lucide-preact";
import { useState } from "preact/hooks";
import { Badge, Card, type Column, IconButton, Notice } from "../../ui/index.ts";
import { DefinitionForm } from "../editing/controls.tsx";
import { useDefinition } from "../editing/definition.ts";
import { EditorPage } from "../editing/frames.tsx";
import { ListPage, numberColumn } from "../editing/list-page.tsx";
import type { Dialogue } from "../model/types.ts";
import { keepNodesApart, renameFollower } from "./links.ts";
import "./dialogues.css";

const START = {
  nodes: [{ id: "greet", text: "Hello.", choices: [{ id: "bye", text: "Goodbye." }] }],
};

function firstNode({ start, nodes }: Dialogue) {
  return nodes?.find((node) => node.id === start) ?? nodes?.[0];
}

const COLUMNS: Column<Dialogue>[] = [
  {
    id: "opening",
    header: "Opens with",
    width: 420,
    cell: (dialogue) => firstNode(dialogue)?.text,
  },
  numberColumn("nodes", "Nodes", 90, (dialogue) => dialogue.nodes?.length),
];

export function DialogueList() {
  return (
    <ListPage
      collection="dialogues"
      icon={MessagesSquare}
      purpose="A dialogue is a conversation whose choices can check and trade items. An interactable's option opens it."
      columns={COLUMNS}
    />
  );
}

export function DialogueEditor({ id }: { id: string }) {
  const editor = useDefinition<Dialogue>("dialogues", id, {
    start: START,
    beforeMerge: keepNodesApart,
  });
  const [followRenames] = useState(renameFollower);
  const edit = (value: Dialogue) => editor.edit(followRenames(editor.draft.value, value));
  const dialogue = editor.draft.value;
  return (
    <EditorPage editor={editor}>
      <div class="editor-body">
        <div class="with-aside">
          <Card>
            <DefinitionForm editor={{ ...editor, edit }} scope={{ dialogue }} />
          </Card>
          <ReadThrough dialogue={dialogue} />
        </div>
      </div>
    </EditorPage>
  );
}

/** Steps through the draft as a player would, with every choice offered. */
function ReadThrough({ dialogue }: { dialogue: Dialogue }) {
  const [last, setLast] = useState<{ next?: string }>();
  const node = last ? dialogue.nodes?.find(({ id }) => id === last.next) : firstNode(dialogue);
  return (
    <Card
      title="Read it through"
      actions={
        <IconButton
          icon={RotateCcw}
          label="Start again"
          disabled={!last}
          onClick={() => setLast(undefined)}
        />
      }
    >
      <div class="stack tight" aria-live="polite">
        {node && <p class="speech">{node.text}</p>}
        {node?.choices?.map((choice) => (
          <button
            key={choice.id}
            type="button"
            class="reply"
            onClick={() => setLast({ next: choice.next })}
          >
            <span class="grow">{choice.text}</span>
            {choice.visible && <Badge tone="violet">conditional</Badge>}
          </button>
        ))}
        {!node &&
          (last?.next ? (
            <Notice tone="warning">There is no node “{last.next}”.</Notice>
          ) : (
            <p class="muted">The dialogue ends.</p>
          ))}
      </div>
    </Card>
  );
}
