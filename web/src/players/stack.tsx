import { Glyph, type Pictured } from "../map/glyph.tsx";
import { plural } from "../ui/index.ts";
import "./slots.css";

export interface Stack {
  item: string;
  count: number;
  charges: number;
  activated: boolean;
}

/** "Med patch ×2, 1 charge". */
export function describeStack({ item, count, charges, activated }: Stack, of?: Pictured): string {
  const name = `${of?.name ?? item}${count > 1 ? ` ×${count}` : ""}`;
  return [name, charges >= 0 && plural(charges, "charge"), activated && "switched on"]
    .filter(Boolean)
    .join(", ");
}

/** What a slot shows of the stack in it. */
export function StackFace({ stack, of }: { stack: Stack; of?: Pictured }) {
  const { item, count, charges, activated } = stack;
  // The one charge of what is used once goes without saying, unlike the last of several.
  const showsCharges = charges >= 0 && !(charges === 1 && of?.charges === 1);
  return (
    <>
      <Glyph of={of ?? { id: item }} size={26} />
      {count > 1 && <span class="slot-count" data-mark={count} />}
      {(showsCharges || activated) && (
        <span class="slot-charges" data-on={activated} data-mark={charges < 0 ? "on" : charges} />
      )}
    </>
  );
}

/** One entry for each slot. What an edit left beyond the last slot is kept in sight. */
export function bySlot<Held extends { place: { slot?: number } }>(
  instances: readonly Held[],
  slots: number,
): (Held | undefined)[] {
  const all: (Held | undefined)[] = Array.from({ length: slots });
  for (const instance of instances) all[instance.place.slot ?? all.length] = instance;
  return [...all];
}
