import type { ComponentChildren } from "preact";
import { formatNumber, humanize } from "../ui/index.ts";
import "./players.css";

export type Fact = [label: string, value: ComponentChildren];

export const numberFacts = (numbers: Record<string, number> = {}): Fact[] =>
  Object.entries(numbers).map(([name, value]) => [humanize(name), formatNumber(value)]);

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
