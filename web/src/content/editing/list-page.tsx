// The searchable table of one collection.
import { Archive, ArchiveRestore, type LucideIcon, Plus, SearchX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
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
  const selected = rows.filter((row) => ticked.has(row.id));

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
    sortBy: nameOf,
    cell: (row) => (
      <div class="row">
        {pictures && <Picture of={row} size={28} />}
        <a class="truncate" href={linkTo(row.id)}>
          {nameOf(row)}
        </a>
      </div>
    ),
  };
  const columns = [
    ...(editable ? [tickColumn(rows, ticked, setTicked)] : []),
    name,
    ID_COLUMN,
    ...props.columns,
  ];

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
          <div class="row selection-bar">
            <strong>{formatNumber(selected.length)} selected</strong>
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
  sortBy: (row) => row.id,
  cell: (row) => <code class="muted">{row.id}</code>,
};

function tickColumn(
  rows: Definition[],
  ticked: ReadonlySet<string>,
  setTicked: (ids: Set<string>) => void,
): Column<Definition> {
  const allTicked = rows.every((row) => ticked.has(row.id));
  function toggle(id: string) {
    const next = new Set(ticked);
    if (!next.delete(id)) next.add(id);
    setTicked(next);
  }
  return {
    id: "tick",
    width: 42,
    header: (
      <input
        type="checkbox"
        aria-label="Select all"
        checked={allTicked}
        onChange={() => setTicked(new Set(allTicked ? [] : rows.map((row) => row.id)))}
      />
    ),
    cell: (row) => (
      <input
        type="checkbox"
        aria-label={`Select ${nameOf(row)}`}
        checked={ticked.has(row.id)}
        onChange={() => toggle(row.id)}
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
