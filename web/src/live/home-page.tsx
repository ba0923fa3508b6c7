import { FileUp, Gamepad2, type LucideIcon, Map as MapIcon, Package, Radar } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { SetupNotice } from "../access/account-forms.tsx";
import { can } from "../access/session.ts";
import { WebhookAlerts } from "../access/webhook.tsx";
import { api, type List, useResource } from "../api/index.ts";
import { inUse, usePack } from "../content/store.ts";
import { Facts } from "../players/facts.tsx";
import { href } from "../shell/router.ts";
import { Card, formatNumber, Loaded, Notice, Page, plural } from "../ui/index.ts";
import { Charts, useStats } from "./charts.tsx";
import { Examples } from "./examples.tsx";
import type { RoomSummary, Status } from "./types.ts";

interface Step {
  Icon: LucideIcon;
  title: string;
  text: string;
  to: string;
}

function nextSteps(rooms: RoomSummary[]): Step[] {
  const [busiest] = [...rooms].sort((a, b) => b.player_count - a.player_count);
  const item = {
    Icon: Package,
    title: "Make an item",
    text: "Save it, and running games have it at once.",
    to: "#/items",
  };
  const layout = {
    Icon: MapIcon,
    title: "Build a level",
    text: "Place doors, levers and loot, and wire them up.",
    to: "#/layouts",
  };
  const bring = {
    Icon: FileUp,
    title: "Import",
    text: "Start from a spreadsheet of items or a map.",
    to: "#/import",
  };
  const play = {
    Icon: Gamepad2,
    title: "Play",
    text: "A small game on the real socket. Two tabs are two players.",
    to: "/play",
  };
  const watch = {
    Icon: Radar,
    title: "Watch it live",
    text: "See who uses what, and why a press is refused.",
    to: busiest ? href(["rooms", busiest.id]) : "#/rooms",
  };
  if (!can("designer")) return [watch, play];
  return inUse("layouts").length > 0 ? [play, watch, item, layout] : [item, layout, bring];
}

export function HomePage() {
  const content = usePack("home");
  const stats = useStats().data;
  const server = useResource(
    () => Promise.all([api.get<Status>("/status"), api.get<List<RoomSummary>>("/rooms")]),
    [],
  );
  // Not an input of the load, which would empty the page meanwhile and lose its scroll position.
  useEffect(server.reload, [content.data]);
  const status = server.data?.[0];
  const rooms = server.data?.[1].data ?? [];
  const figures: [label: string, value: number | undefined, to: string][] = [
    ["Players online", stats?.players_online, "#/players"],
    ["Rooms running", stats?.rooms_loaded, "#/rooms"],
    ["Items defined", content.data && inUse("items").length, "#/items"],
    ["Content revision", status?.revision, "#/revisions"],
  ];
  return (
    <Page title="Home">
      <div class="home stack">
        <SetupNotice />
        <WebhookAlerts />
        {content.data && <Examples />}
        <Loaded resource={content}>
          {() => (
            <nav class="home-steps" aria-label="Next steps">
              {nextSteps(rooms).map(({ Icon, title, text, to }) => (
                <a
                  key={title}
                  class="card"
                  href={to}
                  target={to === "/play" ? "_blank" : undefined}
                >
                  <Icon size={20} aria-hidden />
                  <h2>{title}</h2>
                  <p class="muted">{text}</p>
                </a>
              ))}
            </nav>
          )}
        </Loaded>
        {stats && stats.faults > 0 && (
          <Notice tone="warning">
            Content has misbehaved {plural(stats.faults, "time")} since the server started.{" "}
            <a href="#/activity?kind=fault">See the faults</a>
          </Notice>
        )}
        <div class="card">
          <div class="home-figures">
            {figures.map(([label, value, to]) => (
              <a key={label} href={to}>
                <span class="muted small">{label}</span>
                <b>{value === undefined ? "–" : formatNumber(value)}</b>
              </a>
            ))}
          </div>
          <Charts stats={stats} />
        </div>
        {status && <Connecting status={status} />}
      </div>
    </Page>
  );
}

function Connecting({ status }: { status: Status }) {
  const schema = (name: string, label: string) => (
    <a href={`/api/v1/schema/${name}`} target="_blank" rel="noopener">
      {label}
    </a>
  );
  const socket = (
    <>
      <code>{status.game_url}</code> · {schema("asyncapi", "AsyncAPI")}
    </>
  );
  const http = (
    <>
      <code>{location.origin}/api/v1</code> · {schema("openapi", "OpenAPI")}
      {can("admin") && (
        <>
          {" · "}
          <a href="#/settings/keys">API keys</a>
        </>
      )}
    </>
  );
  return (
    <Card title="Connect your game" actions={<span class="muted">Latch {status.version}</span>}>
      <Facts
        of={[
          ["Game socket", socket],
          ["HTTP API", http],
          [
            "Logins",
            status.guests ? "Signed tokens, or guests with just a name" : "Signed tokens only",
          ],
        ]}
      />
    </Card>
  );
}
