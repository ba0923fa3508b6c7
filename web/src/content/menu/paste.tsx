// Pasting a sheet: how each column is read, what would change, and every cell that is in doubt.
import { useMemo, useState } from "preact/hooks";
import {
  Badge,
  Button,
  Checkbox,
  Dialog,
  Field,
  formatNumber,
  Notice,
  plural,
  Select,
  TextArea,
} from "../../ui/index.ts";
import { COLUMN_IDS, COLUMNS } from "./cells.ts";
import { columnName, splitCells } from "./clipboard.ts";
import {
  looksLikeHeadings,
  ROLES,
  type Role,
  roleOfHeading,
  rolesWithoutHeadings,
} from "./headings.ts";
import { isInMenu, type Menu, readRow, type Setting } from "./rows.ts";
import { isBlank, type Plan, planPaste } from "./sheet.ts";

const COLUMNS_MAX = 52;
const PROBLEMS_SHOWN = 20;
const OUTCOMES_SHOWN = 100;
const ROLE_CHOICES = [
  { value: "", label: "Not set" },
  ...Object.entries(ROLES).map(([value, label]) => ({ value, label })),
];
const CHANGES = {
  added: { label: "New", tone: "success" },
  changed: { label: "Changed", tone: "warning" },
  same: { label: "Same", tone: "neutral" },
} as const;

interface PasteProps<T> {
  text: string;
  menu: T;
  setting: Setting;
  done: (pasted: T | undefined) => void;
}

export function PasteDialog<T extends Menu>({ menu, setting, done, ...props }: PasteProps<T>) {
  const [text, setText] = useState(props.text);
  const [saidHeadings, setSaidHeadings] = useState<boolean>();
  // By the column's heading too, so that a choice outlives a mended cell but not another sheet.
  const [saidRoles, setSaidRoles] = useState<Record<string, Role | "">>({});
  const [replaces, setReplaces] = useState(false);

  const lines = useMemo(() => splitCells(text), [text]);
  const firstLine = lines.findIndex((line) => !isBlank(line));
  const first = lines[firstLine] ?? [];
  const hasHeadings = saidHeadings ?? looksLikeHeadings(first);
  const width = lines.reduce(
    (most, line) => Math.max(most, line.findLastIndex((cell) => cell.trim()) + 1),
    0,
  );
  const keyOf = (index: number) => `${index} ${hasHeadings ? first[index] : ""}`;
  const guessed = hasHeadings
    ? first.map((_, index) => roleOfHeading(first, index))
    : rolesWithoutHeadings(lines.slice(firstLine), setting.catalog);
  const roles = Array.from(
    { length: Math.min(width, COLUMNS_MAX) },
    (_, index) => (saidRoles[keyOf(index)] ?? guessed[index]) || undefined,
  );
  const plan = useMemo((): Plan<T> => {
    const headingLine = hasHeadings ? firstLine : undefined;
    if (width <= COLUMNS_MAX)
      return planPaste({ lines, headingLine, roles, replaces }, menu, setting);
    const problem = { where: "The sheet", message: `It has more than ${COLUMNS_MAX} columns.` };
    return { menu, outcomes: [], removed: 0, problems: [problem] };
  }, [lines, hasHeadings, `${roles}`, replaces]);

  const { problems, outcomes } = plan;
  const isReady = problems.length === 0 && outcomes.length > 0;
  const footer = (
    <>
      <span class="grow muted" role="status">
        {isReady && tally(plan)}
      </span>
      <Button onClick={() => done(undefined)}>Cancel</Button>
      <Button kind="primary" disabled={!isReady} onClick={() => done(plan.menu)}>
        Use these rows
      </Button>
    </>
  );
  return (
    <Dialog title="Paste from a sheet" size="wide" onClose={() => done(undefined)} footer={footer}>
      <div class="stack">
        <Field
          label="Cells"
          hint="Copy them in a spreadsheet, and paste here. With no headings, keep the table’s order of columns. The verb may be left out."
        >
          <TextArea
            class="mono sheet-text"
            rows={5}
            wrap="off"
            spellcheck={false}
            value={text}
            onChange={setText}
          />
        </Field>
        {width > 0 && (
          <>
            <div class="row wrap checkboxes">
              <Checkbox
                label="The first row is headings"
                value={hasHeadings}
                onChange={setSaidHeadings}
              />
              {menu.options?.some(isInMenu) && (
                <Checkbox
                  label="Remove the plain rows that are not in the sheet"
                  value={replaces}
                  onChange={setReplaces}
                />
              )}
            </div>
            <div class="field-grid sheet-columns">
              {roles.map((role, index) => (
                <Field
                  key={index}
                  label={[`Column ${columnName(index)}`, hasHeadings && first[index]]
                    .filter(Boolean)
                    .join(": ")}
                >
                  <Select
                    options={ROLE_CHOICES}
                    value={role ?? ""}
                    onChange={(picked) =>
                      setSaidRoles({ ...saidRoles, [keyOf(index)]: picked as Role })
                    }
                  />
                </Field>
              ))}
            </div>
          </>
        )}
        {problems.length > 0 && (
          <Notice tone="danger">
            <ul class="plain-list">
              {problems.slice(0, PROBLEMS_SHOWN).map(({ where, message }, index) => (
                <li key={index}>
                  <strong>{where}:</strong> {message}
                </li>
              ))}
              {problems.length > PROBLEMS_SHOWN && (
                <li>And {formatNumber(problems.length - PROBLEMS_SHOWN)} more.</li>
              )}
              {width === 1 && <li>All is in one column. Cells must have tabs between them.</li>}
            </ul>
          </Notice>
        )}
        {outcomes.length > 0 && <Preview plan={plan} setting={setting} />}
      </div>
    </Dialog>
  );
}

