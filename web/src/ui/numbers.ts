// Numbers as people type them. What has two meanings, or cannot be kept exactly, is refused.

const GROUPED = /^([1-9]\d{0,2}([,.'’ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const DECIMAL = /^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Its significant digits: "15" for both 0.0150 and 1.5e3. */
const digitsOf = (decimal: string) =>
  decimal
    .replace(/e.*/i, "")
    .replace(/\D/g, "")
    .replace(/^0+|0+$/g, "");

/** Whether a double holds `decimal` without changing a digit of it. */
export function fitsDouble(decimal: string): boolean {
  const number = Number(decimal);
  return Number.isFinite(number) && digitsOf(`${number}`) === digitsOf(decimal);
}

/** Undefined for nothing. An Error says what is wrong, for whoever typed it. */
export function parseNumber(typed: string): number | undefined | Error {
  const text = typed.normalize("NFKC").trim();
  if (text === "") return undefined;
  const unsigned = text.replace(/^[-+−]/, "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(unsigned))
    return new Error(
      `“${text}” could be ${text.replace(",", "")} or ${Number(text.replace(",", ".").replace("−", "-"))}. Write one of those.`,
    );
  // A single point is always the decimal one, since that is how the field writes 1.125.
  const [, groups, , fraction = ""] = (!DECIMAL.test(unsigned) && GROUPED.exec(unsigned)) || [];
  const plain = groups ? `${groups.replace(/\D/g, "")}.${fraction}` : unsigned.replace(",", ".");
  if (!DECIMAL.test(plain)) return new Error(`“${text}” is not a number.`);
  if (!fitsDouble(plain)) return new Error(`“${text}” has too many digits to be kept exactly.`);
  return /^[-−]/.test(text) ? 0 - Number(plain) : Number(plain);
}

/** The numbers of a JSON text, as they are written there. */
export function numbersInJson(json: string): string[] {
  return [...json.matchAll(/"(?:[^"\\]|\\.)*"|(-?\d[\d.e+-]*)/gi)].flatMap(
    ([, number]) => number ?? [],
  );
}
