/** Reading the server's lists of instances, which are flat: a bag, and then what is inside it. */
import type { Instance, Rules, ServerInventory } from "./protocol.js";

/** Those that are inside no other item. */
export function outermost(instances: readonly Instance[]): Instance[] {
  return instances.filter(({ place }) => place.type !== "item");
}

/** What is directly inside the bag with that id; with `deep`, what is inside those as well. */
export function contentsOf(
  instances: readonly Instance[],
  bag: string,
  options: { deep?: boolean } = {},
): Instance[] {
  const bags = new Set<string | undefined>([bag]);
  return instances.filter(({ id, place }) => {
    const inside = bags.has(place.instance);
    if (inside && options.deep) bags.add(id);
    return inside;
  });
}

/** A bag's section may have the same name as the player's first, so the place's type counts. */
export function inHand(
  { instances, selected }: Pick<ServerInventory, "instances" | "selected">,
  rules: Rules,
): Instance | undefined {
  const section = rules.sections[0]?.id;
  return instances.find(
    ({ place }) => place.type === "carried" && place.section === section && place.slot === selected,
  );
}
