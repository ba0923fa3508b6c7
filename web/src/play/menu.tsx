import type { MenuRow, Portion, ServerMenu } from "@latch/client";
import { ArrowRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { Glyph, type Pictured } from "../map/glyph.tsx";
import { Button, formatNumber, humanize, TextInput } from "../ui/index.ts";
import { Facts } from "./facts.tsx";
import type { Game } from "./game.ts";
import { Stepper, Tile, Window } from "./parts.tsx";
import { GREYED, reasonTagInWords } from "./refusals.ts";
import { factsOf } from "./wear.ts";

const SEARCH_FROM_ROWS = 12;
/** The search finds the others. */
const ROWS_MAX = 100;

/** A shop, a workbench or the player's own options: whatever rows the server sends. */
export function Menu({ game, menu }: { game: Game; menu: ServerMenu }) {
  const [search, setSearch] = useState("");
  const object = game.live.room?.objects.get(menu.object ?? "");
  const kind = object && game.client.content.interactables.get(object.interactable);
  const found = menu.rows.filter(({ verb, name }) =>
    `${verb} ${name}`.toLowerCase().includes(search.toLowerCase()),
  );

  // A variable that is named after a row is that row's stock.
  const vars = new Map(Object.entries(object?.vars ?? {}));
  const stockName = ({ option, gives }: MenuRow) =>
    [option, ...gives.map(({ item }) => item)]
      .map((id) => `stock_${id}`)
      .find((name) => vars.has(name)) ?? "";
  const stocks = new Set(menu.rows.map(stockName));
  const others = Object.fromEntries([...vars].filter(([name]) => !stocks.has(name)));

  return (
    <Window
      label="Menu"
      title={object?.name ?? "Your actions"}
      mark={<Tile of={kind ?? { id: "hammer" }} />}
      closeLabel="Close the menu"
      onClose={() => void game.client.closeOnly("menu")}
    >
      <Facts facts={factsOf(others)} />
      {(menu.rows.length >= SEARCH_FROM_ROWS || search) && (
        <TextInput aria-label="Search" placeholder="Search" value={search} onChange={setSearch} />
      )}
      <ul class="play-scroll play-menu plain-list">
        {found.slice(0, ROWS_MAX).map((row) => (
          <Row key={row.option} game={game} row={row} stock={vars.get(stockName(row))} />
        ))}
        {found.length === 0 && <li class="muted">Nothing to choose.</li>}
        {found.length > ROWS_MAX && (
          <li class="muted">Search for {formatNumber(found.length - ROWS_MAX)} more.</li>
        )}
      </ul>
    </Window>
  );
}

function Row({ game, row, stock }: { game: Game; row: MenuRow; stock?: number | string }) {
  const { name, verb, usable, takes, gives } = row;
  // A count that is all that is asked is given in the row. Anything more takes a form.
  const questions = Object.entries(row.ask ?? {});
  const [param, counted] = questions.length === 1 ? (questions[0] ?? []) : [];
  const inline = counted?.type === "count" ? counted : undefined;
  const { min = 1, max } = inline ?? {};
  const [count, setCount] = useState(min);

  const item = [...gives, ...takes].find((portion) => portion.item)?.item;
  const picture = game.client.content.items.get(item ?? "") ?? { id: row.option, name };
  const why = usable ? undefined : whyGreyed(game, row);
  return (
    <li class="play-line" data-usable={usable}>
      <Tile of={{ ...picture, icon: row.icon ?? ("icon" in picture ? picture.icon : undefined) }} />
      <div class="grow">
        <b>{name}</b>
        {stock !== undefined && <span class="muted small"> · {stock} left</span>}
        <div class="play-portions" title={inline && `For ${formatNumber(min)}`}>
          <Portions game={game} portions={takes} word="Takes" />
          {takes.length > 0 && gives.length > 0 && <ArrowRight size={12} aria-hidden />}
          <Portions game={game} portions={gives} word="Gives" />
        </div>
        {why && why !== verb && <p class="play-why small">{why}</p>}
      </div>
      {inline && usable && (
        <Stepper label={`${verb} ${name}`} min={min} max={max} value={count} onChange={setCount} />
      )}
      <Button
        small
        aria-label={`${verb}: ${name}`}
        disabled={!usable}
        onClick={() => game.pressMenuRow(row, inline && param ? { [param]: count } : undefined)}
      >
        {verb}
        {questions.length > 0 && !inline && "…"}
      </Button>
    </li>
  );
}

/** What a portion is of, and how much of that the player has. */
function weigh(game: Game, { item, tag, attribute, count }: Portion) {
  const client = game.live;
  const id = item ?? tag ?? attribute ?? "";
  const isMoney = attribute !== undefined && client.balances.has(attribute);
  const picture: Pictured = (item && client.content.items.get(item)) || {
    id,
    type: isMoney ? "currency" : undefined,
  };
  const had = attribute
    ? client.balance(attribute)
    : client.inventory.instances
        .filter((each) => (tag ? game.itemOf(each)?.tags.includes(tag) : each.item === item))
        .reduce((sum, each) => sum + each.count, 0);
  return { picture, name: picture.name ?? humanize(id), isMoney, count, had };
}

function whyGreyed(game: Game, { reason_tag, reason, message, takes }: MenuRow): string {
  if (reason_tag) return reasonTagInWords(reason_tag);
  const short = takes.map((portion) => weigh(game, portion)).find(({ count, had }) => had < count);
  if (short && reason === "not_enough")
    return `Needs ${formatNumber(short.count - short.had)} more ${short.name.toLowerCase()}`;
  return GREYED[reason ?? ""] ?? message ?? humanize(reason ?? "");
}

function Portions(props: { game: Game; portions: Portion[]; word: "Takes" | "Gives" }) {
  const { game, portions, word } = props;
  return portions.map((portion, index) => {
    const { picture, name, isMoney, count, had } = weigh(game, portion);
    const label = `${word} ${formatNumber(count)} ${name}`;
    return (
      <span
        key={index}
        class="play-portion"
        role="img"
        aria-label={label}
        title={`${label}. You have ${formatNumber(had)}.`}
        data-short={word === "Takes" && had < count}
      >
        <Glyph of={picture} size={13} />
        {formatNumber(count)}
        {word === "Takes" && !isMoney && ` ${name}`}
      </span>
    );
  });
}
