import { Gamepad2, SearchX, Users } from "lucide-preact";
import { COSTLY_REST_MS, type List, type Listed } from "../api/index.ts";
import { PlayerDot } from "../map/marks.tsx";
import { href, navigate, useQuery } from "../shell/router.ts";
import {
  Badge,
  type Column,
  Empty,
  formatTime,
  LinkButton,
  PagedListPage,
  SearchInput,
  usePages,
  useSearch,
} from "../ui/index.ts";

type Row = Listed<"listPlayers">;

const columns: Column<Row>[] = [
  {
    id: "name",
    header: "Name",
    cell: ({ id, name, guest, banned }) => (
      <span class="row">
        <PlayerDot id={id} />
        <a class="truncate" href={href(["players", id])}>
          {name || id}
        </a>
        {guest && <Badge>Guest</Badge>}
        {banned && <Badge tone="danger">Banned</Badge>}
      </span>
    ),
  },
  { id: "id", header: "Id", cell: ({ id }) => <code class="muted">{id}</code> },
  {
    id: "room",
    header: "Room",
    width: 160,
    cell: ({ id, room }) => room && <a href={href(["rooms", room], { player: id })}>{room}</a>,
  },
  {
    id: "seen",
    header: "Last seen",
    width: 220,
    cell: ({ online, seen_ms }) =>
      online ? <Badge tone="success">Online</Badge> : formatTime(seen_ms),
  },
];

export function PlayersPage() {
  const [typed, setTyped] = useQuery("search");
  const search = useSearch(typed);
  const pages = usePages<List<Row>>("/players", { search }, search ? COSTLY_REST_MS : undefined);
  const empty = search ? (
    <Empty icon={SearchX} title="Nobody matches" text="Try part of a name or of an id." />
  ) : (
    <Empty
      icon={Users}
      title="No players yet"
      text="Everyone who logs in to the game is listed here."
    >
      <LinkButton kind="primary" icon={Gamepad2} href="/play" target="_blank" rel="noopener">
        Be the first
      </LinkButton>
    </Empty>
  );
  return (
    <PagedListPage
      title="Players"
      pages={pages}
      columns={columns}
      rowKey={(row) => row.id}
      onRowClick={(row) => navigate(href(["players", row.id]))}
      filters={<SearchInput label="Search by name or id" value={typed} onChange={setTyped} />}
      empty={empty}
    />
  );
}
