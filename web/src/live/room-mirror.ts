import type { Occupant, RoomObject, Rules, ServerMessage, ServerUse } from "@latch/client";
import { useEffect, useMemo, useState } from "preact/hooks";
import { openStream, path, type Schema, type StreamStatus } from "../api/index.ts";
import type { Body } from "../map/geometry.ts";
import { bodyOf } from "../map/scene.ts";
import { learnName } from "../players/names.tsx";
import { learnObjectName } from "./object-names.ts";

/** However busy the room is, it is drawn no more often than this. */
const DRAW_EVERY_MS = 80;

/** A room as its stream tells of it. */
export class RoomMirror {
  status: StreamStatus = "connecting";
  room = "";
  layout = "";
  rules?: Rules;
  solids: Body[] = [];
  objects = new Map<string, RoomObject>();
  /** Goes up whenever `objects` changes. */
  objectChanges = 0;
  players = new Map<string, Occupant>();
  /** Each player's latest use, finished or not. */
  uses = new Map<string, ServerUse>();
  private solidPages: Body[] = [];

  apply(message: ServerMessage): void {
    switch (message.type) {
      case "room":
        this.objects = new Map();
        this.players = new Map();
        this.uses = new Map();
        this.solidPages = [];
        this.objectChanges++;
        this.room = message.room;
        this.layout = message.layout;
        this.rules = message.rules;
        break;
      case "rules":
        this.rules = message.rules;
        break;
      case "solids":
        this.solidPages.push(...message.solids.map(bodyOf));
        if (!message.more) this.solids = this.solidPages.splice(0);
        break;
      case "objects":
        for (const id of message.removed) this.objects.delete(id);
        for (const object of message.set) {
          this.objects.set(object.id, object);
          learnObjectName(this.room, object.id, object.name);
        }
        this.objectChanges++;
        break;
      case "players":
        for (const id of message.left) {
          this.players.delete(id);
          this.uses.delete(id);
        }
        for (const player of message.joined) {
          this.players.set(player.player, player);
          learnName(player.player, player.name);
        }
        break;
      case "poses":
        for (const pose of message.poses) Object.assign(this.players.get(pose.player) ?? {}, pose);
        break;
      case "use":
        this.uses.set(message.player, message);
        break;
    }
  }

  positionOf(id = ""): readonly number[] | undefined {
    const object = this.objects.get(id);
    return (this.players.get(object?.player ?? "") ?? object)?.pos;
  }

  /** What a player is using. One that began before the stream did is known only from `polled`. */
  useOf(player: string, polled?: Schema<"Use"> | null): ServerUse | Schema<"Use"> | undefined {
    const use = this.uses.get(player) ?? polled;
    return use && use.phase !== "finished" ? use : undefined;
  }
}

export function useRoomMirror(id: string): RoomMirror {
  const mirror = useMemo(() => new RoomMirror(), [id]);
  const [, setDrawn] = useState(0);
  useEffect(() => {
    let timer: number | undefined;
    function changed() {
      timer ??= setTimeout(() => {
        timer = undefined;
        setDrawn((count) => count + 1);
      }, DRAW_EVERY_MS);
    }
    const stop = openStream<ServerMessage>(path`/rooms/${id}/live`, {
      onMessage(message) {
        // What is meant for one player is no news of the room, unless it is their use.
        if (!("for_player" in message) || message.type === "use") mirror.apply(message);
        changed();
      },
      onStatus(status) {
        mirror.status = status;
        changed();
      },
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [mirror]);
  return mirror;
}
