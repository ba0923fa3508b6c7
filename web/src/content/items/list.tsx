import { Package, Pencil, Upload } from "lucide-preact";
import { useCallback, useMemo } from "preact/hooks";
import { COSTLY_REST_MS, type Listed, listAll, useResource } from "../../api/index.ts";
import { href, useQuery } from "../../shell/router.ts";
import { Button, type Column, formatNumber, LinkButton, Select } from "../../ui/index.ts";
import { ListPage, numberColumn, wordsColumn } from "../editing/list-page.tsx";
import { schemaNamed } from "../model/schema.ts";
import type { Item } from "../model/types.ts";
import { pack } from "../store.ts";
import { editMany } from "./edit-many.tsx";

const typeOf = (item: Item) => item.type ?? `${schemaNamed("item").properties?.type?.default}`;

function valuePerKilogram({ value = 0, weight_kg }: Item): number | undefined {
  return weight_kg ? Math.round((value / weight_kg) * 10) / 10 : undefined;
}

const COLUMNS: Column<Item>[] = [
  { id: "type", header: "Type", width: 116, sortBy: typeOf, cell: typeOf },
  wordsColumn("tags", "Tags", (item) => item.tags),
  numberColumn("weight", "Weight (kg)", 112, (item) => item.weight_kg ?? 0),
  numberColumn("value", "Value", 80, (item) => item.value ?? 0),
  numberColumn("value_per_kg", "Value / kg", 102, valuePerKilogram),
  numberColumn("stack", "Stack", 76, (item) => item.stack ?? 1),
];

async function loadCounts(): Promise<Map<string, number>> {
  const counts = await listAll<Listed<"countItems">>("/item-counts");
  return new Map(counts.map(({ item, count }) => [item, count]));
}

export function ItemList() {
  const [type, setType] = useQuery("type");
  const [tag, setTag] = useQuery("tag");
  const { items } = pack.value;
  const counts = useResource(loadCounts, [], COSTLY_REST_MS).data;

  const columns = useMemo(() => {
    const countOf = (item: Item) => counts && (counts.get(item.id) ?? 0);
    const exist = numberColumn("exist", "Exist", 76, countOf);
    const cell = (item: Item) => {
      const count = countOf(item);
      return count ? (
        <a href={href(["instances"], { item: item.id })}>{formatNumber(count)}</a>
      ) : (
        exist.cell(item)
      );
    };
    return [...COLUMNS, { ...exist, cell }];
  }, [counts]);

  const [types, tags] = useMemo(() => {
    const distinct = (of: (item: Item) => string | string[]) =>
      [...new Set(items?.flatMap(of))].sort();
    return [distinct(typeOf), distinct((item) => item.tags ?? [])];
  }, [items]);

  return (
    <ListPage
      collection="items"
      icon={Package}
      purpose="Items are what players carry. Make one here, or bring a spreadsheet of them."
      pictures
      columns={columns}
      passes={useCallback(
        (item: Item) =>
          (!type || typeOf(item) === type) && (!tag || item.tags?.includes(tag) === true),
        [type, tag],
      )}
      filters={
        <>
          <Select
            aria-label="Filter by type"
            value={type}
            onChange={setType}
            options={[{ value: "", label: "All types" }, ...types]}
          />
          <Select
            aria-label="Filter by tag"
            value={tag}
            onChange={setTag}
            options={[{ value: "", label: "All tags" }, ...tags]}
          />
        </>
      }
      actions={
        <LinkButton icon={Upload} href="#/import">
          Import
        </LinkButton>
      }
      bulkActions={(selected) => (
        <Button icon={Pencil} onClick={() => void editMany(selected)}>
          Edit
        </Button>
      )}
    />
  );
}
