// An option as a row of the table. The option stays the only record: a row is read from it,
// and an edit rewrites just the parts that changed.
import { equal, freeId, isFields, member, setAt, slug } from "../model/json.ts";
import { childSchema, schemaNamed } from "../model/schema.ts";
import type { Action, Fields, Option, Vars } from "../model/types.ts";
import { type Catalog, type Good, keyOf } from "./goods.ts";
import { Unreadable } from "./numbers.ts";

/** An interactable, or the rules. */
export interface Menu extends Fields {
  options?: Option[];
  vars?: Vars;
  show?: string[];
}

export interface Setting {
  catalog: Catalog;
  /** Whose variables a stock is kept in. */
  scope: "object" | "player";
}

/** For one unit. A text is a param, which is shown as it is. */
export interface Cells {
  verb: string;
  name: string;
  takes: Good[];
  gives: Good[];
  time: number | string;
  /** 1 asks for no count, and infinity for any. */
  atOnce: number | string;
  stock: number | undefined;
}

type Part =
  { side: "takes" | "gives"; good: Good } | { side: "stock"; variable: string } | { side: "other" };

export interface Row extends Cells {
  /** The name of the count that it asks for. */
  param?: string;
  /** One for each action. */
  parts: Part[];
  /** All that the cells do not say, as the members of an option. */
  rest: Fields;
  /** It does something, but nothing that the table can say. */
  isOpaque: boolean;
}

export const OPTIONS_MAX = childSchema(schemaNamed("interactable"), {}, "options").maxItems ?? 0;
const SHOWN_MAX = schemaNamed("show").maxItems ?? 0;
const varsMaxOf = (owner: string) => childSchema(schemaNamed(owner), {}, "vars").maxProperties ?? 0;
const VARS_MAX = { object: varsMaxOf("interactable"), player: varsMaxOf("rules") };

/** An action with any other member does more than its cell would say. */
const PLAIN: Record<string, string[]> = {
  take: ["item", "count"],
  give: ["item", "count", "overflow"],
  adjust: ["attribute", "var", "scope", "by", "strict"],
};

/** Rows have no key, so a prompt needs this to lead to them. */
export const MENU_OPENER = { id: "browse", verb: "Browse", actions: [{ type: "show_menu" }] };

export const idFor = (words: string) => slug(words) || "row";

export const isInMenu = (option: unknown) => member(option, "input") === "menu";

const hasOnly = (fields: Fields, keys: string[]) =>
  Object.keys(fields).every((key) => keys.includes(key));
const isId = (name: unknown): name is string => typeof name === "string" && /^[^$]/.test(name);

/** How much of an amount goes with each unit, if it grows in step with the count. */
function perUnit(amount: unknown, param?: string): number | undefined {
  if (param === undefined) return typeof amount === "number" ? amount : undefined;
  if (!isFields(amount) || amount.param !== param || !hasOnly(amount, ["param", "times"]))
    return undefined;
  const { times = 1 } = amount;
  return typeof times === "number" ? times : undefined;
}

function amountOf(each: number, param?: string): unknown {
  if (param === undefined) return each;
  return each === 1 ? { param } : { param, times: each };
}

function partOf(action: unknown, param: string | undefined, vars: Vars, { scope }: Setting): Part {
  const other = { side: "other" } as const;
  const keys = member(PLAIN, `${member(action, "type")}`) as string[] | undefined;
  if (!keys || !isFields(action) || !hasOnly(action, ["type", "cause", ...keys])) return other;
  const { type, item, attribute, var: variable } = action;
  const each = perUnit(type === "adjust" ? action.by : (action.count ?? 1), param);
  if (!each) return other;
  if (isId(item) && Number.isInteger(each) && each > 0)
    return {
      side: type === "take" ? "takes" : "gives",
      good: { kind: "item", id: item, count: each },
    };
  if (isId(attribute) && variable === undefined)
    return {
      side: each < 0 ? "takes" : "gives",
      good: { kind: "attribute", id: attribute, count: Math.abs(each) },
    };
  const isStock =
    each === -1 && action.strict === true && (action.scope ?? "object") === scope && isId(variable);
  return isStock && typeof member(vars, variable) === "number"
    ? { side: "stock", variable }
    : other;
}

