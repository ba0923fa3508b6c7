import { DatabaseBackup, KeyRound, Lock, type LucideIcon, UserCog } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Route } from "../shell/router.ts";
import { Empty, Page } from "../ui/index.ts";
import { AccountsPage } from "./accounts-page.tsx";
import { BackupsPage } from "./backups-page.tsx";
import { KeysPage } from "./keys-page.tsx";
import { can } from "./session.ts";

function forAdmins(path: string, label: string, icon: LucideIcon, Inner: ComponentType): Route {
  const page = () =>
    can("admin") ? (
      <Inner />
    ) : (
      <Page title={label}>
        <Empty icon={Lock} title="For admins only" text="Ask an admin to change your role." />
      </Page>
    );
  return { path, page, nav: { group: "Manage", label, icon } };
}

export const routes: Route[] = [
  forAdmins("/accounts", "Accounts", UserCog, AccountsPage),
  forAdmins("/keys", "API keys", KeyRound, KeysPage),
  forAdmins("/backups", "Backups", DatabaseBackup, BackupsPage),
];
