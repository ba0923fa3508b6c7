import { Compass } from "lucide-preact";
import { useErrorBoundary } from "preact/hooks";
import { Gate } from "../access/gate.tsx";
import { routes as accessRoutes } from "../access/routes.tsx";
import { routes as contentRoutes } from "../content/routes.tsx";
import { routes as economyRoutes } from "../economy/routes.tsx";
import { routes as liveRoutes } from "../live/routes.tsx";
import { routes as nodeRoutes } from "../nodes/routes.tsx";
import { routes as playerRoutes } from "../players/routes.tsx";
import { routes as storeRoutes } from "../stores/routes.tsx";
import { Button, Empty, Failure, LinkButton, Overlays, Page } from "../ui/index.ts";
import { address, match, type Params, type Route } from "./router.ts";
import { Sidebar } from "./sidebar.tsx";
import "./shell.css";

const routes = [
  ...contentRoutes,
  ...liveRoutes,
  ...playerRoutes,
  ...storeRoutes,
  ...economyRoutes,
  ...nodeRoutes,
  ...accessRoutes,
];

export function App() {
  return (
    <>
      <Gate>
        <div class="shell">
          <Button class="skip" onClick={() => document.querySelector("main")?.focus()}>
            Skip to the page
          </Button>
          <Sidebar routes={routes} />
          <main tabIndex={-1}>
            <CurrentPage />
          </main>
        </div>
      </Gate>
      <Overlays />
    </>
  );
}

function CurrentPage() {
  const { path } = address.value;
  for (const route of routes) {
    const params = match(route.path, path);
    if (params) return <Contained key={route.path} route={route} params={params} />;
  }
  return <NotFound />;
}

/** A page that throws takes only itself down. */
function Contained({ route, params }: { route: Route; params: Params }) {
  const [error, reset] = useErrorBoundary((thrown) => console.error(thrown));
  if (!error) return <route.page params={params} />;
  return (
    <Page title="This page ran into a problem">
      <Failure error={error} retry={reset} />
    </Page>
  );
}

function NotFound() {
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page">
        <LinkButton href="#/">Go to the start</LinkButton>
      </Empty>
    </Page>
  );
}
