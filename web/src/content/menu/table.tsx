// The options that are rows of a menu, as a table of what goes in and what comes out.
import { ClipboardCopy, ClipboardPaste, Plus, Store } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { ask, Button, Card, Empty, Notice, plural, toast } from "../../ui/index.ts";
import { rule } from "../form/choices.ts";
import { messageOf, useFaults, useScope } from "../form/context.ts";
import { usePaging } from "../form/paging.tsx";
import { member, type Path, setAt } from "../model/json.ts";
import type { Option } from "../model/types.ts";
import { find, pack } from "../store.ts";
import { COLUMN_IDS, COLUMNS } from "./cells.ts";
import { Catalog } from "./goods.ts";
import { attempt, Unreadable } from "./numbers.ts";
import { CopyDialog, PasteDialog } from "./paste.tsx";
import { MenuRow } from "./row.tsx";
import {
  isInMenu,
  MENU_OPENER,
  type Menu,
  MenuEdit,
  OPTIONS_MAX,
  readRow,
  type Setting,
} from "./rows.ts";
import { writeSheet } from "./sheet.ts";
import type { UnreadCells } from "./unread.ts";
import "./menu.css";

interface MenuTableProps<T> {
  /** Of `value`, in what is being edited. */
  path: Path;
  value: T;
  onChange: (value: T) => void;
  unread: UnreadCells;
}

