import type { Budget } from "./budget.js";
import { refuse } from "./reader.js";

/** A byte below this is a phrase. This one says that the next byte counts on from here. */
const ESCAPE = 31;

/** Turns the compact wire's `json` back into text. */
export class Phrases {
  readonly #phrases: Uint8Array[];
  readonly #utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

  constructor(
    phrases: string[],
    private readonly budget: Budget,
  ) {
    const encoder = new TextEncoder();
    this.#phrases = phrases.map((phrase) => encoder.encode(phrase));
  }

  expand(packed: Uint8Array): string {
    const size = this.#copy(packed, undefined);
    this.budget.spend(size);
    const text = new Uint8Array(size);
    this.#copy(packed, text);
    return this.#utf8.decode(text);
  }

  /** Returns the text's size. With nowhere to put it, it only measures. */
  #copy(packed: Uint8Array, text: Uint8Array | undefined): number {
    let size = 0;
    for (let at = 0; at < packed.length; at++) {
      const byte = packed[at] as number;
      if (byte > ESCAPE) {
        if (text) text[size] = byte;
        size++;
        continue;
      }
      const more = byte === ESCAPE ? (packed[++at] ?? refuse("a phrase is cut short")) : 0;
      const phrase = this.#phrases[byte + more] ?? refuse("a phrase is unknown");
      text?.set(phrase, size);
      size += phrase.length;
    }
    return size;
  }
}
