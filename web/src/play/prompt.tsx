import type { ObjectHandle, Row } from "@latch/client";
import { List, Pointer } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Camera, toScreen } from "../map/camera.ts";
import { areaOf, clamp, type Vec3 } from "../map/geometry.ts";
import { Ring } from "../map/ring.tsx";
import { bodyOf, vec3 } from "../map/scene.ts";
import { formatNumber, humanize, IconButton } from "../ui/index.ts";
import { INPUT_KEYS } from "./controls.ts";
import { ObjectFacts } from "./facts.tsx";
import type { Game } from "./game.ts";

const HALF_WIDTH_PX = 110;
const GAP_PX = 24;
const QUICK_SLOTS_PX = 90;

/** Clear of both the object and the player: on the object's side if there is room there. */
function pin(handle: ObjectHandle, player: Vec3, camera: Camera, height: number) {
  const { minZ, maxZ } = areaOf(bodyOf(handle.object));
  const anchor = vec3(handle.anchor);
  const above = toScreen(camera, [0, 0, Math.max(maxZ, player[2])]).y - GAP_PX;
  const below = toScreen(camera, [0, 0, Math.min(minZ, player[2])]).y + GAP_PX;
  const fitsBelow = below + height < camera.height - QUICK_SLOTS_PX;
  const isAbove = above > height && (anchor[2] >= player[2] || !fitsBelow);
  const x = clamp(toScreen(camera, anchor).x, HALF_WIDTH_PX, camera.width - HALF_WIDTH_PX);
  return { isAbove, x, y: isAbove ? above : below };
}

/** What the object in focus offers. */
export function Prompt({ game, camera }: { game: Game; camera: Camera }) {
  const { handles, use, room, menu, trade } = game.live;
  const focus = game.prompted;
  const panel = useRef<HTMLElement>(null);
  const [height, setHeight] = useState(0);
  // Measured when what it says may have changed, and not at every step.
  useLayoutEffect(
    () => setHeight(panel.current?.offsetHeight ?? 0),
    [focus, focus?.rows, focus?.object, use, handles, menu, trade, game.asking.value],
  );
  const taken = [...handles.values()].find((handle) => handle.reason === "occupied");
  const handle = focus ?? taken;
  if (!handle || use?.phase === "open" || game.asking.value) return null;
  if (menu?.object === handle.id || (trade && trade.with === handle.object.player)) return null;

  const { isAbove, ...at } = pin(handle, game.walker.pose.value.pos, camera, height);
  const style = { left: `${at.x}px`, top: `${at.y}px` };
  const users = handle.object.users.map((id) => room?.players.get(id)?.name ?? id);
  return (
    <section
      ref={panel}
      class="play-prompt play-panel"
      aria-label="Prompt"
      data-above={isAbove}
      style={style}
    >
      <header class="row">
        <h2 class="grow truncate">
          {handle.rows.find((row) => !row.object)?.name ?? handle.object.name}
        </h2>
        {handle.hasMenu && handle.rows.length > 0 && (
          <IconButton small icon={List} label="Menu" onClick={() => game.toggleMenu(handle.id)} />
        )}
      </header>
      <ObjectFacts game={game} object={handle.object} />
      {handle === taken ? (
        <p class="muted small">In use by {users.join(", ")}</p>
      ) : (
        handle.rows.map((row) => (
          <PromptRow key={`${row.object} ${row.input}`} game={game} handle={handle} row={row} />
        ))
      )}
      {handle.hasMenu && handle.rows.length === 0 && (
        <button type="button" class="play-row" onClick={() => game.toggleMenu(handle.id)}>
          <span class="play-key">{INPUT_KEYS.interact}</span>
          <span class="play-verb">Menu</span>
        </button>
      )}
    </section>
  );
}

function PromptRow({ game, handle, row }: { game: Game; handle: ObjectHandle; row: Row }) {
  const { use, serverNowMs } = game.live;
  const running =
    use?.object === (row.object ?? handle.id) && use.option === row.option
      ? use.details
      : undefined;
  const usable = row.usable || running !== undefined;
  // Of the rows that merged parts put on one input, the key presses one. The others are clicked.
  const hasKey = handle.row(row.input) === row;
  const seconds = row.duration_ms > 0 ? `${formatNumber(row.duration_ms / 1000)} s` : "";
  const note = usable
    ? `${row.hold && (seconds || running?.channel) ? "Hold " : ""}${seconds}`
    : (row.reason_tag ?? humanize(row.reason ?? ""));
  const isActivation = ({ key, repeat }: KeyboardEvent) => !repeat && [" ", "Enter"].includes(key);

  function pointerDown(event: PointerEvent) {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    game.pressRow(handle, row);
  }

  return (
    <button
      type="button"
      class="play-row"
      data-usable={usable}
      onPointerDown={pointerDown}
      onLostPointerCapture={() => game.release(row.input)}
      onKeyDown={(event) => isActivation(event) && game.pressRow(handle, row)}
      onKeyUp={(event) => isActivation(event) && game.release(row.input)}
      onContextMenu={(event) => event.preventDefault()}
    >
      <span class="play-key">
        {hasKey ? INPUT_KEYS[row.input] : <Pointer size={13} aria-hidden />}
        {running?.acting_since_ms !== undefined && (
          <svg class="play-progress" viewBox="-18 -18 36 36" aria-hidden="true">
            <Ring
              key={running.use}
              radius={16}
              durationMs={running.duration_ms}
              elapsedMs={serverNowMs - running.acting_since_ms}
            />
          </svg>
        )}
      </span>
      <span class="play-verb truncate">
        {row.verb}
        {row.ask && row.usable && "…"}
      </span>
      {row.object && <span class="small truncate">{row.name}</span>}
      {note && <span class="muted small truncate">{note}</span>}
    </button>
  );
}
