// Numbers and times as people and spreadsheets write them. What has two meanings is refused.

/** What is wrong with a cell, in a sentence for whoever typed it. */
export class Unreadable extends Error {
  /** `column` is given if the fault shows only once the whole row is known. */
  constructor(
    message: string,
    readonly column?: "atOnce" | "stock",
  ) {
    super(message);
  }
}

/** What `read` gives, or why it cannot. */
export function attempt<T>(read: () => T): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

/** In lower case, with one plain space for each run of any kind. */
export const folded = (text: string) => text.normalize().replace(/\s+/g, " ").trim().toLowerCase();

const GROUPED = /^([1-9]\d{0,2}([,.'’ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
/** A thousand and more in one country, and a fraction in the next. */
const TWO_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;

export function readNumber(text: string, { whole }: { whole: boolean }): number {
  if (TWO_WAYS.test(text) && !(whole && text.includes(",")))
    throw new Unreadable(
      `“${text}” could be ${text.replace(/\D/, "")} or ${Number(text.replace(",", "."))}. Write it with no thousands separator.`,
    );
  const [, groups, , fraction = "0"] = GROUPED.exec(text) ?? [];
  const plain = groups ? `${groups.replace(/\D/g, "")}.${fraction}` : text.replace(",", ".");
  if (!/^(\d+|\d*\.\d+)$/.test(plain))
    throw new Unreadable(`“${text}” is not a number of 0 or more.`);
  const number = Number(plain);
  if (number > Number.MAX_SAFE_INTEGER) throw new Unreadable(`“${text}” is too large.`);
  if (whole && !Number.isInteger(number)) throw new Unreadable(`“${text}” is not a whole number.`);
  return number;
}

export function writeNumber(number: number): string {
  return TWO_WAYS.test(`${number}`) ? `${number}0` : `${number}`;
}

const UNITS: [names: RegExp, ms: number][] = [
  [/^(ms|msec|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

export const unitNamed = (name: string) => UNITS.find(([names]) => names.test(name))?.[1];

/** In milliseconds. A number with no unit counts in `unitMs`, and without that is refused. */
export function readTime(typed: string, unitMs?: number): number {
  const text = folded(typed);
  if (/^(|0|-|–|—|instant)$/.test(text)) return 0;
  const [clock, hours, minutes, seconds] = /^(\d+):([0-5]\d):([0-5]\d)$/.exec(text) ?? [];
  if (clock) return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  if (/^\d+:\d+$/.test(text))
    throw new Unreadable(`“${text}” could be hours or minutes. Write it as “1 min 30 s”.`);

  const parts = [...text.matchAll(/([\d.,][\d.,'’ ]*?) ?([a-z]+ ?|$)/gy)];
  const notATime = new Unreadable(
    `“${typed.trim()}” is not a time, such as “2 s” or “1 min 30 s”.`,
  );
  if (parts.map(([part]) => part).join("") !== text) throw notATime;
  let total = 0;
  for (const [, number = "", name = ""] of parts) {
    const unit = name ? unitNamed(name.trim()) : parts.length === 1 ? unitMs : undefined;
    if (!unit && name) throw notATime;
    if (!unit) throw new Unreadable(`“${number}” has no unit. Add one, such as s or ms.`);
    total += readNumber(number, { whole: unit === 1 }) * unit;
  }
  return Math.round(total);
}

export function writeTime(ms: number): string {
  if (ms === 0) return "";
  if (ms % 60_000 === 0) return `${ms / 60_000} min`;
  return ms % 10 === 0 ? `${ms / 1000} s` : `${ms} ms`;
}
