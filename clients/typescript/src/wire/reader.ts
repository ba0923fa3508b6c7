const UINT_BYTES_MAX = 5;

/** Reads the numbers of one binary frame, and throws rather than pass its end. */
export class Reader {
  #at = 0;

  constructor(private readonly frame: Uint8Array) {}

  get done() {
    return this.#at === this.frame.length;
  }

  byte(): number {
    return this.frame[this.#at++] ?? refuse("a record is cut short");
  }

  uint(): number {
    let value = 0;
    for (let place = 0; place < UINT_BYTES_MAX; place++) {
      const byte = this.byte();
      value += (byte & 0x7f) * 0x80 ** place;
      if (byte < 0x80 && value < 2 ** 32) return value;
      if (byte < 0x80) break;
    }
    return refuse("a number is too large");
  }

  int(): number {
    const folded = this.uint();
    return (folded >>> 1) ^ -(folded & 1);
  }

  u16(): number {
    return this.byte() + this.byte() * 0x100;
  }

  /** A count, and so many bytes. */
  bytes(): Uint8Array {
    const count = this.uint();
    if (count > this.frame.length - this.#at) refuse("a record is cut short");
    this.#at += count;
    return this.frame.subarray(this.#at - count, this.#at);
  }
}

export function refuse(why: string): never {
  throw new Error(why);
}
