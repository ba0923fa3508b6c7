// What a row takes or gives, as text: "3 × Scrap, 12 credits".
// A name may hold digits, commas or a plus, so every way to read a cell is tried, and exactly one must work.
import { equal, member } from "../model/json.ts";
import { schemaNamed } from "../model/schema.ts";
import { type Fields, type Item, nameOf } from "../model/types.ts";
import { attempt, folded, readNumber, Unreadable, writeNumber } from "./numbers.ts";

export interface Thing {
  kind: "item" | "attribute";
  id: string;
}

export interface Good extends Thing {
  count: number;
}

const CELL_LENGTH_MAX = 2000;
/** How many separators one name may hold, and one more. */
const PIECES_MAX = 4;
const COUNT_MAX = schemaNamed("count_value").maximum ?? Number.POSITIVE_INFINITY;
/** A comma between digits belongs to a number. */
const SEPARATOR = /([;+\n]|(?<!\d),|,(?!\d))/;
const NOTHING = /^(|-|–|—|0|free|none|nothing)$/;
const BARE_NUMBER = /^[$€£¥]? ?([\d.,'’ ]*\d) ?[$€£¥]?$/;

/** The spelling that means only this, whatever else is called what. */
export const keyOf = ({ kind, id }: Thing) => `${kind}:${id}`;

/** The game's items and attributes, by all that they may be called. */
export class Catalog {
  private readonly byName = new Map<string, Thing[]>();
  private readonly byKey = new Map<string, Thing & { name: string }>();

  constructor(
    items: Item[],
    private readonly attributes: Fields,
  ) {
    for (const item of items) this.add({ kind: "item", id: item.id }, nameOf(item), item.archived);
    for (const id of Object.keys(attributes)) this.add({ kind: "attribute", id }, id);
  }

  private add(thing: Thing, name: string, archived = false): void {
    this.byKey.set(keyOf(thing), { ...thing, name });
    if (archived) return;
    for (const word of new Set([thing.id, name].map(folded)))
      this.byName.set(word, [...(this.byName.get(word) ?? []), thing]);
  }

  named(text: string): Thing[] {
    const exact = this.byKey.get(text.trim());
    return exact ? [{ kind: exact.kind, id: exact.id }] : (this.byName.get(folded(text)) ?? []);
  }

  nameOf(thing: Thing): string {
    return this.byKey.get(keyOf(thing))?.name ?? thing.id;
  }

  isCurrency({ kind, id }: Thing): boolean {
    return kind === "attribute" && member(member(this.attributes, id), "ledger") === true;
  }

  get currencies(): Thing[] {
    return [...this.byKey.values()].filter((thing) => this.isCurrency(thing));
  }

  /** What a slip of the hand, or a plural, may have meant. */
  nearest(text: string): string | undefined {
    const word = folded(text);
    if (word.length < 3) return undefined;
    const stems = [word.slice(0, -1), word.slice(0, -2), `${word}s`];
    const near =
      stems.find((stem) => this.byName.has(stem)) ??
      [...this.byName.keys()].find((name) => name.includes(word));
    const [thing] = this.named(near ?? "");
    return thing && this.nameOf(thing);
  }
}

/** Each way to cut a term into a count and a name. */
function* cutsOf(term: string): Generator<[count: string, name: string]> {
  yield ["1", term];
  for (const { 0: gap, index } of term.matchAll(/ ?[×*] ?| x ?|(?<=\d)x ?|:? \(?|:/gi)) {
    const [before, after] = [term.slice(0, index), term.slice(index + gap.length)];
    if (/^[\d.,'’ ]+$/.test(before)) {
      yield [before, after];
      // The "x" may be the start of the name.
      if (/^ x/i.test(gap)) yield [before, term.slice(index + 1)];
    }
    const count = gap.endsWith("(") ? after.replace(/\)$/, "") : after;
    if (/^[\d.,'’ ]+$/.test(count)) yield [count, before];
  }
}

function counted(thing: Thing, text: string, catalog: Catalog): Good {
  const whole = thing.kind === "item" || catalog.isCurrency(thing);
  const count = readNumber(text.trim(), { whole });
  if (thing.kind === "item" && count > COUNT_MAX)
    throw new Unreadable(`A row can take or give at most ${COUNT_MAX} of an item.`);
  return { kind: thing.kind, id: thing.id, count };
}

/** What a term can mean, and what would have been a meaning if its count were sound. */
function meaningsOf(typed: string, catalog: Catalog): (Good | Unreadable)[] {
  return [...cutsOf(typed.replace(/\s+/g, " ").trim())].flatMap(([count, name]) =>
    catalog.named(name).map((thing) => attempt(() => counted(thing, count, catalog))),
  );
}

/** Up to two ways to read `pieces`, in which every second one is a separator. */
function readingsOf(pieces: string[], catalog: Catalog): Good[][] {
  const from = new Map<number, Good[][]>([[pieces.length + 1, [[]]]]);
  for (let start = pieces.length - 1; start >= 0; start -= 2) {
    const found = pieces[start]?.trim() === "" ? [...(from.get(start + 2) ?? [])] : [];
    for (let end = start; end < Math.min(pieces.length, start + 2 * PIECES_MAX); end += 2)
      for (const good of meaningsOf(pieces.slice(start, end + 1).join(""), catalog))
        if (!(good instanceof Unreadable))
          for (const rest of from.get(end + 2) ?? [])
            if (!found.some((other) => equal(other, [good, ...rest]))) found.push([good, ...rest]);
    from.set(start, found.slice(0, 2));
  }
  return from.get(0) ?? [];
}

function whyUnread(pieces: string[], catalog: Catalog): Unreadable {
  const terms = pieces.filter((piece, index) => index % 2 === 0 && piece.trim());
  const isUnread = (term: string) =>
    meaningsOf(term, catalog).every((meaning) => meaning instanceof Unreadable);
  const term = (terms.find(isUnread) ?? pieces.join("")).trim();
  const [badCount] = meaningsOf(term, catalog);
  if (badCount instanceof Unreadable) return badCount;
  if (BARE_NUMBER.test(term)) return new Unreadable(`“${term}” does not say of what.`);
  const name = [...cutsOf(term)][1]?.[1] ?? term;
  const near = catalog.nearest(name);
  return new Unreadable(
    `No item or attribute is called “${name}”.${near ? ` Is it “${near}”?` : ""}`,
  );
}

/** A cell that is only a number counts `unit`, and without that is refused. */
export function readGoods(text: string, catalog: Catalog, unit?: Thing): Good[] {
  if (text.length > CELL_LENGTH_MAX)
    throw new Unreadable(`A cell holds at most ${CELL_LENGTH_MAX} characters.`);
  if (NOTHING.test(folded(text)) && catalog.named(text).length === 0) return [];
  const pieces = text.split(SEPARATOR);
  const readings = readingsOf(pieces, catalog);
  const [, bare] = BARE_NUMBER.exec(folded(text)) ?? [];
  if (unit && bare) readings.push([counted(unit, bare, catalog)]);

  const [goods, other] = readings;
  if (!goods) throw whyUnread(pieces, catalog);
  if (other)
    throw new Unreadable(
      `This could be “${spell(goods, keyOf)}” or “${spell(other, keyOf)}”. Write one of those.`,
    );
  return distinct(goods, catalog).filter(({ count }) => count > 0);
}

export function distinct(goods: Good[], catalog: Catalog): Good[] {
  const keys = goods.map(keyOf);
  const twice = goods.find((good, index) => keys.indexOf(keyOf(good)) !== index);
  if (twice) throw new Unreadable(`${catalog.nameOf(twice)} is named twice.`);
  return goods;
}

/** For a sheet that has the thing in one column and its count in the next. */
export function withCount(goods: Good[], text: string, catalog: Catalog): Good[] {
  const [good] = goods;
  if (folded(text) === "" || (!good && NOTHING.test(folded(text)))) return goods;
  if (goods.length !== 1 || good?.count !== 1)
    throw new Unreadable("A count needs one name, with no count of its own, to its left.");
  return [counted(good, folded(text), catalog)].filter(({ count }) => count > 0);
}

function spell(goods: Good[], name: (thing: Thing) => string): string {
  return goods
    .map((good) => {
      const count = writeNumber(good.count);
      if (good.kind === "attribute") return `${count} ${name(good)}`;
      return good.count === 1 ? name(good) : `${count} × ${name(good)}`;
    })
    .join(", ");
}

/** In the plainest words that read back as the same. */
export function writeGoods(goods: Good[], catalog: Catalog): string {
  const readsBack = (some: Good[], name: (thing: Thing) => string) =>
    equal(
      attempt(() => readGoods(spell(some, name), catalog)),
      some,
    );
  const spellings = [(thing: Thing) => catalog.nameOf(thing), ({ id }: Thing) => id];
  const plainest = (thing: Thing) =>
    (spellings.find((name) => readsBack([{ ...thing, count: 1 }], name)) ?? keyOf)(thing);
  return spell(goods, readsBack(goods, plainest) ? plainest : keyOf);
}
