// A table's rows, as a sheet. What does not fit in a cell is in a form that opens under its row.
import { ChevronDown, ChevronRight, Copy, Plus, Trash2 } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  Button,
  Card,
  FieldProblem,
  IconButton,
  ParsedInput,
  parseNumber,
  plural,
  Select,
} from "../../ui/index.ts";
import { suggestionsFor } from "../form/choices.ts";
import { Combobox } from "../form/combobox.tsx";
import { messageOf, useFaults } from "../form/context.ts";
import { FieldGrid } from "../form/object.tsx";
import { summarize } from "../form/summary.ts";
import { describeValue } from "../form/values/phrases.ts";
import { without } from "../form/values/words.tsx";
import { equal, isFields, setAt } from "../model/json.ts";
import { childSchema, schemaNamed } from "../model/schema.ts";
import type { TableRow } from "../model/types.ts";

const ROW = schemaNamed("table_row");
const CELLS = ["weight", "item", "table", "count"];
const KINDS = [
  { value: "item", label: "Item" },
  { value: "table", label: "Table" },
];

/** Every row that is shown is drawn again at each keystroke. */
const ROWS_PER_PAGE = 50;

let lastKey = 0;

export function Rows({
  rows,
  onChange,
}: {
  rows: TableRow[];
  onChange: (rows: TableRow[]) => void;
}) {
  // Rows have no identity of their own, but an open one must stay open when another goes.
  const keys = useRef<number[]>([]);
  if (keys.current.length !== rows.length) keys.current = rows.map(() => ++lastKey);
  const added = useRef(0);
  const faults = useFaults(["rows"]);
  const error = messageOf(faults.filter(({ path }) => path.length === 1));

  const [inSight, setInSight] = useState(0);
  const faulty = faults.find(({ path }) => path.length > 1)?.path[1];
  useEffect(() => {
    if (typeof faulty === "number") setInSight(faulty);
  }, [faulty]);
  const page = Math.floor(Math.max(0, Math.min(inSight, rows.length - 1)) / ROWS_PER_PAGE);
  const pages = Array.from({ length: Math.ceil(rows.length / ROWS_PER_PAGE) }, (_, each) => ({
    value: `${each}`,
    label: `${each * ROWS_PER_PAGE + 1} to ${Math.min((each + 1) * ROWS_PER_PAGE, rows.length)}`,
  }));
  const shown = [...rows.entries()].slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE);

  function insert(index: number, row: TableRow) {
    added.current = ++lastKey;
    keys.current = keys.current.toSpliced(index, 0, added.current);
    setInSight(index);
    onChange(rows.toSpliced(index, 0, row));
  }

  function remove(index: number) {
    keys.current = keys.current.toSpliced(index, 1);
    onChange(rows.toSpliced(index, 1));
  }

  // With a computed weight, or half of one typed, there is no total to take a share of.
  const weights = rows.map(({ weight = 1 }) => (typeof weight === "number" ? weight : Number.NaN));
  const total = weights.reduce((sum, weight) => sum + weight, 0);

  const pager = (
    <div class="row">
      {pages.length > 1 && (
        <Select
          aria-label="Rows shown"
          options={pages}
          value={`${page}`}
          onChange={(picked) => setInSight(Number(picked) * ROWS_PER_PAGE)}
        />
      )}
      <span class="muted">{plural(rows.length, "row")}</span>
    </div>
  );
  return (
    <Card title="Rows" actions={pager}>
      <div class="stack">
        {error && <div class="field-error">{error}</div>}
        <div class="rows-scroll">
          <table class="rows" aria-label="Rows">
            <thead>
              <tr>
                <th class="rows-toggle">
                  <span class="visually-hidden">More</span>
                </th>
                <th class="rows-weight">Weight</th>
                <th class="rows-share">Share</th>
                <th>Gives</th>
                <th class="rows-count">Count</th>
                <th class="rows-tools">
                  <span class="visually-hidden">Tools</span>
                </th>
              </tr>
            </thead>
            {shown.map(([index, row]) => (
              <Row
                key={keys.current[index]}
                row={row}
                index={index}
                share={(weights[index] ?? 0) / total}
                isNew={keys.current[index] === added.current}
                onChange={(changed) => onChange(rows.with(index, changed))}
                onDuplicate={() => insert(index + 1, row)}
                onRemove={() => remove(index)}
              />
            ))}
          </table>
        </div>
        <div class="row wrap">
          <Button small icon={Plus} onClick={() => insert(rows.length, {})}>
            Add row
          </Button>
          <span class="muted small">
            A count such as <code>1-5</code> is random. Open a row for its variables, conditions and
            actions.
          </span>
        </div>
      </div>
    </Card>
  );
}

/** Roughly, to fit its cell. The chart has the exact figures. */
function formatShare(share: number): string {
  if (!Number.isFinite(share)) return "–";
  return share > 0 && share < 0.001 ? "<0.1%" : `${Number((share * 100).toFixed(1))}%`;
}

interface RowProps {
  row: TableRow;
  index: number;
  share: number;
  isNew: boolean;
  onChange: (row: TableRow) => void;
  onDuplicate: () => void;
  onRemove: () => void;
}

