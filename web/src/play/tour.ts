/** A tour of the demo level. It keeps nothing: each step is read from the room and the inventory. */
import type { LatchClient } from "@latch/client";

export interface Step {
  text: string;
  done: boolean;
  /** Why the next step cannot be taken as it says. */
  note?: string;
}

const WIRE_PRICE = 3;

/** Empty in any other level. */
export function tourOf({ room, inventory }: LatchClient): Step[] {
  const [store, vault] = ["store_door", "vault_door"].map((id) => room?.objects.get(id));
  if (room?.layout !== "station" || !store || !vault) return [];
  const carried = (item: string) =>
    inventory.instances.reduce((sum, each) => sum + (each.item === item ? each.count : 0), 0);

  // The wire and the key are used up, so what they led to stands for them.
  const unlocked = vault.state !== "locked";
  const traded = carried("vault_key") > 0 || unlocked;
  const pried = store.state === "open";
  const armed = carried("pry_bar") > 0 || pried;
  const barLiesHere = [...room.objects.values()].some((each) => each.instance?.item === "pry_bar");
  const note =
    armed || barLiesHere ? undefined : "It has been taken. Resetting the room brings it back.";
  return [
    { text: "Pick up the pry bar", done: armed, note },
    { text: "Take it in hand and pry open the store door", done: pried },
    { text: "Search the crate, and take the wire", done: carried("wire") >= WIRE_PRICE || traded },
    { text: "Trade the wire to the quartermaster", done: traded },
    { text: "Unlock the vault", done: unlocked },
  ];
}
