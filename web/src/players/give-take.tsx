import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { path } from "../api/index.ts";
import { rule } from "../content/form/choices.ts";
import { member } from "../content/model/json.ts";
import type { Vars } from "../content/model/types.ts";
import { find, inUse } from "../content/store.ts";
import type { Instance, Player } from "../live/types.ts";
import { href } from "../shell/router.ts";
import {
  Button,
  confirm,
  Dialog,
  Field,
  FormDialog,
  humanize,
  invalid,
  LinkButton,
  NumberInput,
  Select,
  TextInput,
  toast,
  useSubmission,
  useUniqueId,
} from "../ui/index.ts";
import { act } from "./actions.ts";
import { Facts, stateFacts } from "./facts.tsx";
import { nameOfItem } from "./names.tsx";
import { describeStack } from "./stack.tsx";

const SUGGESTIONS_MAX = 50;

/** A player or a store, as something that an admin gives to and takes from. */
export interface Keeper {
  name: string;
  /** Where its actions are posted. */
  route: string;
  instances: Instance[];
  /** Where an item can be put. */
  places: { label: string; place: object }[];
}

export function asKeeper({ id, name, instances }: Player): Keeper {
  const sections = rule("sections").map(({ id: section }) => ({
    label: `Their section “${section}”`,
    place: { type: "carried", section },
  }));
  const places = [
    { label: "What they carry", place: { type: "carried" } },
    { label: "Their stash", place: { type: "stash" } },
    { label: "Their mail", place: { type: "mail" } },
    ...sections,
  ];
  return { name, route: path`/players/${id}/actions`, instances, places };
}

function checkedCount(count: number | undefined): number {
  if (count && Number.isInteger(count) && count > 0) return count;
  throw invalid("count", "Give a whole number from 1.");
}

export function RefField(props: {
  value: string;
  onChange: (ref: string) => void;
  error?: string;
}) {
  return (
    <Field
      label="Reference"
      hint="Optional, such as a ticket’s id. It goes in the ledger."
      error={props.error}
    >
      <TextInput maxLength={128} value={props.value} onChange={props.onChange} />
    </Field>
  );
}

/** One field for each of the item's variables, of the same type as its default. */
function VarFields(props: {
  defaults: Vars;
  given: Partial<Vars>;
  onChange: (given: Partial<Vars>) => void;
}) {
  const { defaults, given, onChange } = props;
  return (
    <fieldset class="group" aria-label="Variables">
      <div class="field-grid">
        {Object.entries(defaults).map(([name, start]) => {
          const value = member(given, name);
          const set = (changed?: number | string) => onChange({ ...given, [name]: changed });
          return (
            <Field key={name} label={humanize(name)}>
              {typeof start === "string" ? (
                <TextInput value={`${value ?? start}`} onChange={set} />
              ) : (
                <NumberInput
                  placeholder={`${start}`}
                  value={value as number | undefined}
                  onChange={set}
                />
              )}
            </Field>
          );
        })}
      </div>
    </fieldset>
  );
}

export function Give({ keeper, done }: { keeper: Keeper; done: () => void }) {
  const [typed, setTyped] = useState("");
  const [count, setCount] = useState<number | undefined>(1);
  const [to, setTo] = useState(0);
  const [vars, setVars] = useState<Record<string, Partial<Vars>>>({});
  const [ref, setRef] = useState("");
  const list = useUniqueId();
  const wanted = typed.trim().toLowerCase();
  const matches = inUse("items").filter(({ id, name }) =>
    `${id} ${name}`.toLowerCase().includes(wanted),
  );
  const named = matches.filter(({ name }) => name?.toLowerCase() === wanted);
  const item = find("items", typed.trim()) ?? (named.length === 1 ? named[0] : undefined);
  const given = member(vars, item?.id ?? "") as Partial<Vars> | undefined;
  const places = keeper.places.map(({ label }, index) => ({ value: `${index}`, label }));
  const form = useSubmission(["item", "count", "ref"], async () => {
    if (!item) throw invalid("item", "Pick an item from the list.");
    const give = { type: "give", item: item.id, count: checkedCount(count), vars: given };
    await act(keeper.route, [{ ...give, to: keeper.places[to]?.place }], ref);
    toast(`Gave ${nameOfItem(item.id)} ×${count} to ${keeper.name}.`);
    done();
  });
  return (
    <FormDialog title={`Give to ${keeper.name}`} action="Give" form={form} onClose={done}>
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
      {places.length > 1 && (
        <Field label="Into">
          <Select options={places} value={`${to}`} onChange={(index) => setTo(Number(index))} />
        </Field>
      )}
      {item?.vars && (
        <VarFields
          key={item.id}
          defaults={item.vars}
          given={given ?? {}}
          onChange={(changed) => setVars({ ...vars, [item.id]: changed })}
        />
      )}
      <RefField value={ref} onChange={setRef} error={form.errorOf("ref")} />
    </FormDialog>
  );
}

function outermost(instance: Instance, keeper: Keeper): Instance {
  const bag = keeper.instances.find(({ id }) => id === instance.place.instance);
  return bag ? outermost(bag, keeper) : instance;
}

/** One stack: what it is, the way to its history, and taking some of it away. */
export function StackDialog(props: {
  keeper: Keeper;
  instance: Instance;
  nowMs: number;
  done: () => void;
}) {
  const { keeper, instance, nowMs, done } = props;
  const { id, item } = instance;
  const isFull = keeper.instances.some(({ place }) => place.instance === id);
  const [count, setCount] = useState<number | undefined>(instance.count);
  const form = useSubmission(["count"], async () => {
    const { type } = outermost(instance, keeper).place;
    // A mailbox is the store at hand, as any other is.
    const from = { type: type === "mail" ? "store" : type };
    const take = { type: "take", instance: id, count: checkedCount(count), from };
    const title = `Destroy ${nameOfItem(item)} ×${count}?`;
    const body = `${keeper.name} loses it${isFull ? ", with all that is inside it" : ""}.`;
    if (!(await confirm({ title, body, action: "Destroy", danger: true }))) return;
    await act(keeper.route, [take]);
    toast(`Took ${nameOfItem(item)} ×${count} from ${keeper.name}.`);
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
        <Facts of={[["Instance", id], ["Item", item], ...stateFacts(instance, nowMs)]} />
        {can("admin") && (
          <Field
            label="How many to take"
            hint={isFull ? "It is destroyed, with all that is inside it." : "They are destroyed."}
            error={form.errorOf("count")}
          >
            <NumberInput min={1} max={instance.count} value={count} onChange={setCount} />
          </Field>
        )}
        {form.notice}
      </div>
    </Dialog>
  );
}
