// A menu as a sheet, and what a pasted sheet would do to a menu.
import { equal } from "../model/json.ts";
import { schemaNamed } from "../model/schema.ts";
import type { Option } from "../model/types.ts";
import { COLUMN_IDS, COLUMNS, type ColumnId } from "./cells.ts";
import { columnName, joinCells } from "./clipboard.ts";
import { type Catalog, distinct, type Good, keyOf, readGoods, withCount } from "./goods.ts";
import { columnOf, ROLES, type Role, TIME_UNITS, unitOf } from "./headings.ts";
import { attempt, folded, readTime, Unreadable } from "./numbers.ts";
import {
  type Cells,
  isInMenu,
  type Menu,
  MenuEdit,
  OPTIONS_MAX,
  type Row,
  readRow,
  type Setting,
} from "./rows.ts";

export interface Sheet {
  /** Empty ones too, so that a cell is named by where it was. */
  lines: string[][];
  /** The index of the line of headings, if there is one. */
  headingLine?: number;
  roles: (Role | undefined)[];
  /** The plain rows that the sheet does not have are removed, and the others take its order. */
  replaces: boolean;
}

export interface Problem {
  /** "B3", or "Row 3". */
  where: string;
  message: string;
}

export interface Outcome {
  line: number;
  change: "added" | "changed" | "same";
  index: number;
}

export interface Plan<T> {
  menu: T;
  outcomes: (Outcome & { option: Option })[];
  removed: number;
  problems: Problem[];
}

interface Existing {
  index: number;
  option: Option;
  row: Row;
}

/** One line of the sheet, as far as it could be read. */
interface Line {
  number: number;
  id?: string;
  cells: Partial<Cells>;
}

/** In place of a column. It is also what a search for a column that is not there gives. */
const WHOLE_LINE = -1;
const ID = schemaNamed("id");
export const isBlank = (line: string[]) => line.every((cell) => cell.trim() === "");

function rowsOf(menu: Menu, setting: Setting): Existing[] {
  return (menu.options ?? []).flatMap((option, index) =>
    isInMenu(option) ? { index, option, row: readRow(option, menu.vars ?? {}, setting) } : [],
  );
}

export function writeSheet(menu: Menu, setting: Setting): string {
  const lines = rowsOf(menu, setting).map(({ option, row }) => [
    ...COLUMN_IDS.map((id) => COLUMNS[id].write(row, setting.catalog)),
    option.id,
  ]);
  return joinCells([[...COLUMN_IDS.map((id) => COLUMNS[id].title), ROLES.id], ...lines]);
}

function problemsOfColumns({ lines, headingLine, roles }: Sheet): Problem[] {
  return roles.flatMap((role, index): Problem[] => {
    const name = columnName(index);
    const where = headingLine === undefined ? `Column ${name}` : `${name}${headingLine + 1}`;
    if (role === undefined)
      return lines.some((line, at) => at !== headingLine && line[index]?.trim())
        ? [{ where, message: "Say what this column holds, or leave it out." }]
        : [];
    if (role === "count" && !["takes", "gives"].includes(`${roles[index - 1]}`))
      return [{ where, message: "A count must follow a column that takes or gives." }];
    if (["takes", "gives", "count", "ignored"].includes(role)) return [];
    const first = roles.findIndex(
      (other) => other && (columnOf(other) ?? other) === (columnOf(role) ?? role),
    );
    return first < index
      ? [{ where, message: `Column ${columnName(first)} holds the same. Leave one of them out.` }]
      : [];
  });
}

function readId(text: string): string | undefined {
  const id = text.trim();
  if (id && (!new RegExp(ID.pattern ?? "").test(id) || id.length > (ID.maxLength ?? 0)))
    throw new Unreadable(`An id has up to ${ID.maxLength} letters, digits, “_”, “-” and “.”.`);
  return id || undefined;
}

/** Reads one sheet against one menu. */
class Reading<T extends Menu> {
  readonly problems: Problem[] = [];
  readonly existing: Existing[];
  private readonly byId: Map<string, Existing>;
  private readonly catalog: Catalog;
  private readonly units;

  constructor(
    private readonly sheet: Sheet,
    menu: T,
    setting: Setting,
  ) {
    this.catalog = setting.catalog;
    this.existing = rowsOf(menu, setting);
    this.byId = new Map(this.existing.map((each) => [each.option.id, each]));
    const headings = sheet.lines[sheet.headingLine ?? -1] ?? [];
    this.units = headings.map((heading) => unitOf(heading, this.catalog));
  }

