// Records name objects by id. People know them by the names that the map shows.
import { type Signal, signal } from "@preact/signals";
import { type Answer, api } from "../api/index.ts";
import type { Layout, Placed } from "../content/model/types.ts";
import { find } from "../content/store.ts";

/** Of objects that were made in play, and so are in no layout. */
const LEARNED_MAX = 20_000;

/** A name that has been asked for and not yet heard is here too, so that hearing it redraws. */
const learned = new Map<string, Signal<string>>();
const layoutsOfRooms = new Map<string, Signal<string | undefined>>();
const placedById = new WeakMap<Layout, Map<string | undefined, Placed>>();
let lastLookUp: Promise<unknown> = Promise.resolve();

function learnedName(room: string, id: string): Signal<string> {
  const key = `${room}/${id}`;
  const name = learned.get(key) ?? signal(id);
  learned.set(key, name);
  if (learned.size > LEARNED_MAX) learned.delete(learned.keys().next().value ?? "");
  return name;
}

export function learnObjectName(room: string, id: string, name: string): void {
  learnedName(room, id).value = name;
}

/** Asks the list, which unlike the room's own route does not load the room. One at a time. */
function layoutOf(room: string): Layout | undefined {
  if (!layoutsOfRooms.has(room)) {
    const layout = signal<string | undefined>(undefined);
    layoutsOfRooms.set(room, layout);
    lastLookUp = lastLookUp
      .then(async () => {
        layout.value = (await api.get<Answer<"listRooms">>("/rooms", { id: room })).data[0]?.layout;
      })
      .catch(() => layoutsOfRooms.delete(room));
  }
  return find("layouts", layoutsOfRooms.get(room)?.value);
}

function nameInLayout(layout: Layout, id: string): string | undefined {
  if (!placedById.has(layout))
    placedById.set(layout, new Map(layout.objects?.map((placed) => [placed.id, placed])));
  const placed = placedById.get(layout)?.get(id);
  const kind = find("items", placed?.item) ?? find("interactables", placed?.interactable);
  return placed?.name ?? kind?.name;
}

/** The id stands in until the name is found. */
export function nameOfObject(room: string | undefined, id: string): string {
  if (!room) return id;
  const layout = layoutOf(room);
  return (layout && nameInLayout(layout, id)) ?? learnedName(room, id).value;
}
