import { Hand, UserX } from "lucide-preact";
import { can } from "../access/session.ts";
import { api, path } from "../api/index.ts";
import type { Player } from "../live/types.ts";
import { Button, confirm, toast } from "../ui/index.ts";

export function Moderation(props: { player: Player; small?: boolean; changed: () => void }) {
  const { player, small, changed } = props;
  const { id, name } = player;
  if (!can("support") || (!player.online && !player.room)) return null;

  async function release() {
    await api.post(path`/players/${id}/release`);
    toast(`Released what ${name} was using.`);
    changed();
  }

  async function kick() {
    const body = "They leave the room and are disconnected. They can log in again.";
    if (!(await confirm({ title: `Kick ${name}?`, body, action: "Kick", danger: true }))) return;
    await api.post(path`/players/${id}/kick`);
    toast(`Kicked ${name}.`);
    changed();
  }

  return (
    <>
      <Button small={small} icon={Hand} disabled={!player.use} onClick={release}>
        Force release
      </Button>
      <Button small={small} icon={UserX} kind="danger" onClick={kick}>
        Kick
      </Button>
    </>
  );
}