  /** Runs `work`, and puts what it cannot read down to one cell, or else to the line. */
  at(number: number, column: number, work: () => void): void {
    const error = attempt(work);
    if (!(error instanceof Unreadable)) return;
    const blamed = error.column ? this.columnHolding(error.column) : column;
    const where = blamed === WHOLE_LINE ? `Row ${number}` : `${columnName(blamed)}${number}`;
    this.problems.push({ where, message: error.message });
  }

  columnHolding(what: ColumnId | "id"): number {
    return this.sheet.roles.findIndex((role) => role && (columnOf(role) ?? role) === what);
  }

  read(texts: string[], number: number): Line | undefined {
    const line: Line = { number, cells: {} };
    const before = this.problems.length;
    const idColumn = this.columnHolding("id");
    this.at(number, idColumn, () => {
      line.id = readId(texts[idColumn] ?? "");
    });
    const row = this.byId.get(line.id ?? "")?.row;
    for (const [column, role] of this.sheet.roles.entries()) {
      const id = role && columnOf(role);
      if (!id) continue;
      const text = texts[column] ?? "";
      // What was copied from here stands as it is, even a param, which could not be typed.
      const isUnchanged = row && COLUMNS[id].write(row, this.catalog).trim() === text.trim();
      const isAlone = this.sheet.roles.filter((other) => other === role).length === 1;
      if (isUnchanged && isAlone && this.sheet.roles[column + 1] !== "count") continue;
      this.at(number, column, () => {
        if (text.includes("\t"))
          throw new Unreadable("A quote in this cell runs on into the next ones.");
        if (id === "takes" || id === "gives") {
          const goods = this.goodsAt(texts, number, column);
          line.cells[id] = distinct([...(line.cells[id] ?? []), ...goods], this.catalog);
        } else if (id === "time") line.cells.time = readTime(text, TIME_UNITS[role]);
        else Object.assign(line.cells, { [id]: COLUMNS[id].read(text, this.catalog) });
      });
    }
    return this.problems.length === before ? line : undefined;
  }

  private goodsAt(texts: string[], number: number, column: number): Good[] {
    let goods = readGoods(texts[column] ?? "", this.catalog, this.units[column]);
    if (this.sheet.roles[column + 1] === "count")
      this.at(number, column + 1, () => {
        goods = withCount(goods, texts[column + 1] ?? "", this.catalog);
      });
    return goods;
  }

  /** Finds the row that a line means: by its id, else by its verb and name, else by its goods too. */
  matcher(lines: Line[]): (line: Line) => Existing | undefined {
    const inSheet = <K extends ColumnId>(...ids: K[]) =>
      ids.filter((id) => this.columnHolding(id) >= 0);
    const [labels, sides] = [inSheet("verb", "name"), inSheet("takes", "gives")];
    const labelOf = (cells: Partial<Cells>) =>
      labels.map((id) => folded(cells[id] ?? "")).join("\t");
    const wholeOf = (cells: Partial<Cells>) =>
      [labelOf(cells), ...sides.map((id) => cells[id]?.map(keyOf).sort())].join("\t");

    const named = new Set(lines.map(({ id }) => id));
    const free = this.existing.filter(({ option }) => !named.has(option.id));
    const byLabel = groupBy(free, ({ row }) => labelOf(row));
    const byWhole = groupBy(free, ({ row }) => wholeOf(row));
    const linesByLabel = groupBy(
      lines.filter(({ id }) => !id),
      ({ cells }) => labelOf(cells),
    );

    return ({ id, cells }) => {
      if (id) return this.byId.get(id);
      const [only, second] = byLabel.get(labelOf(cells)) ?? [];
      const isOnly = only && !second && linesByLabel.get(labelOf(cells))?.length === 1;
      // A lone "Buy" that gives something else altogether is another row.
      if (isOnly && sharesGoods(only.row, cells, this.catalog)) return only;
      const [alike, another] = byWhole.get(wholeOf(cells)) ?? [];
      if (another)
        throw new Unreadable(
          "Several rows of the menu are like this. Tell them apart with an Id column.",
        );
      return alike;
    };
  }
}

function groupBy<T>(all: T[], keyOfEach: (each: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const each of all) {
    const key = keyOfEach(each);
    if (!groups.get(key)?.push(each)) groups.set(key, [each]);
  }
  return groups;
}

/** Whether both are about the same item: one that they give or, if they give none, one that they take. */
function sharesGoods(row: Row, cells: Partial<Cells>, catalog: Catalog): boolean {
  const subjects = ({ gives, takes }: Cells) =>
    [gives, takes]
      .map((goods, side) =>
        goods.filter((good) => !catalog.isCurrency(good)).map((good) => `${side} ${keyOf(good)}`),
      )
      .find((keys) => keys.length > 0) ?? [];
  const [own, theirs] = [subjects(row), subjects({ ...row, ...cells })];
  return own.length === 0 || own.some((key) => theirs.includes(key));
}