function Row({ row, index, share, isNew, onChange, onDuplicate, onRemove }: RowProps) {
  const path = ["rows", index];
  const label = `Row ${index + 1}`;
  const faults = useFaults(path);
  const faultsAt = (key: string) => faults.filter((fault) => fault.path[2] === key);
  const hasHiddenFault = faults.some(
    ({ path }) => path.length > 2 && !CELLS.includes(`${path[2]}`),
  );
  const [open, setOpen] = useState(false);
  useEffect(() => {
    if (hasHiddenFault) setOpen(true);
  }, [hasHiddenFault]);

  const body = useRef<HTMLTableSectionElement>(null);
  useLayoutEffect(() => {
    if (isNew) body.current?.querySelector("input")?.select();
  }, []);

  const kind = row.table === undefined ? "item" : "table";
  const [problem, setProblem] = useState<string>();
  const error =
    problem ??
    messageOf(
      faults.filter(
        ({ path }) =>
          path.length === 2 || path[2] === kind || (!open && CELLS.includes(`${path[2]}`)),
      ),
    );
  const rest = summarize(ROW, without(row, CELLS));
  const amount = (key: "weight" | "count") => (
    <FieldProblem.Provider value={setProblem}>
      {" "}
      <Amount
        label={`${label} ${key}`}
        value={row[key]}
        ranges={key === "count"}
        invalid={faultsAt(key).length > 0}
        onChange={(changed) => onChange(setAt(row, [key], changed))}
        onOpen={() => setOpen(true)}
      />
    </FieldProblem.Provider>
  );

  return (
    <tbody ref={body}>
      <tr>
        <td>
          <IconButton
            small
            icon={open ? ChevronDown : ChevronRight}
            label={`More of row ${index + 1}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          />
        </td>
        <td>{amount("weight")}</td>
        <td class="rows-share muted">{formatShare(share)}</td>
        <td>
          <div class="row tight">
            <Select
              aria-label={`${label} kind`}
              options={KINDS}
              value={kind}
              onChange={(picked) =>
                onChange({
                  ...without(row, ["item", "table", "charges", "vars"]),
                  ...(picked === "table" && { table: "" }),
                })
              }
            />
            <Combobox
              class="picker"
              aria-label={`${label} ${kind}`}
              aria-invalid={faultsAt(kind).length > 0}
              placeholder={kind === "item" ? "Nothing" : "Pick a table"}
              value={row[kind] ?? ""}
              onChange={(id) =>
                onChange(setAt(row, [kind], kind === "item" ? id || undefined : id))
              }
              suggest={() => suggestionsFor(childSchema(ROW, row, kind), {})}
            />
          </div>
        </td>
        <td>{(row[kind] !== undefined || row.count !== undefined) && amount("count")}</td>
        <td>
          <div class="entry-tools">
            <IconButton
              small
              icon={Copy}
              label={`Duplicate row ${index + 1}`}
              onClick={onDuplicate}
            />
            <IconButton small icon={Trash2} label={`Remove row ${index + 1}`} onClick={onRemove} />
          </div>
        </td>
      </tr>
      {(open || rest || error) && (
        <tr>
          <td />
          <td colSpan={5} class="rows-more">
            {error && <div class="field-error">{error}</div>}
            {open ? (
              <fieldset class="entry-body compact" aria-label={label}>
                <FieldGrid
                  schema={ROW}
                  path={path}
                  value={row}
                  onChange={onChange}
                  omit={["item", "table"]}
                />
              </fieldset>
            ) : (
              <div class="muted small truncate" title={rest}>
                {rest}
              </div>
            )}
          </td>
        </tr>
      )}
    </tbody>
  );
}

function readAmount(text: string, ranges: boolean): unknown {
  const [, from, to] = /^\s*(\d+)\s*(?:-|–|to)\s*(\d+)\s*$/.exec(text) ?? [];
  if (ranges && from) return { random: [Number(from), Number(to)] };
  return parseNumber(text);
}

/** Undefined for a value that only a sentence can say. */
function writeAmount(value: unknown, ranges: boolean): string | undefined {
  if (!isFields(value)) return `${value ?? ""}`;
  const text = [value.random].flat().join("-");
  return equal(readAmount(text, ranges), value) ? text : undefined;
}

function Amount(props: {
  label: string;
  value: unknown;
  ranges: boolean;
  invalid: boolean;
  onChange: (value: unknown) => void;
  onOpen: () => void;
}) {
  const { label, value, ranges } = props;
  if (writeAmount(value, ranges) === undefined)
    return (
      <Button class="rows-computed" title={describeValue(value)} onClick={props.onOpen}>
        <span class="visually-hidden">{label} </span>varies
      </Button>
    );
  return (
    <ParsedInput
      aria-label={label}
      aria-invalid={props.invalid}
      placeholder="1"
      value={value}
      onChange={props.onChange}
      read={(text) => readAmount(text, ranges)}
      write={(amount) => writeAmount(amount, ranges) ?? ""}
    />
  );
}
