// The table's columns: how each cell is written, and read again.
import { schemaNamed } from "../model/schema.ts";
import { type Catalog, readGoods, writeGoods } from "./goods.ts";
import { folded, readNumber, readTime, Unreadable, writeTime } from "./numbers.ts";
import type { Cells } from "./rows.ts";

export type ColumnId = keyof Cells;

interface Column<K extends ColumnId> {
  title: string;
  /** What an empty cell means. */
  empty: string;
  write: (cells: Cells, catalog: Catalog) => string;
  read: (text: string, catalog: Catalog) => Cells[K];
}

const LABEL_LENGTH_MAX = schemaNamed("label").maxLength ?? 0;
const DASH = /^(|-|–|—)$/;
const ENDLESS = /^(any|unlimited|infinite|∞)$/;

function readLabel(text: string): string {
  if (text.length > LABEL_LENGTH_MAX)
    throw new Unreadable(`It can have at most ${LABEL_LENGTH_MAX} characters.`);
  return text.replace(/\s+/g, " ").trim();
}

function readAtOnce(text: string): number {
  if (DASH.test(text)) return 1;
  if (ENDLESS.test(text)) return Number.POSITIVE_INFINITY;
  const most = readNumber(text, { whole: true });
  if (most === 0) throw new Unreadable("Give a number from 1, or “any”.");
  return most;
}

function readStock(text: string): number | undefined {
  return DASH.test(text) || ENDLESS.test(text) ? undefined : readNumber(text, { whole: true });
}

export const COLUMNS: { [K in ColumnId]: Column<K> } = {
  verb: { title: "Verb", empty: "", write: ({ verb }) => verb, read: readLabel },
  name: { title: "Name", empty: "", write: ({ name }) => name, read: readLabel },
  takes: {
    title: "Takes",
    empty: "Nothing",
    write: ({ takes }, catalog) => writeGoods(takes, catalog),
    read: readGoods,
  },
  gives: {
    title: "Gives",
    empty: "Nothing",
    write: ({ gives }, catalog) => writeGoods(gives, catalog),
    read: readGoods,
  },
  time: {
    title: "Time",
    empty: "0 s",
    write: ({ time }) => (typeof time === "number" ? writeTime(time) : `${time}`),
    read: (text) => readTime(text, 1000),
  },
  atOnce: {
    title: "At once",
    empty: "1",
    write: ({ atOnce }) =>
      atOnce === 1 ? "" : atOnce === Number.POSITIVE_INFINITY ? "any" : `${atOnce}`,
    read: (text) => readAtOnce(folded(text)),
  },
  stock: {
    title: "Stock",
    empty: "∞",
    write: ({ stock }) => `${stock ?? ""}`,
    read: (text) => readStock(folded(text)),
  },
};

export const COLUMN_IDS = Object.keys(COLUMNS) as ColumnId[];
