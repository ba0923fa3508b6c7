import { useState } from "preact/hooks";
import { api, type List, listAll, path } from "../api/index.ts";
import { ask, Button, Checkbox, Dialog, plural, toast } from "../ui/index.ts";
import type { RoomSummary } from "./types.ts";

const NAMED_MAX = 8;
const list = new Intl.ListFormat("en");

/** The first few, and a count of the rest. */
function some(names: string[], total: number): string {
  const named = names.slice(0, NAMED_MAX);
  return list.format(
    total > named.length ? [...named, plural(total - named.length, "other")] : named,
  );
}

async function namesIn(rooms: RoomSummary[]): Promise<string[]> {
  const names: string[] = [];
  for (const { id, player_count } of rooms) {
    if (player_count === 0 || names.length >= NAMED_MAX) continue;
    const query = { room: id, limit: NAMED_MAX };
    const { data } = await api.get<List<{ id: string; name: string }>>("/players", query);
    names.push(...data.map((player) => player.name || player.id));
  }
  return names;
}

/** Says whom it affects and asks, and then resets one room, or all those of a layout. */
export async function resetRooms(which: { id: string } | { layout: string }): Promise<void> {
  const rooms = await listAll<RoomSummary>("/rooms", which);
  const [only, second] = rooms;
  if (!only) return toast("There is no longer a room to reset.", "info");
  const subject = second ? plural(rooms.length, "room") : only.id;
  const names = await namesIn(rooms);
  const choice = await ask<Choice>((answer) => (
    <ResetDialog {...{ subject, rooms, names, answer }} />
  ));
  if (!choice) return;

  const query = { to_spawn: choice.toSpawn ? 1 : null };
  const failures: string[] = [];
  for (const { id } of rooms)
    await api.post(path`/rooms/${id}/reset`, undefined, { query }).catch((error: Error) => {
      failures.push(`${id} was not reset: ${error.message}`);
    });
  const [failure] = failures;
  if (!failure) toast(`Reset ${subject}.`);
  else toast(second ? `${failures.length} of ${subject} failed. ${failure}` : failure, "danger");
}

type Choice = { toSpawn: boolean } | undefined;

interface ResetDialogProps {
  subject: string;
  rooms: RoomSummary[];
  names: string[];
  answer: (choice: Choice) => void;
}

function ResetDialog({ subject, rooms, names, answer }: ResetDialogProps) {
  const [toSpawn, setToSpawn] = useState(true);
  const count = rooms.reduce((sum, room) => sum + room.player_count, 0);
  const ids = rooms.map(({ id }) => id);
  return (
    <Dialog
      title={`Reset ${subject}?`}
      onClose={() => answer(undefined)}
      footer={
        <>
          <Button autofocus onClick={() => answer(undefined)}>
            Cancel
          </Button>
          <Button kind="danger" onClick={() => answer({ toSpawn })}>
            Reset
          </Button>
        </>
      }
    >
      <div class="stack">
        <p>
          Everything {ids.length > 1 && `in ${some(ids, ids.length)} `}goes back to how the layout
          has it. What lies on the ground or in containers is destroyed.
        </p>
        {count === 0 ? (
          <p>Nobody is there.</p>
        ) : (
          <>
            <p>
              It affects <strong>{plural(count, "player")}</strong>: {some(names, count)}. They keep
              what they carry, and what they are doing is stopped.
            </p>
            <Checkbox
              label="Send them to the spawn, so that no door shuts them in"
              value={toSpawn}
              onChange={setToSpawn}
            />
          </>
        )}
      </div>
    </Dialog>
  );
}
