import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Resource } from "../api/index.ts";
import { type Column, Empty, Loaded, Table } from "../ui/index.ts";

interface ListingProps<Row> {
  /** Plural, as in the middle of a sentence. */
  of: string;
  icon: LucideIcon;
  about: ComponentChildren;
  /** The button that makes one. */
  create: ComponentChildren;
  rows: Resource<Row[]>;
  columns: Column<Row>[];
  rowKey: (row: Row) => string;
}

/** One tab of the settings: a short list, what it is for, and how to add to it. */
export function Listing<Row>({
  of,
  icon,
  about,
  create,
  rows,
  columns,
  rowKey,
}: ListingProps<Row>) {
  return (
    <Loaded resource={rows}>
      {(data) =>
        data.length === 0 ? (
          <Empty icon={icon} title={`No ${of} yet`} text={about}>
            {create}
          </Empty>
        ) : (
          <>
            <div class="row wrap">
              <p class="listing-about muted">{about}</p>
              {create}
            </div>
            <Table label={`List of ${of}`} columns={columns} rows={data} rowKey={rowKey} />
          </>
        )
      }
    </Loaded>
  );
}
