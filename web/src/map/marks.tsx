import type { ComponentChildren } from "preact";
import { Outline, placed } from "./floor.tsx";
import { areaOf, clamp, sizeOf, turned, type Vec3, yawOf } from "./geometry.ts";
import { Glyph, givesLight, type Pictured, standIn } from "./glyph.tsx";
import { hueOf, type SceneObject, type ScenePlayer } from "./scene.ts";
import "./map.css";

/** Further out than this, names would cover each other. */
const NAMES_FROM_SCALE = 22;
const NAME_LETTERS_MAX = 22;
/** Of the small pictures of what a player wears, or an object shows. */
const PIPS_MAX = 3;
/** What is lower is a marking on the floor. */
const FLAT_M = 0.2;
const GLOW_RADII_M = [0.85, 1.15, 1.5];

function shortened(name: string): string {
  const letters = [...name];
  return letters.length > NAME_LETTERS_MAX
    ? `${letters.slice(0, NAME_LETTERS_MAX - 1).join("")}…`
    : name;
}

interface MarkProps {
  scale: number;
  selected?: boolean;
  /** Makes the mark a button. */
  onSelect?: () => void;
  children?: ComponentChildren;
}

function asButton(label: string, { selected = false, onSelect }: MarkProps) {
  if (!onSelect) return {};
  return {
    role: "button" as const,
    tabindex: 0,
    "aria-label": label,
    "aria-pressed": selected,
    onClick: onSelect,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onSelect();
    },
  };
}

const tokenRadius = (scale: number) => clamp(scale * 0.33, 2.5, 18);
const playerRadius = (scale: number) => clamp(scale * 0.32, 6, 24);
export const ringRadius = (scale: number) => playerRadius(scale) + 6;

/** Small pictures, each where `at` puts it. The last counts those that there is no room for. */
function Pips(props: { of: Pictured[]; radius: number; at: (index: number) => string }) {
  const { of, radius, at } = props;
  return of.slice(0, PIPS_MAX).map((picture, index) => (
    <g key={index} class="map-pip" transform={at(index)} data-item={picture.id}>
      <circle r={radius} />
      {index === PIPS_MAX - 1 && of.length > PIPS_MAX ? (
        <text>+{Math.min(9, of.length - index)}</text>
      ) : (
        <Glyph centred of={picture} size={radius * 1.3} />
      )}
    </g>
  ));
}

export function ObjectMark(props: MarkProps & { object: SceneObject; named: boolean }) {
  const { object, scale, selected, named, children } = props;
  const { name, state, count, passage, picture, contents = [] } = object;
  const [width, height, depth] = sizeOf(object.shape);
  const side = Math.min(width, depth) * scale;
  // What is too small to carry its own picture is drawn as a round token.
  const isToken = count !== undefined || (!passage && Math.max(width, depth) < 0.5);
  const isFlat = !isToken && height < FLAT_M;
  const radius = tokenRadius(scale);
  const area = areaOf(object);
  const extent = isToken ? radius : ((area.maxZ - area.minZ) / 2) * scale;
  const halfWidth = isToken ? radius : ((area.maxX - area.minX) / 2) * scale;
  // A fixture's name goes in front of it, since behind there is often a wall.
  const facesUp = !isToken && turned([0, 0, 1], object.yaw_deg ?? 0)[2] > 0.5;
  const nameIsAbove = facesUp || count !== undefined;
  const label = count !== undefined && count > 1 ? `${shortened(name)} ×${count}` : shortened(name);
  return (
    <g
      class="map-object"
      transform={placed(object.pos, scale)}
      style={{ "--hue": `${standIn(picture).hue}` }}
      data-object={object.id}
      data-state={state}
      data-passage={passage}
      data-flat={isFlat}
      data-scenery={object.scenery}
      data-enabled={object.enabled}
      data-in-use={object.inUse}
      data-selected={selected}
      {...asButton(state ? `${label} ${shortened(state)}` : label, props)}
    >
      <circle class="map-target" r={Math.min(12, scale)} />
      {!isToken &&
        givesLight(picture) &&
        GLOW_RADII_M.map((metres) => <circle key={metres} class="map-glow" r={metres * scale} />)}
      {!isToken && !isFlat && !passage && (
        <g transform={`translate(0 ${scale * 0.09})`}>
          <Outline class="map-shadow" body={object} scale={scale} />
        </g>
      )}
      {isToken ? (
        <circle class="map-body" r={radius} />
      ) : (
        <Outline class="map-body" body={object} scale={scale} />
      )}
      {isToken && radius > 7 && <Glyph centred of={picture} size={radius * 1.25} />}
      {!isToken && side > 12 && (
        <Glyph centred of={picture} size={Math.min(side * 0.7, Math.max(30, side * 0.4))} />
      )}
      {scale >= NAMES_FROM_SCALE && (
        <Pips
          of={contents}
          radius={9}
          at={(index) => `translate(${halfWidth + 6 + index * 16} 0)`}
        />
      )}
      {named && (selected || (scale >= NAMES_FROM_SCALE && !object.scenery)) && (
        <text class="map-name" y={nameIsAbove ? -extent - (state ? 19 : 6) : extent + 14}>
          {label}{" "}
          {state && (
            <tspan class="map-state" x={0} dy={13}>
              {shortened(state)}
            </tspan>
          )}
        </text>
      )}
      {children}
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
}

export function PlayerMark(props: PlayerProps) {
  const { player, scale, selected, glides, away, claim, reach, children } = props;
  const radius = playerRadius(scale);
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
      {...asButton(shortened(player.name), props)}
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
          <Glyph centred of={player.holding} size={radius * 0.6 + 5} />
        </g>
      )}
      {(selected || scale >= NAMES_FROM_SCALE / 2) && (
        <text class="map-name" y={ringRadius(scale) + 12}>
          {shortened(player.name)}
          {effects.length > 0 && (
            <tspan class="map-effects" x={0} dy={player.name ? 13 : 0}>
              {shortened(effects.join(", "))}
            </tspan>
          )}
        </text>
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
