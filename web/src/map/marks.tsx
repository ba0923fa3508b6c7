import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { areaOf, sizeOf, turned, type Vec3, yawOf } from "./geometry.ts";
import { Glyph, givesLight, type Pictured, standIn } from "./glyph.tsx";
import { LINE_PX, shortened } from "./labels.ts";
import * as looks from "./looks.ts";
import { NAMES_FROM_SCALE, type Offset } from "./names.ts";
import { Outline } from "./outlines.tsx";
import { hueOf, type SceneObject, type ScenePlayer } from "./scene.ts";
import "./map.css";

/** Of the small pictures of what a player wears, or an object shows. */
const PIPS_MAX = 3;
const ORIGIN = { x: 0, y: 0 };
const GLOW_RADII_M = [0.85, 1.15, 1.5];

interface MarkProps {
  scale: number;
  selected?: boolean;
  /** Without one it goes unnamed. */
  nameAt?: Offset;
  /** Makes the mark a button. */
  onSelect?: (id: string) => void;
}

function asButton(id: string, label: string, { selected = false, onSelect }: MarkProps) {
  if (!onSelect) return {};
  return {
    role: "button" as const,
    tabindex: 0,
    "aria-label": label,
    "aria-pressed": selected,
    onClick: () => onSelect(id),
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onSelect(id);
    },
  };
}

/** `notes` is the class of the lines that are not the name itself. */
function Name(props: { lines: string[]; name: string; at: Offset; notes: string }) {
  const { lines, name, at, notes } = props;
  return (
    <text class="map-name">
      {lines.map((line, index) => (
        <tspan
          key={index}
          class={index === 0 && name ? undefined : notes}
          x={at.x}
          y={at.y + (index - (lines.length - 1) / 2) * LINE_PX}
        >
          {index < lines.length - 1 ? `${line} ` : line}
        </tspan>
      ))}
    </text>
  );
}

/** Small pictures, each where `at` puts it. The last counts those that there is no room for. */
function Pips(props: { of: Pictured[]; radius: number; at: (index: number) => string }) {
  const { of, radius, at } = props;
  return of.slice(0, PIPS_MAX).map((picture, index) => (
    <g key={index} class="map-pip" transform={at(index)} data-item={picture.id}>
      <circle r={radius} />
      {index === PIPS_MAX - 1 && of.length > PIPS_MAX ? (
        <text>+{Math.min(9, of.length - index)}</text>
      ) : (
        <Glyph at={ORIGIN} of={picture} size={radius * 1.3} />
      )}
    </g>
  ));
}

type ObjectProps = MarkProps & { object: SceneObject };

export function ObjectMark(props: ObjectProps) {
  const { object, scale, selected, nameAt } = props;
  return useMemo(() => drawObject(props), [object, scale, selected, nameAt?.x, nameAt?.y]);
}

/**
 * Each part is put at its own coordinates, and the mark has no `transform`: the browser goes through
 * every transform on the page in every frame, which on a full map was most of the frame's cost.
 */
function drawObject(props: ObjectProps) {
  const { object, scale, selected, nameAt } = props;
  const { name, state, passage, picture, contents = [] } = object;
  const [width, , depth] = sizeOf(object.shape);
  const side = Math.min(width, depth) * scale;
  const [isToken, isFlat] = [looks.isToken(object), looks.isFlat(object)];
  const radius = looks.tokenRadius(scale);
  const area = areaOf(object);
  const halfWidth = isToken ? radius : ((area.maxX - area.minX) / 2) * scale;
  const lines = looks.linesOf(object);
  const at = { x: object.pos[0] * scale, y: -object.pos[2] * scale };
  const centre = { cx: at.x, cy: at.y };
  return (
    <g
      class="map-object"
      style={{ "--hue": `${standIn(picture).hue}` }}
      data-object={object.id}
      data-state={state}
      data-passage={passage}
      data-flat={isFlat}
      data-scenery={object.scenery}
      data-enabled={object.enabled}
      data-in-use={object.usedBy !== undefined}
      data-selected={selected}
      {...asButton(object.id, lines.join(" "), props)}
    >
      <circle class="map-target" {...centre} r={Math.min(12, scale)} />
      {!isToken &&
        givesLight(picture) &&
        GLOW_RADII_M.map((metres) => (
          <circle key={metres} class="map-glow" {...centre} r={metres * scale} />
        ))}
      {!isToken && !isFlat && !passage && (
        <Outline class="map-shadow" body={object} scale={scale} downPx={scale * 0.09} />
      )}
      {isToken ? (
        <circle class="map-body" {...centre} r={radius} />
      ) : (
        <Outline class="map-body" body={object} scale={scale} />
      )}
      {isToken && radius > 7 && <Glyph at={at} of={picture} size={radius * 1.25} />}
      {!isToken && side > 12 && (
        <Glyph at={at} of={picture} size={Math.min(side * 0.7, Math.max(30, side * 0.4))} />
      )}
      {scale >= NAMES_FROM_SCALE && (
        <Pips
          of={contents}
          radius={9}
          at={(index) => `translate(${at.x + halfWidth + 6 + index * 16} ${at.y})`}
        />
      )}
      {nameAt && (
        <Name
          lines={lines}
          name={name}
          at={{ x: at.x + nameAt.x, y: at.y + nameAt.y }}
          notes="map-state"
        />
      )}
    </g>
  );
}

