import { batch, signal } from "@preact/signals";
import { api, csrfToken, type Schema, signedOut } from "../api/index.ts";

/** Support and designer each add to viewer, and neither includes the other. Admin includes all. */
export const ROLES = ["viewer", "support", "designer", "admin"] as const;
export type Role = (typeof ROLES)[number];
/** An API key may also have a role that stands apart from those, and cannot sign in. */
export type KeyRole = Role | "login";

export type Session = Schema<"Session">;

export const session = signal<Session | undefined>(undefined);

function adopt(next: Session): Session {
  batch(() => {
    session.value = next;
    csrfToken.value = next.csrf ?? "";
    signedOut.value = !next.signed_in;
  });
  return next;
}

// Tabs share one cookie, so a new session in one voids the CSRF token of the others.
const otherTabs = new BroadcastChannel("latch.session");
otherTabs.onmessage = ({ data }) => {
  if (data.signed_in) adopt(data);
  else signedOut.value = true;
};

async function begin(route: string, proof: object): Promise<Session> {
  const next = adopt(await api.post<Session>(route, proof));
  otherTabs.postMessage(next);
  return next;
}

export const loadSession = async () => adopt(await api.get<Session>("/session"));

/** Notices a change of role, and the end of the session, which leaves the pages as they are. */
export async function checkSession(): Promise<void> {
  const before = session.peek();
  const next = await api.get<Session>("/session");
  if (session.peek() !== before) return;
  if (!next.signed_in) signedOut.value = true;
  else if (JSON.stringify(next) !== JSON.stringify(before)) adopt(next);
}

export const signIn = (proof: { name: string; password: string } | { key: string }) =>
  begin("/session", proof);

/** The link's token alone signs in; a name and password then make the first account. */
export const setUp = (step: { token: string } | { name: string; password: string }) =>
  begin("/setup", step);

export async function signOut(): Promise<void> {
  await api.delete("/session");
  otherTabs.postMessage({ signed_in: false });
  // A fresh page keeps nothing that the last person read.
  location.assign("/");
}

/** Only decides what to show. The server checks every request for itself. */
export function can(role: Role): boolean {
  const own = session.value?.role;
  return own !== undefined && (own === "admin" || own === role || role === "viewer");
}
