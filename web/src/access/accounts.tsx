import { KeyRound, Plus, Trash2, UserCog } from "lucide-preact";
import { api, listAll, path, useResource } from "../api/index.ts";
import {
  ask,
  Badge,
  Button,
  type Column,
  confirm,
  formatTime,
  IconButton,
  Select,
  toast,
  toastError,
} from "../ui/index.ts";
import { NewAccount, ResetPassword } from "./account-forms.tsx";
import { ROLE_CHOICES } from "./fields.tsx";
import { Listing } from "./listing.tsx";
import { loadSession, type Role, session } from "./session.ts";

interface Account {
  name: string;
  role: Role;
  created_ms: number;
}

export function Accounts() {
  const accounts = useResource(() => listAll<Account>("/accounts"), []);
  const isOwn = (name: string) => session.value?.kind === "account" && session.value.name === name;

  async function setRole(name: string, role: string) {
    await api.patch(path`/accounts/${name}`, { role });
    toast(`Changed the role of ${name} to ${role}.`);
    if (isOwn(name)) await loadSession();
  }

  async function remove(name: string) {
    const body = "It is signed out at once. What it changed stays in the admin log.";
    if (!(await confirm({ title: `Delete ${name}?`, body, action: "Delete", danger: true })))
      return;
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
      cell: ({ name, role }) => (
        <Select
          aria-label={`Role of ${name}`}
          options={ROLE_CHOICES}
          value={role}
          onChange={(next) => setRole(name, next).catch(toastError).finally(accounts.reload)}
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
