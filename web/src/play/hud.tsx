import { Backpack, X } from "lucide-preact";
import { clamp } from "../map/geometry.ts";
import { PlayerDot } from "../map/marks.tsx";
import { bySlot } from "../players/stack.tsx";
import { Badge, formatNumber, humanize, IconButton, TONE_ICONS } from "../ui/index.ts";
import type { Game } from "./game.ts";
import { hints } from "./hints.ts";
import { Slot } from "./slot.tsx";

function Gauge(props: { label: string; text: string; share: number; alarming: boolean }) {
  return (
    <div class="play-gauge" data-tone={props.alarming ? "warning" : "accent"}>
      <span class="muted truncate">{props.label}</span>
      <b>{props.text}</b>
      <i style={{ "--share": `${clamp(props.share, 0, 1)}` }} />
    </div>
  );
}

/** A gauge for each attribute that has a maximum, the load, and the effects. */
export function Vitals({ game }: { game: Game }) {
  const { id, room, character, inventory } = game.live;
  const limits = (room?.rules.attributes ?? {}) as Record<string, { max?: number }>;
  const carryKg = character.attributes.max_carry_kg;
  const weight = formatNumber(inventory.weight_kg);
  const effects = Object.entries(character.effects);
  return (
    <section class="play-vitals play-panel" aria-label="Character">
      <div class="row">
        <PlayerDot id={id} />
        <h2 class="truncate">{room?.players.get(id)?.name}</h2>
      </div>
      {Object.entries(character.attributes).map(([name, value]) => {
        const max = limits[name]?.max;
        if (!max) return null;
        const share = value / max;
        const text = formatNumber(Math.round(value));
        return (
          <Gauge
            key={name}
            label={humanize(name)}
            text={text}
            share={share}
            alarming={share < 0.25}
          />
        );
      })}
      <Gauge
        label="Load"
        text={carryKg ? `${weight} / ${formatNumber(carryKg)} kg` : `${weight} kg`}
        share={carryKg ? inventory.weight_kg / carryKg : 0}
        alarming={inventory.weight_kg > (carryKg ?? Infinity)}
      />
      {effects.length > 0 && (
        <div class="row wrap tight">
          {effects.map(([id, stacks]) => (
            <Badge key={id} tone="violet">
              {humanize(id)}
              {stacks > 1 && ` ×${stacks}`}
            </Badge>
          ))}
        </div>
      )}
    </section>
  );
}

export function QuickSlots({ game }: { game: Game }) {
  const { room, inventory, container } = game.live;
  const section = room?.rules.sections[0];
  if (!section) return null;
  const held = inventory.instances.filter(({ place }) => place.section === section.id);
  const others = inventory.instances.length - held.length;
  return (
    <section class="play-quick play-panel" aria-label="Quick slots">
      {bySlot(held, section.slots).map((instance, slot) => (
        <Slot
          key={slot}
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
        aria-pressed={game.bagOpen.value || container !== null}
        onClick={() => game.toggleBag()}
      >
        <Backpack size={24} aria-hidden />
        <span class="slot-number" data-mark="I" />
        {others > 0 && <span class="slot-count" data-mark={others} />}
      </button>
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
      {dialogue.choices.map(({ id, text }, index) => (
        <button key={id} type="button" class="play-row" onClick={() => void game.client.choose(id)}>
          <span class="play-key">{index + 1}</span>
          {text}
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
            <span>{text}</span>
            {code && <code class="muted">{code}</code>}
          </div>
        );
      })}
    </div>
  );
}
