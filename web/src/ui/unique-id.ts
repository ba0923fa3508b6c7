import { useState } from "preact/hooks";

let count = 0;

/** Preact's useId() starts again in parts of the tree that render apart, and so repeats itself. */
export function useUniqueId(): string {
  return useState(() => `id-${++count}`)[0];
}
