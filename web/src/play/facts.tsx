/** The small parts that panels and cards are made of. */
import type { Instance, RoomObject } from "@latch/client";
import { clamp } from "../map/geometry.ts";
import { Glyph } from "../map/glyph.tsx";
import { Badge, formatNumber, humanize } from "../ui/index.ts";
import type { Game } from "./game.ts";
import { depthsOf } from "./holders.ts";
import { type Bar, type Fact, factsOf } from "./wear.ts";

/** Of the stacks that a card lists. */
const LISTED_MAX = 8;
export const LOW_SHARE = 0.25;

const BAR_TONES = { charges: "info", freshness: "success", variable: "violet" };
export const toneOf = ({ kind, share }: Bar) => (share < LOW_SHARE ? "danger" : BAR_TONES[kind]);

export function Gauge(props: Fact & { share: number; tone: string }) {
  return (
    <div class="play-gauge" data-tone={props.tone}>
      <span class="muted truncate">{props.label}</span>
      <b>{props.text}</b>
      <i style={{ "--share": `${clamp(props.share, 0, 1)}` }} />
    </div>
  );
}

export function Facts({ facts }: { facts: Fact[] }) {
  if (facts.length === 0) return null;
  return (
    <dl class="play-facts">
      {facts.map(({ label, text }) => (
        <div key={label}>
          <dt class="muted truncate">{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Effects({ effects }: { effects: Record<string, number> }) {
  const all = Object.entries(effects);
  if (all.length === 0) return null;
  return (
    <div class="row wrap tight">
      {all.map(([id, stacks]) => (
        <Badge key={id} tone="violet">
          {humanize(id)}
          {stacks > 1 && ` ×${stacks}`}
        </Badge>
      ))}
    </div>
  );
}

/** A stack's charges, freshness and shown variables. */
export function Wear({ game, instance }: { game: Game; instance: Instance }) {
  const { bars, facts } = game.wearOf(instance);
  return (
    <>
      {bars.map((bar) => (
        <Gauge key={`${bar.kind} ${bar.label}`} {...bar} tone={toneOf(bar)} />
      ))}
      <Facts facts={facts} />
    </>
  );
}

/** Stacks that can be seen but not handled, each set in by how deep in the others it is. */
export function Stacks(props: { game: Game; instances: Instance[]; held?: Instance }) {
  const { game, instances, held } = props;
  if (instances.length === 0) return null;
  const unlisted = instances.length - LISTED_MAX;
  return (
    <ul class="play-stacks plain-list">
      {depthsOf(instances.slice(0, LISTED_MAX)).map(([instance, depth]) => {
        const { id, count, place } = instance;
        const item = game.itemOf(instance) ?? { id: instance.item, name: instance.item };
        return (
          <li key={id} class="row tight" style={{ "--depth": `${depth}` }}>
            <Glyph of={item} size={16} />
            <span class="grow truncate">
              {item.name}
              {count > 1 && ` ×${formatNumber(count)}`}
            </span>
            <span class="muted truncate">
              {instance === held ? "In hand" : humanize(place.section ?? "")}
            </span>
          </li>
        );
      })}
      {unlisted > 0 && <li class="muted">and {formatNumber(unlisted)} more</li>}
    </ul>
  );
}

/** All that the room is shown of an object, beyond its name and state. */
export function ObjectFacts({ game, object }: { game: Game; object: RoomObject }) {
  const { instance, vars, player = "" } = object;
  const appearance = game.live.room?.appearances.get(player);
  const contents = object.contents ?? appearance?.instances ?? [];
  return (
    <div class="play-details">
      {instance && <Wear game={game} instance={instance} />}
      <Facts facts={factsOf(vars)} />
      <Stacks game={game} instances={contents} />
      <Effects effects={appearance?.effects ?? {}} />
    </div>
  );
}
