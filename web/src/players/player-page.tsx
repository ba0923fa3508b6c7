import type { Rules } from "@latch/client";
import { Gift } from "lucide-preact";
import { can } from "../access/session.ts";
import { api, path, useResource } from "../api/index.ts";
import { find, usePack } from "../content/store.ts";
import { useStatus } from "../live/status.ts";
import type { Instance, Player } from "../live/types.ts";
import { Owner } from "../nodes/owner.tsx";
import { href, type Params } from "../shell/router.ts";
import { Mailbox } from "../stores/mailbox.tsx";
import { ask, Badge, Button, Card, formatNumber, humanize, Loaded, Page } from "../ui/index.ts";
import { Balances } from "./balances.tsx";
import { BanButton, BanNotice } from "./ban.tsx";
import { type Fact, Facts, formatPosition, timerFacts, varFacts } from "./facts.tsx";
import { asKeeper, Give, StackDialog } from "./give-take.tsx";
import { Moderation } from "./moderation.tsx";
import { describeUse } from "./names.tsx";
import { PlayerHistory } from "./player-history.tsx";
import { Privacy } from "./privacy.tsx";
import { bySlot, describeStack, StackFace } from "./stack.tsx";
import { byBag, hasState, StackTree } from "./tree.tsx";

/** A large stash is drawn only as far as it is used, and this many slots at least. */
const STASH_SLOTS_SHOWN = 24;

export function PlayerPage({ params: { id = "" } }: { params: Params }) {
  usePack(id);
  const player = useResource(() => api.get<Player>(path`/players/${id}`), [id], 2000);
  const { rules, nowMs } = useStatus();
  const currencies = Object.entries(rules?.attributes ?? {}).flatMap(([name, { ledger }]) =>
    ledger ? name : [],
  );
  const { data, reload } = player;

  const status = data && (
    <>
      <Badge tone={data.online ? "success" : "neutral"}>{data.online ? "Online" : "Offline"}</Badge>
      {data.guest && <Badge>Guest</Badge>}
      {data.ban && <Badge tone="danger">Banned</Badge>}
      <Owner kind="player" id={data.id} />
    </>
  );
  const actions = data && (
    <>
      <Moderation player={data} changed={reload} />
      <BanButton player={data} changed={reload} />
      {can("admin") && (
        <Button
          kind="primary"
          icon={Gift}
          onClick={() =>
            void ask<void>((done) => <Give keeper={asKeeper(data)} done={done} />).then(reload)
          }
        >
          Give an item
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={data?.name || id}
      parent={{ label: "Players", href: "#/players" }}
      status={status}
      actions={actions}
    >
      {data && <BanNotice player={data} changed={reload} />}
      <Loaded resource={player}>
        {(loaded) => (
          <div class="player-columns">
            <div class="stack">
              {rules && <Belongings player={loaded} rules={rules} nowMs={nowMs} changed={reload} />}
            </div>
            <div class="stack">
              {currencies.length > 0 && (
                <Balances player={loaded} currencies={currencies} changed={reload} />
              )}
              <Character player={loaded} currencies={currencies} />
              <Listed title="Variables" facts={varFacts(loaded.vars)} />
              <Listed title="Timers" facts={timerFacts(loaded.timers ?? [], nowMs)} />
              <Privacy player={loaded} />
            </div>
            <PlayerHistory player={loaded} changed={reload} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Belongings(props: { player: Player; rules: Rules; nowMs: number; changed: () => void }) {
  const { player, rules, nowMs, changed } = props;
  const stashed = player.instances.filter(({ place }) => place.type === "stash");
  const carried = player.instances.filter(({ place }) => place.type === "carried");
  // An edit may have removed a section that still has something in it.
  const sizes = new Map(rules.sections.map(({ id, slots }) => [id, slots]));
  for (const { place } of carried)
    if (!sizes.has(place.section ?? "")) sizes.set(place.section ?? "", 0);

  const open = (instance: Instance) =>
    ask<void>((done) => (
      <StackDialog keeper={asKeeper(player)} {...{ instance, nowMs, done }} />
    )).then(changed);

  const nesting = { inside: byBag(player.instances), nowMs, onOpen: open };
  function tree(held: Instance[]) {
    const stacks = held.filter((instance) => hasState(instance, nesting));
    return (
      stacks.length > 0 && (
        <div class="under-slots">
          <StackTree stacks={stacks} nesting={nesting} />
        </div>
      )
    );
  }

  const grid = (held: Instance[], slots: number, inHand?: number | null) => (
    <div class="slots">
      {bySlot(held, slots).map((instance, slot) => {
        if (!instance) return <div key={slot} class="slot" />;
        const item = find("items", instance.item);
        const label = `${describeStack(instance, item)}${slot === inHand ? ", in hand" : ""}`;
        return (
          <button
            key={slot}
            type="button"
            class="slot"
            data-filled="true"
            data-in-hand={slot === inHand}
            title={label}
            aria-label={label}
            onClick={() => open(instance)}
          >
            <StackFace stack={instance} of={item} />
          </button>
        );
      })}
    </div>
  );

  const note = (text: string) => <span class="muted">{text}</span>;
  return (
    <>
      <Card title="Carried" actions={note(`${formatNumber(player.weight_kg)} kg`)}>
        <div class="stack">
          {[...sizes].map(([id, slots], index) => (
            <div key={id}>
              <h3 class="slots-heading">{humanize(id)}</h3>
              {grid(
                carried.filter(({ place }) => place.section === id),
                slots,
                index === 0 ? player.selected : null,
              )}
              {tree(carried.filter(({ place }) => place.section === id))}
            </div>
          ))}
        </div>
      </Card>
      <Card title="Stash" actions={note(`${stashed.length} of ${rules.stash_slots} slots`)}>
        {grid(stashed, Math.min(rules.stash_slots, STASH_SLOTS_SHOWN))}
        {tree(stashed)}
      </Card>
      <Mailbox player={player.id} nowMs={nowMs} />
    </>
  );
}

function Listed({ title, facts }: { title: string; facts: Fact[] }) {
  if (facts.length === 0) return null;
  return (
    <Card title={title}>
      <Facts of={facts} />
    </Card>
  );
}

function Character({ player, currencies }: { player: Player; currencies: string[] }) {
  const { id, room, use } = player;
  const attributes = Object.entries(player.attributes)
    .filter(([name]) => !currencies.includes(name))
    .map(([name, value]): Fact => {
      const max = player.max?.[name];
      return [
        humanize(name),
        `${formatNumber(value)}${typeof max === "number" ? ` of ${formatNumber(max)}` : ""}`,
      ];
    });
  const effects = Object.entries(player.effects).map(([name, stacks]) =>
    stacks > 1 ? `${name} ×${stacks}` : name,
  );
  const roomLink = room && <a href={href(["rooms", room], { player: id })}>{room}</a>;
  return (
    <Card title="Character">
      <Facts
        of={[
          ["Id", id],
          ["Signs in as", player.login],
          ["Room", roomLink ?? "None"],
          ["Position", room && formatPosition(player.pos)],
          ["Using", use && `${describeUse(use, use.object)} (${use.phase})`],
          ...attributes,
          ["Effects", effects.join(", ") || "None"],
          ["Tags", player.tags.join(", ") || "None"],
        ]}
      />
    </Card>
  );
}
