import { useUniqueId } from "../ui/index.ts";
import {
  type Area,
  areaOf,
  type Body,
  isGlass,
  isSmoke,
  overlap,
  standsInTheWay,
  type Vec3,
} from "./geometry.ts";
import type { Zone } from "./names.ts";
import { Outlines } from "./outlines.tsx";

/** Where a point of the world is in the map's own pixels, before the camera moves them. */
export const placed = ([x, , z]: Vec3, scale: number) => `translate(${x * scale} ${-z * scale})`;

export interface FloorPlan {
  area: Area;
  solids: readonly Body[];
  zones?: readonly Zone[];
  /** Solids that are walls at this height are drawn full; those above it are left out. */
  feetY: number;
  eyeHeightM: number;
}

/** What is wholly outside `drawn` is left out. */
export function Floor(props: FloorPlan & { drawn: Area; scale: number }) {
  const { area, solids, zones = [], feetY, eyeHeightM, drawn, scale } = props;
  const grid = useUniqueId();
  const tile = scale * (scale < 8 ? 10 : 1);
  const floor = {
    x: area.minX * scale,
    y: -area.maxZ * scale,
    width: (area.maxX - area.minX) * scale,
    height: (area.maxZ - area.minZ) * scale,
  };
  const isDrawn = (body: Body) => overlap(areaOf(body), drawn);
  const underneath = solids.filter((solid) => solid.pos[1] < feetY + eyeHeightM && isDrawn(solid));
  const walls = new Set(underneath.filter((solid) => standsInTheWay(solid, feetY, eyeHeightM)));
  const opaque = [...walls].filter((wall) => !isGlass(wall));
  const draw = (bodies: Body[], name: string) => (
    <Outlines class={name} bodies={bodies} scale={scale} />
  );
  return (
    <g>
      <pattern id={grid} width={tile} height={tile} patternUnits="userSpaceOnUse">
        <path class="map-grid" d={`M${tile} 0H0V${tile}`} />
      </pattern>
      <rect class="map-floor" {...floor} />
      <rect fill={`url(#${grid})`} {...floor} />
      {draw(
        underneath.filter((solid) => !walls.has(solid) && !isSmoke(solid)),
        "map-low",
      )}
      {draw(zones.filter(isDrawn), "map-zone")}
      <g transform={`translate(0 ${scale * 0.09})`}>{draw(opaque, "map-shadow")}</g>
      {draw(underneath.filter(isSmoke), "map-smoke")}
      {draw([...walls].filter(isGlass), "map-glass")}
      {draw(opaque, "map-wall")}
    </g>
  );
}
