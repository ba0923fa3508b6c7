// Cells as spreadsheets put them on the clipboard: tabs between them, and quotes where needed.

/** A quote opens a cell only if another closes it, since some programs leave `"Lucky" coin` as it is. */
const CELL = /(?:"([^"]*(?:""[^"]*)*)"|([^\t\r\n]*))(\t|\r\n|\r|\n|$)/y;
/** A spreadsheet would run these as formulas, unless an apostrophe comes first. */
const FORMULA = /^'*\s*[=+\-@]/;

export function splitCells(pasted: string): string[][] {
  const text = pasted.replace(/^\uFEFF/, "");
  const lines: string[][] = [];
  let line: string[] = [];
  CELL.lastIndex = 0;
  for (let match = CELL.exec(text); match; match = CELL.exec(text)) {
    const [, quoted, bare = "", end] = match;
    const cell = quoted?.replaceAll('""', '"') ?? bare;
    line.push(cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
    if (end === "\t") continue;
    lines.push(line);
    line = [];
    if (end === "") break;
  }
  return lines;
}

export function joinCells(lines: string[][]): string {
  const write = (cell: string) => {
    const text = FORMULA.test(cell) ? `'${cell}` : cell;
    return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return lines.map((line) => `${line.map(write).join("\t")}\n`).join("");
}

/** As a spreadsheet calls it: A, B and so on to Z, then AA. */
export function columnName(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : columnName(Math.floor(index / 26) - 1) + letter;
}
