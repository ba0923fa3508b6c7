import { computed } from "@preact/signals";
import { theme, themeColor } from "../../../ui/index.ts";

const NAMES = [
  "text",
  "text-muted",
  "surface",
  "accent",
  "accent-soft",
  "danger",
  "info",
  "info-soft",
  "success",
  "success-soft",
  "warning",
  "warning-soft",
  "violet",
  "border-strong",
  "map-floor",
  "map-grid",
  "map-solid",
] as const;

export type Colors = Record<(typeof NAMES)[number], string>;

/** A canvas cannot use CSS variables, so they are read again when the theme changes. */
export const colors = computed(() => {
  theme.value;
  return Object.fromEntries(NAMES.map((name) => [name, themeColor(name)])) as Colors;
});
