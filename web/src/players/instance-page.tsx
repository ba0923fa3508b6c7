import { can } from "../access/session.ts";
import { api, type List, listAll, path, useResource } from "../api/index.ts";
import { holdsItems } from "../content/model/types.ts";
import { find, refreshPack, usePack } from "../content/store.ts";
import { useStatus } from "../live/status.ts";
import type { Instance, ItemEntry } from "../live/types.ts";
import { href, type Params } from "../shell/router.ts";
import { Badge, Card, Failure, Notice, Page, Paged, usePages } from "../ui/index.ts";
import { Timeline } from "./entries.tsx";
import { Facts, stateFacts } from "./facts.tsx";
import { nameOfItem } from "./names.tsx";
import { ReturnButton } from "./returns.tsx";
import { describeStack } from "./stack.tsx";
import { byBag, Contents } from "./tree.tsx";
import { Where } from "./where.tsx";

type History = List<ItemEntry> & { exists: boolean; complete: boolean };

/** All that is inside an instance, however deep. */
async function loadInside(id: string): Promise<Instance[]> {
  const all = await listAll<Instance>("/instances", { inside: id });
  for (const bag of all.filter(({ item }) => holdsItems(find("items", item))))
    all.push(...(await loadInside(bag.id)));
  return all;
}

export function InstancePage({ params: { id = "" } }: { params: Params }) {
  usePack(id);
  const history = usePages<History>(path`/instances/${id}/history`);
  const now = useResource(() => api.get<List<Instance>>("/instances", { id }), [id]).data?.data[0];
  const item = now?.item ?? history.data?.data[0]?.item;
  const entries = history.data?.data ?? [];
  const last = entries.at(-1);
  // Its last entry may be on a page that is not shown, and the server then decides.
  const hasSuccessor =
    !now && !history.data?.next && (last?.kind === "merge" || last?.remakes === id);
  const lastOwner = entries.findLast(({ from }) => from?.player)?.from?.player;
  const actions = can("support") && last && !hasSuccessor && (
    <ReturnButton instance={id} lastOwner={lastOwner} changed={history.reload} />
  );
  return (
    <Page
      actions={actions}
      title={item ? nameOfItem(item) : id}
      parent={{ label: "Instances", href: href(["instances"], { item }) }}
      status={history.data?.exists === false && <Badge>Ended</Badge>}
    >
      {now && <Now instance={now} />}
      {history.data?.complete === false && (
        <Notice>Its earliest entries are older than the ledger keeps.</Notice>
      )}
      <Paged pages={history} empty={null}>
        {() => (
          <Card title="History" class="timeline-card" actions={<code class="muted">{id}</code>}>
            <Timeline entries={entries} subject={id} />
          </Card>
        )}
      </Paged>
    </Page>
  );
}

function Now({ instance }: { instance: Instance }) {
  const { id } = instance;
  const item = find("items", instance.item);
  const { nowMs } = useStatus();
  const loaded = useResource(() => refreshPack().then(() => loadInside(id)), [id]);
  const inside = byBag(loaded.data ?? []);
  const contents = inside.get(id);
  const facts = stateFacts(instance, nowMs);
  return (
    <>
      <Card title="Now" class="timeline-card">
        <div class="stack">
          <p>
            {describeStack(instance, item)}: <Where at={instance} />
          </p>
          {facts.length > 0 && <Facts of={facts} />}
        </div>
      </Card>
      {loaded.error && <Failure error={loaded.error} retry={loaded.reload} />}
      {loaded.data && (contents || holdsItems(item)) && (
        <Card title="Inside it" class="timeline-card">
          {contents ? (
            <Contents of={item} stacks={contents} nesting={{ inside, nowMs }} />
          ) : (
            <p class="muted">Nothing.</p>
          )}
        </Card>
      )}
    </>
  );
}