export function planPaste<T extends Menu>(sheet: Sheet, menu: T, setting: Setting): Plan<T> {
  const refused = (problems: Problem[]) => ({ menu, outcomes: [], removed: 0, problems });
  const filled = [...sheet.lines.entries()].filter(
    ([index, line]) => index !== sheet.headingLine && !isBlank(line),
  );
  if (filled.length > OPTIONS_MAX)
    return refused([{ where: "The sheet", message: `It has more than ${OPTIONS_MAX} rows.` }]);
  const columnProblems = problemsOfColumns(sheet);
  if (columnProblems.length > 0) return refused(columnProblems);

  const reading = new Reading(sheet, menu, setting);
  const lines = filled.flatMap(([index, texts]) => reading.read(texts, index + 1) ?? []);
  const rowFor = reading.matcher(lines);
  const keyIds = new Set(menu.options?.filter((each) => !isInMenu(each)).map(({ id }) => id));
  const claims = new Map<string, number>();
  const pairs: { line: Line; existing?: Existing }[] = [];
  for (const line of lines)
    reading.at(line.number, line.id ? reading.columnHolding("id") : WHOLE_LINE, () => {
      if (keyIds.has(line.id ?? ""))
        throw new Unreadable("An option that is not in the menu has this id.");
      const existing = rowFor(line);
      const id = existing?.option.id ?? line.id;
      if (id && claims.has(id))
        throw new Unreadable(`Row ${claims.get(id)} is the same row of the menu.`);
      if (id) claims.set(id, line.number);
      pairs.push({ line, existing });
    });

  const edit = new MenuEdit(menu, setting);
  for (const id of claims.keys()) edit.reserve(id);
  const dropped = reading.existing.filter(
    ({ option, row }) =>
      sheet.replaces && !claims.has(option.id) && Object.keys(row.rest).length === 0,
  );
  for (const { index } of dropped) edit.remove(index);

  const outcomes: Outcome[] = [];
  for (const { line, existing } of pairs)
    reading.at(line.number, WHOLE_LINE, () => {
      outcomes.push(existing ? change(edit, existing, line) : add(edit, line, setting.catalog));
    });
  const planned = outcomes.map((each) => ({ ...each, option: edit.options[each.index] as Option }));
  if (sheet.replaces) {
    const places = outcomes.map(({ index }) => index).sort((a, b) => a - b);
    for (const [rank, place] of places.entries()) edit.options[place] = planned[rank]?.option;
  }
  return {
    menu: edit.finish(),
    outcomes: planned,
    removed: dropped.length,
    problems: reading.problems,
  };
}

/** A price list may have no column for what is given, besides its name. */
function givenByName({ name = "", takes = [] }: Partial<Cells>, catalog: Catalog): Good[] {
  if (takes.length === 0) return [];
  const [thing, other] = catalog.named(name);
  if (thing?.kind === "item" && !other) return [{ ...thing, count: 1 }];
  throw new Unreadable("No column says what it gives, and its name is not that of one item.");
}

function add(edit: MenuEdit<Menu>, line: Line, catalog: Catalog): Outcome {
  const { takes = [] } = line.cells;
  const gives = line.cells.gives ?? givenByName(line.cells, catalog);
  const isMoney = (good: Good) => catalog.isCurrency(good);
  const goods = [...gives, ...takes];
  const subject = goods.find((good) => !isMoney(good)) ?? goods[0];
  if (!subject) throw new Unreadable("It neither takes nor gives anything.");
  // Where the sheet has no column for them, the words follow from the goods.
  const paid = takes.length === 0 ? "Take" : takes.every(isMoney) ? "Buy" : undefined;
  const cells = {
    verb: paid ?? (gives.length === 0 ? "Give" : gives.every(isMoney) ? "Sell" : "Make"),
    name: catalog.nameOf(subject),
    ...line.cells,
    gives,
  };
  const id = line.id ?? edit.newId(`${cells.verb} ${cells.name}`);
  return { line: line.number, change: "added", index: edit.add(id, cells) };
}

function change(edit: MenuEdit<Menu>, { index, option, row }: Existing, line: Line): Outcome {
  const { cells } = line;
  const isSame = COLUMN_IDS.every((id) => !(id in cells) || equal(cells[id], row[id]));
  if (!isSame && row.isOpaque && (cells.takes?.length || cells.gives?.length))
    throw new Unreadable(
      `“${option.id}” is not a plain exchange, so only its form can change that.`,
    );
  if (!isSame) edit.set(index, cells);
  return { line: line.number, change: isSame ? "same" : "changed", index };
}
