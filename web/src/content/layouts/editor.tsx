import { Play } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { can } from "../../access/session.ts";
import { currentQuery, setQuery } from "../../shell/router.ts";
import { Button, toast } from "../../ui/index.ts";
import { useDefinition } from "../editing/definition.ts";
import { EditorPage } from "../editing/frames.tsx";
import type { Fault } from "../form/context.ts";
import type { Layout } from "../model/types.ts";
import { Canvas } from "./canvas/canvas.tsx";
import { Inspector } from "./inspector.tsx";
import { rememberLayout } from "./links.ts";
import { LeftPane } from "./palette.tsx";
import { playUrl } from "./play.ts";
import { reviewLayout } from "./review.tsx";
import { StatusBar, Toolbar } from "./toolbar.tsx";
import { Workspace } from "./workspace.ts";
import "./layouts.css";

const START: Partial<Layout> = {
  name: "Level",
  on_demand: true,
  spawns: [{ id: "start", pos: [0, 0, -3] }],
};

/** A first save opens the layout again, at its own address. The view goes on from this one's. */
let newLayout: Workspace | undefined;

export function LayoutEditor({ id }: { id: string }) {
  const editor = useDefinition<Layout>("layouts", id, {
    start: START,
    verify: (value, base): Promise<Fault[]> => workspace.typedIds.check(value, base),
    review: reviewLayout,
  });
  const { draft, isNew } = editor;
  const [workspace] = useState(() => open(new Workspace(draft), id));
  useEffect(() => {
    newLayout = isNew ? workspace : undefined;
  }, []);

  useEffect(() => {
    if (!isNew) rememberLayout(id);
  }, [id, isNew]);

  const [only, ...others] = workspace.selected.value;
  const linked = only?.kind === "objects" && others.length === 0 ? only.placed.id : undefined;
  useEffect(() => setQuery({ select: linked, item: null, interactable: null }), [linked]);

  const faulty = editor.faults.map(({ path }) => path.slice(0, 2).join(":"));
  useEffect(() => {
    const fresh = faulty.find((key) => !workspace.faulty.value.includes(key));
    workspace.faulty.value = faulty;
    if (fresh) workspace.selection.value = [fresh];
  }, [faulty.join()]);

  async function play() {
    if ((isNew || draft.dirty) && !(await editor.save())) return;
    const url = playUrl(draft.value.id, workspace.things.value, only);
    if (!window.open(url, "latch-playground"))
      toast("The browser kept the playground from opening.", "info", {
        label: "Open it",
        href: url,
      });
  }

  const actions = can("designer") && (
    <Button
      icon={Play}
      title="Saves, and opens the playground beside what is selected"
      onClick={play}
    >
      Play here
    </Button>
  );
  return (
    <EditorPage
      editor={editor}
      label="Map"
      actions={actions}
      onTravel={(direction) => workspace.travel(direction)}
    >
      <div class="layout-editor">
        <LeftPane workspace={workspace} />
        <div class="layout-middle">
          <Toolbar workspace={workspace} />
          <Canvas workspace={workspace} />
          <StatusBar workspace={workspace} />
        </div>
        <Inspector workspace={workspace} editor={editor} />
      </div>
    </EditorPage>
  );
}

/** Does what the address asks: selects an object, or gets ready to place one. */
function open(workspace: Workspace, id: string): Workspace {
  if (newLayout?.draft.base?.id === id) {
    workspace.camera.value = newLayout.camera.value;
    workspace.selection.value = newLayout.selection.value;
    workspace.snapM.value = newLayout.snapM.value;
    return workspace;
  }
  const { select, item, interactable } = currentQuery();
  workspace.select(
    workspace.things.value.filter(({ kind, placed }) => kind === "objects" && placed.id === select),
  );
  if (item || interactable) workspace.pickUp(item ? { item } : { interactable });
  return workspace;
}
