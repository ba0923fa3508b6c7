import { SearchX, Vault } from "lucide-preact";
import { type List, listAll, path, type Schema, useResource } from "../api/index.ts";
import { storesOf } from "../content/form/choices.ts";
import { refreshPack } from "../content/store.ts";
import type { StoreKind } from "../live/types.ts";
import { MAIL, nameOfPlayer } from "../players/names.tsx";
import { href, navigate, type Params, useQuery } from "../shell/router.ts";
import {
  Button,
  type Column,
  Empty,
  formatNumber,
  Loaded,
  Notice,
  Page,
  PagedList,
  plural,
  SearchInput,
  usePages,
  useSearch,
} from "../ui/index.ts";

type Key = Schema<"StoreKey">;

function describeKind({ id, slots, vars }: StoreKind): string {
  const variables = Object.keys(vars).length;
  const parts = [
    slots > 0 && plural(slots, "slot"),
    variables > 0 && plural(variables, "variable"),
  ];
  return `${parts.filter(Boolean).join(", ") || "No slots"}${id === MAIL ? " a player" : ""}`;
}

export function StoresPage({ params }: { params: Params }) {
  const kinds = useResource(() => refreshPack().then(() => listAll<StoreKind>("/stores")), []);
  return (
    <Page title="Stores">
      <Loaded resource={kinds}>
        {(found) => {
          const order = [...storesOf().map(({ id }) => id), MAIL];
          const all = found.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
          const kind = params.kind ?? all[0]?.id ?? MAIL;
          return (
            <>
              <nav class="store-kinds" aria-label="Kinds of store">
                {all.map((each) => (
                  <a
                    key={each.id}
                    class="card"
                    href={href(["stores", each.id])}
                    aria-current={each.id === kind ? "true" : undefined}
                  >
                    <strong class="truncate">{each.name}</strong>{" "}
                    <span class="muted small">{describeKind(each)}</span>
                  </a>
                ))}
              </nav>
              {all.length === 1 && (
                <Notice>
                  A store belongs to no room: a guild’s bank, or a party’s quota. Declare a kind in
                  the <a href="#/rules">rules</a>, and each key is then one store.
                </Notice>
              )}
              <Keys key={kind} kind={kind} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Keys({ kind }: { kind: string }) {
  const [typed, setTyped] = useQuery("search");
  const search = useSearch(typed);
  const pages = usePages<List<Key>>(path`/stores/${kind}`, { search });
  const linkTo = (key: string) => href(["stores", kind, key]);
  const isMail = kind === MAIL;

  const columns: Column<Key>[] = [
    {
      id: "key",
      header: isMail ? "Player" : "Key",
      cell: ({ key }) => (
        <a href={linkTo(key)} title={key}>
          {isMail ? nameOfPlayer(key) : key}
        </a>
      ),
    },
    {
      id: "instances",
      header: "Stacks",
      width: 110,
      numeric: true,
      cell: ({ instances }) => formatNumber(instances),
    },
    {
      id: "units",
      header: "Units",
      width: 130,
      numeric: true,
      cell: ({ units }) => formatNumber(units),
    },
  ];

  function open() {
    if (typed.trim()) navigate(linkTo(typed.trim()));
  }

  const empty = search ? (
    <Empty
      icon={SearchX}
      title="No key matches"
      text="Open it anyway, to give it its first item."
    />
  ) : (
    <Empty
      icon={Vault}
      title={isMail ? "Nobody has mail" : "None is in use yet"}
      text="A store is listed once it holds something, or has a variable set. Type a key to open one."
    />
  );
  return (
    <PagedList
      label="Stores"
      pages={pages}
      columns={columns}
      rowKey={({ key }) => key}
      onRowClick={({ key }) => navigate(linkTo(key))}
      onSubmit={open}
      filters={
        <>
          <SearchInput
            label={isMail ? "A player’s id" : "A key"}
            value={typed}
            onChange={setTyped}
          />
          <Button type="submit" disabled={!typed.trim()}>
            Open
          </Button>
        </>
      }
      empty={empty}
    />
  );
}
