/** What stands still on the live map and in the playground: the floor, the objects and their names. */
import { useMemo } from "preact/hooks";
import { areaInSight, type Camera, sheetFor } from "./camera.ts";
import { Floor, type FloorPlan, placed } from "./floor.tsx";
import { areaOf, type Body, flatDistance, overlap, standsInTheWay, type Vec3 } from "./geometry.ts";
import { standIn } from "./glyph.tsx";
import { type Patch, shortened } from "./labels.ts";
import { isToken, tokenRadius } from "./looks.ts";
import { ObjectMark } from "./marks.tsx";
import { Names } from "./names.ts";
import { Outlines } from "./outlines.tsx";
import type { SceneObject } from "./scene.ts";

/** A mark is about eight elements. With more objects than this to draw, they are plain shapes. */
const MARKS_MAX = 1200;
/** Further out than this, a mark would show no more than a plain shape, so fewer are worth it. */
const PICTURES_FROM_SCALE = 16;
const SMALL_MARKS_MAX = 300;
/** A click this near to a plain shape is meant for it. */
const PICK_SLACK_PX = 8;

interface Scene {
  /** These two must be the same objects from one drawing to the next, unless they have changed. */
  floor: FloorPlan;
  objects: SceneObject[];
  selected?: string;
  /** Something else names it. */
  unnamed?: string;
  /** Makes the marks buttons. It must not change. */
  onSelect?: (id: string) => void;
}

/** Drawn again only when the scene changes, or the camera zooms or moves to another sheet. */
export function useScenery(camera: Camera, scene: Scene) {
  const { floor, objects, selected, unnamed, onSelect } = scene;
  const sheet = sheetFor(camera);
  const { scale } = sheet;
  const drawn = useMemo(
    () => areaInSight(sheet, 0),
    [sheet.x, sheet.z, sheet.width, sheet.height, scale],
  );
  const ground = useMemo(() => <Floor {...floor} drawn={drawn} scale={scale} />, [floor, drawn]);
  const lastNames = useMemo(() => new WeakMap<SceneObject, Patch>(), [scale]);

  return useMemo(() => {
    const isDrawn = (body: Body) => overlap(areaOf(body), drawn);
    const shown = objects.filter(isDrawn);
    const isCrowded = shown.length > (scale < PICTURES_FROM_SCALE ? SMALL_MARKS_MAX : MARKS_MAX);
    const marked = isCrowded ? shown.filter(({ id }) => id === selected) : shown;
    const names = new Names(drawn, scale, lastNames);
    const walls = floor.solids.filter(
      (solid) => standsInTheWay(solid, floor.feetY, floor.eyeHeightM) && isDrawn(solid),
    );
    const offsets = names.ofObjects(marked, walls, selected, unnamed);
    const zones = floor.zones?.filter(isDrawn) ?? [];
    const zoneOffsets = names.ofZones(zones);
    const scenery = (
      <>
        {ground}
        <g>
          {zones.map(({ id, pos }) => {
            const at = zoneOffsets.get(id);
            return (
              at && (
                <text key={id} class="map-zone-name" transform={placed(pos, scale)} {...at}>
                  {shortened(id)}
                </text>
              )
            );
          })}
        </g>
        {isCrowded && <PlainObjects objects={shown} scale={scale} />}
        <g>
          {marked.map((object) => (
            <ObjectMark
              key={object.id}
              object={object}
              scale={scale}
              nameAt={offsets.get(object.id)}
              selected={object.id === selected}
              onSelect={onSelect}
            />
          ))}
        </g>
      </>
    );
    /** The object at a point, if it is only a plain shape, which no event tells of. */
    function plainAt(point: Vec3): SceneObject | undefined {
      const around = areaOf({ pos: point, shape: { sphere: PICK_SLACK_PX / scale } });
      return (isCrowded ? shown : [])
        .filter((object) => overlap(areaOf(object), around))
        .sort((a, b) => flatDistance(a.pos, point) - flatDistance(b.pos, point))[0];
    }
    return { scenery, names, plainAt };
  }, [ground, objects, selected, unnamed]);
}

function PlainObjects({ objects, scale }: { objects: SceneObject[]; scale: number }) {
  const token = { sphere: (tokenRadius(scale) * 0.8) / scale };
  const byHue = new Map<number, Body[]>();
  for (const object of objects) {
    const { hue } = standIn(object.picture);
    const body = isToken(object) ? { pos: object.pos, shape: token } : object;
    if (!byHue.get(hue)?.push(body)) byHue.set(hue, [body]);
  }
  return (
    <g>
      {[...byHue].map(([hue, bodies]) => (
        <g key={hue} style={{ "--hue": `${hue}` }}>
          <Outlines class="map-plain" bodies={bodies} scale={scale} />
        </g>
      ))}
    </g>
  );
}
