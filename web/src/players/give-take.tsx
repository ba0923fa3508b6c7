import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { path } from "../api/index.ts";
import { find, inUse } from "../content/store.ts";
import type { Instance, Player } from "../live/types.ts";
import { href } from "../shell/router.ts";
import {
  Button,
  Dialog,
  Field,
  FormDialog,
  invalid,
  LinkButton,
  NumberInput,
  Select,
  TextInput,
  toast,
  useSubmission,
  useUniqueId,
} from "../ui/index.ts";
import { Facts } from "./facts.tsx";
import { nameOfItem } from "./names.tsx";
import { useActionsOnce } from "./once.ts";
import { describeStack } from "./stack.tsx";

const SUGGESTIONS_MAX = 50;
const PLACES = [
  { value: "carried", label: "What they carry" },
  { value: "stash", label: "Their stash" },
];

function checkedCount(count: number | undefined): number {
  if (count && Number.isInteger(count) && count > 0) return count;
  throw invalid("count", "Give a whole number from 1.");
}

export function Give({ player, done }: { player: Player; done: () => void }) {
  const [typed, setTyped] = useState("");
  const [count, setCount] = useState<number | undefined>(1);
  const [to, setTo] = useState("carried");
  const list = useUniqueId();
  const act = useActionsOnce(path`/players/${player.id}/actions`);
  const wanted = typed.trim().toLowerCase();
  const matches = inUse("items").filter(({ id, name }) =>
    `${id} ${name}`.toLowerCase().includes(wanted),
  );
  const form = useSubmission(["item", "count"], async () => {
    const named = matches.filter(({ name }) => name?.toLowerCase() === wanted);
    const item = find("items", typed.trim()) ?? (named.length === 1 ? named[0] : undefined);
    if (!item) throw invalid("item", "Pick an item from the list.");
    await act([{ type: "give", item: item.id, count: checkedCount(count), to: { type: to } }]);
    toast(`Gave ${nameOfItem(item.id)} ×${count} to ${player.name}.`);
    done();
  });
  return (
    <FormDialog title={`Give to ${player.name}`} action="Give" form={form} onClose={done}>
      <Field label="Item" hint="By name or id." error={form.errorOf("item")}>
        <TextInput autofocus list={list} value={typed} onChange={setTyped} />
      </Field>
      <datalist id={list}>
        {matches.slice(0, SUGGESTIONS_MAX).map(({ id, name }) => (
          <option key={id} value={id} label={name} />
        ))}
      </datalist>
      <Field label="Count" error={form.errorOf("count")}>
        <NumberInput min={1} value={count} onChange={setCount} />
      </Field>
      <Field label="Into">
        <Select options={PLACES} value={to} onChange={setTo} />
      </Field>
    </FormDialog>
  );
}

/** One stack: what it is, the way to its history, and taking some of it away. */
export function StackDialog(props: { player: Player; instance: Instance; done: () => void }) {
  const { player, instance, done } = props;
  const { id, item, place } = instance;
  const [count, setCount] = useState<number | undefined>(instance.count);
  const act = useActionsOnce(path`/players/${player.id}/actions`);
  const form = useSubmission(["count"], async () => {
    const from = { type: place.type };
    await act([{ type: "take", instance: id, count: checkedCount(count), from }]);
    toast(`Took ${nameOfItem(item)} ×${count} from ${player.name}.`);
    done();
  });
  const footer = (
    <>
      <LinkButton href={href(["instances", id])} onClick={done}>
        See its history
      </LinkButton>
      {can("admin") && (
        <Button type="submit" kind="danger" busy={form.busy}>
          Take
        </Button>
      )}
    </>
  );
  const title = describeStack(instance, find("items", item));
  return (
    <Dialog title={title} onClose={done} onSubmit={form.submit} footer={footer}>
      <div class="stack">
        <Facts
          of={[
            ["Instance", id],
            ["Item", item],
          ]}
        />
        {can("admin") && (
          <Field label="How many to take" hint="They are destroyed." error={form.errorOf("count")}>
            <NumberInput min={1} max={instance.count} value={count} onChange={setCount} />
          </Field>
        )}
        {form.notice}
      </div>
    </Dialog>
  );
}
