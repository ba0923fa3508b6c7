import type { LatchPlayer } from "./player.js";

/** Sets of players by a key. No set is empty. */
class Index {
  readonly #sets = new Map<string, Set<LatchPlayer>>();

  get(key: string): Iterable<LatchPlayer> {
    return this.#sets.get(key) ?? [];
  }

  add(key: string, player: LatchPlayer) {
    this.#sets.set(key, (this.#sets.get(key) ?? new Set()).add(player));
  }

  delete(key: string, player: LatchPlayer) {
    const set = this.#sets.get(key);
    if (set?.delete(player) && set.size === 0) this.#sets.delete(key);
  }
}

/**
 * A connection's players in one room. A host may have thousands there, so each piece of news costs
 * only those whom it concerns.
 */
export class Members {
  /** With the ids of the objects in each one's view. */
  readonly #views = new Map<LatchPlayer, string[]>();
  readonly #byEvent = new Index();
  readonly #byObject = new Index();

  get size() {
    return this.#views.size;
  }

  get all(): LatchPlayer[] {
    return [...this.#views.keys()];
  }

  add(player: LatchPlayer) {
    this.#views.set(player, []);
    for (const event of player.heardEvents) this.#byEvent.add(event, player);
  }

  delete(player: LatchPlayer) {
    this.noteView(player, []);
    this.#views.delete(player);
    for (const event of player.heardEvents) this.#byEvent.delete(event, player);
  }

  noteListener(player: LatchPlayer, event: string) {
    if (this.#views.has(player)) this.#byEvent.add(event, player);
  }

  noteView(player: LatchPlayer, objects: string[]) {
    const before = this.#views.get(player);
    if (!before) return;
    for (const object of before) this.#byObject.delete(object, player);
    for (const object of objects) this.#byObject.add(object, player);
    this.#views.set(player, objects);
  }

  listeningTo(event: string): Iterable<LatchPlayer> {
    return this.#byEvent.get(event);
  }

  viewing(object: string): Iterable<LatchPlayer> {
    return this.#byObject.get(object);
  }
}
