import { Scan, ZoomIn, ZoomOut } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import { find, pack } from "../content/store.ts";
import { framing } from "../map/camera.ts";
import { areaAround } from "../map/geometry.ts";
import { ringRadius } from "../map/looks.ts";
import { PlayerMark } from "../map/marks.tsx";
import { Ring } from "../map/ring.tsx";
import { bodyOf, type Definitions, sceneObjects, vec3 } from "../map/scene.ts";
import { useScenery } from "../map/scenery.tsx";
import { MapView } from "../map/view.tsx";
import { knownName } from "../players/names.tsx";
import { setQuery } from "../shell/router.ts";
import { IconButton } from "../ui/index.ts";
import { useSize } from "../ui/size.ts";
import { usePanZoom } from "./pan-zoom.ts";
import type { RoomMirror } from "./room-mirror.ts";
import type { Player } from "./types.ts";

/** In a crowd, only the selected player's reach is drawn. */
const REACHES_MAX = 16;

export interface Selection {
  player?: string;
  object?: string;
}

export const select = ({ player, object }: Selection) => setQuery({ player, object });

const selectObject = (object: string) => select({ object });

export function heldBy(player: Player | undefined, mirror: RoomMirror) {
  const section = mirror.rules?.sections[0]?.id;
  const held = player?.instances.find(
    ({ place }) =>
      place.type === "carried" && place.section === section && place.slot === player.selected,
  );
  return held && (find("items", held.item) ?? { id: held.item, name: held.item });
}

interface RoomMapProps {
  mirror: RoomMirror;
  /** What the stream does not say of each player. */
  details: Map<string, Player>;
  selection: Selection;
  serverNowMs: number;
  /** Called after a click, or Enter, has selected a player. */
  onPlayerClick?: (id: string) => void;
}

export function RoomMap({ mirror, details, selection, serverNowMs, onPlayerClick }: RoomMapProps) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const { solids, rules } = mirror;
  const layout = find("layouts", mirror.layout);
  const definitions = useMemo<Definitions>(
    () => ({
      item: (id) => find("items", id),
      interactable: (id) => find("interactables", id),
      nameOfPlayer: knownName,
    }),
    [pack.value],
  );
  const objects = useMemo(
    () => sceneObjects(mirror.objects.values(), definitions),
    [mirror, mirror.objectChanges, definitions],
  );
  const floor = useMemo(() => {
    const authored = [layout?.objects, layout?.zones, layout?.spawns].flatMap((list) => list ?? []);
    return {
      // Framed by what was authored, so that the view holds still as things are taken and dropped.
      area: areaAround([...solids, ...authored.map(bodyOf)]),
      solids,
      zones: layout?.zones?.map((zone) => ({ ...bodyOf(zone), id: zone.id ?? "" })),
      feetY: layout?.spawns?.[0]?.pos[1] ?? layout?.ground_y ?? 0,
      eyeHeightM: rules?.interactor.eye_height_m ?? 0,
    };
  }, [solids, layout, rules]);
  const home = framing(floor.area, size);
  const { camera, handlers, zoom, goHome } = usePanZoom(
    { ...home, scale: Math.min(home.scale, 64) },
    (point) => {
      const object = plainAt(point);
      if (object) selectObject(object.id);
    },
  );
  const { scale } = camera;
  const { scenery, names, plainAt } = useScenery(camera, {
    floor,
    objects,
    selected: selection.object,
    onSelect: selectObject,
  });

  function selectPlayer(player: string) {
    select({ player });
    onPlayerClick?.(player);
  }

  const present = [...mirror.players.values()].map(({ player: id, name, pos, look }) => ({
    id,
    name,
    pos: vec3(pos),
    look: vec3(look),
    holding: heldBy(details.get(id), mirror),
  }));
  const offsets = names.ofPlayers(present, selection.player);
  const players = present.map((player) => {
    const { id, pos } = player;
    const detail = details.get(id);
    const use = mirror.useOf(id, detail?.use);
    const [x = 0, , z = 0] = mirror.positionOf(use?.object) ?? pos;
    const selected = id === selection.player;
    const showsReach = detail && (selected || mirror.players.size <= REACHES_MAX);
    return (
      <PlayerMark
        key={id}
        glides
        scale={scale}
        player={player}
        nameAt={offsets.get(id)}
        away={detail?.online === false}
        reach={showsReach ? { metres: detail.reach_m, facingDeg: detail.facing_deg } : undefined}
        claim={use?.object ? [x, 0, z] : undefined}
        selected={selected}
        onSelect={selectPlayer}
      >
        {use?.acting_since_ms !== undefined && use.phase !== "open" && (
          <Ring
            key={use.use}
            radius={ringRadius(scale)}
            durationMs={use.duration_ms}
            elapsedMs={serverNowMs - use.acting_since_ms}
          />
        )}
      </PlayerMark>
    );
  });

  return (
    <div class="room-map" ref={frame}>
      <MapView
        role="group"
        aria-label="Map of the room"
        tabIndex={0}
        {...{ camera, scenery }}
        {...handlers}
      >
        {players}
      </MapView>
      <div class="room-map-tools card">
        <IconButton small icon={ZoomIn} label="Zoom in" onClick={() => zoom(1.4)} />
        <IconButton small icon={ZoomOut} label="Zoom out" onClick={() => zoom(1 / 1.4)} />
        <IconButton small icon={Scan} label="Show the whole room" onClick={goHome} />
      </div>
    </div>
  );
}
