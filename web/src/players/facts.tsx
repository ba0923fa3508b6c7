import type { ComponentChildren } from "preact";
import type { Vars } from "../content/model/types.ts";
import type { Instance, Timer } from "../live/types.ts";
import { formatDuration, formatNumber, formatTime, humanize } from "../ui/index.ts";
import "./players.css";

export type Fact = [label: string, value: ComponentChildren];

/** A text is in quotes, so that an empty one shows, and "5" is not taken for 5. */
export const formatVar = (value: number | string) =>
  typeof value === "string" ? `“${value}”` : formatNumber(value);

export const varFacts = (vars: Vars = {}): Fact[] =>
  Object.entries(vars).map(([name, value]) => [humanize(name), formatVar(value)]);

/** "in 12 s", or "now" if it is overdue. */
export function formatDue(dueMs: number, nowMs: number): string {
  const leftMs = Math.ceil((dueMs - nowMs) / 1000) * 1000;
  return leftMs > 0 ? `in ${formatDuration(leftMs)}` : "now";
}

/** What a stack has that its name and count do not say. */
export function stateFacts({ vars, spoils_ms: spoilsMs }: Instance, nowMs: number): Fact[] {
  const spoils: Fact[] = spoilsMs
    ? [["Spoils", `${formatDue(spoilsMs, nowMs)} (${formatTime(spoilsMs)})`]]
    : [];
  return [...varFacts(vars), ...spoils];
}

export const timerFacts = (timers: Timer[], nowMs: number): Fact[] =>
  timers.map(({ name, due_ms, repeat_ms }) => [
    name ? humanize(name) : "Unnamed",
    `${formatDue(due_ms, nowMs)}${repeat_ms ? `, then every ${formatDuration(repeat_ms)}` : ""}`,
  ]);

export const formatPosition = (pos: readonly number[]) =>
  pos.map((metres) => formatNumber(Math.round(metres * 100) / 100 || 0)).join(", ");

/** Labels and values. A fact with no value is left out. */
export function Facts({ of }: { of: Fact[] }) {
  return (
    <dl class="facts">
      {of
        .filter(([, value]) => value || value === 0)
        .map(([label, value], index) => (
          <div key={index}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
