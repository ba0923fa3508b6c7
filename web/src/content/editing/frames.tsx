// The two places where a definition is edited: a panel over its list, or a page of its own.
import { SearchX } from "lucide-preact";
import type { ComponentChildren, ComponentType } from "preact";
import { address, currentQuery, href, navigate, type Params } from "../../shell/router.ts";
import { Dialog, Empty, humanize, LinkButton, Loaded, Page } from "../../ui/index.ts";
import { singular } from "../model/schema.ts";
import type { Collection, Definition } from "../model/types.ts";
import { find, usePack } from "../store.ts";
import { DefinitionActions, EditorTabs, SaveButtons, Status } from "./controls.tsx";
import { type DefinitionEditor, NEW } from "./definition.ts";
import type { Direction } from "./undo.tsx";

interface FrameProps<T extends Definition> {
  editor: DefinitionEditor<T>;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** Back to the list, with its search and sort as they were. */
export function closePanel(collection: Collection): void {
  navigate(href([collection], { ...currentQuery(), tab: null, copy: null }));
}

export function EditorPanel<T extends Definition>({ editor, actions, children }: FrameProps<T>) {
  return (
    <Dialog
      size="side"
      title={editor.title}
      onClose={() => closePanel(editor.collection)}
      actions={
        <>
          <Status editor={editor} />
          <DefinitionActions editor={editor} />
        </>
      }
      footer={
        <>
          <div class="row editor-actions">{actions}</div>
          <SaveButtons editor={editor} />
        </>
      }
    >
      <div class="stack editor-panel">
        <EditorTabs editor={editor}>{children}</EditorTabs>
      </div>
    </Dialog>
  );
}

export function EditorPage<T extends Definition>({
  editor,
  actions,
  label,
  menu,
  onTravel,
  class: extra = "",
  children,
}: FrameProps<T> & {
  label?: string;
  menu?: ComponentChildren;
  class?: string;
  onTravel?: (direction: Direction) => void;
}) {
  const { collection } = editor;
  return (
    <Page
      flush
      title={editor.title}
      parent={{ label: humanize(collection), href: href([collection]) }}
      status={<Status editor={editor} />}
      actions={
        <>
          <DefinitionActions editor={editor} />
          {actions}
          <SaveButtons editor={editor} onTravel={onTravel} />
        </>
      }
    >
      <div class={`editor-page ${extra}`}>
        <EditorTabs editor={editor} label={label} menu={menu}>
          {children}
        </EditorTabs>
      </div>
    </Page>
  );
}

export interface Parts {
  List: ComponentType;
  Editor: ComponentType<{ id: string }>;
  /** The editor is a panel, and the list stays under it. */
  overList?: boolean;
}

/** The page for "/COLLECTION/:id?". */
export function collectionPage(collection: Collection, { List, Editor, overList }: Parts) {
  return function CollectionPage({ params: { id } }: { params: Params }) {
    const resource = usePack(address.value.path);
    const { copy, template } = currentQuery();
    const known = id === undefined || id === NEW || find(collection, id) !== undefined;
    if (!resource.data || (!known && resource.loading))
      return (
        <Page title={humanize(collection)}>
          <Loaded resource={{ ...resource, data: undefined }}>{() => null}</Loaded>
        </Page>
      );
    if (!known)
      return (
        <Page title="Not found">
          <Empty icon={SearchX} title={`There is no ${singular(collection)} “${id}”`}>
            <LinkButton href={href([collection])}>See all {collection}</LinkButton>
          </Empty>
        </Page>
      );
    return (
      <>
        {(id === undefined || overList) && <List />}
        {id !== undefined && <Editor key={[id, copy, template].join("/")} id={id} />}
      </>
    );
  };
}
