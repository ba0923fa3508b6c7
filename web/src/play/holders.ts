/** Sorts the server's flat lists of instances into the sections and slots that are drawn. */
import type { Instance, Section } from "@latch/client";

/** A player's rules, a container, or an item's definition. */
export interface Holder {
  slots?: number;
  sections?: readonly Section[];
}

export interface Cell {
  slot: number;
  instance?: Instance;
  /** An edit removed this slot. Its stack can leave, and nothing can come. */
  stray?: boolean;
}

/** A section with what is in it. That of a plain `slots: 8` has no id. */
export interface Shelf extends Partial<Section> {
  cells: Cell[];
  /** An edit removed the whole section. */
  stray?: boolean;
}

/** Every section of the holder, and then any that it has lost but that still hold something. */
export function shelvesOf({ slots = 0, sections }: Holder, held: readonly Instance[]): Shelf[] {
  const declared: readonly Partial<Section>[] = sections ?? (slots > 0 ? [{ slots }] : []);
  const shelves = new Map<string | undefined, Shelf>();
  for (const section of declared) {
    const cells = Array.from({ length: section.slots ?? 0 }, (_, slot) => ({ slot }));
    shelves.set(section.id, { ...section, cells });
  }
  for (const instance of held) {
    const { section: id, slot = 0 } = instance.place;
    const shelf = shelves.get(id) ?? { id, cells: [], stray: true };
    shelves.set(id, shelf);
    const cell = shelf.cells[slot];
    if (cell && !cell.instance) cell.instance = instance;
    else shelf.cells.push({ slot, instance, stray: true });
  }
  return [...shelves.values()];
}

/** Each instance of a list, with how many of the list's bags it is inside. */
export function depthsOf(instances: readonly Instance[]): [Instance, number][] {
  const depths = new Map<string | undefined, number>();
  return instances.map((instance) => {
    const depth = (depths.get(instance.place.instance) ?? -1) + 1;
    depths.set(instance.id, depth);
    return [instance, depth];
  });
}

/** What is directly inside each bag, by the bag's id. */
export function byBag(instances: readonly Instance[]): Map<string, Instance[]> {
  const bags = new Map<string, Instance[]>();
  for (const instance of instances) {
    const bag = instance.place.instance;
    if (bag !== undefined && !bags.get(bag)?.push(instance)) bags.set(bag, [instance]);
  }
  return bags;
}
