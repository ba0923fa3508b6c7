import { type Instance, outermost, type ServerUse } from "@latch/client";
import { useMemo, useRef } from "preact/hooks";
import { fromScreen } from "../map/camera.ts";
import { placed } from "../map/floor.tsx";
import { areaAround, type Vec3 } from "../map/geometry.ts";
import { ringRadius } from "../map/looks.ts";
import { PlayerMark } from "../map/marks.tsx";
import type { Names } from "../map/names.ts";
import { Ring } from "../map/ring.tsx";
import { vec3 } from "../map/scene.ts";
import { useScenery } from "../map/scenery.tsx";
import { MapView } from "../map/view.tsx";
import { humanize } from "../ui/index.ts";
import { useSize } from "../ui/size.ts";
import { Card } from "./card.tsx";
import { following } from "./follow.ts";
import type { Game } from "./game.ts";
import { Ghost } from "./ghost.tsx";
import { Prompt } from "./prompt.tsx";
import { dropTarget } from "./slot.tsx";

/** A hand that shakes less than this has clicked, and is not steering. */
const DRAG_PX = 12;

function markUnder({ target }: PointerEvent) {
  const mark = (target as Element).closest<SVGElement>("[data-player], [data-object]");
  return { player: mark?.dataset.player, object: mark?.dataset.object };
}

export function World({ game }: { game: Game }) {
  const frame = useRef<HTMLDivElement>(null);
  const pressedAt = useRef({ x: 0, y: 0 });
  const size = useSize(frame);
  const { room, id, menu } = game.live;
  const prompted = game.prompted?.id;
  const asking = game.asking.value;
  // The prompt names its object, but gives way to that object's menu.
  const unnamed = menu?.object === prompted || asking ? undefined : prompted;
  const { pos } = game.walker.pose.value;
  const goal = game.walker.goal.value;
  const solids = game.solids.value;
  const objects = game.objects.value;
  const area = useMemo(() => areaAround([...solids, ...objects]), [solids, objects]);
  const camera = following(pos, area, size);
  const { scale } = camera;
  const eyeHeightM = room?.rules.interactor.eye_height_m ?? 0;
  const floor = useMemo(
    () => ({ area, solids, feetY: pos[1], eyeHeightM }),
    [area.minX, area.maxX, area.minZ, area.maxZ, solids, pos[1], eyeHeightM],
  );
  const { scenery, names, plainAt } = useScenery(camera, {
    floor,
    objects,
    selected: prompted,
    unnamed,
  });

  function pointAt(event: PointerEvent): Vec3 {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const [x, , z] = fromScreen(camera, event.clientX - left, event.clientY - top);
    return [x, pos[1], z];
  }

  function pointerDown(event: PointerEvent) {
    if (event.buttons !== 1) return;
    pressedAt.current = { x: event.clientX, y: event.clientY };
    if (asking?.placing) return asking.answer(asking.placing[0], pointAt(event));
    const { player, object } = markUnder(event);
    const clicked =
      player && player !== id
        ? room?.objectOf(player)?.id
        : (object ?? plainAt(pointAt(event))?.id);
    if (clicked) return game.visit(clicked);
    game.chosen.value = undefined;
    game.walker.walkTo(pointAt(event));
  }

  function pointerMove(event: PointerEvent) {
    const { x, y } = pressedAt.current;
    const dragged = Math.hypot(event.clientX - x, event.clientY - y) > DRAG_PX;
    if (asking?.placing) asking.pointer.value = pointAt(event);
    else if (goal && event.buttons === 1 && dragged) game.walker.steerTo(pointAt(event));
  }

  return (
    <div class="play-world" ref={frame}>
      <MapView
        camera={camera}
        scenery={scenery}
        role="img"
        aria-label="The room, seen from above"
        onPointerDown={pointerDown}
        onPointerOver={(event) => {
          game.studied.value = markUnder(event);
        }}
        onPointerLeave={({ pointerType }) => {
          // A finger leaves as it lifts.
          if (pointerType !== "touch") game.studied.value = {};
        }}
        onPointerMove={pointerMove}
        {...dropTarget((instance) => void game.client.drop(instance))}
      >
        {goal && <circle class="play-goal" r={7} transform={placed(goal, scale)} />}
        {asking && <Ghost game={game} asking={asking} scale={scale} />}
        <Players game={game} scale={scale} names={names} />
      </MapView>
      <Prompt game={game} camera={camera} />
      <Card game={game} camera={camera} prompted={prompted} />
    </div>
  );
}

function Players({ game, scale, names }: { game: Game; scale: number; names: Names }) {
  const { room, id, held, serverNowMs } = game.live;
  if (!room) return null;
  const { reach_m, facing_deg } = room.rules.interactor;
  const picture = (instance: Instance) => game.itemOf(instance) ?? { id: instance.item };
  const outfit = (player: string, inHand = room.heldBy(player)) => {
    const { instances = [], effects = {} } = room.appearances.get(player) ?? {};
    const worn = outermost(instances).filter((instance) => instance.id !== inHand?.id);
    return {
      holding: inHand && picture(inHand),
      wearing: worn.map(picture),
      effects: Object.keys(effects).map(humanize),
    };
  };
  const ring = (use: ServerUse | undefined) =>
    use?.acting_since_ms !== undefined &&
    use.phase !== "open" && (
      <Ring
        key={use.use}
        radius={ringRadius(scale)}
        durationMs={use.duration_ms}
        elapsedMs={serverNowMs - use.acting_since_ms}
      />
    );
  const others = [...room.players.values()]
    .filter(({ player }) => player !== id)
    .map(({ player, name, pos, look }) => ({
      id: player,
      name,
      pos: vec3(pos),
      look: vec3(look),
      ...outfit(player),
    }));
  const self = { id, name: "", ...game.walker.pose.value, ...outfit(id, held) };
  const offsets = names.ofPlayers([self, ...others], id);
  return (
    <>
      {others.map((player) => (
        <PlayerMark
          key={player.id}
          glides
          scale={scale}
          player={player}
          nameAt={offsets.get(player.id)}
        >
          {ring(room.uses.get(player.id))}
        </PlayerMark>
      ))}
      <PlayerMark
        selected
        glides={false}
        scale={scale}
        player={self}
        nameAt={offsets.get(id)}
        reach={game.debugging.value ? { metres: reach_m, facingDeg: facing_deg } : undefined}
      >
        {ring(room.uses.get(id))}
      </PlayerMark>
    </>
  );
}
