import type { ComponentChildren } from "preact";

export function Gate({ children }: { children: ComponentChildren }) {
  return <>{children}</>;
}

export function AccountMenu() {
  return null;
}
