import type { RoomObject } from "@latch/client";
import { ArrowLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { can } from "../access/session.ts";
import { api, path } from "../api/index.ts";
import { holdsItems } from "../content/model/types.ts";
import { find } from "../content/store.ts";
import { Glyph } from "../map/glyph.tsx";
import { PlayerDot } from "../map/marks.tsx";
import { type Fact, Facts, formatPosition, timerFacts, varFacts } from "../players/facts.tsx";
import { Moderation } from "../players/moderation.tsx";
import { describeUse, knownName } from "../players/names.tsx";
import { byBag, Contents, StackTree } from "../players/tree.tsx";
import { href } from "../shell/router.ts";
import {
  Badge,
  Checkbox,
  confirm,
  formatNumber,
  IconButton,
  LinkButton,
  plural,
  Select,
  toastError,
} from "../ui/index.ts";
import { Explain } from "./explain.tsx";
import { nameOfObject } from "./object-names.ts";
import { heldBy, type Selection, select } from "./room-map.tsx";
import type { RoomMirror } from "./room-mirror.ts";
import type { Player, Room } from "./types.ts";

interface Watched {
  room: Room;
  mirror: RoomMirror;
  serverNowMs: number;
  changed: () => void;
}

/** Whatever is selected on the map, or else who is in the room. */
export function Inspector({ selection, ...watched }: Watched & { selection: Selection }) {
  const { room, mirror } = watched;
  const bearer = mirror.objects.get(selection.object ?? "")?.player;
  const player = room.players.find(({ id }) => id === (selection.player ?? bearer));
  if (player) return <PlayerDetails {...watched} player={player} />;
  if (selection.object && mirror.objects.has(selection.object))
    return <ObjectDetails {...watched} id={selection.object} />;
  return <Roster {...watched} />;
}

function Pane(props: { title: ComponentChildren; back?: boolean; children: ComponentChildren }) {
  return (
    <section class="room-pane" aria-label="Details" data-tall={props.back}>
      <div class="room-pane-header">
        {props.back && (
          <IconButton small icon={ArrowLeft} label="Back to the room" onClick={() => select({})} />
        )}
        {props.title}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="room-pane-body stack" tabIndex={0}>
        {props.children}
      </div>
    </section>
  );
}

function doing(player: Player, mirror: RoomMirror): string | undefined {
  const use = mirror.useOf(player.id, player.use);
  return use && describeUse(use, use.object && nameOfObject(mirror.room, use.object));
}

function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="room-part" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function Listed({ title, facts }: { title: string; facts: Fact[] }) {
  if (facts.length === 0) return null;
  return (
    <Part title={title}>
      <Facts of={facts} />
    </Part>
  );
}

/** An object's timers, or with no `object` the room's own. */
function Timers({ room, serverNowMs, object }: Watched & { object?: string }) {
  const timers = room.timers.filter((timer) => timer.object === object);
  return <Listed title="Timers" facts={timerFacts(timers, serverNowMs)} />;
}

function Roster(watched: Watched) {
  const { room, mirror } = watched;
  return (
    <Pane title={<h2>In the room</h2>}>
      {room.players.length === 0 ? (
        <p class="muted">
          Nobody yet. Press Play, or fill the room with <code>latch bots</code>.
        </p>
      ) : (
        <ul class="roster plain-list">
          {room.players.map((player) => {
            const held = heldBy(player, mirror);
            return (
              <li key={player.id}>
                <button type="button" onClick={() => select({ player: player.id })}>
                  <PlayerDot id={player.id} />
                  <span class="truncate">{player.name}</span>
                  {held && <Glyph of={held} size={16} />}
                  <span class="grow truncate muted small">
                    {player.online ? doing(player, mirror) : "Disconnected"}
                  </span>
                </button>
              </li>
            );
          })}
        </ul>
      )}
      <Listed title="Variables" facts={varFacts(room.vars)} />
      <Timers {...watched} />
    </Pane>
  );
}

function PlayerDetails({ player, mirror, changed }: Watched & { player: Player }) {
  const held = heldBy(player, mirror);
  const title = (
    <>
      <PlayerDot id={player.id} />
      <h2 class="grow truncate">{player.name}</h2>
      {!player.online && <Badge>Disconnected</Badge>}
    </>
  );
  const body = [...mirror.objects.values()].find((object) => object.player === player.id);
  const summary = [
    doing(player, mirror),
    held && `Holds ${held.name ?? held.id}`,
    `Reach ${formatNumber(player.reach_m)} m`,
    body &&
      `Others can use them as ${find("interactables", body.interactable)?.name ?? body.interactable}`,
    body?.users.length && `Used by ${usersOf(body)}`,
    ...player.tags,
  ];
  return (
    <Pane back title={title}>
      <div class="stack tight">
        <div class="row wrap tight">
          <LinkButton small href={href(["players", player.id])}>
            Inventory
          </LinkButton>
          <Moderation small player={player} changed={changed} />
        </div>
        <p class="muted small">{summary.filter(Boolean).join(" · ")}</p>
      </div>
      <h3 class="visually-hidden">Why each nearby option is or is not offered</h3>
      <Explain player={player.id} mirror={mirror} />
    </Pane>
  );
}

function usersOf({ users, user_count = users.length }: RoomObject): string {
  const unlisted = user_count - users.length;
  const names = users.map(knownName).join(", ") || "Nobody";
  return unlisted > 0 ? `${names} and ${plural(unlisted, "other")}` : names;
}

function ObjectDetails({ id, ...watched }: Watched & { id: string }) {
  const { room, mirror, serverNowMs } = watched;
  const object = mirror.objects.get(id);
  if (!object) return null;
  const { contents = [], vars } = room.objects.find((other) => other.id === id) ?? {};
  const kind = find("interactables", object.interactable);
  const act = (action: object) =>
    api
      .post(path`/rooms/${room.id}/actions`, { actions: [{ ...action, object: id }] })
      .catch(toastError);

  // An arrow key changes a closed list at once, so no choice is taken as meant.
  const setState = async (next: string) => {
    const title = `Change ${object.name} from ${object.state} to ${next}?`;
    const body = "The players in the room see it at once, and its wires fire.";
    if (await confirm({ title, body, action: "Change state", danger: true }))
      await act({ type: "set_state", state: next });
  };

  const state = object.state && (
    <Select
      aria-label="State"
      disabled={!can("admin")}
      options={kind?.states ?? [object.state]}
      value={object.state}
      onChange={setState}
    />
  );
  const enabled = (
    <Checkbox
      label="Can be used"
      disabled={!can("admin")}
      value={object.enabled}
      onChange={(next) => act({ type: "set_enabled", enabled: next })}
    />
  );
  const nesting = { inside: byBag(contents), nowMs: serverNowMs };
  const held = contents.filter(({ place }) => place.type === "container");
  const kindLink = kind && <a href={href(["interactables", kind.id])}>{kind.name ?? kind.id}</a>;
  return (
    <Pane back title={<h2 class="grow truncate">{object.name}</h2>}>
      <Facts
        of={[
          ["State", state],
          ["Enabled", enabled],
          ["Used by", usersOf(object)],
        ]}
      />
      {object.instance && (
        <Part title="Stack">
          <StackTree stacks={[object.instance]} nesting={nesting} />
        </Part>
      )}
      {(held.length > 0 || holdsItems(kind)) && (
        <Part title="Contents">
          <Contents of={kind} stacks={held} nesting={nesting} />
          {held.length === 0 && !kind?.sections && <p class="muted">Nothing.</p>}
        </Part>
      )}
      <Listed title="Variables" facts={varFacts(vars)} />
      <Timers {...watched} object={id} />
      <Listed
        title="Object"
        facts={[
          ["Interactable", kindLink ?? object.interactable],
          ["Id", id],
          ["Position", formatPosition(object.pos)],
        ]}
      />
    </Pane>
  );
}
