import { outermost } from "@latch/client";
import { Backpack, Coins, Hammer, X } from "lucide-preact";
import { PlayerDot } from "../map/marks.tsx";
import { Ring } from "../map/ring.tsx";
import { Button, formatNumber, humanize, IconButton, TONE_ICONS } from "../ui/index.ts";
import { Effects, Facts, Gauge, LOW_SHARE } from "./facts.tsx";
import type { Game } from "./game.ts";
import { hints } from "./hints.ts";
import { shelvesOf } from "./holders.ts";
import { Slot } from "./slot.tsx";
import { factsOf } from "./wear.ts";

/** A gauge for each attribute that has a maximum; the load, wallet, variables and effects. */
export function Vitals({ game }: { game: Game }) {
  const client = game.live;
  const { id, room, character, inventory, balances } = client;
  const carryKg = character.attributes.max_carry_kg;
  const weight = formatNumber(inventory.weight_kg);
  return (
    <section class="play-vitals play-panel" aria-label="Character">
      <div class="row">
        <PlayerDot id={id} />
        <h2 class="truncate">{room?.players.get(id)?.name}</h2>
      </div>
      {Object.entries(character.attributes).map(([name, value]) => {
        const max = client.maxOf(name);
        if (!max || balances.has(name)) return null;
        const moved = Object.hasOwn(character.max ?? {}, name);
        return (
          <Gauge
            key={name}
            label={humanize(name)}
            text={`${formatNumber(Math.round(value))}${moved ? ` / ${formatNumber(max)}` : ""}`}
            share={value / max}
            tone={value / max < LOW_SHARE ? "warning" : "accent"}
          />
        );
      })}
      <Gauge
        label="Load"
        text={carryKg ? `${weight} / ${formatNumber(carryKg)} kg` : `${weight} kg`}
        share={carryKg ? inventory.weight_kg / carryKg : 0}
        tone={inventory.weight_kg > (carryKg ?? Infinity) ? "warning" : "accent"}
      />
      {balances.size > 0 && (
        <section class="play-wallet" aria-label="Wallet">
          <Coins size={16} aria-hidden />
          <Facts facts={factsOf(Object.fromEntries(balances))} />
        </section>
      )}
      <Facts facts={factsOf(character.vars)} />
      <Effects effects={character.effects} />
    </section>
  );
}

export function RoomVars({ game }: { game: Game }) {
  const facts = factsOf(game.live.room?.vars);
  if (facts.length === 0) return null;
  return (
    <section class="play-vitals play-room play-panel" aria-label="This room">
      <h2>This room</h2>
      <Facts facts={facts} />
    </section>
  );
}

export function QuickSlots({ game }: { game: Game }) {
  const { room, inventory, menu } = game.live;
  const [section] = room ? shelvesOf(room.rules, outermost(inventory.instances)) : [];
  if (!section) return null;
  const others = inventory.instances.length - section.cells.filter((cell) => cell.instance).length;
  return (
    <section class="play-quick play-panel" aria-label="Quick slots">
      {section.cells.map(({ slot, instance, stray }) => (
        <Slot
          key={stray ? instance?.id : slot}
          stray={stray}
          game={game}
          place={{ type: "carried", section: section.id, slot }}
          instance={instance}
          pressed={inventory.selected === slot}
          onClick={() => game.toggleSlot(slot)}
        >
          <span class="slot-number" data-mark={slot + 1} />
        </Slot>
      ))}
      <hr />
      <button
        type="button"
        class="slot"
        data-filled="true"
        title="Inventory"
        aria-label="Inventory"
        aria-pressed={game.bagOpen.value || game.shelved !== null}
        onClick={() => game.toggleBag()}
      >
        <Backpack size={24} aria-hidden />
        <span class="slot-number" data-mark="I" />
        {others > 0 && <span class="slot-count" data-mark={others} />}
      </button>
      {room?.rules.has_options && (
        <button
          type="button"
          class="slot"
          data-filled="true"
          title="Your actions"
          aria-label="Your actions"
          aria-pressed={menu !== null && menu.object === undefined}
          onClick={() => game.toggleMenu()}
        >
          <Hammer size={24} aria-hidden />
          <span class="slot-number" data-mark="C" />
        </button>
      )}
    </section>
  );
}

/** A hold that no row of the prompt shows: an item's, or one from a menu. */
export function Doing({ game }: { game: Game }) {
  const client = game.live;
  const { use, menu, content, serverNowMs } = client;
  const { acting_since_ms, duration_ms, item } = use?.details ?? {};
  if (!use || use.phase === "open" || acting_since_ms === undefined) return null;
  if (client.handleFor(use.object)?.rows.some(({ option }) => option === use.option)) return null;
  const row = menu?.rows.find(({ option }) => option === use.option);
  return (
    <section class="play-doing play-panel row" aria-label="In progress">
      <svg viewBox="-12 -12 24 24" aria-hidden="true">
        <Ring
          key={use.id}
          radius={10}
          durationMs={duration_ms}
          elapsedMs={serverNowMs - acting_since_ms}
        />
      </svg>
      <b>{content.items.get(item ?? "")?.name ?? row?.name ?? humanize(use.option)}</b>
      <Button small onClick={() => game.stopHold()}>
        Stop
      </Button>
    </section>
  );
}

export function Dialogue({ game }: { game: Game }) {
  const { dialogue, room } = game.live;
  if (!dialogue) return null;
  return (
    <section class="play-dialogue play-panel" aria-label="Dialogue">
      <div class="row">
        <h2 class="grow truncate">{room?.objects.get(dialogue.object ?? "")?.name}</h2>
        <IconButton small icon={X} label="Walk away" onClick={() => game.close()} />
      </div>
      <p aria-live="polite">{dialogue.text}</p>
      {dialogue.choices.map((choice, index) => (
        <button key={choice.id} type="button" class="play-row" onClick={() => game.choose(choice)}>
          <span class="play-key">{index + 1}</span>
          {choice.text}
        </button>
      ))}
    </section>
  );
}

export function Hints({ game }: { game: Game }) {
  const { status, room } = game.live;
  const standing = [
    status === "reconnecting" && "The connection was lost. Reconnecting…",
    room?.rules.movement === "host" && "In this room only a host may move players.",
  ].flatMap((text) => (text ? [{ text, tone: "warning" as const, code: undefined }] : []));
  return (
    <div class="play-hints" role="status">
      {[...standing, ...hints.value].map(({ text, tone, code }) => {
        const Icon = TONE_ICONS[tone];
        return (
          <div key={text} class="play-hint play-panel" data-tone={tone}>
            <Icon size={16} aria-hidden />
            <span>
              {text}
              {code && game.debugging.value && <code class="muted">{code}</code>}
            </span>
          </div>
        );
      })}
    </div>
  );
}
