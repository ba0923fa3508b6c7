// A player's right to see what is held about them, and to have it erased.
import { Download, Eraser } from "lucide-preact";
import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { api, path, type Schema } from "../api/index.ts";
import type { Player } from "../live/types.ts";
import { navigate } from "../shell/router.ts";
import {
  ask,
  Button,
  Card,
  Field,
  FormDialog,
  invalid,
  TextInput,
  toast,
  useSubmission,
} from "../ui/index.ts";

/** All its pages, as one file. */
async function downloadExport(id: string) {
  const read = (after?: string) =>
    api.get<Schema<"PlayerExport">>(path`/players/${id}/export`, { after });
  const { next, ...held } = await read();
  for (let after = next; after; ) {
    const page = await read(after);
    held.events.push(...page.events);
    after = page.next;
  }
  const file = new Blob([JSON.stringify(held, null, 2)], { type: "application/json" });
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: `player-${id}.json`,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

export function Privacy({ player }: { player: Player }) {
  if (!can("support")) return null;
  return (
    <Card title="Personal data">
      <div class="row wrap">
        <Button icon={Download} onClick={() => downloadExport(player.id)}>
          Export
        </Button>
        {can("admin") && (
          <Button
            icon={Eraser}
            kind="danger"
            onClick={() => void ask<void>((done) => <Erase {...{ player, done }} />)}
          >
            Erase
          </Button>
        )}
      </div>
    </Card>
  );
}

const WORD = "erase";

function Erase({ player, done }: { player: Player; done: () => void }) {
  const [typed, setTyped] = useState("");
  const form = useSubmission(["typed"], async () => {
    if (typed.trim().toLowerCase() !== WORD) throw invalid("typed", `Type “${WORD}” to go on.`);
    const { alias } = await api.delete<Schema<"Erased">>(path`/players/${player.id}`);
    toast(`Erased. The history now calls them ${alias}.`);
    done();
    navigate("#/players", { replace: true });
  });
  return (
    <FormDialog title={`Erase ${player.name}?`} action="Erase for good" form={form} onClose={done}>
      <p>
        Their items, mail and money are destroyed, and so is any room that is named for them. Their
        id and name give way to an alias in all that remains. A ban is forgotten too.{" "}
        <b>This cannot be undone.</b>
      </p>
      <p class="muted">
        It does not reach backups, or what webhooks have sent. With a long ledger it takes a while,
        and the game goes on.
      </p>
      <Field label={`Type “${WORD}”`} error={form.errorOf("typed")}>
        <TextInput autocomplete="off" value={typed} onChange={setTyped} />
      </Field>
    </FormDialog>
  );
}
