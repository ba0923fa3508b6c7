import { structuredPatch } from "diff";
import { useState } from "preact/hooks";
import { plural } from "../../ui/index.ts";
import type { Difference } from "../model/compare.ts";

const ROWS_AT_ONCE = 300;
const TEXT_MAX = 260;

export function showValue(value: unknown): string {
  if (value === undefined) return "not set";
  return JSON.stringify(value, null, 1)
    .replace(/([[{])\n *|\n *([\]}])/g, "$1$2")
    .replace(/\n */g, " ");
}

/** The start of a long text, and a way to see the rest. */
export function Clipped({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  if (whole || text.length <= TEXT_MAX) return <>{text}</>;
  return (
    <>
      {text.slice(0, TEXT_MAX)}…{" "}
      <button type="button" class="diff-more" onClick={() => setWhole(true)}>
        Show all
      </button>
    </>
  );
}

export function Diff({ differences }: { differences: Difference[] }) {
  const [rows, setRows] = useState(ROWS_AT_ONCE);
  if (differences.length === 0) return <p class="muted">Nothing differs.</p>;
  return (
    <ul class="diff plain-list">
      {differences.slice(0, rows).map((difference, index) => (
        <li key={index}>
          {difference.where.length > 0 && (
            <div class="diff-where">{difference.where.join(" › ")}</div>
          )}
          <div>
            {linesOf(difference).map((line, number) => (
              <Line key={number} line={line} />
            ))}
          </div>
        </li>
      ))}
      {differences.length > rows && (
        <li class="muted">
          And {plural(differences.length - rows, "more change")}.{" "}
          <button type="button" class="diff-more" onClick={() => setRows(rows + ROWS_AT_ONCE)}>
            Show more
          </button>
        </li>
      )}
    </ul>
  );
}

/** As in a unified diff: each starts with "+", "-" or a space. */
function linesOf({ before, after }: Difference): string[] {
  if (typeof before === "string" && typeof after === "string" && (before + after).includes("\n")) {
    const { hunks } = structuredPatch("", "", before, after, "", "", { context: 2 });
    return hunks.flatMap((hunk) => [
      ` Line ${hunk.newStart}:`,
      ...hunk.lines.filter((line) => !line.startsWith("\\")),
    ]);
  }
  return [
    ...(before === undefined ? [] : [`-${showValue(before)}`]),
    ...(after === undefined ? [] : [`+${showValue(after)}`]),
  ];
}

function Line({ line }: { line: string }) {
  const Tag = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div";
  return (
    <Tag class="diff-line">
      <Clipped text={line.slice(1)} />
    </Tag>
  );
}
