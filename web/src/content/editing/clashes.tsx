import { plural } from "../../ui/index.ts";
import { Clipped, showValue } from "./diff.tsx";

interface ClashesProps {
  /** Each with its rival values, by what they are called. */
  clashes: { where: string; values: Record<string, unknown> }[];
  /** If there are more than are listed. */
  total?: number;
}

/** Values that two people want to be different things, side by side. */
export function Clashes({ clashes, total = 0 }: ClashesProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <ul class="clashes stack tight plain-list" tabIndex={0}>
      {clashes.map(({ where, values }, index) => (
        <li key={index}>
          <div class="diff-where">{where}</div>
          <dl>
            {Object.entries(values).map(([label, value]) => (
              <div key={label}>
                <dt class="muted small">{label}</dt>
                <dd class="mono">
                  <Clipped text={showValue(value)} />
                </dd>
              </div>
            ))}
          </dl>
        </li>
      ))}
      {total > clashes.length && (
        <li class="muted">And {plural(total - clashes.length, "other")}.</li>
      )}
    </ul>
  );
}
