import { type Camera, toScreen } from "../map/camera.ts";
import { clamp } from "../map/geometry.ts";
import { PlayerDot } from "../map/marks.tsx";
import { vec3 } from "../map/scene.ts";
import { Effects, ObjectFacts, Stacks } from "./facts.tsx";
import type { Game } from "./game.ts";

/** As `.play-card` has it. */
const WIDTH_PX = 212;
const GAP_PX = 40;
const EDGE_PX = 8;

/** Beside a point of the map, on the side that has more room, and never off the screen. */
function beside(pos: readonly number[], camera: Camera) {
  const { x, y } = toScreen(camera, vec3(pos));
  const left = x < camera.width / 2 ? x + GAP_PX : x - GAP_PX - WIDTH_PX;
  const top = clamp(y, EDGE_PX, camera.height - EDGE_PX);
  return {
    left: `${clamp(left, EDGE_PX, camera.width - WIDTH_PX - EDGE_PX)}px`,
    top: `${top}px`,
    translate: `0 ${(-100 * top) / camera.height}%`,
  };
}

/** What can be seen of the player or the object that is being looked at. */
export function Card(props: { game: Game; camera: Camera; prompted: string | undefined }) {
  const { game, camera, prompted } = props;
  const { room, id } = game.live;
  const studied = game.studied.value;
  const player = room?.players.get(studied.player ?? "");
  const object = room?.objects.get(studied.object ?? "");

  // A card beside a player would lie over the prompt that is about them.
  if (player && prompted && room?.objectOf(player.player)?.id === prompted) return null;
  if (room && player) {
    const { instances = [], effects = {} } = room.appearances.get(player.player) ?? {};
    const pos = player.player === id ? game.walker.pose.value.pos : player.pos;
    return (
      <section class="play-card play-panel" aria-label="Details" style={beside(pos, camera)}>
        <div class="row">
          <PlayerDot id={player.player} />
          <h2 class="truncate">{player.name}</h2>
        </div>
        <Stacks game={game} instances={instances} held={room.heldBy(player.player)} />
        {instances.length === 0 && <p class="muted">Nothing in hand or on show</p>}
        <Effects effects={effects} />
      </section>
    );
  }

  // The prompt says as much of its own object.
  if (!object || object.id === prompted) return null;
  const { bars = [], facts = [] } = object.instance ? game.wearOf(object.instance) : {};
  const shown = [bars, facts, Object.keys(object.vars ?? {}), object.contents ?? []];
  if (shown.every((list) => list.length === 0)) return null;
  return (
    <section class="play-card play-panel" aria-label="Details" style={beside(object.pos, camera)}>
      <h2 class="truncate">{object.name}</h2>
      <ObjectFacts game={game} object={object} />
    </section>
  );
}
