import type { Interactable, Item, ServerContent } from "./protocol.js";

/** What games draw from. */
export interface Content {
  revision: number;
  readonly items: Map<string, Item>;
  readonly interactables: Map<string, Interactable>;
}

const LISTS = ["items", "interactables"] as const;

/** The content that has wholly come, and the digest with which to ask for only what is newer. */
export class ContentCache {
  readonly content: Content = { revision: 0, items: new Map(), interactables: new Map() };
  /** None from an older server. */
  digest: string | undefined;

  #revision = 0;
  /** Each definition as it came. The game may change the ones in `content`; the digest names these. */
  readonly #texts = { items: new Map<string, string>(), interactables: new Map<string, string>() };

  /** `saved` is from `export`. If it is damaged, the server sends everything, as without it. */
  constructor(saved: string | null | undefined) {
    const message = saved ? parseSaved(saved) : undefined;
    if (message) this.apply(message, () => {});
  }

  /** `show` hands the message to the game, after it is copied and before `content` changes. */
  apply(message: ServerContent, show: () => void) {
    // Until all is applied, no digest is true of what is here.
    this.digest = undefined;
    const { full, revision, digest } = message;
    for (const list of LISTS) {
      if (full) this.#texts[list].clear();
      for (const each of message[list]) this.#texts[list].set(each.id, JSON.stringify(each));
    }
    this.#revision = revision;
    this.digest = digest;
    show();

    if (full) for (const list of LISTS) this.content[list].clear();
    this.content.revision = revision;
    for (const item of message.items) this.content.items.set(item.id, item);
    for (const kind of message.interactables) this.content.interactables.set(kind.id, kind);
  }

  /** A `content` message that has everything. */
  export(): string | undefined {
    if (!this.digest) return undefined;
    const head = `"type":"content","revision":${this.#revision},"digest":${JSON.stringify(this.digest)}`;
    const lists = LISTS.map((list) => `"${list}":[${[...this.#texts[list].values()]}]`);
    return `{${head},"full":true,${lists}}`;
  }
}

function parseSaved(text: string): ServerContent | undefined {
  try {
    const saved = JSON.parse(text) as ServerContent;
    const named = LISTS.every((list) => saved[list].every(({ id }) => typeof id === "string"));
    // The server would refuse a `hello` with any other digest, and so would never replace it.
    const sendable = typeof saved.digest === "string" && /^[!-~]{1,64}$/.test(saved.digest);
    const whole = saved.full === true && Number.isInteger(saved.revision);
    return named && sendable && whole ? saved : undefined;
  } catch {
    return undefined;
  }
}
