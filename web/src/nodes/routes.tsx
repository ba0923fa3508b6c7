import { Server } from "lucide-preact";
import type { Route } from "../shell/router.ts";
import { inCluster } from "./cluster.ts";
import { NodePage } from "./node-page.tsx";
import { NodesPage } from "./nodes-page.tsx";
import "./nodes.css";

export const routes: Route[] = [
  {
    path: "/nodes",
    page: NodesPage,
    nav: { group: "Manage", label: "Nodes", icon: Server, shown: () => inCluster.value === true },
  },
  { path: "/nodes/:number", page: NodePage },
];
