import { ArrowDown, ArrowUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "./size.ts";

export interface Column<Row> {
  id: string;
  header: ComponentChildren;
  cell: (row: Row) => ComponentChildren;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  /** For one that has no `width`: the least pixels that it needs, and its part of the table in %. */
  minWidth?: number;
  share?: number;
  numeric?: boolean;
  /** Makes the column sortable. Rows with no value come last. */
  sortBy?: (row: Row) => string | number | undefined;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => string | number;
  /** A column's id, with "-" before it for descending. */
  sort?: string;
  onSort?: (sort: string) => void;
  /** A convenience for the mouse: also put a link or button in the row, for the keyboard. */
  onRowClick?: (row: Row) => void;
  isSelected?: (row: Row) => boolean;
  rowHeight?: number;
}

const FLEXIBLE_WIDTH_MIN = 150;
const SPARE_ROWS = 10;
const WRAPPED_LINE_HEIGHT = 32;
const WRAPPED_ROW_PADDING = 10;
const smallScreen = matchMedia("(max-width: 800px)");
const collator = new Intl.Collator(undefined, { numeric: true });

const widthOf = <Row,>({ width, minWidth }: Column<Row>) => width ?? minWidth ?? FLEXIBLE_WIDTH_MIN;

/** `flex` counts only while rows wrap. */
const cellStyle = <Row,>(column: Column<Row>) => ({
  width: column.share ? `${column.share}%` : column.width,
  flex: `${column.width ? 0 : 1} 1 ${widthOf(column)}px`,
});

/** How many lines the columns take when they wrap. Every row has as many, and so one height. */
function countLines(widths: number[], available: number): number {
  let lines = 0;
  let left = 0;
  for (const width of widths) {
    if (width > left) [lines, left] = [lines + 1, available];
    left -= width;
  }
  return lines;
}

/**
 * Draws only the rows in sight, so its length does not matter. On a small screen a row wraps, so
 * that no column is out of sight.
 */
export function Table<Row>(props: TableProps<Row>) {
  const { label, columns, rowKey, sort = "", onSort, onRowClick, isSelected } = props;
  const frame = useRef<HTMLElement>(null);
  const { width } = useSize(frame);
  const lines = smallScreen.matches ? countLines(columns.map(widthOf), width) : 1;
  const wraps = lines > 1;
  const rowHeight = wraps
    ? lines * WRAPPED_LINE_HEIGHT + WRAPPED_ROW_PADDING
    : (props.rowHeight ?? 42);
  const [topRow, setTopRow] = useState(0);
  const rows = useMemo(
    () => sortRows(props.rows, columns, sort),
    [props.rows, sortKeyOf(columns, sort), sort],
  );

  const drawn = Math.ceil(Math.max(innerHeight, screen.height) / rowHeight) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(topRow - SPARE_ROWS, rows.length - drawn));
  const below = rows.length - first - drawn;
  const minWidth = wraps ? 0 : columns.reduce((sum, column) => sum + widthOf(column), 0);

  function click(event: MouseEvent, row: Row) {
    if (!(event.target as Element).closest("a, button, input, select, label")) onRowClick?.(row);
  }

  return (
    <section
      ref={frame}
      class="table-scroll"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      <table
        class="table"
        data-wraps={wraps}
        style={{ minWidth }}
        aria-label={label}
        aria-rowcount={rows.length + 1}
      >
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <Heading key={column.id} column={column} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {first > 0 && <tr style={{ height: first * rowHeight }} />}
          {rows.slice(first, first + drawn).map((row, index) => (
            <tr
              key={rowKey(row, first + index)}
              style={{ height: rowHeight }}
              aria-rowindex={first + index + 2}
              data-clickable={onRowClick !== undefined}
              data-selected={isSelected?.(row)}
              onClick={(event) => click(event, row)}
            >
              {columns.map((column) => (
                <td key={column.id} style={cellStyle(column)} data-numeric={column.numeric}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
          {below > 0 && <tr style={{ height: below * rowHeight }} />}
        </tbody>
      </table>
    </section>
  );
}

function Heading<Row>(props: {
  column: Column<Row>;
  sort: string;
  onSort?: (sort: string) => void;
}) {
  const { column, sort, onSort } = props;
  const order =
    sort === column.id ? "ascending" : sort === `-${column.id}` ? "descending" : undefined;
  const Arrow = order === "ascending" ? ArrowUp : ArrowDown;
  return (
    <th scope="col" style={cellStyle(column)} data-numeric={column.numeric} aria-sort={order}>
      {column.sortBy && onSort ? (
        <button
          type="button"
          onClick={() => onSort(order === "ascending" ? `-${column.id}` : column.id)}
        >
          {column.header}
          {order && <Arrow size={13} aria-hidden />}
        </button>
      ) : (
        column.header
      )}
    </th>
  );
}

function sortKeyOf<Row>(columns: Column<Row>[], sort: string) {
  return columns.find((column) => column.id === sort.replace(/^-/, ""))?.sortBy;
}

/** In the order in which a Table shows them. */
export function sortRows<Row>(rows: readonly Row[], columns: Column<Row>[], sort: string) {
  const sortBy = sortKeyOf(columns, sort);
  if (!sortBy) return rows;
  const descending = sort.startsWith("-");
  return rows
    .map((row) => ({ row, key: sortBy(row) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === undefined || b === undefined)
        return Number(a === undefined) - Number(b === undefined);
      const order =
        typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`);
      return descending ? -order : order;
    })
    .map(({ row }) => row);
}
