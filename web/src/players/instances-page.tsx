import { Boxes } from "lucide-preact";
import { COSTLY_REST_MS, type List, type Listed, listAll, useResource } from "../api/index.ts";
import { usePack } from "../content/store.ts";
import type { Instance } from "../live/types.ts";
import { href, navigate, useQuery } from "../shell/router.ts";
import {
  Button,
  type Column,
  Empty,
  formatNumber,
  LinkButton,
  PagedListPage,
  SearchInput,
  Select,
  usePages,
} from "../ui/index.ts";
import { ItemName, nameOfItem } from "./names.tsx";
import { Where } from "./where.tsx";

const columns: Column<Instance>[] = [
  { id: "item", header: "Item", width: 200, cell: ({ item }) => <ItemName id={item} /> },
  { id: "count", header: "Count", width: 80, numeric: true, cell: ({ count }) => count },
  { id: "where", header: "Where", cell: (instance) => <Where at={instance} /> },
  {
    id: "id",
    header: "Instance",
    cell: ({ id }) => (
      <a class="mono" href={href(["instances", id])}>
        {id}
      </a>
    ),
  },
];

export function InstancesPage() {
  usePack("instances");
  const [item, setItem] = useQuery("item");
  const [id, setId] = useQuery("id");
  const pages = usePages<List<Instance>>("/instances", { item: item || undefined });
  const counts = useResource(
    () => listAll<Listed<"countItems">>("/item-counts"),
    [],
    COSTLY_REST_MS,
  );

  const totals = new Map(counts.data?.map((entry) => [entry.item, entry.count]));
  if (item && !totals.has(item)) totals.set(item, 0);
  const choices = [...totals].map(([value, count]) => ({
    value,
    label: `${nameOfItem(value)} (${formatNumber(count)})`,
  }));

  function lookUp() {
    if (id.trim()) navigate(href(["instances", id.trim()]));
  }

  const empty = (
    <Empty
      icon={Boxes}
      title={item ? `No ${nameOfItem(item)} exists` : "No items exist yet"}
      text="An instance is one stack of an item. Place one in a layout, or give one to a player."
    >
      <LinkButton kind="primary" href="#/layouts">
        Open the layouts
      </LinkButton>
    </Empty>
  );
  return (
    <PagedListPage
      title="Instances"
      pages={pages}
      columns={columns}
      rowKey={(row) => row.id}
      onRowClick={(row) => navigate(href(["instances", row.id]))}
      onSubmit={lookUp}
      filters={
        <>
          <Select
            aria-label="Item"
            options={[{ value: "", label: "All items" }, ...choices]}
            value={item}
            onChange={setItem}
          />
          <SearchInput label="An instance’s id, even an ended one" value={id} onChange={setId} />
          <Button type="submit">Trace</Button>
        </>
      }
      empty={empty}
    />
  );
}
