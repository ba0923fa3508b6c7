import type { ComponentChildren } from "preact";
import { type Answer, api, type Schema, useResource } from "../api/index.ts";
import { formatNumber } from "../ui/index.ts";
import "./charts.css";

const BARS = 60;
const BAR_MS = 5000;
const REASONS_SHOWN = 4;
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

type Sample = Schema<"Sample">;

export type Stats = Answer<"getStats">;

export const useStats = () => useResource(() => api.get<Stats>("/stats"), [], 2000);

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function mean(values: (number | null)[]): number {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? sum(known) / known.length : 0;
}

/** The whole server's last five minutes. */
export function Charts({ stats }: { stats: Stats | undefined }) {
  const bars: Sample[][] = Array.from({ length: BARS }, () => []);
  const firstBar = Math.floor((stats?.now_ms ?? 0) / BAR_MS) - BARS + 1;
  for (const sample of stats?.samples ?? [])
    bars[Math.floor(sample.at_ms / BAR_MS) - firstBar]?.push(sample);
  const samples = bars.flat();
  // The counts are kept in memory, so nothing is known of the time before a start.
  const isYoung = stats && stats.started_ms > firstBar * BAR_MS;
  const since = isYoung && `since ${clock.format(stats.started_ms)}`;
  const noRefusals = since
    ? `None ${since}, when the server started.`
    : "None in the last five minutes.";

  const completed = bars.map((bar) => sum(bar.map((sample) => sample.uses_completed)));
  const cancelled = bars.map((bar) => sum(bar.map((sample) => sample.uses_cancelled)));
  const saving = (of: Sample[]) => mean(of.map((sample) => sample.commit_ms));
  const lag = (of: Sample[]) => mean(of.map((sample) => sample.lag_ms));
  const reasons = new Map<string, number>();
  for (const [reason, count] of samples.flatMap((sample) => Object.entries(sample.refusals)))
    reasons.set(reason, (reasons.get(reason) ?? 0) + count);
  const ranked = [...reasons].sort(([, a], [, b]) => b - a);

  return (
    <section class="charts" aria-label="The whole server's last five minutes">
      <Chart title="Uses" note={since || "last 5 min"}>
        <Bars
          unit="in 5 s"
          series={[
            {
              tone: "accent",
              label: `${formatNumber(sum(completed))} completed`,
              values: completed,
            },
            {
              tone: "neutral",
              label: `${formatNumber(sum(cancelled))} cancelled`,
              values: cancelled,
            },
          ]}
        />
      </Chart>
      <Chart title="Refusals" note={formatNumber(sum([...reasons.values()]))}>
        {stats && ranked.length === 0 && <p class="muted">{noRefusals}</p>}
        {ranked.slice(0, REASONS_SHOWN).map(([reason, count]) => (
          <div key={reason} class="chart-rank">
            <span class="truncate">{reason}</span>
            <i style={{ width: `${(count / (ranked[0]?.[1] ?? 1)) * 100}%` }} />
            <span>{formatNumber(count)}</span>
          </div>
        ))}
      </Chart>
      <Chart title="Latency" note="mean, ms">
        <Bars
          unit="ms"
          series={[
            {
              tone: "info",
              label: `${saving(samples).toFixed(1)} saving`,
              values: bars.map(saving),
            },
            { tone: "violet", label: `${lag(samples).toFixed(1)} loop lag`, values: bars.map(lag) },
          ]}
        />
      </Chart>
    </section>
  );
}

function Chart(props: { title: string; note: string; children: ComponentChildren }) {
  return (
    <div class="chart">
      <div class="row">
        <h2 class="grow">{props.title}</h2>
        <span class="muted">{props.note}</span>
      </div>
      {props.children}
    </div>
  );
}

interface Series {
  tone: string;
  label: string;
  values: number[];
}

/** Stacked bars, the first series lowest. */
function Bars({ series, unit }: { series: Series[]; unit: string }) {
  const heightOf = (layers: Series[], bar: number) =>
    sum(layers.map(({ values }) => values[bar] ?? 0));
  const peak = Math.max(...Array.from({ length: BARS }, (_, bar) => heightOf(series, bar)));
  const outline = (layer: number) =>
    series[layer]?.values
      .map((value, bar) => {
        const bottom = 1 - heightOf(series.slice(0, layer), bar) / peak;
        return value > 0 ? `M${bar} ${bottom}h.75v${-value / peak}h-.75z` : "";
      })
      .join("");
  return (
    <>
      <div class="chart-plot">
        {peak > 0 && (
          <span class="muted">
            {formatNumber(Math.round(peak * 10) / 10)} {unit}
          </span>
        )}
        <svg viewBox={`0 0 ${BARS} 1`} preserveAspectRatio="none" aria-hidden="true">
          {series.map(({ tone }, layer) => (
            <path key={tone} data-tone={tone} d={outline(layer)} />
          ))}
        </svg>
      </div>
      <div class="chart-legend">
        {series.map(({ tone, label }) => (
          <span key={tone} data-tone={tone}>
            {label}
          </span>
        ))}
      </div>
    </>
  );
}
