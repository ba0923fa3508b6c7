import { Unlink } from "lucide-preact";
import { listAll, path, type Schema, useResource } from "../../api/index.ts";
import { href } from "../../shell/router.ts";
import { type Column, Empty, humanize, Loaded, Table } from "../../ui/index.ts";
import { getAt, parsePath } from "../model/json.ts";
import { type Collection, nameOf } from "../model/types.ts";
import { find } from "../store.ts";

type Reference = Schema<"Reference">;

/** The page that edits a part of the pack. */
export function partHref(collection: string, id?: string, query = {}): string {
  return id === undefined ? href(["rules"]) : href([collection, id], query);
}

function User({ reference: { collection, id, path } }: { reference: Reference }) {
  const definition = find(collection as Collection, id);
  const object =
    collection === "layouts"
      ? getAt(definition, [...parsePath(path, definition).slice(0, 2), "id"])
      : undefined;
  return (
    <a href={partHref(collection, id, { select: object })}>
      {definition ? nameOf(definition) : humanize(collection)}
    </a>
  );
}

const COLUMNS: Column<Reference>[] = [
  { id: "user", header: "Used by", cell: (reference) => <User reference={reference} /> },
  { id: "collection", header: "In", width: 130, cell: ({ collection }) => humanize(collection) },
  { id: "path", header: "Where", cell: ({ path }) => <code title={path}>{path}</code> },
];

export function References({ collection, id }: { collection: Collection; id: string }) {
  const references = useResource(
    () => listAll<Reference>(path`/${collection}/${id}/references`),
    [collection, id],
  );
  return (
    <div class="editor-body">
      <Loaded resource={references}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty
              icon={Unlink}
              title="Nothing refers to it"
              text="No other content names it. A script or your game still might."
            />
          ) : (
            <Table
              label="Uses"
              columns={COLUMNS}
              rows={rows}
              rowKey={(row) => `${row.collection}/${row.id}/${row.path}`}
            />
          )
        }
      </Loaded>
    </div>
  );
}