function tally({ outcomes, removed }: Plan<Menu>): string {
  const counts = Object.entries(CHANGES).map(([change, { label }]): [number, string] => [
    outcomes.filter((outcome) => outcome.change === change).length,
    label.toLowerCase(),
  ]);
  return [...counts, [removed, "removed"] as const]
    .flatMap(([count, label]) => (count > 0 ? `${formatNumber(count)} ${label}` : []))
    .join(", ");
}

/** The rows as they would be, those that differ first. */
function Preview({ plan: { menu, outcomes }, setting }: { plan: Plan<Menu>; setting: Setting }) {
  const shown = outcomes
    .toSorted((a, b) => Number(a.change === "same") - Number(b.change === "same"))
    .slice(0, OUTCOMES_SHOWN);
  return (
    <>
      <table class="sheet-preview" aria-label="How it is read">
        <thead>
          <tr>
            <th>Row</th>
            {COLUMN_IDS.map((id) => (
              <th key={id}>{COLUMNS[id].title}</th>
            ))}
            <th>
              <span class="visually-hidden">Change</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ line, option, change }) => {
            const row = readRow(option, menu.vars ?? {}, setting);
            return (
              <tr key={line}>
                <td class="muted">{line}</td>
                {COLUMN_IDS.map((id) => (
                  <td key={id}>{COLUMNS[id].write(row, setting.catalog)}</td>
                ))}
                <td>
                  <Badge tone={CHANGES[change].tone}>{CHANGES[change].label}</Badge>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {outcomes.length > shown.length && (
        <p class="muted">And {plural(outcomes.length - shown.length, "more row")}.</p>
      )}
    </>
  );
}

export function CopyDialog({ text, done }: { text: string; done: () => void }) {
  return (
    <Dialog title="Copy as a sheet" size="wide" onClose={done}>
      <Field label="Cells" hint="Copy these, and paste them in a spreadsheet.">
        <TextArea
          class="mono sheet-text"
          autofocus
          readOnly
          rows={12}
          wrap="off"
          value={text}
          onChange={() => {}}
          onFocus={(event) => event.currentTarget.select()}
        />
      </Field>
    </Dialog>
  );
}
