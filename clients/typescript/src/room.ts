import { Bodies } from "./bodies.js";
import type { Status } from "./connection.js";
import type { LatchError } from "./error.js";
import { inHand } from "./items.js";
import { own } from "./own.js";
import type {
  Instance,
  Interactable,
  Item,
  PlayerPose,
  RoomObject,
  Rules,
  ServerAppearance,
  ServerCue,
  ServerMessage,
  ServerUse,
  Solid,
  Vars,
} from "./protocol.js";

export interface Occupant extends PlayerPose {
  name: string;
}

/** What games draw from. */
export interface Content {
  revision: number;
  readonly items: Map<string, Item>;
  readonly interactables: Map<string, Interactable>;
}

/** What a host hears once, and each player hears of their own room. */
export interface SharedEvents {
  /** With `reconnecting` and `closed`, `error` says why, unless the game itself disconnected. */
  status: [status: Status, error?: LatchError];
  content: [content: Content];
  /** A snapshot starts: forget what was drawn of this room. It may already hold objects. */
  room: [room: LatchRoom];
  rules: [rules: Rules, room: LatchRoom];
  solids: [solids: Solid[], room: LatchRoom];
  /** An object appeared or changed. */
  object: [object: RoomObject, room: LatchRoom];
  /** `taken`, `destroyed`, `edited`, `left`, or the action's own. An older server gives none. */
  objectRemoved: [object: RoomObject, room: LatchRoom, cause?: string];
  /** The room's variables, whole. */
  vars: [vars: Vars, room: LatchRoom];
  playerJoined: [player: Occupant, room: LatchRoom];
  playerLeft: [player: Occupant, room: LatchRoom];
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
        this.#removeObjects(message.removed, (id) => own(message.causes, id), announce);
        for (const object of message.set) {
          this.objects.set(object.id, object);
          this.bodies.add(object);
        }
        for (const object of message.set) announce("object", object, this);
        return;
      case "players":
        for (const player of takeOut(this.players, message.left)) {
          this.uses.delete(player.player);
          this.appearances.delete(player.player);
          this.bodies.forgetPose(player.player);
          const returns = message.joined.some((other) => other.player === player.player);
          const body = returns ? undefined : this.objectOf(player.player);
          if (body) this.#removeObjects([body.id], () => "left", announce);
          announce("playerLeft", player, this);
        }
        for (const player of message.joined) {
          const known = this.players.has(player.player);
          this.players.set(player.player, player);
          if (known) this.bodies.follow(player.player, player);
          announce(known ? "pose" : "playerJoined", player, this);
        }
        return;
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

  #removeObjects(ids: string[], causeOf: (id: string) => string | undefined, announce: Announce) {
    const objects = takeOut(this.objects, ids);
    for (const object of objects) this.bodies.remove(object);
    for (const object of objects) announce("objectRemoved", object, this, causeOf(object.id));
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
