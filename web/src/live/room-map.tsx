import { Scan, ZoomIn, ZoomOut } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import { find, pack } from "../content/store.ts";
import { areaInSight, framing, useSize } from "../map/camera.ts";
import { Floor } from "../map/floor.tsx";
import { areaAround, areaOf, overlap } from "../map/geometry.ts";
import { ObjectMark, PlayerMark, ringRadius } from "../map/marks.tsx";
import { Ring } from "../map/ring.tsx";
import { bodyOf, type Definitions, sceneObjects, vec3 } from "../map/scene.ts";
import { setQuery } from "../shell/router.ts";
import { IconButton } from "../ui/index.ts";
import { usePanZoom } from "./pan-zoom.ts";
import type { RoomMirror } from "./room-mirror.ts";
import type { Player } from "./types.ts";

/** In a crowd, only the selected player's reach is drawn. */
const REACHES_MAX = 16;

const definitions: Definitions = {
  item: (id) => find("items", id),
  interactable: (id) => find("interactables", id),
};

export interface Selection {
  player?: string;
  object?: string;
}

export const select = ({ player, object }: Selection) => setQuery({ player, object });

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
}

export function RoomMap({ mirror, details, selection, serverNowMs }: RoomMapProps) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const { solids, rules } = mirror;
  const layout = find("layouts", mirror.layout);
  const objects = useMemo(
    () => sceneObjects(mirror.objects.values(), definitions),
    [mirror, mirror.objectChanges, pack.value],
  );
  // Framed by what was authored, so that the view holds still as things are taken and dropped.
  const area = useMemo(() => {
    const authored = [layout?.objects, layout?.zones, layout?.spawns].flatMap((list) => list ?? []);
    return areaAround([...solids, ...authored.map(bodyOf)]);
  }, [solids, layout]);
  const home = framing(area, size);
  const { camera, handlers, zoom, goHome } = usePanZoom({
    ...home,
    scale: Math.min(home.scale, 64),
  });
  const { scale, width, height } = camera;

  const scenery = useMemo(() => {
    const sight = areaInSight(camera, 2);
    return (
      <g>
        <Floor
          area={area}
          solids={solids}
          zones={layout?.zones?.map((zone) => ({ ...bodyOf(zone), id: zone.id ?? "" }))}
          feetY={layout?.spawns?.[0]?.pos[1] ?? layout?.ground_y ?? 0}
          eyeHeightM={rules?.interactor.eye_height_m ?? 0}
          scale={scale}
        />
        {objects
          .filter((object) => overlap(areaOf(object), sight))
          .map((object) => (
            <ObjectMark
              key={object.id}
              named
              object={object}
              scale={scale}
              selected={object.id === selection.object}
              onSelect={() => select({ object: object.id })}
            />
          ))}
      </g>
    );
  }, [area, objects, rules, selection.object, camera.x, camera.z, scale, size]);

  const players = [...mirror.players.values()].map(({ player: id, name, pos, look }) => {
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
        player={{ id, name, pos: vec3(pos), look: vec3(look), holding: heldBy(detail, mirror) }}
        away={detail?.online === false}
        reach={showsReach ? { metres: detail.reach_m, facingDeg: detail.facing_deg } : undefined}
        claim={use?.object ? [x, 0, z] : undefined}
        selected={selected}
        onSelect={() => select({ player: id })}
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
      <svg class="map" aria-label="Map of the room" {...handlers}>
        <g
          transform={`translate(${width / 2 - camera.x * scale} ${height / 2 + camera.z * scale})`}
        >
          {scenery}
          {players}
        </g>
      </svg>
      <div class="room-map-tools card">
        <IconButton small icon={ZoomIn} label="Zoom in" onClick={() => zoom(1.4)} />
        <IconButton small icon={ZoomOut} label="Zoom out" onClick={() => zoom(1 / 1.4)} />
        <IconButton small icon={Scan} label="Show the whole room" onClick={goHome} />
      </div>
    </div>
  );
}
