/** What a stack's own state comes to, as bars and as words. */
import type { Instance, Item, Vars } from "@latch/client";
import { clamp } from "../map/geometry.ts";
import { formatNumber, humanize } from "../ui/index.ts";

export interface Fact {
  label: string;
  text: string;
}

export interface Bar extends Fact {
  kind: "charges" | "freshness" | "variable";
  /** From 0, which is spent, to 1. */
  share: number;
}

const UNITS: [name: string, seconds: number][] = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
];

function timeLeft(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [name, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["s", 1];
  return `${formatNumber(Math.floor(seconds / size))} ${name}`;
}

export const factsOf = (vars: Vars = {}): Fact[] =>
  Object.entries(vars)
    .filter(([, value]) => value !== "")
    .map(([name, value]) => ({
      label: humanize(name),
      text: typeof value === "number" ? formatNumber(value) : value,
    }));

/** `props` are free data, so a range may be anything. One that makes no sense gives no bar. */
function variableBar(name: string, value: unknown, item: Item | undefined): Bar | undefined {
  const { min = 0, max, reverse } = Object(Object(item?.props.bars)[name]);
  if (typeof value !== "number" || typeof min !== "number" || typeof max !== "number") return;
  if (max <= min) return;
  const share = clamp((value - min) / (max - min), 0, 1);
  const text = `${formatNumber(value)} / ${formatNumber(max)}`;
  return { kind: "variable", label: humanize(name), text, share: reverse ? 1 - share : share };
}

/** `nowMs` is asked only of a stack that spoils, so that no other is drawn again as time passes. */
export function wearOf(instance: Instance, item: Item | undefined, nowMs: () => number) {
  const { charges, spoils_ms, vars = {} } = instance;
  const bars: Bar[] = [];
  const facts: Fact[] = [];
  if (item && item.charges > 1 && charges >= 0) {
    const text = `${formatNumber(charges)} / ${formatNumber(item.charges)}`;
    const share = Math.min(1, charges / item.charges);
    bars.push({ kind: "charges", label: "Charges", text, share });
  }
  if (spoils_ms !== undefined && item?.spoil) {
    const leftMs = spoils_ms - nowMs();
    const share = clamp(leftMs / item.spoil.after_ms, 0, 1);
    bars.push({ kind: "freshness", label: "Spoils in", text: timeLeft(leftMs), share });
  }
  for (const [name, value] of Object.entries(vars)) {
    const bar = variableBar(name, value, item);
    if (bar) bars.push(bar);
    else facts.push(...factsOf({ [name]: value }));
  }
  return { bars, facts };
}
