import { KeyRound, Plus, Trash2, UserCog } from "lucide-preact";
import { api, listAll, path, type Schema, useResource } from "../api/index.ts";
import {
  ask,
  Badge,
  Button,
  type Column,
  confirm,
  formatTime,
  humanize,
  IconButton,
  Notice,
  Select,
  toast,
  toastError,
} from "../ui/index.ts";
import { NewAccount, ResetPassword } from "./account-forms.tsx";
import { ROLE_CHOICES, ROLE_HINTS } from "./fields.tsx";
import { Listing } from "./listing.tsx";
import { loadSession, type Role, session } from "./session.ts";

type Account = Schema<"Account">;

export function Accounts() {
  const accounts = useResource(() => listAll<Account>("/accounts"), []);
  const isOwn = (name: string) => session.value?.kind === "account" && session.value.name === name;

  // An arrow key changes a closed list at once, so no choice is taken as meant.
  async function setRole({ name, role: before }: Account, role: Role) {
    const own = isOwn(name);
    const title = `Change ${own ? "your own role" : `the role of ${name}`} from ${before} to ${role}?`;
    const body = (
      <div class="stack">
        <p>
          {humanize(role)}: {ROLE_HINTS[role]}
        </p>
        {own && <Notice tone="warning">Only another admin can change it back.</Notice>}
      </div>
    );
    if (!(await confirm({ title, body, action: "Change role", danger: true }))) return;
    await api.patch(path`/accounts/${name}`, { role });
    toast(`Changed the role of ${name} to ${role}.`);
    if (own) await loadSession();
  }

  async function remove(name: string) {
    const own = isOwn(name);
    const title = own ? "Delete your own account?" : `Delete ${name}?`;
    const body = `${own ? "You are" : "It is"} signed out at once. What it changed stays in the admin log.`;
    if (!(await confirm({ title, body, action: "Delete", danger: true }))) return;
    await api.delete(path`/accounts/${name}`);
    accounts.reload();
  }

  const columns: Column<Account>[] = [
    {
      id: "name",
      header: "Name",
      cell: ({ name }) => (
        <>
          {name} {isOwn(name) && <Badge tone="accent">You</Badge>}
        </>
      ),
    },
    {
      id: "role",
      header: "Role",
      width: 150,
      cell: (account) => (
        <Select
          aria-label={`Role of ${account.name}`}
          options={ROLE_CHOICES}
          value={account.role}
          onChange={(next) =>
            setRole(account, next as Role)
              .catch(toastError)
              .finally(accounts.reload)
          }
        />
      ),
    },
    { id: "created", header: "Created", width: 220, cell: (row) => formatTime(row.created_ms) },
    {
      id: "actions",
      header: "Actions",
      width: 92,
      cell: ({ name }) => (
        <div class="row tight">
          <IconButton
            small
            icon={KeyRound}
            label={`Set a password for ${name}`}
            onClick={() => void ask<void>((done) => <ResetPassword name={name} done={done} />)}
          />
          <IconButton small icon={Trash2} label={`Delete ${name}`} onClick={() => remove(name)} />
        </div>
      ),
    },
  ];

  const create = () => void ask<void>((done) => <NewAccount done={done} />).then(accounts.reload);
  const button = (
    <Button kind="primary" icon={Plus} onClick={create}>
      New account
    </Button>
  );
  return (
    <Listing
      of="accounts"
      icon={UserCog}
      about="Give each person their own, so that the admin log says who changed what."
      create={button}
      rows={accounts}
      columns={columns}
      rowKey={(row) => row.name}
    />
  );
}
