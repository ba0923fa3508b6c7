// A room remembers an object by its id, even after it is deleted from the layout: whether it was
// taken, its state and what it holds. So a new object must never get an id that one has had.
import { api, type List } from "../../api/index.ts";
import type { Fault } from "../form/context.ts";
import type { Layout } from "../model/types.ts";

/** No vowels, so that they spell nothing, and none that looks like a digit. */
const LETTERS = "bcdfghjkmnpqrstvwxz23456789";
const GENERATED = new RegExp(`_\\d[${LETTERS}]{4}$`);
/** More new ids than this come from a program, which has its own scheme. */
const LOOKUPS_MAX = 50;

const pick = (letters: string) => letters[Math.floor(Math.random() * letters.length)];

/**
 * "crate_7kq2m", one of five million. Counting would need to know of every deleted crate, and of
 * those that a colleague is placing just now.
 */
export function freshObjectId(like: string, isTaken: (id: string) => boolean): string {
  const stem = like.replace(GENERATED, "").replace(/_\d+$/, "").slice(0, 56);
  const ending = Array.from({ length: 4 }, () => pick(LETTERS)).join("");
  const id = `${stem}_${pick("0123456789")}${ending}`;
  return isTaken(id) ? freshObjectId(like, isTaken) : id;
}

/** Guards the ids that a designer types, in one open layout. */
export class TypedIds {
  /** Those that were saved while it was open. If one comes back by an undo, it is the same object. */
  private readonly saved = new Set<unknown>();
  /** For each id that a renaming gave, the first that its object had. */
  private readonly first = new Map<unknown, unknown>();

  noteSaved(layout: Layout | undefined): void {
    for (const { id } of layout?.objects ?? []) this.saved.add(id);
  }

  isItsOwn(from: unknown, to: string): boolean {
    return (this.first.get(from) ?? from) === to;
  }

  noteRenamed(from: unknown, to: string): void {
    if (!this.isItsOwn(from, to)) this.saved.delete(to);
    this.first.set(to, this.first.get(from) ?? from);
  }

  /** A fault for each new object whose id a room remembers. */
  async check(layout: Layout, base: Layout | undefined): Promise<Fault[]> {
    if (!base) return [];
    this.noteSaved(base);
    const typed = [...(layout.objects ?? []).entries()]
      .filter(([, { id }]) => id && !this.saved.has(id) && !GENERATED.test(id))
      .slice(0, LOOKUPS_MAX);
    const faults: Fault[] = [];
    for (const [index, { id }] of typed) {
      const query = { layout: layout.id, object: id, limit: 1 };
      const [room] = (await api.get<List<{ id: string }>>("/rooms", query)).data;
      if (room)
        faults.push({
          path: ["objects", index, "id"],
          message: `The room ${room.id} remembers another object with this id, and would give this one its state. Choose another id, or reset the room.`,
        });
    }
    return faults;
  }
}
