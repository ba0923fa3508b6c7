// One row of a menu. What does not fit in a cell is said under it, and edited in the option's form.
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Copy, Trash2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Badge, IconButton, TextInput, useUniqueId } from "../../ui/index.ts";
import { messageOf, useFaults } from "../form/context.ts";
import { FieldGrid } from "../form/object.tsx";
import { clause, summarize } from "../form/summary.ts";
import { type Path, setAt } from "../model/json.ts";
import { childSchema, schemaNamed } from "../model/schema.ts";
import type { Fields, Option } from "../model/types.ts";
import { COLUMN_IDS, COLUMNS, type ColumnId } from "./cells.ts";
import { attempt, Unreadable } from "./numbers.ts";
import { idFor, type Menu, MenuEdit, readRow, type Setting } from "./rows.ts";
import type { UnreadCells } from "./unread.ts";

const OPTION = schemaNamed("option");

interface MenuRowProps<T> {
  menu: T;
  index: number;
  path: Path;
  /** Among the menu's rows, from 1. */
  number: number;
  isLast: boolean;
  /** Games may know it by its id, which then no longer follows its words. */
  isSaved: boolean;
  open: boolean;
  setting: Setting;
  unread: UnreadCells;
  onChange: (menu: T) => void;
  onOpen: (open: boolean) => void;
  onEnter: (column: ColumnId) => void;
  onMove: (by: number) => void;
  onDuplicate: () => void;
  onRemove: () => void;
}

const wordsOf = ({ verb = "", name = "" }: Option) => `${verb} ${name}`;

function describeRest({ actions, ...fields }: Fields): string {
  const list = childSchema(OPTION, {}, "actions");
  const deeds = Array.isArray(actions) ? actions.map((action) => clause(list, action)) : [];
  return [...deeds, summarize(OPTION, fields)].filter(Boolean).join(" · ");
}

