import { Gift } from "lucide-preact";
import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { usePack } from "../content/store.ts";
import { useStatus } from "../live/status.ts";
import type { Store } from "../live/types.ts";
import { act } from "../players/actions.ts";
import { formatVar } from "../players/facts.tsx";
import { Give, RefField } from "../players/give-take.tsx";
import { MAIL, nameOfPlayer, nameOfStore } from "../players/names.tsx";
import { href, type Params } from "../shell/router.ts";
import {
  ask,
  Button,
  Card,
  Field,
  FormDialog,
  humanize,
  invalid,
  LinkButton,
  Loaded,
  NumberInput,
  Page,
  Select,
  TextInput,
  toast,
  useSubmission,
} from "../ui/index.ts";
import { Fullness, Holdings, keeperOf, useStore } from "./holdings.tsx";

export function StorePage({ params: { kind = "", key = "" } }: { params: Params }) {
  usePack(kind);
  const resource = useStore(kind, key);
  const { nowMs } = useStatus();
  const { data, reload } = resource;
  const give = (store: Store) =>
    void ask<void>((done) => <Give keeper={keeperOf(store)} done={done} />).then(reload);
  const actions = data && (
    <>
      {kind === MAIL && (
        <LinkButton kind="quiet" href={href(["players", key])}>
          Player
        </LinkButton>
      )}
      <LinkButton kind="quiet" href={href(["ledger"], { store: kind, key })}>
        History
      </LinkButton>
      {can("admin") && data.slots > 0 && (
        <Button kind="primary" icon={Gift} onClick={() => give(data)}>
          Give an item
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={kind === MAIL ? nameOfPlayer(key) : key}
      parent={{ label: nameOfStore(kind), href: href(["stores", kind]) }}
      actions={actions}
    >
      <Loaded resource={resource}>
        {(store) => {
          const hasVariables = Object.keys(store.vars).length > 0;
          return (
            <div class="player-columns">
              {(store.slots > 0 || store.instances.length > 0 || !hasVariables) && (
                <Card title="Contents" actions={<Fullness store={store} />}>
                  <Holdings store={store} nowMs={nowMs} changed={reload} />
                </Card>
              )}
              {hasVariables && <Variables store={store} changed={reload} />}
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Variables({ store, changed }: { store: Store; changed: () => void }) {
  const change = (name: string) =>
    void ask<void>((done) => <ChangeVariable {...{ store, name, done }} />).then(changed);
  return (
    <Card title="Variables">
      <ul class="plain-list stack tight">
        {Object.entries(store.vars).map(([name, value]) => (
          <li key={name} class="row store-variable">
            <span class="muted">{humanize(name)}</span>
            <span class="grow">{formatVar(value)}</span>
            {can("admin") && (
              <Button small aria-label={`Change ${name}`} onClick={() => change(name)}>
                Change
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

const WAYS = [
  { value: "by", label: "Add to it" },
  { value: "to", label: "Set it" },
];

function ChangeVariable({ store, name, done }: { store: Store; name: string; done: () => void }) {
  const now = store.vars[name] ?? 0;
  const isText = typeof now === "string";
  // Adding comes first, since setting would undo what players have changed meanwhile.
  const [way, setWay] = useState(isText ? "to" : "by");
  const [value, setValue] = useState<number | string | undefined>(isText ? now : undefined);
  const [ref, setRef] = useState("");
  const form = useSubmission(["value", "ref"], async () => {
    if (value === undefined) throw invalid("value", "Give a number.");
    await act(
      keeperOf(store).route,
      [{ type: "adjust", scope: "store", var: name, [way]: value }],
      ref,
    );
    toast(`Changed ${name}.`);
    done();
  });
  return (
    <FormDialog title={`Change ${name}`} action="Change" form={form} onClose={done}>
      {!isText && (
        <Field label="How">
          <Select options={WAYS} value={way} onChange={setWay} />
        </Field>
      )}
      <Field
        label={way === "by" ? "Amount" : "Value"}
        hint={`It is ${formatVar(now)}.`}
        error={form.errorOf("value")}
      >
        {isText ? (
          <TextInput autofocus value={`${value}`} onChange={setValue} />
        ) : (
          <NumberInput autofocus value={value as number | undefined} onChange={setValue} />
        )}
      </Field>
      <RefField value={ref} onChange={setRef} error={form.errorOf("ref")} />
    </FormDialog>
  );
}
