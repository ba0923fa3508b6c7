import { ChartColumn, Coins, RotateCw } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { api, COSTLY_REST_MS, listAll, path, useResource } from "../api/index.ts";
import { usePack } from "../content/store.ts";
import { ItemName, nameOfItem } from "../players/names.tsx";
import { currentQuery, href, navigate, useQuery } from "../shell/router.ts";
import {
  type Column,
  Empty,
  formatNumber,
  humanize,
  IconButton,
  Loaded,
  Page,
  SearchInput,
  Select,
  Table,
} from "../ui/index.ts";
import { formatChange, formatShort } from "./chart.tsx";
import { SupplyDetail } from "./detail.tsx";
import type { Supply, SupplyByDay } from "./types.ts";

const RANGES = [7, 30, 90, 365].map((days) => ({ value: `${days}`, label: `Last ${days} days` }));

const nameOf = ({ type, id }: Supply) => (type === "item" ? nameOfItem(id) : humanize(id));
const linkTo = ({ type, id }: Supply) =>
  href(["economy"], { ...currentQuery(), item: null, currency: null, [type]: id });

const COLUMNS: Column<Supply>[] = [
  {
    id: "name",
    header: "Name",
    sortBy: nameOf,
    cell: (supply) => (
      <a class="supply-name" href={linkTo(supply)}>
        {supply.type === "item" ? (
          <ItemName id={supply.id} />
        ) : (
          <span class="row">
            <Coins size={20} aria-hidden /> <span class="truncate">{nameOf(supply)}</span>
          </span>
        )}
      </a>
    ),
  },
  {
    id: "exists",
    header: "Exists",
    width: 92,
    numeric: true,
    sortBy: ({ exists }) => exists,
    cell: ({ exists }) => <span title={formatNumber(exists)}>{formatShort(exists)}</span>,
  },
  {
    id: "change",
    header: "Change",
    width: 96,
    numeric: true,
    sortBy: ({ made, destroyed }) => made - destroyed,
    cell: ({ made, destroyed }) => formatChange(made - destroyed, formatShort),
  },
];

export function EconomyPage() {
  usePack("economy");
  const [days, setDays] = useQuery("days", "30");
  const [search, setSearch] = useQuery("search");
  const [sort, setSort] = useQuery("sort");
  const supplies = useResource(() => listAll<Supply>("/economy", { days }), [days], COSTLY_REST_MS);

  const { item, currency } = currentQuery();
  const [first] = supplies.data ?? [];
  const type = item ? "item" : currency ? "currency" : first?.type;
  const id = item ?? currency ?? first?.id;
  const detail = useResource(
    async () => {
      const route = path`/economy/${type === "item" ? "items" : "currencies"}/${id ?? ""}`;
      return id === undefined ? undefined : api.get<SupplyByDay>(route, { days });
    },
    [type, id, days],
    COSTLY_REST_MS,
  );

  const rows = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    const matches = (each: Supply) => `${each.id} ${nameOf(each)}`.toLowerCase().includes(wanted);
    return supplies.data?.filter(matches) ?? [];
  }, [supplies.data, search]);

  const ranges = RANGES.some(({ value }) => value === days)
    ? RANGES
    : [...RANGES, { value: days, label: `Last ${days} days` }];
  const actions = (
    <>
      <Select aria-label="Range" options={ranges} value={days} onChange={setDays} />
      <IconButton
        icon={RotateCw}
        label="Refresh"
        onClick={() => {
          supplies.reload();
          detail.reload();
        }}
      />
    </>
  );
  return (
    <Page title="Economy" actions={actions}>
      <Loaded resource={supplies}>
        {(all) =>
          all.length === 0 ? (
            <Empty
              icon={ChartColumn}
              title="Nothing has been made yet"
              text="Once there are items or money in the game, this shows how much exists, and what makes and destroys it."
            />
          ) : (
            <div class="economy">
              <div class="economy-list">
                <div class="row">
                  <SearchInput label="Search by name or id" value={search} onChange={setSearch} />
                </div>
                <Table
                  label="Items and currencies"
                  columns={COLUMNS}
                  rows={rows}
                  rowKey={(row) => `${row.type}/${row.id}`}
                  sort={sort}
                  onSort={setSort}
                  isSelected={(row) => row.type === type && row.id === id}
                  onRowClick={(row) => navigate(linkTo(row))}
                />
                {rows.length === 0 && <p class="muted">Nothing matches.</p>}
              </div>
              <div class="stack">
                <Loaded resource={detail}>
                  {(supply) =>
                    supply && (
                      <SupplyDetail
                        key={`${type}/${id}/${days}`}
                        supply={supply}
                        name={nameOf(supply)}
                      />
                    )
                  }
                </Loaded>
              </div>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
