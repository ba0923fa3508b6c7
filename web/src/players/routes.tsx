import { BookText, Boxes, ScrollText, ShieldCheck, Users } from "lucide-preact";
import type { Route } from "../shell/router.ts";
import { AdminLogPage } from "./admin-log-page.tsx";
import { AuditPage } from "./audit-page.tsx";
import { InstancePage } from "./instance-page.tsx";
import { InstancesPage } from "./instances-page.tsx";
import { LedgerPage } from "./ledger-page.tsx";
import { PlayerPage } from "./player-page.tsx";
import { PlayersPage } from "./players-page.tsx";

export const routes: Route[] = [
  { path: "/players", page: PlayersPage, nav: { group: "Live", label: "Players", icon: Users } },
  { path: "/players/:id", page: PlayerPage },
  {
    path: "/instances",
    page: InstancesPage,
    nav: { group: "Live", label: "Instances", icon: Boxes },
  },
  { path: "/instances/:id", page: InstancePage },
  { path: "/ledger", page: LedgerPage, nav: { group: "Live", label: "Ledger", icon: BookText } },
  { path: "/audit", page: AuditPage, nav: { group: "Manage", label: "Audit", icon: ShieldCheck } },
  {
    path: "/admin-log",
    page: AdminLogPage,
    nav: { group: "Manage", label: "Admin log", icon: ScrollText },
  },
];
