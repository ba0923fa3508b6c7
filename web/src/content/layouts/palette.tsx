// The left pane: what can be placed, and what has been.
import { Box, BrickWall, Flag, type LucideIcon, Package, SquareDashed } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatNumber, SearchInput, Tabs } from "../../ui/index.ts";
import { equal } from "../model/json.ts";
import { type Definition, nameOf } from "../model/types.ts";
import { Picture } from "../picture.tsx";
import { inUse } from "../store.ts";
import type { Look, Thing } from "./things.ts";
import type { Stamp, Workspace } from "./workspace.ts";

export const STAMP_TYPE = "application/x-latch-stamp";
const SHOWN_MAX = 100;
const TABS = [
  { id: "palette", label: "Palette" },
  { id: "outline", label: "Outline" },
];
const ICONS: Record<Look, LucideIcon> = {
  object: Box,
  item: Package,
  spawn: Flag,
  zone: SquareDashed,
  wall: BrickWall,
  slab: BrickWall,
};

export function LeftPane({ workspace }: { workspace: Workspace }) {
  const [chosenTab, setTab] = useState("palette");
  const tab = workspace.canEdit ? chosenTab : "outline";
  const [search, setSearch] = useState("");
  const matches = (...texts: unknown[]) =>
    texts.join(" ").toLowerCase().includes(search.toLowerCase());
  return (
    <section class="layout-left" aria-label="Palette and outline">
      <Tabs
        label="Pane"
        tabs={workspace.canEdit ? TABS : TABS.slice(1)}
        value={tab}
        onChange={setTab}
      />
      <SearchInput label="Search" value={search} onChange={setSearch} />
      <div class="layout-lists">
        {tab === "palette" ? (
          <Palette workspace={workspace} matches={matches} />
        ) : (
          <Outline workspace={workspace} matches={matches} />
        )}
      </div>
    </section>
  );
}

interface PaneProps {
  workspace: Workspace;
  matches: (...texts: unknown[]) => boolean;
}

function Section<T>({
  title,
  entries,
  none,
  children,
}: {
  title: string;
  entries: T[];
  none?: ComponentChildren;
  children: (entry: T) => ComponentChildren;
}) {
  if (entries.length === 0 && !none) return null;
  return (
    <div>
      <h2 class="nav-heading">{title}</h2>
      {entries.slice(0, SHOWN_MAX).map(children)}
      {entries.length === 0 && <p class="muted small">{none}</p>}
      {entries.length > SHOWN_MAX && (
        <p class="muted small">
          Search to find the other {formatNumber(entries.length - SHOWN_MAX)}.
        </p>
      )}
    </div>
  );
}

function Palette({ workspace, matches }: PaneProps) {
  const armed = workspace.tool.value === "place" ? workspace.stamp.value : undefined;
  const found = (collection: "items" | "interactables") =>
    inUse(collection).filter(({ id, name }) => matches(id, name));

  const entry = (definition: Definition, stamp: Stamp) => (
    <button
      key={definition.id}
      type="button"
      class="layout-entry"
      title={definition.id}
      aria-pressed={equal(armed, stamp)}
      draggable
      onDragStart={(event) => event.dataTransfer?.setData(STAMP_TYPE, JSON.stringify(stamp))}
      onClick={() => {
        workspace.pickUp(stamp);
        document.querySelector<HTMLElement>(".layout-canvas")?.focus();
      }}
    >
      <Picture of={definition} size={22} />
      <span class="truncate">{nameOf(definition)}</span>
    </button>
  );

  return (
    <>
      <Section
        title="Interactables"
        entries={found("interactables").filter(({ id }) => id !== "pickup")}
        none={<a href="#/interactables">Make an interactable</a>}
      >
        {(each) => entry(each, { interactable: each.id })}
      </Section>
      <Section title="Items" entries={found("items")} none={<a href="#/items">Make an item</a>}>
        {(each) => entry(each, { item: each.id })}
      </Section>
    </>
  );
}

const placeOf = ({ body: { pos } }: Thing) =>
  `x ${formatNumber(pos[0])}, z ${formatNumber(pos[2])}`;

function Outline({ workspace, matches }: PaneProps) {
  const selection = workspace.selection.value;
  const found = workspace.things.value.filter((thing) => matches(thing.label, thing.placed.id));

  function pick(thing: Thing, event: MouseEvent) {
    if (event.shiftKey || event.ctrlKey || event.metaKey) return workspace.toggle(thing);
    workspace.tool.value = "select";
    workspace.select([thing]);
    workspace.reveal(thing.body.pos);
  }

  return (
    <>
      {Object.entries({
        objects: "Objects",
        spawns: "Spawns",
        zones: "Zones",
        solids: "Walls",
      }).map(([kind, title]) => (
        <Section key={kind} title={title} entries={found.filter((thing) => thing.kind === kind)}>
          {(thing) => {
            const Icon = ICONS[thing.look];
            return (
              <button
                key={thing.key}
                type="button"
                class="layout-entry"
                title={thing.placed.id}
                aria-pressed={selection.includes(thing.key)}
                onClick={(event) => pick(thing, event)}
              >
                <Icon class="muted" size={15} aria-hidden />
                <span class="layout-entry-text">
                  <span class="truncate">{thing.label}</span>{" "}
                  {thing.placed.id !== thing.label && (
                    <span class="truncate muted">{thing.placed.id ?? placeOf(thing)}</span>
                  )}
                </span>
              </button>
            );
          }}
        </Section>
      ))}
    </>
  );
}