export function MenuRow<T extends Menu>(props: MenuRowProps<T>) {
  const { menu, index, path, number, open, setting, unread, onChange, onOpen } = props;
  const option = menu.options?.[index] as Option;
  const row = readRow(option, menu.vars ?? {}, setting);
  const faults = useFaults(path);
  const isFaultInside = faults.some((fault) => fault.path.length > path.length);
  useEffect(() => {
    if (isFaultInside) onOpen(true);
  }, [isFaultInside]);

  // Each keystroke is applied to the menu as it was before the first, or else retyping a name
  // would lose what its action has besides.
  const typing = useRef<{ before: T; after: T }>();
  const [typed, setTyped] = useState<{ column: ColumnId; text: string }>();
  const start = () => (typing.current?.after === menu ? typing.current.before : menu);

  function withCell(before: T, column: ColumnId, text: string): T {
    const edit = new MenuEdit(before, setting);
    const old = before.options?.[index] as Option;
    const cells = { [column]: COLUMNS[column].read(text, setting.catalog) };
    const stem = (id: string) => id.replace(/_\d+$/, "");
    const follows = !props.isSaved && stem(old.id) === stem(idFor(wordsOf(old)));
    const words = wordsOf({ ...old, ...cells });
    const isRenamed = follows && idFor(words) !== idFor(wordsOf(old));
    edit.set(index, cells, isRenamed ? { ...old, id: edit.newId(words) } : old);
    return edit.finish();
  }

  function show(before: T, after: T) {
    typing.current = { before, after };
    const id = after.options?.[index]?.id;
    if (id !== option.id) unread.move(option.id, id);
    onChange(after);
  }

  function type(column: ColumnId, text: string) {
    const before = start();
    const after = attempt(() => withCell(before, column, text));
    const isUnread = after instanceof Unreadable;
    setTyped({ column, text });
    unread.set(option.id, column, isUnread ? { text, message: after.message } : undefined);
    show(before, isUnread ? before : after);
  }

  function onKeyDown(event: KeyboardEvent, column: ColumnId) {
    if (event.key === "Enter" && !unread.at(option.id, column)) props.onEnter(column);
    else if (event.key === "Enter") setTyped(undefined);
    else if (event.key === "Escape") {
      unread.set(option.id, column);
      setTyped(undefined);
      show(start(), start());
    }
  }

  const noteId = useUniqueId();
  // Half a word is no mistake until the cell is left.
  const mistakes = COLUMN_IDS.flatMap(
    (id) => (typed?.column !== id && unread.at(option.id, id)) || [],
  );
  const cell = (column: ColumnId) => {
    const isWrong = mistakes.some((mistake) => mistake.column === column);
    const text = unread.at(option.id, column)?.text ?? COLUMNS[column].write(row, setting.catalog);
    return (
      <td key={column}>
        <TextInput
          data-column={column}
          aria-label={`Row ${number} ${COLUMNS[column].title.toLowerCase()}`}
          aria-invalid={isWrong}
          aria-describedby={isWrong ? noteId : undefined}
          spellcheck={false}
          title={text}
          placeholder={column === "verb" ? option.id : COLUMNS[column].empty}
          value={typed?.column === column ? typed.text : text}
          onChange={(changed) => type(column, changed)}
          onKeyDown={(event) => onKeyDown(event, column)}
          onBlur={() => {
            typing.current = undefined;
            setTyped(undefined);
          }}
        />
      </td>
    );
  };

  const rest = describeRest(row.rest);
  const error =
    mistakes.map(({ column, message }) => `${COLUMNS[column].title}: ${message}`).join(" ") ||
    messageOf(faults.filter((fault) => !open || fault.path.length === path.length));
  const also = !row.isOpaque && !open && rest;
  return (
    <tbody data-index={index}>
      <tr>
        <td>
          <IconButton
            small
            icon={open ? ChevronDown : ChevronRight}
            label={`More of row ${number}`}
            aria-expanded={open}
            onClick={() => onOpen(!open)}
          />
        </td>
        {cell("verb")}
        {cell("name")}
        {row.isOpaque && !typed?.column.match(/takes|gives/) ? (
          <td colSpan={5}>
            <div class="row" title={rest}>
              <Badge>Not a plain exchange</Badge>
              <span class="muted small truncate">{rest}</span>
            </div>
          </td>
        ) : (
          COLUMN_IDS.slice(2).map(cell)
        )}
        <td>
          <div class="entry-tools">
            <IconButton
              small
              icon={ArrowUp}
              data-move="-1"
              label={`Move row ${number} up`}
              disabled={number === 1}
              onClick={() => props.onMove(-1)}
            />
            <IconButton
              small
              icon={ArrowDown}
              data-move="1"
              label={`Move row ${number} down`}
              disabled={props.isLast}
              onClick={() => props.onMove(1)}
            />
            <IconButton
              small
              icon={Copy}
              label={`Duplicate row ${number}`}
              onClick={props.onDuplicate}
            />
            <IconButton
              small
              icon={Trash2}
              label={`Remove row ${number}`}
              onClick={props.onRemove}
            />
          </div>
        </td>
      </tr>
      {(open || also || error) && (
        <tr>
          <td />
          <td colSpan={8} class="rows-more">
            {error && (
              <div id={noteId} class="field-error">
                {error}
              </div>
            )}
            {also && (
              <div class="muted small truncate" title={also}>
                Also: {also}
              </div>
            )}
            {open && (
              <fieldset class="entry-body compact" aria-label={`Row ${number}`}>
                <FieldGrid
                  schema={OPTION}
                  path={path}
                  value={option as unknown as Fields}
                  onChange={(changed) => onChange(setAt(menu, ["options", index], changed))}
                  omit={["input", "verb", "name"]}
                />
              </fieldset>
            )}
          </td>
        </tr>
      )}
    </tbody>
  );
}
