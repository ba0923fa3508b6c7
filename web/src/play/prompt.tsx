import type { ObjectHandle, Row } from "@latch/client";
import { List, Pointer } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Camera } from "../map/camera.ts";
import { areaOf } from "../map/geometry.ts";
import { Ring } from "../map/ring.tsx";
import { bodyOf, vec3 } from "../map/scene.ts";
import { formatNumber, humanize, IconButton } from "../ui/index.ts";
import { INPUT_KEYS } from "./controls.ts";
import { ObjectFacts } from "./facts.tsx";
import type { Game } from "./game.ts";
import { placePrompt } from "./prompt-place.ts";
import { GREYED, reasonTagInWords } from "./refusals.ts";
import { byTouch } from "./touch.ts";

const keyOf = (input?: Row["input"]) =>
  input && !byTouch.value ? INPUT_KEYS[input] : <Pointer size={13} aria-hidden />;

/** What the object in focus offers. */
export function Prompt({ game, camera }: { game: Game; camera: Camera }) {
  const { handles, use, menu, trade, content } = game.live;
  const focus = game.prompted;
  const taken = [...handles.values()].find((handle) => handle.reason === "occupied");
  const panel = useRef<HTMLElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  // Measured when what it says may have changed, and not at every step.
  useLayoutEffect(
    () =>
      setSize({ width: panel.current?.offsetWidth ?? 0, height: panel.current?.offsetHeight ?? 0 }),
    [focus, focus?.rows, focus?.object, taken, use, handles, menu, trade, game.asking.value],
  );
  const handle = focus ?? taken;
  if (!handle || use?.phase === "open" || game.asking.value) return null;
  if (menu?.object === handle.id || (trade && trade.with === handle.object.player)) return null;

  const { object } = handle;
  const subject = {
    area: areaOf(bodyOf(object)),
    anchor: vec3(handle.anchor),
    isDoor: Boolean(content.interactables.get(object.interactable)?.blocks.length),
  };
  const at = placePrompt(subject, game.walker.pose.value.pos, camera, size);
  const style = { transform: `translate(${Math.round(at.x)}px, ${Math.round(at.y)}px)` };
  const users = taken?.object.users.map((id) => game.nameOf(id)).join(", ");
  return (
    <section ref={panel} class="play-prompt play-panel" aria-label="Prompt" style={style}>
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
        <p class="muted small">In use by {users}</p>
      ) : (
        handle.rows.map((row) => (
          <PromptRow key={`${row.object} ${row.input}`} game={game} handle={handle} row={row} />
        ))
      )}
      {handle.hasMenu && handle.rows.length === 0 && (
        <button type="button" class="play-row" onClick={() => game.toggleMenu(handle.id)}>
          <span class="play-key">{keyOf("interact")}</span>
          <span class="play-verb">Menu</span>
        </button>
      )}
      {taken && taken !== handle && (
        <p class="muted small">
          {taken.object.name}: in use by {users}
        </p>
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
    : row.reason_tag
      ? reasonTagInWords(row.reason_tag)
      : (GREYED[row.reason ?? ""] ?? humanize(row.reason ?? ""));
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
        {keyOf(hasKey ? row.input : undefined)}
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
      {note && note !== row.verb && <span class="muted small truncate">{note}</span>}
    </button>
  );
}
