const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatNumber(value: number): string {
  return numbers.format(value);
}

export function formatTime(time: number | string): string {
  return times.format(new Date(time));
}

const SPANS: [unit: string, seconds: number][] = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

/** In its two largest units: "0.5 s", "45 s", "2 h 5 min". */
export function formatDuration(ms: number): string {
  if (ms < 60_000) return `${formatNumber(ms / 1000)} s`;
  let left = Math.round(ms / 1000);
  const largest = SPANS.findIndex(([, seconds]) => left >= seconds);
  return SPANS.slice(largest, largest + 2)
    .flatMap(([unit, seconds]) => {
      const count = Math.floor(left / seconds);
      left %= seconds;
      return count > 0 ? `${count} ${unit}` : [];
    })
    .join(" ");
}

/** "+5", "−1,200". */
export function formatSigned(value: number): string {
  return `${value < 0 ? "−" : "+"}${formatNumber(Math.abs(value))}`;
}

/** "1 item", "2 items". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** "out_of_reach" as "Out of reach". */
export function humanize(name: string): string {
  return name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}