export function readRow(option: Option, vars: Vars, setting: Setting): Row {
  const {
    id: _,
    input: __,
    verb = "",
    name = "",
    duration_ms: time = 0,
    ask,
    actions,
    ...fields
  } = option;
  const [param, question] =
    Object.entries(ask ?? {}).find(([, asked]) => member(asked, "type") === "count") ?? [];
  const all = Array.isArray(actions) ? actions : [];

  // A cell names each thing once, and a row has one stock.
  const seen = new Set<string>();
  const parts = all.map((action): Part => {
    const part = partOf(action, param, vars, setting);
    const key = "good" in part ? `${part.side} ${keyOf(part.good)}` : part.side;
    if (seen.has(key)) return { side: "other" };
    seen.add(key);
    return part;
  });
  const goods = (side: Part["side"]) =>
    parts.flatMap((part) => (part.side === side && "good" in part ? part.good : []));
  const [stock] = parts.flatMap((part) => ("variable" in part ? Number(vars[part.variable]) : []));

  const others = all.filter((_, index) => parts[index]?.side === "other");
  const questions = Object.entries(ask ?? {}).filter(([key]) => key !== param);
  const opens = ["container", "dialogue", "trade", "channel"].some((key) => key in fields);
  return {
    verb: `${verb}`,
    name: `${name}`,
    takes: goods("takes"),
    gives: goods("gives"),
    time,
    atOnce: question ? ((question.max as number | undefined) ?? Number.POSITIVE_INFINITY) : 1,
    stock,
    param,
    parts,
    rest: {
      ...(others.length > 0 && { actions: others }),
      ...(questions.length > 0 && { ask: Object.fromEntries(questions) }),
      ...fields,
    },
    isOpaque: (others.length > 0 || opens) && !parts.some((part) => "good" in part),
  };
}

function actionFor(side: "takes" | "gives", good: Good, catalog: Catalog): Action {
  if (good.kind === "item") return { type: side === "takes" ? "take" : "give", item: good.id };
  // Only a currency refuses by itself. Any other price would be cut to what the player has.
  const needsStrict = side === "takes" && !catalog.isCurrency(good);
  return { type: "adjust", attribute: good.id, ...(needsStrict && { strict: true }) };
}

function withAmount(action: Action, each: number, param?: string): Action {
  const amount = amountOf(each, param);
  if (action.type === "adjust") return { ...action, by: amount };
  return setAt(action, ["count"], amount === 1 ? undefined : amount);
}

const SIDES = ["takes", "stock", "gives"] as const;

/** Changes to a menu, made one row at a time and handed over at the end. */
export class MenuEdit<T extends Menu> {
  readonly options: (Option | undefined)[];
  private readonly vars: Map<string, number | string>;
  private readonly ids: Set<string>;
  /** Variables that were a row's stock. */
  private readonly freed = new Set<string>();
  /** Variables that have become one. */
  private readonly stocked: string[] = [];
  private removed = 0;

  constructor(
    private readonly menu: T,
    private readonly setting: Setting,
  ) {
    this.options = [...(menu.options ?? [])];
    this.vars = new Map(Object.entries(menu.vars ?? {}));
    this.ids = new Set(this.options.map((option) => `${member(option, "id")}`));
  }

  private rowOf(option: Option): Row {
    return readRow(option, this.menu.vars ?? {}, this.setting);
  }

  /** An id that no option has. */
  newId(words = ""): string {
    const id = freeId(idFor(words), (each) => this.ids.has(each));
    this.reserve(id);
    return id;
  }

  reserve(id: string): void {
    this.ids.add(id);
  }

  private checkRoom(): void {
    if (this.options.length - this.removed >= OPTIONS_MAX)
      throw new Unreadable(`There can be at most ${OPTIONS_MAX} options.`);
  }

  /** Returns its index. */
  add(id: string, cells: Partial<Cells>): number {
    this.checkRoom();
    return this.options.push(this.changed({ id, input: "menu" }, cells)) - 1;
  }

  set(index: number, cells: Partial<Cells>, option = this.options[index]): void {
    if (option) this.options[index] = this.changed(option, cells);
  }

  /** Returns the index of the copy, which has a stock of its own. */
  duplicate(index: number): number {
    this.checkRoom();
    const option = this.options[index] as Option;
    const { parts, stock } = this.rowOf(option);
    const actions = option.actions?.filter((_, at) => parts[at]?.side !== "stock");
    const copy = setAt({ ...option, id: this.newId(option.id) }, ["actions"], actions);
    this.options.splice(index + 1, 0, this.changed(copy, { stock }));
    return index + 1;
  }

  remove(index: number): void {
    const option = this.options[index];
    for (const part of option ? this.rowOf(option).parts : [])
      if ("variable" in part) this.freed.add(part.variable);
    this.options[index] = undefined;
    this.removed++;
  }

  private changed(option: Option, cells: Partial<Cells>): Option {
    const was = this.rowOf(option);
    const now = { ...was, ...cells };
    let result = option;
    for (const key of ["verb", "name"] as const)
      if (now[key] !== was[key]) result = setAt(result, [key], now[key] || undefined);
    if (now.time !== was.time) result = setAt(result, ["duration_ms"], now.time || undefined);
    if (now.atOnce !== was.atOnce) [result, now.param] = asking(result, was, now.atOnce);

    const actions = this.actionsOf(option, was, now);
    if (equal(actions, option.actions ?? [])) return result;
    return setAt(result, ["actions"], actions.length > 0 ? actions : undefined);
  }

