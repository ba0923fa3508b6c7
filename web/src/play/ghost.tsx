import { placed } from "../map/floor.tsx";
import { flatDistance, type Vec3 } from "../map/geometry.ts";
import { ObjectMark } from "../map/marks.tsx";
import type { Asking } from "./asking.ts";
import type { Game } from "./game.ts";

/** While a position is asked for: how far it may be, and what would stand there. */
export function Ghost({ game, asking, scale }: { game: Game; asking: Asking; scale: number }) {
  const { placing } = asking;
  if (!placing) return null;
  const [name, { max_m = 0 }] = placing;
  const { pos } = game.walker.pose.value;
  const at = (asking.answers.value.get(name) as Vec3 | undefined) ?? asking.pointer.value;
  return (
    <g class="play-ghost" data-near={!at || flatDistance(pos, at) <= max_m}>
      <circle class="play-range" r={max_m * scale} transform={placed(pos, scale)} />
      {at && <ObjectMark object={asking.ghost(game.client.content, at)} scale={scale} />}
    </g>
  );
}
