// What each column of a pasted sheet holds.
import { COLUMN_IDS, COLUMNS, type ColumnId } from "./cells.ts";
import { type Catalog, readGoods, type Thing } from "./goods.ts";
import { attempt, folded, Unreadable, unitNamed } from "./numbers.ts";

export const ROLES = {
  verb: COLUMNS.verb.title,
  name: COLUMNS.name.title,
  takes: COLUMNS.takes.title,
  gives: COLUMNS.gives.title,
  count: "Count of the column before",
  time: COLUMNS.time.title,
  seconds: "Time in seconds",
  milliseconds: "Time in milliseconds",
  minutes: "Time in minutes",
  atOnce: COLUMNS.atOnce.title,
  stock: COLUMNS.stock.title,
  id: "Id",
  ignored: "Leave it out",
};
export type Role = keyof typeof ROLES;

export const TIME_UNITS: Partial<Record<Role, number>> = {
  milliseconds: 1,
  seconds: 1000,
  minutes: 60_000,
};

export const columnOf = (role: Role) =>
  role in TIME_UNITS ? "time" : COLUMN_IDS.find((id) => id === role);

const PRICE = /^(price|cost)s?$/;
const HEADINGS: [ColumnId | "id", RegExp][] = [
  ["verb", /^(verb|action)$/],
  ["name", /^(name|label|title|recipe|offer)$/],
  ["takes", /^(takes?|prices?|costs?|in|inputs?|ingredients?|materials?|needs|requires)$/],
  ["gives", /^(gives?|items?|out|outputs?|results?|products?|makes|rewards?|yields?)$/],
  ["time", /^((craft(ing)? )?time|duration|hold)$/],
  ["atOnce", /^((how many|most|max) at once|at once|max|batch)$/],
  ["stock", /^((in )?stock|supply)$/],
  ["id", /^id$/],
];

/** "Price (credits)" as its name and its unit. "Ingredient 2" is an ingredient like the first. */
function partsOf(heading: string): [name: string, unit: string] {
  const text = folded(heading.replaceAll("_", " "));
  const [, name = text, inBrackets, after] = /^(.*?) ?(?:\((.*)\)|\d+| (ms|s))$/.exec(text) ?? [];
  return [name, inBrackets ?? after ?? ""];
}

function roleOf(heading: string): Role | undefined {
  const [name, unit] = partsOf(heading);
  const role = HEADINGS.find(([, names]) => names.test(name))?.[0];
  const unitMs = role === "time" ? unitNamed(unit) : name.length > 1 ? unitNamed(name) : undefined;
  if (role && role !== "time") return role;
  return (Object.keys(TIME_UNITS) as Role[]).find((each) => TIME_UNITS[each] === unitMs) ?? role;
}

/** One cell may look like a heading by chance, such as a row called "Stock". */
export function looksLikeHeadings(line: string[]): boolean {
  const filled = line.filter((cell) => cell.trim());
  const known = filled.filter(roleOf).length;
  return known > 1 || (known > 0 && known >= filled.length / 2 && !/\d/.test(filled.join("")));
}

/** Enough to tell which columns hold goods. */
const LINES_SAMPLED = 20;

/**
 * With no headings the columns are in the table's order, though the verb may be left out.
 * Which of those it is shows in where the goods end. If it is neither, a person must say.
 */
export function rolesWithoutHeadings(lines: string[][], catalog: Catalog): Role[] {
  function hasGoods(cell: string): boolean {
    const goods = attempt(() => readGoods(cell, catalog));
    return !(goods instanceof Unreadable) && goods.length > 0;
  }
  const all: Role[] = [...COLUMN_IDS, "id"];
  const gives = all.indexOf("gives");
  const ends = lines
    .slice(0, LINES_SAMPLED)
    .map((line) => line.slice(0, gives + 2).findLastIndex(hasGoods));
  const missing = gives - Math.max(...ends);
  return missing === 0 || missing === 1 ? all.slice(missing) : [];
}

/** Undefined where a person must say. */
export function roleOfHeading(headings: string[], index: number): Role | undefined {
  const heading = headings[index] ?? "";
  const before = roleOf(headings[index - 1] ?? "");
  const isCount = /^(qty|quantity|count|amount)$/.test(partsOf(heading)[0]);
  // After an item for sale, a quantity might as well be its stock.
  if (
    isCount &&
    /^(ingredient|material|input|output|result)/.test(folded(headings[index - 1] ?? ""))
  )
    return before && "count";
  return roleOf(heading);
}

/** What a cell that is only a number counts: what the heading names, or as a price the one currency. */
export function unitOf(heading: string, catalog: Catalog): Thing | undefined {
  const [name] = partsOf(heading);
  const unit = /\((.*)\)/.exec(heading)?.[1];
  const things =
    unit !== undefined
      ? catalog.named(unit)
      : PRICE.test(name)
        ? catalog.currencies
        : roleOf(heading)
          ? []
          : catalog.named(heading);
  return things.length === 1 ? things[0] : undefined;
}
