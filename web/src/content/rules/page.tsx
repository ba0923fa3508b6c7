import { Card, Loaded, Page } from "../../ui/index.ts";
import { EditorTabs, SaveButtons, Status } from "../editing/controls.tsx";
import { type Subject, useEditor } from "../editing/editor.ts";
import { FormContext } from "../form/context.ts";
import { FieldGrid } from "../form/object.tsx";
import { Value } from "../form/value.tsx";
import { MenuTable } from "../menu/table.tsx";
import { useUnreadCells } from "../menu/unread.ts";
import { setAt } from "../model/json.ts";
import { childSchema, packSchema, propertiesOf, schemaNamed } from "../model/schema.ts";
import type { Pack } from "../model/types.ts";
import { usePack } from "../store.ts";

type Settings = Pick<Pack, "rules" | "encumbrance">;

const SUBJECT: Subject<Settings> = {
  key: "rules",
  start: {},
  read: ({ rules, encumbrance }) => ({ rules, encumbrance }),
  patch: (value, base) => ({
    rules: value.rules ?? {},
    encumbrance: value.encumbrance ?? [],
    expect: { rules: base?.rules ?? null, encumbrance: base?.encumbrance ?? null },
  }),
  locate: ({ path }) => (/^(rules|encumbrance)\b/.test(path) ? path : undefined),
};

const OF_PLAYERS = ["attributes", "vars", "show", "player_interactable", "options"];
const OWN_CARDS = ["interactor", "sections", "stash_slots", "mail_slots", "stores", ...OF_PLAYERS];

export function RulesPage() {
  const resource = usePack("rules");
  if (resource.data) return <RulesEditor />;
  return (
    <Page title="Rules">
      <Loaded resource={resource}>{() => null}</Loaded>
    </Page>
  );
}

function RulesEditor() {
  const unread = useUnreadCells();
  const editor = useEditor({
    ...SUBJECT,
    check: ({ rules = {} }) => unread.faults(rules, ["rules"]),
  });
  const { draft, faults } = editor;
  const { rules = {}, encumbrance } = draft.value;
  const schema = schemaNamed("rules");
  const editAt =
    (...path: string[]) =>
    (value: unknown) =>
      draft.edit(setAt(draft.value, path, value));
  const allBut = (...keys: string[]) =>
    propertiesOf(schema).flatMap(([key]) => (keys.includes(key) ? [] : key));
  const part = (omit: string[]) => (
    <FieldGrid
      schema={schema}
      path={["rules"]}
      value={rules}
      onChange={editAt("rules")}
      omit={omit}
    />
  );
  const context = { faults, scope: { rules } };
  const menu = (
    <FormContext.Provider value={context}>
      <MenuTable path={["rules"]} value={rules} onChange={editAt("rules")} unread={unread} />
    </FormContext.Provider>
  );

  return (
    <Page
      flush
      title="Rules"
      status={<Status editor={editor} />}
      actions={<SaveButtons editor={unread.boundTo(editor)} />}
    >
      <div class="editor-page">
        <EditorTabs editor={editor} menu={menu}>
          <FormContext.Provider value={context}>
            <div class="editor-body">
              <Card title="Checks and timing" class="form-column">
                {part(OWN_CARDS)}
              </Card>
              <Card title="Finding and reaching things" class="form-column">
                <FieldGrid
                  schema={schemaNamed("interactor")}
                  path={["rules", "interactor"]}
                  value={rules.interactor ?? {}}
                  onChange={editAt("rules", "interactor")}
                />
              </Card>
              <Card title="Inventory" class="form-column">
                <div class="stack">
                  {part(allBut("sections", "stash_slots"))}
                  <Value
                    schema={childSchema(packSchema, {}, "encumbrance")}
                    path={["encumbrance"]}
                    label="Encumbrance"
                    value={encumbrance}
                    onChange={editAt("encumbrance")}
                  />
                </div>
              </Card>
              <Card title="Stores and mail" class="form-column">
                {part(allBut("mail_slots", "stores"))}
              </Card>
              <Card title="Players" class="form-column">
                {part(allBut(...OF_PLAYERS))}
              </Card>
            </div>
          </FormContext.Provider>
        </EditorTabs>
      </div>
    </Page>
  );
}
