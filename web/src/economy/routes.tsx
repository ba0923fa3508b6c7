import { ChartColumn } from "lucide-preact";
import type { Route } from "../shell/router.ts";
import { EconomyPage } from "./economy-page.tsx";
import "./economy.css";

export const routes: Route[] = [
  {
    path: "/economy",
    page: EconomyPage,
    nav: { group: "Live", label: "Economy", icon: ChartColumn },
  },
];
