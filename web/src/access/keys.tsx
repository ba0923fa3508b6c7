import { Copy, KeyRound, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, listAll, path, type Schema, useResource } from "../api/index.ts";
import {
  ask,
  Button,
  type Column,
  confirm,
  Dialog,
  Field,
  FormDialog,
  formatTime,
  humanize,
  invalid,
  Notice,
  TextInput,
  toast,
  useSubmission,
} from "../ui/index.ts";
import { RoleField } from "./fields.tsx";
import { Listing } from "./listing.tsx";
import { type KeyRole, ROLES, session } from "./session.ts";

type Key = Schema<"Key">;

export function Keys() {
  const keys = useResource(() => listAll<Key>("/keys"), []);

  async function revoke({ id, name }: Key) {
    const mayBeOwn = session.value?.kind === "key" && session.value.name === `${name} (key)`;
    const body = `Whatever uses this key is refused from now on.${mayBeOwn ? " You signed in with a key of this name." : ""}`;
    if (!(await confirm({ title: `Revoke ${name}?`, body, action: "Revoke", danger: true })))
      return;
    await api.delete(path`/keys/${id}`);
    keys.reload();
  }

  const columns: Column<Key>[] = [
    { id: "name", header: "Name", cell: (key) => key.name },
    { id: "role", header: "Role", width: 110, cell: (key) => humanize(key.role) },
    { id: "created", header: "Created", width: 220, cell: (key) => formatTime(key.created_ms) },
    {
      id: "actions",
      header: "Actions",
      width: 100,
      cell: (key) => (
        <Button small kind="danger" aria-label={`Revoke ${key.name}`} onClick={() => revoke(key)}>
          Revoke
        </Button>
      ),
    },
  ];

  const create = () => void ask<void>((done) => <NewKey done={done} />).then(keys.reload);
  const button = (
    <Button kind="primary" icon={Plus} onClick={create}>
      New key
    </Button>
  );
  return (
    <Listing
      of="API keys"
      icon={KeyRound}
      about="A key lets your backend or build scripts call the HTTP API. Make one for each, so that each can be revoked alone."
      create={button}
      rows={keys}
      columns={columns}
      rowKey={(row) => row.id}
    />
  );
}

function NewKey({ done }: { done: () => void }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<KeyRole>("viewer");
  const [secret, setSecret] = useState("");
  const form = useSubmission(["name"], async () => {
    if (!name.trim()) throw invalid("name", "Say what will use it.");
    const { key } = await api.post<Key>("/keys", { name: name.trim(), role });
    // The answer to a repeated request has no secret, since the server keeps none.
    if (!key)
      throw new Error(
        "The key was made, but its secret was lost on the way. Revoke it, and make another.",
      );
    setSecret(key);
  });
  if (secret) return <Secret secret={secret} done={done} />;
  return (
    <FormDialog title="New API key" action="Create key" form={form} onClose={done}>
      <Field label="Name" hint="What will use it." error={form.errorOf("name")}>
        <TextInput autofocus value={name} onChange={setName} />
      </Field>
      <RoleField<KeyRole> roles={[...ROLES, "login"]} value={role} onChange={setRole} />
    </FormDialog>
  );
}

function Secret({ secret, done }: { secret: string; done: () => void }) {
  const copy = () => navigator.clipboard.writeText(secret).then(() => toast("Copied the key."));
  const footer = (
    <>
      {isSecureContext && (
        <Button icon={Copy} onClick={copy}>
          Copy
        </Button>
      )}
      <Button kind="primary" onClick={done}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog title="Your new key" onClose={done} footer={footer}>
      <div class="stack">
        <Notice tone="warning">
          Copy it now. Latch keeps only a hash, and cannot show it again.
        </Notice>
        <Field label="Key" hint="Send it in the header Authorization: Bearer KEY.">
          <TextInput
            readOnly
            autofocus
            class="mono"
            value={secret}
            onChange={() => {}}
            onFocus={(event) => event.currentTarget.select()}
          />
        </Field>
      </div>
    </Dialog>
  );
}
