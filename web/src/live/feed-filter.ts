// Which rows of the feed a person has asked for.
import { detailOf, reasonsOf } from "../players/entries.tsx";
import { describeUse, nameOfItem, nameOfPlayer, nameOfStore } from "../players/names.tsx";
import type { KeyedEntry } from "./entries.ts";
import type { Happening } from "./happenings.ts";
import { nameOfObject } from "./object-names.ts";
import { isEntry } from "./types.ts";

export type Row = Happening | KeyedEntry;

export interface Filter {
  kind: string;
  /** A player's id. */
  who: string;
  search: string;
}

const fold = (text: string) => text.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");

/** The ids of the players whom a row is about. */
export function playersOf(row: Row): string[] {
  const ids = row.type === "item" ? [row.from?.player, row.to?.player] : [row.player];
  return ids.filter((id) => id !== undefined);
}

/** What a search looks in. Times and generated ids are left out, since they hold every digit. */
function wordsOf(row: Row): unknown[] {
  const { type, room, object } = row;
  const objectName = object && nameOfObject(room, object);
  const common = [type, room, objectName, ...playersOf(row).map(nameOfPlayer)];
  if (!isEntry(row)) {
    const { request, option = request ?? "", item, reason, reason_tag, message, script } = row;
    const use = [option, describeUse({ option, item }), row.outcome ?? row.phase, row.cause];
    return [...common, ...use, reason, reason_tag, message, script];
  }
  const entry = [...common, ...reasonsOf(row), detailOf(row)];
  if (row.type !== "item") return [...entry, row.type === "money" ? row.attribute : row.name];
  const stores = [row.from, row.to].flatMap((end) =>
    end?.store ? [end.store, nameOfStore(end.store), end.key] : [],
  );
  return [...entry, ...stores, row.kind, row.option, row.item, nameOfItem(row.item)];
}

/** These are found only whole. */
const idsOf = (row: Row) => [...playersOf(row), row.object, row.type === "item" && row.instance];

/** A gap passes every filter: what was missed might have passed it too. */
export function filterRows(rows: Row[], { kind, who, search }: Filter): Row[] {
  const phrase = fold(search);
  const words = phrase.split(" ").filter(Boolean);
  const isNamed = (row: Row) => playersOf(row).some((id) => fold(nameOfPlayer(id)) === phrase);
  function hasWords(row: Row) {
    const text = fold(wordsOf(row).join(" "));
    const ids = idsOf(row).map((id) => id && fold(id));
    return words.every((word) => text.includes(word) || ids.includes(word));
  }
  // A player's whole name means that player: "Bot 1" is not also Bot 12.
  const isFound = phrase && rows.some(isNamed) ? isNamed : hasWords;
  return rows.filter(
    (row) =>
      row.type === "gap" ||
      ((!kind || row.type === kind) &&
        (!who || playersOf(row).includes(who)) &&
        (!phrase || isFound(row))),
  );
}

/** The players of these rows, by name. Namesakes are told apart by their ids. */
export function playerChoices(rows: Row[], who: string): { value: string; label: string }[] {
  const ids = [...new Set([...rows.flatMap(playersOf), who].filter(Boolean))];
  const bearers = new Map<string, number>();
  for (const name of ids.map(nameOfPlayer)) bearers.set(name, (bearers.get(name) ?? 0) + 1);
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  return ids
    .map((id) => {
      const name = nameOfPlayer(id);
      return { value: id, label: bearers.get(name) === 1 ? name : `${name} (${id})` };
    })
    .sort((a, b) => byName(a.label, b.label));
}
