import { href } from "../../shell/router.ts";
import { NEW } from "../editing/definition.ts";
import { inUse } from "../store.ts";

const STORAGE_KEY = "latch.layout";

export function rememberLayout(id: string): void {
  localStorage.setItem(STORAGE_KEY, id);
}

/** Opens the layout that was last edited, ready to place something in it. */
export function placeHref(what: { item: string } | { interactable: string }): string {
  const layouts = inUse("layouts");
  const layout = layouts.find(({ id }) => id === localStorage.getItem(STORAGE_KEY)) ?? layouts[0];
  return href(["layouts", layout?.id ?? NEW], what);
}
