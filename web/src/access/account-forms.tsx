import { useState } from "preact/hooks";
import { api, path } from "../api/index.ts";
import {
  ask,
  Button,
  Field,
  FormDialog,
  invalid,
  Notice,
  TextInput,
  toast,
  useSubmission,
} from "../ui/index.ts";
import { checkedPassword, NO_PASSWORD, PasswordFields, RoleField } from "./fields.tsx";
import { loadSession, type Role, session, setUp } from "./session.ts";

/** The first account is an admin, and whoever came by the setup link becomes it. */
export function NewAccount({ done }: { done: () => void }) {
  const [{ kind, setup_needed: isFirst } = {}] = useState(session.value);
  const [name, setName] = useState("");
  const [typed, setTyped] = useState(NO_PASSWORD);
  const [role, setRole] = useState<Role>(isFirst ? "admin" : "designer");
  const form = useSubmission(["name", "password", "again"], async () => {
    if (!name.trim()) throw invalid("name", "Give a name.");
    const account = { name: name.trim(), password: checkedPassword(typed) };
    if (kind === "setup") await setUp(account);
    else await api.post("/accounts", { ...account, role }).then(loadSession);
    toast(`Made the account ${account.name}.`);
    done();
  });
  return (
    <FormDialog
      title={isFirst ? "Create your account" : "New account"}
      action="Create account"
      form={form}
      onClose={done}
    >
      <Field label="Name" error={form.errorOf("name")}>
        <TextInput autofocus autocomplete="username" value={name} onChange={setName} />
      </Field>
      <PasswordFields form={form} value={typed} onChange={setTyped} />
      {!isFirst && <RoleField value={role} onChange={setRole} />}
    </FormDialog>
  );
}

export function ResetPassword({ name, done }: { name: string; done: () => void }) {
  const [typed, setTyped] = useState(NO_PASSWORD);
  const form = useSubmission(["password", "again"], async () => {
    await api.patch(path`/accounts/${name}`, { password: checkedPassword(typed) });
    toast(`Set a new password for ${name}.`);
    done();
  });
  return (
    <FormDialog title={`Password for ${name}`} action="Set password" form={form} onClose={done}>
      <PasswordFields first form={form} value={typed} onChange={setTyped} />
      <p class="muted">The account is signed out everywhere else.</p>
    </FormDialog>
  );
}

export function OwnPassword({ done }: { done: () => void }) {
  const [current, setCurrent] = useState("");
  const [typed, setTyped] = useState(NO_PASSWORD);
  const form = useSubmission(["current", "password", "again"], async () => {
    await api.put("/session/password", { current, password: checkedPassword(typed) });
    toast("Changed your password.");
    done();
  });
  return (
    <FormDialog title="Change your password" action="Change password" form={form} onClose={done}>
      <Field label="Current password" error={form.errorOf("current")}>
        <TextInput
          autofocus
          type="password"
          autocomplete="current-password"
          value={current}
          onChange={setCurrent}
        />
      </Field>
      <PasswordFields form={form} value={typed} onChange={setTyped} />
    </FormDialog>
  );
}

export function SetupNotice() {
  if (session.value?.kind !== "setup") return null;
  const action = (
    <Button small onClick={() => void ask<void>((done) => <NewAccount done={done} />)}>
      Create your account
    </Button>
  );
  return (
    <Notice action={action}>
      You came in by the setup link, which does not last. An account lets you sign in again.
    </Notice>
  );
}
