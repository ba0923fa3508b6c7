/** The windows at the right of the stage, beside the inventory if that is open. */
import type { ServerContainer } from "@latch/client";
import { Button } from "../ui/index.ts";
import { AskForm } from "./ask.tsx";
import { Bag } from "./bag.tsx";
import type { Game } from "./game.ts";
import { depthsOf } from "./holders.ts";
import { Menu } from "./menu.tsx";
import { StackLine, Tile, Window } from "./parts.tsx";
import { nameStack } from "./slot.tsx";
import { Trade } from "./trade.tsx";
import { factsOf } from "./wear.ts";

export function Dock({ game }: { game: Game }) {
  const { menu, trade, container } = game.live;
  const asking = game.asking.value;
  // The form takes the place of what it came from, so that the floor stays in sight.
  const shown = asking ? (
    <AskForm game={game} asking={asking} />
  ) : container ? (
    !game.shelved && <Listing game={game} container={container} />
  ) : (
    menu && <Menu key={menu.object} game={game} menu={menu} />
  );
  return (
    <div class="play-dock">
      {trade && <Trade key={trade.with} game={game} trade={trade} />}
      {shown}
      {!asking && <Bag game={game} />}
    </div>
  );
}

/** What nothing can be put in: a mailbox, or a store that has only variables. */
function Listing({ game, container }: { game: Game; container: ServerContainer }) {
  const { place, instances, vars, store = place } = container;
  const senders = new Map(Object.entries(container.senders ?? {}));
  const title = game.nameOfOpen(container);
  const facts = factsOf(vars);
  return (
    <Window
      label={title}
      title={title}
      mark={<Tile of={{ id: store }} />}
      closeLabel={`Close ${title}`}
      onClose={() => void game.client.closeOnly("use")}
    >
      {facts.length > 0 && (
        <dl class="play-figures">
          {facts.map(({ label, text }) => (
            <div key={label}>
              <dt class="muted truncate">{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
      {facts.length + instances.length === 0 && <p class="muted">There is nothing here.</p>}
      {instances.length > 0 && (
        <ul class="play-scroll plain-list">
          {depthsOf(instances).map(([instance, depth]) => {
            const sender = senders.get(instance.id);
            const note = sender && `From ${game.nameOf(sender)}`;
            return (
              <StackLine key={instance.id} {...{ game, instance, depth, note }}>
                <Button
                  small
                  aria-label={`Take ${nameStack(instance, game.itemOf(instance))}`}
                  onClick={() => void game.client.transfer(instance.id, { type: "carried" })}
                >
                  Take
                </Button>
              </StackLine>
            );
          })}
        </ul>
      )}
    </Window>
  );
}
