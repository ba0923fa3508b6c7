import { Radar } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { api, path, useResource } from "../api/index.ts";
import { usePack } from "../content/store.ts";
import { Owner } from "../nodes/owner.tsx";
import { currentQuery, href, navigate, type Params } from "../shell/router.ts";
import { Empty, LinkButton, Loaded, Page, plural } from "../ui/index.ts";
import { Charts, useStats } from "./charts.tsx";
import { Feed, StreamBadge, showOnlyPlayer } from "./feed.tsx";
import { Inspector } from "./inspector.tsx";
import { RoomActions } from "./room-actions.tsx";
import { RoomMap } from "./room-map.tsx";
import { type RoomMirror, useRoomMirror } from "./room-mirror.ts";
import type { Room } from "./types.ts";

const PARENT = { label: "Rooms", href: "#/rooms" };

export function RoomPage({ params: { id = "" } }: { params: Params }) {
  const mirror = useRoomMirror(id);
  if (mirror.status !== "refused") return <Watching key={id} id={id} mirror={mirror} />;
  return (
    <Page title={id} parent={PARENT}>
      <Empty icon={Radar} title="There is no such room" text="It may have expired or been deleted.">
        <LinkButton href={PARENT.href}>See the rooms</LinkButton>
      </Empty>
    </Page>
  );
}

function Watching({ id, mirror }: { id: string; mirror: RoomMirror }) {
  usePack(id);
  // The answer lists every object, so a large room is asked less often.
  const restMs = 1000 * (1 + Math.floor(mirror.objects.size / 1000));
  const room = useResource(() => api.get<Room>(path`/rooms/${id}`), [id], restMs);
  const stats = useStats().data;
  const clockAheadMs = useMemo(() => (stats ? stats.now_ms - Date.now() : 0), [stats]);
  const serverNowMs = Date.now() + clockAheadMs;
  const details = new Map(room.data?.players.map((player) => [player.id, player]));
  const selection = currentQuery();

  // The map is drawn many times a second. These two need not be.
  const charts = useMemo(() => <Charts stats={stats} />, [stats]);
  const feed = useMemo(() => <Feed room={id} />, [id]);

  const status = (
    <>
      <StreamBadge status={mirror.status} />
      <span class="muted truncate">{plural(mirror.players.size, "player")}</span>
      <Owner kind="room" id={id} />
    </>
  );
  const actions = (
    <>
      {mirror.layout && (
        <LinkButton kind="quiet" href={href(["layouts", mirror.layout])}>
          Edit layout
        </LinkButton>
      )}
      <RoomActions id={id} deleted={() => navigate(PARENT.href)} />
    </>
  );
  return (
    <Page flush title={id} parent={PARENT} status={status} actions={actions}>
      <div class="room">
        <RoomMap {...{ mirror, details, selection, serverNowMs }} onPlayerClick={showOnlyPlayer} />
        <div class="room-side">
          <Loaded resource={room}>
            {(data) => (
              <Inspector
                {...{ mirror, selection, serverNowMs }}
                room={data}
                changed={room.reload}
              />
            )}
          </Loaded>
          {feed}
        </div>
        {charts}
      </div>
    </Page>
  );
}
