import { Webhook as WebhookIcon } from "lucide-preact";
import { type Answer, api, type Schema, useResource } from "../api/index.ts";
import { Facts, formatDue } from "../players/facts.tsx";
import {
  Badge,
  Card,
  Empty,
  formatDuration,
  formatTime,
  Loaded,
  Notice,
  plural,
} from "../ui/index.ts";
import { can } from "./session.ts";

type Webhook = Schema<"Webhook">;

type Report = Answer<"getWebhook">;

const POLL_MS = 2000;
/** A backlog younger than this is ordinary. */
const BEHIND_MS = 60_000;
/** Long enough for someone to look. The Webhook tab goes on telling of it. */
const MISSED_ALERT_MS = 7 * 86_400_000;

const useReport = () => useResource(() => api.get<Report>("/webhook"), [], POLL_MS);

const ageOf = ({ oldest_ms: oldestMs }: Webhook, nowMs: number) =>
  oldestMs ? Math.max(Math.round((nowMs - oldestMs) / 1000) * 1000, 0) : 0;

function Alerts({ webhook, nowMs, link }: { webhook: Webhook; nowMs: number; link?: boolean }) {
  const { failing, missed_ms: missedMs } = webhook;
  const more = link && <a href="#/settings/webhook">See the webhook</a>;
  return (
    <>
      {missedMs && nowMs - missedMs < MISSED_ALERT_MS && (
        <Notice tone="danger">
          Pruning deleted up to {plural(webhook.missed_events, "event")} that the webhook had not
          delivered. Your backend should read the present state afresh. {more}
        </Notice>
      )}
      {(failing || ageOf(webhook, nowMs) > BEHIND_MS) && (
        <Notice tone="warning">
          The webhook is {failing ? "failing" : "behind"}, with{" "}
          {plural(webhook.backlog_events, "event")} waiting. {failing?.error} {more}
        </Notice>
      )}
    </>
  );
}

/** Nothing while all is well. */
export function WebhookAlerts() {
  const { data } = useReport();
  return data?.webhook ? (
    <Alerts webhook={data.webhook} nowMs={data.now_ms} link={can("admin")} />
  ) : null;
}

function Details({ webhook, nowMs }: { webhook: Webhook; nowMs: number }) {
  const { failing, delivered_ms: deliveredMs, missed_ms: missedMs } = webhook;
  const age = ageOf(webhook, nowMs);
  const backlog = plural(webhook.backlog_events, "event");
  const since = webhook.node ? "that node began sending" : "the server started";
  const state = failing ? (
    <Badge tone="danger">Failing</Badge>
  ) : webhook.node === null ? (
    <Badge tone="warning">Waiting for a node</Badge>
  ) : (
    <Badge tone="success">{webhook.backlog_events ? "Sending" : "Up to date"}</Badge>
  );
  return (
    <div class="stack">
      <Alerts webhook={webhook} nowMs={nowMs} />
      <Card title="Delivery" actions={state}>
        <Facts
          of={[
            ["Receiver", <code>{webhook.origin}</code>],
            [
              "Sent by",
              webhook.node && <a href={`#/nodes/${webhook.node}`}>Node {webhook.node}</a>,
            ],
            ["Types", webhook.types.join(", ")],
            ["Only the player", webhook.player],
            ["Only the room", webhook.room],
            ["Waiting", age ? `${backlog}, the first for ${formatDuration(age)}` : backlog],
            ["Failed attempts", failing?.attempts],
            ["Next attempt", failing && formatDue(failing.retry_ms, nowMs)],
            ["Delivered", `${plural(webhook.delivered_events, "event")} since ${since}`],
            ["Last delivery", deliveredMs && formatTime(deliveredMs)],
            [
              "Lost to pruning",
              missedMs &&
                `Up to ${plural(webhook.missed_events, "event")}, last on ${formatTime(missedMs)}`,
            ],
          ]}
        />
      </Card>
    </div>
  );
}

const HOW_TO_SET = (
  <>
    Latch can post each event to your backend. Start the server with <code>--webhook URL</code> and{" "}
    <code>LATCH_WEBHOOK_SECRET</code>.
  </>
);

export function WebhookPanel() {
  return (
    <Loaded resource={useReport()}>
      {({ webhook, now_ms: nowMs }) =>
        webhook ? (
          <Details webhook={webhook} nowMs={nowMs} />
        ) : (
          <Empty icon={WebhookIcon} title="No webhook is set" text={HOW_TO_SET} />
        )
      }
    </Loaded>
  );
}
