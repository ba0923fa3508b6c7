import { Vault } from "lucide-preact";
import type { Route } from "../shell/router.ts";
import { StorePage } from "./store-page.tsx";
import { StoresPage } from "./stores-page.tsx";
import "./stores.css";

export const routes: Route[] = [
  {
    path: "/stores/:kind?",
    page: StoresPage,
    nav: { group: "Live", label: "Stores", icon: Vault },
  },
  { path: "/stores/:kind/:key", page: StorePage },
];
