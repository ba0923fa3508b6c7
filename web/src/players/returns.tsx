// Giving a player back a stack that they lost.
import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, path, type Schema } from "../api/index.ts";
import {
  ask,
  Button,
  Field,
  FormDialog,
  invalid,
  TextInput,
  toast,
  useSubmission,
} from "../ui/index.ts";
import { knownName, nameOfItem } from "./names.tsx";

export async function returnStack(instance: string, player: string) {
  const stack = await api.post<Schema<"Returned">>(path`/instances/${instance}/return`, { player });
  const where = stack.place.type === "stash" ? "’s stash" : "";
  toast(`Returned ${nameOfItem(stack.item)} ×${stack.count} to ${knownName(player)}${where}.`);
}

/** For a stack's own page, where it is not known whose ticket this is. */
export function ReturnButton(props: { instance: string; lastOwner?: string; changed: () => void }) {
  const open = () =>
    void ask<void>((done) => <Return {...props} done={done} />).then(props.changed);
  return (
    <Button icon={Undo2} onClick={open}>
      Return to a player
    </Button>
  );
}

function Return(props: { instance: string; lastOwner?: string; done: () => void }) {
  const [player, setPlayer] = useState(props.lastOwner ?? "");
  const form = useSubmission(["player"], async () => {
    if (!player.trim()) throw invalid("player", "Give a player’s id.");
    await returnStack(props.instance, player.trim());
    props.done();
  });
  return (
    <FormDialog title="Return this stack" action="Return" form={form} onClose={props.done}>
      <Field
        label="Player’s id"
        hint="It is taken from wherever it is. If it was destroyed, it is made again."
        error={form.errorOf("player")}
      >
        <TextInput value={player} onChange={setPlayer} />
      </Field>
    </FormDialog>
  );
}