  /** Each side's actions go where that side's were, so that all others keep their order. */
  private actionsOf(option: Option, was: Row, now: Row): Action[] {
    const old = was.parts.map((part, index) => ({
      part,
      action: option.actions?.[index] as Action,
    }));
    let list = old.map(({ part, action }) => ({ side: part.side, action }));
    for (const [rank, side] of SIDES.entries()) {
      const own = old.filter(({ part }) => part.side === side);
      const wanted =
        side === "stock"
          ? this.stockActions(option.id, own[0]?.action, was, now)
          : now[side].map((good) => {
              const kept = own.find(
                ({ part }) => "good" in part && keyOf(part.good) === keyOf(good),
              );
              if (kept && now.param === was.param && equal(kept.part, { side, good }))
                return kept.action;
              const action = kept?.action ?? actionFor(side, good, this.setting.catalog);
              const sign = side === "takes" && good.kind === "attribute" ? -1 : 1;
              return withAmount(action, sign * good.count, now.param);
            });
      const earlier: string[] = SIDES.slice(0, rank + 1);
      list = list.flatMap((entry) =>
        entry.side === side ? wanted.splice(0, 1).map((action) => ({ side, action })) : entry,
      );
      const last = list.findLastIndex((entry) => earlier.includes(entry.side));
      list.splice(last + 1, 0, ...wanted.map((action) => ({ side, action })));
    }
    return list.map(({ action }) => action);
  }

  private stockActions(id: string, kept: Action | undefined, was: Row, now: Row): Action[] {
    if (now.stock === undefined) {
      if (kept) this.freed.add(`${kept.var}`);
      return [];
    }
    if (kept) {
      if (now.stock !== was.stock) this.vars.set(`${kept.var}`, now.stock);
      return [now.param === was.param ? kept : withAmount(kept, -1, now.param)];
    }
    const most = VARS_MAX[this.setting.scope];
    if (this.vars.size - this.freed.size >= most)
      throw new Unreadable(`Each stock is a variable, and there can be at most ${most}.`, "stock");
    const variable = freeId(`stock_${id}`.slice(0, 56), (name) => this.vars.has(name));
    this.vars.set(variable, now.stock);
    this.stocked.push(variable);
    const scope = this.setting.scope === "player" && { scope: "player" };
    return [withAmount({ type: "adjust", var: variable, ...scope, strict: true }, -1, now.param)];
  }

  /** The menu as it now is. A stock that nothing else in it reads goes with its row. */
  finish(): T {
    const options = this.options.filter((option) => option !== undefined);
    let menu = setAt(this.menu, ["options"], options.length > 0 ? options : undefined);
    const read = this.freed.size > 0 ? membersNamed("var", menu) : new Set();
    const unused = [...this.freed].filter((name) => !read.has(name));
    const vars = Object.fromEntries([...this.vars].filter(([name]) => !unused.includes(name)));
    if (!equal(vars, menu.vars ?? {}))
      menu = setAt(menu, ["vars"], Object.keys(vars).length > 0 ? vars : undefined);
    // Players are told of a new stock while there is room, so that a game can say how many are left.
    const shown = (menu.show ?? []).filter((name) => !unused.includes(name));
    const show = [...new Set([...shown, ...this.stocked])].slice(
      0,
      Math.max(SHOWN_MAX, shown.length),
    );
    if (equal(show, menu.show ?? [])) return menu;
    return setAt(menu, ["show"], show.length > 0 ? show : undefined);
  }
}

/** The values of every member called `key`, however deep. */
function membersNamed(key: string, value: unknown, found = new Set<unknown>()): Set<unknown> {
  if (typeof value !== "object" || value === null) return found;
  found.add(member(value, key));
  for (const child of Object.values(value)) membersNamed(key, child, found);
  return found;
}

/** The option with its question changed, and the name of the count if it still asks for one. */
function asking(option: Option, was: Row, atOnce: Cells["atOnce"]): [Option, string | undefined] {
  if (atOnce === 1) {
    if (membersNamed("param", was.rest).has(was.param))
      throw new Unreadable(`Other parts of this row read the count “${was.param}”.`, "atOnce");
    return [setAt(option, ["ask"], was.rest.ask), undefined];
  }
  const param = was.param ?? freeId("n", (name) => member(option.ask, name) !== undefined);
  const question = { type: "count", ...option.ask?.[param] };
  const max = atOnce === Number.POSITIVE_INFINITY ? undefined : atOnce;
  return [setAt(option, ["ask", param], setAt(question, ["max"], max)), param];
}
