import { Plus, Radar, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { api, type List } from "../api/index.ts";
import { nameOf } from "../content/model/types.ts";
import { find, inUse, usePack } from "../content/store.ts";
import { href, navigate, useQuery } from "../shell/router.ts";
import {
  ask,
  Badge,
  Button,
  type Column,
  Empty,
  Field,
  FormDialog,
  formatTime,
  LinkButton,
  PagedListPage,
  SearchInput,
  Select,
  TextInput,
  usePages,
  useSearch,
  useSubmission,
} from "../ui/index.ts";
import { RoomActions } from "./room-actions.tsx";
import type { Room, RoomSummary } from "./types.ts";

export function RoomsPage() {
  usePack("rooms");
  const [typed, setTyped] = useQuery("search");
  const search = useSearch(typed);
  const pages = usePages<List<RoomSummary>>("/rooms", { search });

  const columns: Column<RoomSummary>[] = [
    {
      id: "id",
      header: "Room",
      cell: ({ id, on_demand }) => (
        <>
          <a href={href(["rooms", id])}>{id}</a> {on_demand && <Badge>On demand</Badge>}
        </>
      ),
    },
    {
      id: "layout",
      header: "Layout",
      cell: (row) => find("layouts", row.layout)?.name ?? row.layout,
    },
    { id: "players", header: "Players", width: 80, numeric: true, cell: (row) => row.player_count },
    { id: "created", header: "Created", width: 220, cell: (row) => formatTime(row.created_ms) },
    {
      id: "actions",
      header: "Actions",
      width: 160,
      cell: ({ id }) => <RoomActions small id={id} deleted={pages.reload} />,
    },
  ];

  const hasLayouts = inUse("layouts").length > 0;
  const create = hasLayouts && can("designer") && (
    <Button
      kind="primary"
      icon={Plus}
      onClick={() => void ask<void>((done) => <NewRoom done={done} />)}
    >
      New room
    </Button>
  );
  const empty = search ? (
    <Empty icon={SearchX} title="No room matches" />
  ) : (
    <Empty icon={Radar} title="No rooms yet" text="A room is a running copy of a layout.">
      {create}
      {!hasLayouts && (
        <LinkButton kind="primary" href="#/layouts">
          Draw a layout first
        </LinkButton>
      )}
    </Empty>
  );
  return (
    <PagedListPage
      title="Rooms"
      actions={create}
      filters={<SearchInput label="Search rooms" value={typed} onChange={setTyped} />}
      pages={pages}
      columns={columns}
      rowKey={(row) => row.id}
      onRowClick={(row) => navigate(href(["rooms", row.id]))}
      empty={empty}
    />
  );
}

function NewRoom({ done }: { done: () => void }) {
  const layouts = inUse("layouts").map((entry) => ({ value: entry.id, label: nameOf(entry) }));
  const [layout, setLayout] = useState(layouts[0]?.value ?? "");
  const [id, setId] = useState("");
  const form = useSubmission(["id", "layout"], async () => {
    const room = await api.post<Room>("/rooms", { id: id.trim() || undefined, layout });
    done();
    navigate(href(["rooms", room.id]));
  });
  return (
    <FormDialog title="New room" action="Create room" form={form} onClose={done}>
      <Field label="Layout" error={form.errorOf("layout")}>
        <Select autofocus options={layouts} value={layout} onChange={setLayout} />
      </Field>
      <Field
        label="Id"
        hint="What players join by. Leave it empty for a random one."
        error={form.errorOf("id")}
      >
        <TextInput value={id} onChange={setId} />
      </Field>
    </FormDialog>
  );
}
