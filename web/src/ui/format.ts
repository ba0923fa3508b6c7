const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function formatNumber(value: number): string {
  return numbers.format(value);
}

export function formatTime(time: number | string): string {
  return times.format(new Date(time));
}

/** "1 item", "2 items". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** "out_of_reach" as "Out of reach". */
export function humanize(name: string): string {
  return name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}
