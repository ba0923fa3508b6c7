import { KeyRound, LogOut, UserRound } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { ApiError, signedOut, useLoadedOnce, useResource } from "../api/index.ts";
import { address, navigate } from "../shell/router.ts";
import { ask, Failure, humanize, IconButton, Loading } from "../ui/index.ts";
import { OwnPassword } from "./account-forms.tsx";
import { checkSession, loadSession, session, setUp, signOut } from "./session.ts";
import { SignIn } from "./sign-in.tsx";
import "./access.css";

/** Finds out who is here. Resolves to why a setup link did not work, if it did not. */
async function arrive(): Promise<string> {
  const { signed_in } = await loadSession();
  const { path, query } = address.peek();
  if (path !== "/setup") return "";
  try {
    if (!signed_in) await setUp({ token: query.get("token") ?? "" });
    return "";
  } catch (error) {
    if (error instanceof ApiError) return error.message;
    throw error;
  } finally {
    navigate("#/", { replace: true });
  }
}

export function Gate({ children }: { children: ComponentChildren }) {
  const arrival = useLoadedOnce(arrive, []);
  const atSetup = address.value.path === "/setup";
  useEffect(() => {
    if (atSetup && !arrival.loading) arrival.reload();
  }, [atSetup]);

  if (arrival.error) return <Failure error={arrival.error} retry={arrival.reload} />;
  if (arrival.loading) return <Loading />;
  // When a session runs out the pages stay underneath, and with them any unsaved work.
  const entered = session.value?.signed_in;
  const note = entered ? "Your session has ended. Sign in to carry on." : arrival.data;
  return (
    <>
      {entered && <SignedIn>{children}</SignedIn>}
      {signedOut.value && <SignIn note={note} />}
    </>
  );
}

function SignedIn({ children }: { children: ComponentChildren }) {
  useResource(checkSession, []);
  return children;
}

export function AccountMenu() {
  const { name = "", role = "viewer", kind } = session.value ?? {};
  return (
    <div class="account-menu">
      <UserRound size={17} class="muted" aria-hidden />
      <div class="grow">
        <div class="truncate">{kind === "setup" ? "Setup link" : name}</div>
        <div class="muted small">{humanize(role)}</div>
      </div>
      {kind === "account" && (
        <IconButton
          small
          icon={KeyRound}
          label="Change your password"
          onClick={() => void ask<void>((done) => <OwnPassword done={done} />)}
        />
      )}
      <IconButton small icon={LogOut} label="Sign out" onClick={signOut} />
    </div>
  );
}