interface PlayerProps extends MarkProps {
  player: ScenePlayer;
  /** Eases between positions that come only now and then. */
  glides: boolean;
  /** Disconnected, with their place kept. */
  away?: boolean;
  /** Where the object that they are using stands. */
  claim?: Vec3;
  reach?: { metres: number; facingDeg: number };
  children?: ComponentChildren;
}

export function PlayerMark(props: PlayerProps) {
  const { player, scale, selected, glides, away, claim, reach, nameAt, children } = props;
  const radius = looks.playerRadius(scale);
  const { wearing = [], effects = [] } = player;
  const [x, , z] = player.pos;
  const [sin, , cos] = turned([0, 0, 1], yawOf(player.look));
  return (
    <g
      class="map-player"
      style={{
        "--hue": `${hueOf(player.id)}`,
        transform: `translate(${x * scale}px, ${-z * scale}px)`,
      }}
      data-player={player.id}
      data-glides={glides}
      data-away={away}
      data-selected={selected}
      {...asButton(player.id, shortened(player.name), props)}
    >
      {claim && <line class="map-claim" x2={(claim[0] - x) * scale} y2={(z - claim[2]) * scale} />}
      {effects.length > 0 && <circle class="map-aura" r={radius * 1.9} />}
      {/* A matrix, unlike an angle, eases the short way round. */}
      <g class="map-turn" style={{ transform: `matrix(${cos}, ${sin}, ${-sin}, ${cos}, 0, 0)` }}>
        {reach && <path class="map-reach" d={sector(reach.metres * scale, reach.facingDeg)} />}
        <path class="map-gaze" d={sector(radius * 2.5, 64)} />
        <circle class="map-body" r={radius} />
        <path class="map-visor" d="M-.4 -.3L0 -.58L.4 -.3" transform={`scale(${radius})`} />
      </g>
      {children}
      {radius > 8 && (
        <Pips
          of={wearing}
          radius={radius * 0.35 + 4}
          at={(index) => {
            const [right, , up] = turned([0, 0, radius * 1.3 + 3], -30 - index * 46);
            return `translate(${right} ${-up})`;
          }}
        />
      )}
      {player.holding && radius > 8 && (
        <g
          class="map-pip map-held"
          data-item={player.holding.id}
          transform={`translate(${radius * 1.25} ${radius * 0.7})`}
        >
          <circle r={radius * 0.45 + 4} />
          <Glyph at={ORIGIN} of={player.holding} size={radius * 0.6 + 5} />
        </g>
      )}
      {nameAt && (
        <Name
          lines={looks.linesOfPlayer(player)}
          name={player.name}
          at={nameAt}
          notes="map-effects"
        />
      )}
    </g>
  );
}

/** A player's colour on the map, for beside their name elsewhere. */
export function PlayerDot({ id }: { id: string }) {
  return <span class="player-dot" style={{ "--hue": `${hueOf(id)}` }} />;
}

/** A slice of a disc that opens toward the top of the screen. */
function sector(radius: number, arcDeg: number): string {
  const [x, , z] = turned([0, 0, radius], Math.min(arcDeg, 359.9) / 2);
  const rim = `${-x} ${-z}A${radius} ${radius} 0 ${arcDeg > 180 ? 1 : 0} 1 ${x} ${-z}`;
  return arcDeg >= 360 ? `M${rim}z` : `M0 0L${rim}z`;
}
