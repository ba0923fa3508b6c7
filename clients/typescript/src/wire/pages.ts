/** A message as it was parsed, of which nothing is known yet. */
export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Holds pages until their last has come, and then joins them all at once. */
export class Pages {
  readonly #waiting = new Map<string, Fields[]>();

  /** The whole message, if this page completes one. */
  add(message: Fields): Fields | undefined {
    if (!("more" in message) && this.#waiting.size === 0) return message;
    const { more, ...page } = message;
    const key = JSON.stringify([page.type, page.room, page.for_player]);
    const pages = this.#waiting.get(key) ?? [];
    pages.push(page);
    if (more) return void this.#waiting.set(key, pages);
    this.#waiting.delete(key);
    // A trade's lists are one level down, in its sides.
    return join(pages, page.type === "trade" ? 2 : 1);
  }
}

/** A page may leave out a list or a map to which it has nothing to add. */
function join(pages: Fields[], depth: number): Fields {
  const members = new Map<string, unknown[]>();
  for (const [name, value] of pages.flatMap(Object.entries)) {
    if (!members.get(name)?.push(value)) members.set(name, [value]);
  }
  const joined = (parts: unknown[]) => {
    if (depth > 0 && parts.every(Array.isArray)) return parts.flat();
    return depth > 0 && parts.every(isFields) ? join(parts, depth - 1) : parts.at(-1);
  };
  return Object.fromEntries([...members].map(([name, parts]) => [name, joined(parts)]));
}
