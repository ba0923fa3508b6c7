// The searchable table of one collection.
import { Archive, ArchiveRestore, type LucideIcon, Plus, SearchX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { can } from "../../access/session.ts";
import { currentQuery, href, navigate, setQuery, useQuery } from "../../shell/router.ts";
import {
  Badge,
  Button,
  Checkbox,
  type Column,
  Empty,
  formatNumber,
  humanize,
  Page,
  SearchInput,
  sortRows,
  Table,
} from "../../ui/index.ts";
import { singular } from "../model/schema.ts";
import { type Collection, type Definition, nameOf } from "../model/types.ts";
import { Picture } from "../picture.tsx";
import { pack } from "../store.ts";
import { setArchived } from "./bulk.tsx";
import { NEW } from "./definition.ts";

interface ListPageProps<T> {
  collection: Collection;
  icon: LucideIcon;
  /** What these are for, said when there are none. */
  purpose: string;
  columns: Column<T>[];
  pictures?: boolean;
  filters?: ComponentChildren;
  /** Must keep its identity while the filters are unchanged. */
  passes?: (definition: T) => boolean;
  /** Other ways to add some, for those who may. */
  actions?: ComponentChildren;
  bulkActions?: (selected: T[]) => ComponentChildren;
  onNew?: () => void;
}

const NONE: Definition[] = [];

export function ListPage<T extends Definition>(props: ListPageProps<T>) {
  const { collection, icon, purpose, passes, pictures } = props;
  const [search, setSearch] = useQuery("search");
  const [sort, setSort] = useQuery("sort");
  const [archived, setArchivedShown] = useQuery("archived");
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const all = (pack.value[collection] ?? NONE) as T[];

  const rows = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    const matches = (each: T) => {
      const text = [each.id, each.name, each.type, each.tags].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return all.filter(
      (each) => !each.archived === !archived && (passes?.(each) ?? true) && matches(each),
    );
  }, [all, search, archived, passes]);
  // A tick outlasts the search that found it, so that several searches can make one selection.
  const selected = all.filter((row) => ticked.has(row.id) && !row.archived === !archived);
  const hidden = selected.length - rows.filter((row) => ticked.has(row.id)).length;
  const lastTicked = useRef<string>();

  const linkTo = (id: string) => href([collection, id], currentQuery());
  const editable = can("designer");
  const create = editable && (
    <Button kind="primary" icon={Plus} onClick={props.onNew ?? (() => navigate(linkTo(NEW)))}>
      New {singular(collection)}
    </Button>
  );

  const name: Column<T> = {
    id: "name",
    header: "Name",
    minWidth: 200,
    share: 21,
    sortBy: nameOf,
    cell: (row) => (
      <div class="row">
        {pictures && <Picture of={row} size={28} />}
        <a class="truncate" title={nameOf(row)} href={linkTo(row.id)}>
          {nameOf(row)}
        </a>
      </div>
    ),
  };
  const sortable = [name, ID_COLUMN, ...props.columns];

  /** With `range`, also the rows between this one and the last that was clicked, as they are shown. */
  function toggle(id: string, range: boolean) {
    const shown = range ? sortRows(rows, sortable, sort).map((row) => row.id) : [];
    const [from, to] = [shown.indexOf(lastTicked.current ?? ""), shown.indexOf(id)];
    lastTicked.current = id;
    tick(
      from < 0 ? [id] : shown.slice(Math.min(from, to), Math.max(from, to) + 1),
      !ticked.has(id),
    );
  }

  function tick(ids: string[], on: boolean) {
    const next = new Set(ticked);
    for (const id of ids) next[on ? "add" : "delete"](id);
    setTicked(next);
  }

  const columns = editable ? [tickColumn(rows, ticked, toggle, tick), ...sortable] : sortable;

  if (all.length === 0)
    return (
      <Page title={humanize(collection)}>
        <Empty icon={icon} title={`No ${collection} yet`} text={purpose}>
          {create}
          {editable && props.actions}
        </Empty>
      </Page>
    );

  return (
    <Page
      title={humanize(collection)}
      status={<Badge>{formatNumber(rows.length)}</Badge>}
      actions={
        <>
          {editable && props.actions}
          {create}
        </>
      }
    >
      <div class="row wrap">
        <SearchInput label={`Search ${collection}`} value={search} onChange={setSearch} />
        {props.filters}
        {(archived || all.some((each) => each.archived)) && (
          <Checkbox
            label="Archived"
            value={archived !== ""}
            onChange={(on) => setArchivedShown(on ? "1" : "")}
          />
        )}
        {selected.length > 0 && (
          <div class="row wrap selection-bar">
            <strong>{formatNumber(selected.length)} selected</strong>
            {hidden > 0 && <span class="muted">{formatNumber(hidden)} not shown</span>}
            <Button kind="quiet" onClick={() => setTicked(new Set())}>
              Clear
            </Button>
            {props.bulkActions?.(selected)}
            <Button
              icon={archived ? ArchiveRestore : Archive}
              onClick={() => setArchived(collection, selected, !archived)}
            >
              {archived ? "Unarchive" : "Archive"}
            </Button>
          </div>
        )}
      </div>
      {rows.length === 0 ? (
        <Empty icon={SearchX} title={`No ${collection} match`}>
          <Button
            onClick={() =>
              setQuery(Object.fromEntries(Object.keys(currentQuery()).map((key) => [key, null])))
            }
          >
            Clear the filters
          </Button>
        </Empty>
      ) : (
        <Table
          label={humanize(collection)}
          columns={columns}
          rows={rows}
          rowKey={(row) => row.id}
          sort={sort}
          onSort={setSort}
          isSelected={(row) => ticked.has(row.id)}
          onRowClick={(row) => navigate(linkTo(row.id))}
        />
      )}
    </Page>
  );
}

const ID_COLUMN: Column<Definition> = {
  id: "id",
  header: "Id",
  minWidth: 110,
  sortBy: (row) => row.id,
  cell: (row) => (
    <code class="muted" title={row.id}>
      {row.id}
    </code>
  ),
};

function tickColumn(
  rows: Definition[],
  ticked: ReadonlySet<string>,
  toggle: (id: string, range: boolean) => void,
  tick: (ids: string[], on: boolean) => void,
): Column<Definition> {
  const allTicked = rows.every((row) => ticked.has(row.id));
  return {
    id: "tick",
    width: 42,
    header: (
      <input
        type="checkbox"
        aria-label="Select all"
        checked={allTicked}
        onChange={() =>
          tick(
            rows.map((row) => row.id),
            !allTicked,
          )
        }
      />
    ),
    cell: (row) => (
      <input
        type="checkbox"
        aria-label={`Select ${nameOf(row)}`}
        checked={ticked.has(row.id)}
        onClick={({ shiftKey }) => toggle(row.id, shiftKey)}
      />
    ),
  };
}

export function numberColumn<T>(
  id: string,
  header: string,
  width: number,
  of: (row: T) => number | undefined,
): Column<T> {
  return {
    id,
    header,
    width,
    numeric: true,
    sortBy: of,
    cell(row) {
      const value = of(row);
      return value === undefined ? <span class="muted">–</span> : formatNumber(value);
    },
  };
}

export function wordsColumn<T>(
  id: string,
  header: string,
  of: (row: T) => string[] | undefined,
): Column<T> {
  return {
    id,
    header,
    minWidth: 100,
    cell: (row) => (
      <div class="badges truncate" title={of(row)?.join(", ")}>
        {" "}
        {of(row)?.map((word, index) => (
          <Badge key={index}>{word}</Badge>
        ))}
      </div>
    ),
  };
}
