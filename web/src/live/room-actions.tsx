import { Gamepad2, RotateCcw, Trash2 } from "lucide-preact";
import { can } from "../access/session.ts";
import { api, path } from "../api/index.ts";
import { confirm, IconButton, LinkButton, toast } from "../ui/index.ts";
import { resetRooms } from "./room-reset.tsx";

interface Props {
  id: string;
  small?: boolean;
  deleted: () => void;
}

export function RoomActions({ id, small, deleted }: Props) {
  async function remove() {
    const body = "Its players leave it, and what lies on the ground or in containers is destroyed.";
    if (!(await confirm({ title: `Delete ${id}?`, body, action: "Delete", danger: true }))) return;
    await api.delete(path`/rooms/${id}`);
    toast(`Deleted ${id}.`);
    deleted();
  }

  return (
    <div class="row tight">
      {can("admin") && (
        <>
          <IconButton
            small={small}
            icon={RotateCcw}
            label={`Reset ${id}`}
            onClick={() => resetRooms({ id })}
          />
          <IconButton small={small} icon={Trash2} label={`Delete ${id}`} onClick={remove} />
        </>
      )}
      <LinkButton
        small={small}
        kind={small ? "plain" : "primary"}
        icon={Gamepad2}
        href={`/play?${new URLSearchParams({ room: id })}`}
        target="_blank"
        rel="noopener"
      >
        Play
      </LinkButton>
    </div>
  );
}
