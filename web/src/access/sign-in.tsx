import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Field, Logo, Notice, TextInput, useSubmission } from "../ui/index.ts";
import { session, signIn } from "./session.ts";

/** A modal dialog, so that it also covers one that was open when a session ran out. */
export function SignIn({ note }: { note?: string }) {
  const isFirstRun = session.value?.setup_needed ?? false;
  const [withKey, setWithKey] = useState(isFirstRun || session.value?.kind === "key");
  const [name, setName] = useState("");
  const [secret, setSecret] = useState("");
  const form = useSubmission([], () =>
    signIn(withKey ? { key: secret.trim() } : { name: name.trim(), password: secret }),
  );
  const dialog = useRef<HTMLDialogElement>(null);
  const show = () => dialog.current?.isConnected && dialog.current.showModal();
  useLayoutEffect(() => void show(), []);

  function submit(event: Event) {
    event.preventDefault();
    form.submit();
  }

  function switchMethod() {
    setWithKey(!withKey);
    setSecret("");
  }

  return (
    <dialog ref={dialog} class="sign-in" aria-labelledby="sign-in-title" onClose={show}>
      <form class="card stack" onSubmit={submit}>
        <Logo size={44} />
        <h1 id="sign-in-title">{isFirstRun ? "Welcome to Latch" : "Sign in to Latch"}</h1>
        {note && <Notice tone="warning">{note}</Notice>}
        {isFirstRun && (
          <p class="muted">
            There is no account yet. Open the setup link that <code>latch serve</code> printed when
            it started; a restart prints a new one. Or make an account with <code>latch admin</code>
            .
          </p>
        )}
        {!withKey && (
          <Field label="Name">
            <TextInput required autocomplete="username" value={name} onChange={setName} />
          </Field>
        )}
        <Field
          label={withKey ? "Admin key" : "Password"}
          hint={withKey && "The value of LATCH_ADMIN_KEY, or an API key."}
        >
          <TextInput
            required
            type="password"
            autocomplete={withKey ? "off" : "current-password"}
            value={secret}
            onChange={setSecret}
          />
        </Field>
        {form.notice}
        <Button type="submit" kind="primary" busy={form.busy}>
          Sign in
        </Button>
        <Button kind="quiet" onClick={switchMethod}>
          {withKey ? "Use an account instead" : "Use a key instead"}
        </Button>
      </form>
    </dialog>
  );
}
