// One item or currency: how much there has been, and its sources and sinks.
import { useState } from "preact/hooks";
import { href } from "../shell/router.ts";
import { Card, formatNumber, humanize, LinkButton, Notice, Select } from "../ui/index.ts";
import { DayChart, formatChange, formatDay } from "./chart.tsx";
import type { Cause, Day, Flow, SupplyByDay } from "./types.ts";

/** For the largest causes. All others share the neutral tone. */
const TONES = ["info", "amber", "violet", "success", "danger"];

/** The largest first. */
function causesOf(days: Day[]): Cause[] {
  const totals = new Map<string, Cause>();
  for (const { cause, made, destroyed } of days.flatMap((day) => day.causes)) {
    const sum = totals.get(cause) ?? { made: 0, destroyed: 0 };
    totals.set(cause, { cause, made: sum.made + made, destroyed: sum.destroyed + destroyed });
  }
  return [...totals.values()].sort((a, b) => b.made + b.destroyed - a.made - a.destroyed);
}

export function SupplyDetail({ supply, name }: { supply: SupplyByDay; name: string }) {
  const { days, since } = supply;
  const [picked, setPicked] = useState<number>();
  const day = days[picked ?? -1];
  const shown = day ?? supply;
  const ranked = causesOf(days).map(({ cause }) => cause);
  const toneOf = (cause: string) => TONES[ranked.indexOf(cause)] ?? "neutral";
  const totals = (tone: string, side: keyof Flow) =>
    days.map(({ causes }) =>
      causes.reduce((sum, each) => sum + (toneOf(each.cause) === tone ? each[side] : 0), 0),
    );
  const flows = [...TONES, "neutral"].flatMap((tone) => [
    { tone, values: totals(tone, "made") },
    { tone, values: totals(tone, "destroyed").map((value) => -value) },
  ]);
  const chart = { days: days.map((each) => each.day), picked, onPick: setPicked };
  const causes = causesOf(day ? [day] : days);

  const figures = [
    [day ? "At its end" : "Exists now", formatNumber(shown.exists)],
    ["Made", formatNumber(shown.made)],
    ["Destroyed", formatNumber(shown.destroyed)],
    ["Change", formatChange(shown.made - shown.destroyed)],
  ];
  const choices = days.map((each, index) => ({ value: `${index}`, label: formatDay(each.day) }));
  const actions = (
    <div class="row">
      {supply.type === "item" && (
        <LinkButton kind="quiet" href={href(["instances"], { item: supply.id })}>
          Where it is
        </LinkButton>
      )}
      <Select
        aria-label="Day"
        options={[{ value: "", label: "All days" }, ...choices.toReversed()]}
        value={`${picked ?? ""}`}
        onChange={(index) => setPicked(index ? Number(index) : undefined)}
      />
    </div>
  );
  return (
    <Card title={name} actions={actions}>
      <div class="stack">
        <dl class="supply-figures">
          {figures.map(([label, figure]) => (
            <div key={label}>
              <dt class="muted small">{label}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
        {since && since > (days[0]?.day ?? "") && (
          <Notice>The totals begin on {formatDay(since)}. Nothing is known of earlier days.</Notice>
        )}
        <DayChart
          {...chart}
          title="How much exists, at the end of each day (UTC)"
          layers={[{ tone: "accent", values: days.map(({ exists }) => exists) }]}
        />
        <DayChart {...chart} title="Made, above the line, and destroyed, below it" layers={flows} />
        {causes.length === 0 ? (
          <p class="muted">None was made or destroyed {day ? "on that day" : "in these days"}.</p>
        ) : (
          <table class="supply-causes" aria-label="By cause">
            <thead>
              <tr>
                <th>Cause</th>
                <th>Made</th>
                <th>Destroyed</th>
                <th>Change</th>
              </tr>
            </thead>
            <tbody>
              {causes.map(({ cause, made, destroyed }) => (
                <tr key={cause}>
                  <th scope="row" data-tone={toneOf(cause)} title={cause}>
                    {humanize(cause)}
                  </th>
                  <td>{made ? formatNumber(made) : "–"}</td>
                  <td>{destroyed ? formatNumber(destroyed) : "–"}</td>
                  <td>{formatChange(made - destroyed)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </Card>
  );
}
