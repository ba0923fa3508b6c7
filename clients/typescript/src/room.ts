import { Bodies } from "./bodies.js";
import type { Status } from "./connection.js";
import type { Content } from "./content.js";
import type { LatchError } from "./error.js";
import { inHand } from "./items.js";
import { own } from "./own.js";
import type {
  Instance,
  PlayerPose,
  RoomObject,
  Rules,
  ServerAppearance,
  ServerCue,
  ServerMessage,
  ServerObjects,
  ServerPlayers,
  ServerUse,
  Solid,
  Vars,
} from "./protocol.js";

export interface Occupant extends PlayerPose {
  name: string;
}

/**
 * What a host hears once, and each player hears of their own room. `byRange` says that nothing has
 * happened to the object or the player: it has only come into, or gone out of, `object_range_m`.
 */
export interface SharedEvents {
  /** With `reconnecting` and `closed`, `error` says why, unless the game itself disconnected. */
  status: [status: Status, error?: LatchError];
  content: [content: Content];
  /** A snapshot starts: forget what was drawn of this room. It may already hold objects. */
  room: [room: LatchRoom];
  rules: [rules: Rules, room: LatchRoom];
  solids: [solids: Solid[], room: LatchRoom];
  /** An object appeared or changed. */
  object: [object: RoomObject, room: LatchRoom, byRange?: boolean];
  /** `taken`, `destroyed`, `edited`, `left`, `out_of_range`, or the action's own, if the server says. */
  objectRemoved: [object: RoomObject, room: LatchRoom, cause?: string, byRange?: boolean];
  /** The room's variables, whole. */
  vars: [vars: Vars, room: LatchRoom];
  playerJoined: [player: Occupant, room: LatchRoom, byRange?: boolean];
  playerLeft: [player: Occupant, room: LatchRoom, byRange?: boolean];
  pose: [player: Occupant, room: LatchRoom];
  /** What anyone holds, wears or shows changed. */
  appearance: [appearance: ServerAppearance, room: LatchRoom];
  /** Anyone's use entered a phase. */
  use: [use: ServerUse, room: LatchRoom];
  cue: [cue: ServerCue];
  /** Every event as it came, its pages joined, before it is applied. */
  message: [message: ServerMessage];
}

export type Announce = <Name extends keyof SharedEvents>(
  name: Name,
  ...values: SharedEvents[Name]
) => void;

/** A mirror of one room. Each snapshot makes a new one. */
export class LatchRoom {
  solids: Solid[] = [];
  vars: Vars = {};
  readonly objects = new Map<string, RoomObject>();
  readonly players = new Map<string, Occupant>();
  /** The uses that are running, by player. */
  readonly uses = new Map<string, ServerUse>();
  /** By player. One who has had nothing to show has none. */
  readonly appearances = new Map<string, ServerAppearance>();
  /** @internal */
  readonly bodies = new Bodies();

  constructor(
    readonly id: string,
    readonly layout: string,
    public rules: Rules,
  ) {}

  /** The stack that a player has in hand. */
  heldBy(player: string): Instance | undefined {
    const appearance = this.appearances.get(player);
    return appearance && inHand(appearance, this.rules);
  }

  /** The object that a player is, if the rules make them one. It follows their pose. */
  objectOf(player: string): RoomObject | undefined {
    return this.bodies.of(player);
  }

  /** @internal The ids of those that applying the message will add, change or remove. */
  objectsChangedBy(message: ServerMessage): string[] {
    if (message.type === "objects") return message.set.map(({ id }) => id).concat(message.removed);
    if (message.type !== "players") return [];
    return message.left.flatMap((player) => this.objectOf(player)?.id ?? []);
  }

  /** @internal */
  apply(message: ServerMessage, announce: Announce) {
    switch (message.type) {
      case "rules":
        this.rules = message.rules;
        return announce("rules", this.rules, this);
      case "solids":
        this.solids = message.solids;
        return announce("solids", this.solids, this);
      case "vars":
        this.vars = message.vars;
        return announce("vars", this.vars, this);
      case "objects":
        return this.#applyObjects(message, announce);
      case "players":
        return this.#applyPlayers(message, announce);
      case "poses":
        for (const pose of message.poses) {
          // Poses may overtake the news that a player came.
          const player = this.players.get(pose.player);
          if (!player) continue;
          this.bodies.follow(pose.player, pose);
          announce("pose", Object.assign(player, pose), this);
        }
        return;
      case "appearance":
        if (!this.players.has(message.player)) return;
        this.appearances.set(message.player, message);
        return announce("appearance", message, this);
      case "use":
        if (message.phase === "finished") this.uses.delete(message.player);
        else this.uses.set(message.player, message);
        return announce("use", message, this);
    }
  }

  #applyObjects(message: ServerObjects, announce: Announce) {
    const { set, removed, causes, by_range: byRange = false } = message;
    for (const object of this.#takeObjects(removed)) {
      announce("objectRemoved", object, this, own(causes, object.id), byRange);
    }
    for (const object of set) {
      this.objects.set(object.id, object);
      this.bodies.add(object);
    }
    for (const object of set) announce("object", object, this, byRange);
  }

  #applyPlayers({ joined, left, by_range: byRange = false }: ServerPlayers, announce: Announce) {
    const returning = new Set(joined.map(({ player }) => player));
    for (const player of takeOut(this.players, left)) {
      this.uses.delete(player.player);
      this.appearances.delete(player.player);
      this.bodies.forgetPose(player.player);
      const body = returning.has(player.player) ? undefined : this.objectOf(player.player);
      for (const object of this.#takeObjects(body ? [body.id] : [])) {
        announce("objectRemoved", object, this, byRange ? "out_of_range" : "left", byRange);
      }
      announce("playerLeft", player, this, byRange);
    }
    for (const player of joined) {
      const known = this.players.has(player.player);
      this.players.set(player.player, player);
      if (known || byRange) this.bodies.follow(player.player, player);
      if (known) announce("pose", player, this);
      else announce("playerJoined", player, this, byRange);
    }
  }

  #takeObjects(ids: string[]): RoomObject[] {
    const objects = takeOut(this.objects, ids);
    for (const object of objects) this.bodies.remove(object);
    return objects;
  }
}

/** Glass does not block sight, and smoke does not block movement. */
export function blocks(solid: Solid, what: "movement" | "sight"): boolean {
  return solid.blocks?.includes(what) ?? true;
}

function takeOut<Value>(map: Map<string, Value>, keys: string[]): Value[] {
  const values = keys.flatMap((key) => map.get(key) ?? []);
  for (const key of keys) map.delete(key);
  return values;
}
