import { Ban } from "lucide-preact";
import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { type Answer, api, path } from "../api/index.ts";
import type { Player } from "../live/types.ts";
import {
  ask,
  Button,
  Field,
  FormDialog,
  formatTime,
  invalid,
  Notice,
  Select,
  TextInput,
  toast,
  useSubmission,
} from "../ui/index.ts";

const HOUR_MS = 3_600_000;
const FOR_EVER = "";
const HOURS = [
  { value: "1", label: "An hour" },
  { value: "24", label: "A day" },
  { value: "168", label: "A week" },
  { value: "720", label: "30 days" },
  { value: FOR_EVER, label: "Until it is lifted" },
];

interface Props {
  player: Player;
  changed: () => void;
}

export function BanButton({ player, changed }: Props) {
  if (!can("support") || player.ban) return null;
  const open = () => void ask<void>((done) => <BanDialog {...{ player, done }} />).then(changed);
  return (
    <Button icon={Ban} kind="danger" onClick={open}>
      Ban
    </Button>
  );
}

function BanDialog({ player, done }: { player: Player; done: () => void }) {
  const [reason, setReason] = useState("");
  const [hours, setHours] = useState("24");
  const form = useSubmission(["reason"], async () => {
    if (!reason.trim()) throw invalid("reason", "Say why.");
    // By the server's clock, since this computer's may be wrong.
    const { now_ms } = await api.get<Answer<"getStatus">>("/status");
    const until_ms = hours === FOR_EVER ? undefined : now_ms + Number(hours) * HOUR_MS;
    await api.put(path`/players/${player.id}/ban`, { reason: reason.trim(), until_ms });
    toast(`Banned ${player.name}.`);
    done();
  });
  return (
    <FormDialog title={`Ban ${player.name}`} action="Ban" form={form} onClose={done}>
      <Field
        label="Reason"
        hint="They are shown this. They keep what they own."
        error={form.errorOf("reason")}
      >
        <TextInput maxLength={200} value={reason} onChange={setReason} />
      </Field>
      <Field label="For how long">
        <Select options={HOURS} value={hours} onChange={setHours} />
      </Field>
    </FormDialog>
  );
}

export function BanNotice({ player: { id, name, ban }, changed }: Props) {
  if (!ban) return null;
  async function lift() {
    await api.delete(path`/players/${id}/ban`);
    toast(`Lifted the ban on ${name}.`);
    changed();
  }
  const action = can("support") && (
    <Button small onClick={lift}>
      Lift the ban
    </Button>
  );
  return (
    <Notice tone="danger" action={action}>
      Banned{ban.until_ms ? ` until ${formatTime(ban.until_ms)}` : ""}: <bdi>{ban.reason}</bdi>
    </Notice>
  );
}
