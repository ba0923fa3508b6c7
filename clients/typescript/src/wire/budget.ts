import { refuse } from "./reader.js";

const FRAME_BYTES_MAX = 128 * 2 ** 20;
/** Roughly what a parsed value takes up, however short its text. */
const VALUE_BYTES = 100;

/** A few bytes may stand for a long text, again and again. This bounds what one frame becomes. */
export class Budget {
  #left = FRAME_BYTES_MAX;

  renew() {
    this.#left = FRAME_BYTES_MAX;
  }

  /** Call it before making a value of that much JSON. */
  spend(size: number) {
    this.#left -= size + VALUE_BYTES;
    if (this.#left < 0) refuse("a frame stands for too much");
  }
}
