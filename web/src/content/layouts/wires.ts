import { equal, getAt, setAt } from "../model/json.ts";
import { childSchema, schemaNamed, walk } from "../model/schema.ts";
import type { Action, Layout } from "../model/types.ts";
import type { Thing } from "./things.ts";

export interface Wire {
  from: Thing;
  to: Thing;
  /** The events that act on `to`. */
  events: string[];
}

export const canStartWire = ({ kind }: Thing) => kind === "objects" || kind === "zones";
export const canEndWire = ({ kind }: Thing) => kind === "objects";

/** One wire for each pair of things of which the first one's wiring names the second. */
export function wiresOf(things: Thing[]): Wire[] {
  const named = new Map(
    things.map((thing) => [`${thing.kind.slice(0, -1)} ${thing.placed.id}`, thing]),
  );
  const wiring = childSchema(schemaNamed("placed"), {}, "on");
  return things
    .filter(({ placed }) => placed.on)
    .flatMap((from) => {
      const events = new Map<Thing, Set<string>>();
      for (const { schema, value, path } of walk(wiring, from.placed.on)) {
        const to = schema["x-ref"] && named.get(`${schema["x-ref"]} ${value}`);
        if (to && to !== from)
          events.set(to, (events.get(to) ?? new Set<string>()).add(`${path[0]}`));
      }
      return [...events].map(([to, names]) => ({ from, to, events: [...names] }));
    });
}

const actionsOf = ({ placed }: Thing, event: string) =>
  (getAt(placed, ["on", event]) as Action[] | undefined) ?? [];

export const hasWiring = (from: Thing, event: string, action: Action) =>
  actionsOf(from, event).some((other) => equal(other, action));

export function addWiring(layout: Layout, from: Thing, event: string, action: Action): Layout {
  return setAt(layout, [from.kind, from.index, "on", event], [...actionsOf(from, event), action]);
}
