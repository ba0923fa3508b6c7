// On a server with no content, one click saves an example game and opens the playground in it.
import { type LucideIcon, Satellite, Tent } from "lucide-preact";
import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { ApiError, api, path } from "../api/index.ts";
import { COLLECTIONS } from "../content/model/schema.ts";
import type { Pack } from "../content/model/types.ts";
import { pack, refreshPack, replacePack } from "../content/store.ts";
import { Card, toast, toastError } from "../ui/index.ts";

/** Each is also the id of the layout, and the room, in which players start. */
const EXAMPLES: Record<string, { Icon: LucideIcon; title: string; text: string }> = {
  outpost: {
    Icon: Tent,
    title: "Play the outpost",
    text: "Shop, craft, trade, share a guild bank and launch a raid. Best with two tabs.",
  },
  station: {
    Icon: Satellite,
    title: "Play the station",
    text: "Doors, levers, crates and a character to talk to, in one small level.",
  },
};

const isEmpty = (content: Pack) =>
  COLLECTIONS.every((collection) => !content[collection]?.length) &&
  Object.keys(content.rules ?? {}).length + (content.encumbrance?.length ?? 0) === 0;

async function install(name: string): Promise<void> {
  const example = await api.get<Pack>(path`/examples/${name}`);
  const overtaken = new Error("Somebody has just saved content of their own, and that was kept.");
  if (!isEmpty(await refreshPack())) throw overtaken;
  await replacePack(example).catch((error) => {
    throw error instanceof ApiError && error.status === 412 ? overtaken : error;
  });
  // A room that is made here never expires. A designer's is made as they join it.
  if (can("admin")) await api.post("/rooms", { id: name, layout: name });
}

export function Examples() {
  const [busy, setBusy] = useState(false);
  if (!can("designer") || !isEmpty(pack.value)) return null;

  async function play(name: string) {
    if (busy) return;
    setBusy(true);
    // A browser lets a tab open only while the click is fresh.
    const tab = open("", "_blank");
    try {
      await install(name);
      const url = `/play?${new URLSearchParams({ layout: name })}`;
      if (tab) tab.location.href = url;
      else toast(`The ${name} is ready.`, "success", { label: "Play", href: url });
    } catch (error) {
      tab?.close();
      toastError(error);
    }
    await refreshPack().catch(() => {});
    setBusy(false);
  }

  return (
    <Card
      title="Try an example game"
      actions={<span class="muted small">It becomes this server’s content, for you to change</span>}
    >
      <div class="home-examples">
        {Object.entries(EXAMPLES).map(([name, { Icon, title, text }]) => (
          <button key={name} type="button" aria-disabled={busy} onClick={() => play(name)}>
            <Icon class="example-icon" size={22} aria-hidden />
            <strong>{title}</strong> <span class="muted">{text}</span>
          </button>
        ))}
      </div>
    </Card>
  );
}
