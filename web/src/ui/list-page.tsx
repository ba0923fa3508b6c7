// A list that the server pages: its filters, its table, and what it says when it is empty.
import type { ComponentChildren } from "preact";
import type { List } from "../api/index.ts";
import { Page } from "./page.tsx";
import { Paged, type Pages } from "./paging.tsx";
import { type Column, Table } from "./table.tsx";

interface PagedListProps<Row> {
  /** The table's name, for a screen reader. */
  label: string;
  pages: Pages<List<Row>>;
  columns: Column<Row>[];
  /** Without it, rows are told apart by their position. */
  rowKey?: (row: Row) => string | number;
  onRowClick?: (row: Row) => void;
  filters?: ComponentChildren;
  /** Asked for by Enter in a filter, or a button of type "submit" among them. */
  onSubmit?: () => void;
  empty: ComponentChildren;
}

export function PagedList<Row>(props: PagedListProps<Row>) {
  const { pages, filters, onSubmit, empty, rowKey, ...table } = props;
  function submit(event: Event) {
    event.preventDefault();
    onSubmit?.();
  }
  return (
    <>
      {filters && (
        <form class="row wrap" onSubmit={submit}>
          {filters}
        </form>
      )}
      <Paged pages={pages} empty={empty}>
        {(rows) => <Table {...table} rows={rows} rowKey={rowKey ?? ((_, index) => index)} />}
      </Paged>
    </>
  );
}

/** A page that is nothing but such a list. */
export function PagedListPage<Row>({
  title,
  label = title,
  actions,
  ...list
}: Omit<PagedListProps<Row>, "label"> & {
  title: string;
  label?: string;
  actions?: ComponentChildren;
}) {
  return (
    <Page title={title} actions={actions}>
      <PagedList label={label} {...list} />
    </Page>
  );
}
