import {
  contentsOf,
  type Instance,
  type Offer,
  outermost,
  type ServerTrade,
  type TradeSide,
} from "@latch/client";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { PlayerDot } from "../map/marks.tsx";
import { Badge, Button, formatNumber, humanize, IconButton } from "../ui/index.ts";
import type { Game } from "./game.ts";
import { depthsOf } from "./holders.ts";
import { StackLine, StackPicker, Stepper, Tile, Window } from "./parts.tsx";

const offerOf = ({ items, amounts }: TradeSide): Required<Offer> => ({
  items: outermost(items).map(({ id, count }) => ({ instance: id, count })),
  amounts,
});

export function Trade({ game, trade }: { game: Game; trade: ServerTrade }) {
  const client = game.live;
  const { mine, theirs, version } = trade;
  const carried = client.inventory.instances;
  // An offer replaces the whole side, so a quick second click must build on the first.
  const [unanswered, setUnanswered] = useState<Required<Offer>>();
  const { items, amounts } = unanswered ?? offerOf(mine);

  function offer(change: Offer) {
    const next = { items, amounts, ...change };
    const settle = () => setUnanswered((latest) => (latest === next ? undefined : latest));
    setUnanswered(next);
    client.offer(next).then(settle, settle);
  }

  const inside = (bag: string) => contentsOf(carried, bag, { deep: true }).map(({ id }) => id);
  const without = (ids: string[]) => items.filter(({ instance }) => !ids.includes(instance));
  const offered = new Set(items.flatMap(({ instance }) => [instance, ...inside(instance)]));
  const recount = (id: string, count: number) =>
    offer({ items: items.map((each) => (each.instance === id ? { ...each, count } : each)) });

  function controls({ id, item, count }: Instance) {
    const name = client.content.items.get(item)?.name ?? item;
    const most = carried.find((each) => each.id === id)?.count ?? count;
    return (
      <>
        {most > 1 && (
          <Stepper
            label={name}
            min={1}
            max={most}
            value={items.find(({ instance }) => instance === id)?.count ?? count}
            onChange={(next) => recount(id, next)}
          />
        )}
        <IconButton
          small
          icon={X}
          label={`Take back ${name}`}
          onClick={() => offer({ items: without([id]) })}
        />
      </>
    );
  }

  const theirMoney = Object.entries(theirs.amounts).filter(([, amount]) => amount > 0);
  const myMoney = new Map(Object.entries(amounts));
  return (
    <Window
      label="Trade"
      title={`Trade with ${game.nameOf(trade.with)}`}
      mark={<PlayerDot id={trade.with} />}
      closeLabel="Cancel the trade"
      onClose={() => void client.closeOnly("trade")}
    >
      <div class="play-scroll stack">
        <Side game={game} side={theirs} label="They offer">
          {theirMoney.map(([currency, amount]) => (
            <Money key={currency} currency={currency} amount={amount} />
          ))}
          {theirs.items.length + theirMoney.length === 0 && <li class="muted">Nothing yet</li>}
        </Side>
        <Side game={game} side={mine} label="You offer" controls={controls}>
          {[...client.balances].map(([currency, balance]) => (
            <Money key={currency} currency={currency}>
              <Stepper
                label={humanize(currency)}
                min={0}
                max={Math.max(0, balance)}
                value={myMoney.get(currency) ?? 0}
                onChange={(amount) => offer({ amounts: { ...amounts, [currency]: amount } })}
              />
            </Money>
          ))}
        </Side>
        <section class="stack tight" aria-label="Click to offer">
          <h3>Click to offer</h3>
          <StackPicker
            game={game}
            instances={carried.filter(({ id }) => !offered.has(id))}
            empty="You carry nothing more."
            onPick={({ id }) => offer({ items: [...without(inside(id)), { instance: id }] })}
          />
        </section>
      </div>
      <footer>
        <p class="grow muted small">Any change clears both acceptances.</p>
        <Button
          kind="primary"
          disabled={mine.accepted || unanswered !== undefined}
          onClick={() => void client.accept(version)}
        >
          {mine.accepted ? "Waiting…" : "Accept"}
        </Button>
      </footer>
    </Window>
  );
}

interface SideProps {
  game: Game;
  side: TradeSide;
  label: string;
  controls?: (instance: Instance) => ComponentChildren;
  children: ComponentChildren;
}

function Side({ game, side, label, controls, children }: SideProps) {
  return (
    <section class="play-side" aria-label={label} data-accepted={side.accepted}>
      <div class="row">
        <h3 class="grow">{label}</h3>
        {side.accepted && <Badge tone="success">Accepted</Badge>}
      </div>
      <ul class="plain-list">
        {depthsOf(side.items).map(([instance, depth]) => (
          <StackLine key={instance.id} game={game} instance={instance} depth={depth}>
            {depth === 0 && controls?.(instance)}
          </StackLine>
        ))}
        {children}
      </ul>
    </section>
  );
}

function Money(props: { currency: string; amount?: number; children?: ComponentChildren }) {
  const { currency, amount, children } = props;
  return (
    <li class="play-line">
      <Tile of={{ id: currency, type: "currency" }} />
      <b class="grow">
        {humanize(currency)}
        {amount !== undefined && ` ×${formatNumber(amount)}`}
      </b>
      {children}
    </li>
  );
}
