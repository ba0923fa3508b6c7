import { signal } from "@preact/signals";

/** Whether the player plays by touch, and so has no use for the names of keys. It follows them. */
export const byTouch = signal(matchMedia("(pointer: coarse)").matches);

addEventListener("pointerdown", ({ pointerType }) => {
  if (pointerType === "touch") byTouch.value = true;
});
addEventListener("keydown", ({ target }) => {
  // A phone's own keyboard types only into fields.
  if (!(target instanceof HTMLInputElement)) byTouch.value = false;
});
