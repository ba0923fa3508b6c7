// Text in a cell that could not be read is in no draft. It stays on show, and holds up the save.
import { useState } from "preact/hooks";
import type { Fault } from "../form/context.ts";
import { member, type Path } from "../model/json.ts";
import { COLUMNS, type ColumnId } from "./cells.ts";
import type { Menu } from "./rows.ts";

export interface UnreadCell {
  option: string;
  column: ColumnId;
  text: string;
  message: string;
}

export interface UnreadCells {
  at: (option: string, column: ColumnId) => UnreadCell | undefined;
  /** With no `unread`, the cell is as the draft has it again. */
  set: (option: string, column: ColumnId, unread?: Pick<UnreadCell, "text" | "message">) => void;
  /** Follows a change of an option's id, or with no `to` forgets the option. */
  move: (from: string, to?: string) => void;
  clear: () => void;
  /** The editor, with a Discard that clears these too. */
  boundTo: <E extends { discard: () => void }>(editor: E) => E;
  /** `path` leads to `menu`. */
  faults: (menu: Menu, path: Path) => Fault[];
}

export function useUnreadCells(): UnreadCells {
  const [all, setAll] = useState<UnreadCell[]>([]);
  const isAt = (option: string, column: ColumnId) => (cell: UnreadCell) =>
    cell.option === option && cell.column === column;
  return {
    at: (option, column) => all.find(isAt(option, column)),
    set: (option, column, unread) =>
      setAll((last) => [
        ...last.filter((cell) => !isAt(option, column)(cell)),
        ...(unread ? [{ option, column, ...unread }] : []),
      ]),
    move: (from, to) =>
      setAll((last) =>
        last.flatMap((cell) => (cell.option !== from ? cell : to ? { ...cell, option: to } : [])),
      ),
    clear: () => setAll([]),
    boundTo: (editor) => ({
      ...editor,
      discard() {
        setAll([]);
        editor.discard();
      },
    }),
    faults: (menu, path) =>
      all.flatMap(({ option, column, message }) => {
        const index = menu.options?.findIndex((each) => member(each, "id") === option) ?? -1;
        const fault = `In the menu, under ${COLUMNS[column].title}: ${message}`;
        return index < 0 ? [] : { path: [...path, "options", index], message: fault };
      }),
  };
}
