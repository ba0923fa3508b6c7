import { ArrowRight, Merge, Sparkles, Split, Trash2 } from "lucide-preact";
import { api, type List, path, useResource } from "../api/index.ts";
import { find, usePack } from "../content/store.ts";
import type { Instance, Location } from "../live/types.ts";
import { href, type Params } from "../shell/router.ts";
import { Badge, Card, formatTime, humanize, Notice, Page, Paged, usePages } from "../ui/index.ts";
import { knownName, nameOfItem } from "./names.tsx";
import { describeStack } from "./stack.tsx";
import { Where } from "./where.tsx";

const KINDS = {
  create: { verb: "Created", Icon: Sparkles, tone: "success" },
  move: { verb: "Moved", Icon: ArrowRight, tone: "info" },
  split: { verb: "Split off", Icon: Split, tone: "violet" },
  merge: { verb: "Merged", Icon: Merge, tone: "violet" },
  destroy: { verb: "Destroyed", Icon: Trash2, tone: "danger" },
};

interface Entry {
  kind: keyof typeof KINDS;
  at_ms: number;
  instance: string;
  other?: string;
  item: string;
  count: number;
  from?: Location;
  to?: Location;
  actor?: string;
  cause: string;
  object?: string;
  option?: string;
}

type History = List<Entry> & { exists: boolean; complete: boolean };

export function InstancePage({ params: { id = "" } }: { params: Params }) {
  usePack(id);
  const history = usePages<History>(path`/instances/${id}/history`);
  const now = useResource(() => api.get<List<Instance>>("/instances", { id }), [id]).data?.data[0];
  const item = now?.item ?? history.data?.data[0]?.item;
  return (
    <Page
      title={item ? nameOfItem(item) : id}
      parent={{ label: "Instances", href: href(["instances"], { item }) }}
      status={history.data?.exists === false && <Badge>Ended</Badge>}
    >
      {now && (
        <Card title="Now" class="timeline-card">
          {describeStack(now, find("items", now.item))}: <Where at={now} />
        </Card>
      )}
      {history.data?.complete === false && (
        <Notice>Its earliest entries are older than the ledger keeps.</Notice>
      )}
      <Paged pages={history} empty={null}>
        {(entries) => (
          <Card title="History" class="timeline-card" actions={<code class="muted">{id}</code>}>
            <ol class="timeline plain-list">
              {entries.map((entry, index) => (
                <Step key={index} entry={entry} subject={id} />
              ))}
            </ol>
          </Card>
        )}
      </Paged>
    </Page>
  );
}

function Step({ entry, subject }: { entry: Entry; subject: string }) {
  const { kind, count, from, to, actor, cause, object, option } = entry;
  const { verb, Icon, tone } = KINDS[kind];
  const related = [entry.instance, entry.other].filter((id) => id && id !== subject) as string[];
  const why = [
    formatTime(entry.at_ms),
    object && option ? `${humanize(option)} on ${object}` : humanize(cause),
    actor && `by ${knownName(actor)}`,
  ];
  return (
    <li data-tone={tone}>
      <Icon size={15} aria-hidden />
      <div>
        <b>
          {verb} ×{count}
        </b>
        {from && (
          <>
            {" "}
            from <Where at={from} />
          </>
        )}
        {to && (
          <>
            {" "}
            {from ? "to" : to.place.type === "ground" ? "on" : "in"} <Where at={to} />
          </>
        )}
        <div class="muted small">{why.filter(Boolean).join(" · ")}</div>
        {related.map((id) => (
          <div key={id} class="muted small">
            Stack <a href={href(["instances", id])}>{id}</a>
          </div>
        ))}
      </div>
    </li>
  );
}
