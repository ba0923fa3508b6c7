import type { Route } from "../shell/router.ts";

export const routes: Route[] = [];
