// Bars by day, stacked upward from zero and downward from it.
import { formatNumber } from "../ui/index.ts";

const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const dates = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** Exact while it fits a narrow column. */
export const formatShort = (value: number) =>
  Math.abs(value) < 1e6 ? formatNumber(value) : short.format(value);

const signOf = (value: number) => (value < 0 ? "−" : value > 0 ? "+" : "");

export const formatChange = (value: number, format = formatNumber) =>
  signOf(value) + format(Math.abs(value));

export const formatDay = (day: string) => dates.format(new Date(day));

export interface Layer {
  tone: string;
  /** One for each day. */
  values: number[];
}

const BAR_WIDTH = 0.8;
const DATES_SHOWN = 5;

/** Round whole numbers that take in `least` and `most`, from the highest down. */
function ticksFor(least: number, most: number): number[] {
  const rough = Math.max(1, (most - least) / 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const [low, high] = [Math.floor(least / step), Math.ceil(most / step)];
  const top = high === low ? high + 1 : high;
  return Array.from({ length: top - low + 1 }, (_, index) => (top - index) * step);
}

interface ChartProps {
  title: string;
  days: string[];
  layers: Layer[];
  picked?: number;
  onPick: (day: number | undefined) => void;
}

export function DayChart({ title, days, layers, picked, onPick }: ChartProps) {
  const [above, below] = [days.map(() => 0), days.map(() => 0)];
  const bars = layers.map(({ values }) =>
    values.map((value, day) => {
      const ends = value < 0 ? below : above;
      const start = ends[day] ?? 0;
      ends[day] = start + value;
      return { start, value };
    }),
  );
  const ticks = ticksFor(Math.min(...below), Math.max(...above));
  const [top = 1, bottom = 0] = [ticks[0], ticks.at(-1)];
  const y = (value: number) => (top - value) / (top - bottom);
  const outline = (layer: number) =>
    bars[layer]
      ?.map(({ start, value }, day) =>
        value === 0
          ? ""
          : `M${day + (1 - BAR_WIDTH) / 2} ${y(start)}h${BAR_WIDTH}V${y(start + value)}h${-BAR_WIDTH}z`,
      )
      .join("");
  const every = Math.ceil(days.length / DATES_SHOWN);

  function pick(event: MouseEvent) {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const day = Math.min(
      days.length - 1,
      Math.floor(((event.clientX - left) / width) * days.length),
    );
    onPick(day === picked ? undefined : Math.max(0, day));
  }

  return (
    <figure class="day-chart">
      <figcaption>{title}</figcaption>
      <div class="day-plot" aria-hidden="true">
        {ticks.map((tick) => (
          <span
            key={tick}
            class="day-tick"
            data-zero={tick === 0}
            style={{ top: `${y(tick) * 100}%` }}
          >
            <span>{short.format(tick).replace("-", "−")}</span>
          </span>
        ))}
        <svg
          viewBox={`0 0 ${days.length} 1`}
          preserveAspectRatio="none"
          aria-hidden="true"
          onClick={pick}
        >
          {picked !== undefined && <rect x={picked} y={0} width={1} height={1} />}
          {layers.map(({ tone }, layer) => (
            <path key={layer} data-tone={tone} d={outline(layer)} />
          ))}
        </svg>
        {days.map(
          (day, index) =>
            (days.length - 1 - index) % every === 0 && (
              <span
                key={day}
                class="day-date"
                style={{ left: `${((index + 0.5) / days.length) * 100}%` }}
              >
                {formatDay(day)}
              </span>
            ),
        )}
      </div>
    </figure>
  );
}