export function MenuTable<T extends Menu>({ path, value, onChange, unread }: MenuTableProps<T>) {
  const { interactable, rules } = useScope();
  const attributes = rules?.attributes ?? rule("attributes");
  const { items } = pack.value;
  const catalog = useMemo(() => new Catalog(items ?? [], attributes), [items, attributes]);
  const setting: Setting = { catalog, scope: interactable ? "object" : "player" };
  const options = Array.isArray(value.options) ? value.options : [];
  const indexes = [...options.keys()].filter((index) => isInMenu(options[index]));
  const saved = (interactable ? find("interactables", interactable.id) : pack.value.rules)?.options;
  const savedIds = useMemo(() => new Set(saved?.map(({ id }) => id)), [saved]);

  const optionsPath = [...path, "options"];
  const faults = useFaults(optionsPath);
  const { shown, tools, reveal } = usePaging({
    plural: "rows",
    indexes,
    textOf(index) {
      const option = options[index] as Option;
      const { verb, name, takes, gives } = readRow(option, value.vars ?? {}, setting);
      const names = [...takes, ...gives].flatMap((good) => [good.id, catalog.nameOf(good)]);
      return [option.id, verb, name, ...names].join(" ");
    },
    faulty: faults
      .map((fault) => Number(fault.path[optionsPath.length]))
      .find((index) => isInMenu(options[index])),
  });
  const [open, setOpen] = useState<number>();
  const table = useRef<HTMLTableElement>(null);

  /** Once the row has been drawn. */
  const focusOn = (index: number, selector: string) =>
    requestAnimationFrame(() =>
      table.current?.querySelector<HTMLElement>(`[data-index="${index}"] ${selector}`)?.focus(),
    );

  /** `change` gives the index of the row to go on with. */
  function rearrange(change: (edit: MenuEdit<T>) => number, selector = "input") {
    const edit = new MenuEdit(value, setting);
    const index = attempt(() => change(edit));
    if (index instanceof Unreadable) return toast(index.message, "danger");
    onChange(edit.finish());
    setOpen(undefined);
    reveal(index);
    focusOn(index, selector);
  }

  const addRow = () => rearrange((edit) => edit.add(edit.newId(), {}));

  function move(index: number, by: number) {
    const other = indexes[indexes.indexOf(index) + by] ?? index;
    rearrange((edit) => {
      [edit.options[index], edit.options[other]] = [options[other], options[index]];
      return other;
    }, `[data-move="${by}"]`);
  }

  function remove(index: number) {
    const edit = new MenuEdit(value, setting);
    edit.remove(index);
    unread.move(`${options[index]?.id}`);
    setOpen(undefined);
    onChange(edit.finish());
  }

  /** As in a sheet: Enter goes down the column, and from the last row makes another. */
  function goDown(index: number, column: string) {
    const next = indexes[indexes.indexOf(index) + 1];
    if (next === undefined) return addRow();
    if (!shown.includes(next)) reveal(next);
    focusOn(next, `[data-column="${column}"]`);
  }

  async function paste(text = "") {
    const pasted = await ask<T | undefined>((done) => (
      <PasteDialog {...{ text, setting, done }} menu={value} />
    ));
    if (!pasted) return;
    unread.clear();
    setOpen(undefined);
    onChange(pasted);
  }

  async function copy() {
    const text = writeSheet(value, setting);
    try {
      await navigator.clipboard.writeText(text);
      toast(`Copied ${plural(indexes.length, "row")}.`);
    } catch {
      // A page that is served without TLS has no clipboard.
      void ask<void>((done) => <CopyDialog text={text} done={done} />);
    }
  }

  function onPaste(event: ClipboardEvent) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/\t|\n./.test(text) || (event.target as Element).closest(".entry-body")) return;
    event.preventDefault();
    void paste(text);
  }

  const hasOpener = options.some((option) =>
    [member(option, "actions")].flat().some((action) => member(action, "type") === "show_menu"),
  );
  function addOpener() {
    const id = new MenuEdit(value, setting).newId(MENU_OPENER.id);
    setOpen(undefined);
    onChange(setAt(value, ["options"], [{ ...MENU_OPENER, id }, ...options]));
  }

  const error = messageOf(faults.filter((fault) => fault.path.length === optionsPath.length));
  const buttons = (
    <>
      <Button icon={Plus} disabled={options.length >= OPTIONS_MAX} onClick={addRow}>
        Add row
      </Button>
      <Button icon={ClipboardPaste} onClick={() => void paste()}>
        Paste from a sheet
      </Button>
    </>
  );
  if (indexes.length === 0)
    return (
      <div class="editor-body">
        <Empty
          icon={Store}
          title="The menu has no rows"
          text={
            interactable
              ? "A row takes some things from the player and gives others: an offer in a shop, or a recipe."
              : "These rows are every player’s own, wherever they are, such as what they craft by hand."
          }
        >
          {buttons}
        </Empty>
      </div>
    );

  return (
    <div class="editor-body">
      <Card class="menu-card">
        <div class="stack">
          {interactable && !hasOpener && (
            <Notice
              action={
                <Button small onClick={addOpener}>
                  Add “{MENU_OPENER.verb}”
                </Button>
              }
            >
              No option opens this menu, so your game must ask for it itself.
            </Notice>
          )}
          {error && <div class="field-error">{error}</div>}
          {tools}
          <div class="rows-scroll">
            <table ref={table} class="rows menu-rows" aria-label="Menu" onPaste={onPaste}>
              <thead>
                <tr>
                  <th class="rows-toggle">
                    <span class="visually-hidden">More</span>
                  </th>
                  {COLUMN_IDS.map((id) => (
                    <th key={id} data-heading={id}>
                      {COLUMNS[id].title}
                    </th>
                  ))}
                  <th class="menu-tools">
                    <span class="visually-hidden">Tools</span>
                  </th>
                </tr>
              </thead>
              {shown.map((index) => (
                <MenuRow
                  key={index}
                  {...{ index, setting, unread, onChange }}
                  menu={value}
                  path={[...optionsPath, index]}
                  number={indexes.indexOf(index) + 1}
                  isLast={index === indexes.at(-1)}
                  isSaved={savedIds.has(`${options[index]?.id}`)}
                  open={open === index}
                  onOpen={(opens) => setOpen(opens ? index : undefined)}
                  onEnter={(column) => goDown(index, column)}
                  onMove={(by) => move(index, by)}
                  onDuplicate={() => rearrange((edit) => edit.duplicate(index))}
                  onRemove={() => remove(index)}
                />
              ))}
            </table>
          </div>
          <div class="row wrap">
            {buttons}
            <Button icon={ClipboardCopy} onClick={copy}>
              Copy as a sheet
            </Button>
          </div>
          <p class="muted small">
            Write goods as <code>3 x scrap, 12 credits</code>, by name or id. With <b>At once</b>{" "}
            the player picks how many, up to that number, and the goods are for each. <b>Stock</b>{" "}
            is how many {interactable ? "each object" : "each player"} starts with.
          </p>
        </div>
      </Card>
    </div>
  );
}
