// Stacks with what is inside them. The server lists them flat, each with its place.
import type { ComponentChildren } from "preact";
import type { Holder } from "../content/model/types.ts";
import { find } from "../content/store.ts";
import type { Instance } from "../live/types.ts";
import { Glyph } from "../map/glyph.tsx";
import { href } from "../shell/router.ts";
import { formatTime, humanize } from "../ui/index.ts";
import { formatDue, formatVar } from "./facts.tsx";
import { PlayerLink } from "./names.tsx";
import { describeStack } from "./stack.tsx";

export interface Nesting {
  /** What is directly inside each instance. */
  inside: Map<string, Instance[]>;
  nowMs: number;
  /** Without it, a stack links to its own page. */
  onOpen?: (instance: Instance) => void;
  /** Of mail: who sent each instance. */
  senders?: Record<string, string>;
}

export function byBag(instances: readonly Instance[]): Map<string, Instance[]> {
  const inside = new Map<string, Instance[]>();
  for (const instance of instances) {
    const bag = instance.place.instance;
    if (bag === undefined) continue;
    if (!inside.has(bag)) inside.set(bag, []);
    inside.get(bag)?.push(instance);
  }
  return inside;
}

/** Whether there is more to it than its slot can show. */
export function hasState(instance: Instance, { inside }: Nesting): boolean {
  return Boolean(instance.vars || instance.spoils_ms || inside.has(instance.id));
}

export function StackTree({ stacks, nesting }: { stacks: Instance[]; nesting: Nesting }) {
  return (
    <ul class="tree plain-list">
      {stacks.map((stack) => (
        <Branch key={stack.id} stack={stack} nesting={nesting} />
      ))}
    </ul>
  );
}

/** What a holder has, under the names of its sections if they have any. */
export function Contents(props: { of?: Holder; stacks: Instance[]; nesting: Nesting }) {
  const { of, nesting } = props;
  const stacks = props.stacks.toSorted((a, b) => (a.place.slot ?? 0) - (b.place.slot ?? 0));
  // An edit may have removed a section that still has something in it.
  const sizes = new Map(of?.sections?.map(({ id, slots }) => [id, slots]));
  const names = new Set([...sizes.keys(), ...stacks.map(({ place }) => place.section ?? "")]);
  return (
    <>
      {[...names].map((name) => {
        const held = stacks.filter(({ place }) => (place.section ?? "") === name);
        const slots = sizes.get(name);
        return (
          <div key={name}>
            {name && (
              <div class="tree-section">
                {humanize(name)}
                {typeof slots === "number" && ` · ${held.length} of ${slots}`}
              </div>
            )}
            {held.length > 0 && <StackTree stacks={held} nesting={nesting} />}
          </div>
        );
      })}
    </>
  );
}

function Branch({ stack, nesting }: { stack: Instance; nesting: Nesting }) {
  const { id, spoils_ms: spoilsMs } = stack;
  const { onOpen, nowMs } = nesting;
  const item = find("items", stack.item);
  const contents = nesting.inside.get(id);
  const sender = nesting.senders?.[id];
  const name = describeStack(stack, item);
  const chip = (key: string, text: ComponentChildren, title?: string) => (
    <span key={key} class="tree-fact" title={title}>
      {text}
    </span>
  );
  return (
    <li>
      <div class="tree-line">
        <span class="row tight">
          <Glyph of={item ?? { id: stack.item }} size={18} />
          {onOpen ? (
            <button type="button" class="tree-name" onClick={() => onOpen(stack)}>
              {name}
            </button>
          ) : (
            <a href={href(["instances", id])}>{name}</a>
          )}
        </span>
        {Object.entries(stack.vars ?? {}).map(([key, value]) =>
          chip(`var ${key}`, `${key} ${formatVar(value)}`),
        )}
        {sender &&
          chip(
            "sender",
            <>
              from <PlayerLink id={sender} />
            </>,
          )}
        {spoilsMs && chip("spoils", `spoils ${formatDue(spoilsMs, nowMs)}`, formatTime(spoilsMs))}
      </div>
      {contents && (
        <div class="tree-inside">
          <Contents of={item} stacks={contents} nesting={nesting} />
        </div>
      )}
    </li>
  );
}
