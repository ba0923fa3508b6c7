// Node 18 has no global `crypto`. A key must be unique for one player, not secret.
function randomPrefix() {
  const words =
    globalThis.crypto?.getRandomValues(new Uint32Array(3)) ??
    Uint32Array.from({ length: 3 }, () => Math.random() * 2 ** 32);
  return Array.from(words, hex).join("");
}

const hex = (number: number) => number.toString(16).padStart(8, "0");

let prefix: string | undefined;
let count = 0;

/** Keys rise in order, which costs the server's index far fewer pages than random ones. */
export function newIdempotencyKey(): string {
  prefix ??= randomPrefix();
  return prefix + hex(++count);
}
