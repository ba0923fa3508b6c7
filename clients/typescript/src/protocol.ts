// Generated from schema/protocol.schema.json by `make client-types`. Do not edit.

/** What a client sends in one text or binary WebSocket message. */
export type ClientFrame =
  | ClientMessage
  | {
      messages: ClientMessage[];
    };

/** What the server sends in one text WebSocket message, of at most 32 KiB. */
export interface ServerFrame {
  messages: ServerMessage[];
}

/** Fields that the server does not know are ignored. */
export type ClientMessage =
  | ClientHello
  | ClientJoin
  | ClientLeave
  | ClientPing
  | ClientMove
  | ClientInteract
  | ClientRelease
  | ClientClose
  | ClientCancel
  | ClientChoose
  | ClientSelect
  | ClientUseItem
  | ClientDrop
  | ClientTransfer
  | ClientConfigure
  | ClientRefresh
  | ClientAct
  | ClientMenu
  | ClientOffer
  | ClientAccept;

/** Ignore types and fields that you do not know. */
export type ServerMessage =
  | ServerReply
  | ServerContent
  | ServerRoom
  | ServerRules
  | ServerSolids
  | ServerObjects
  | ServerPlayers
  | ServerPoses
  | ServerLeft
  | ServerInventory
  | ServerContainer
  | ServerCharacter
  | ServerAppearance
  | ServerVars
  | ServerView
  | ServerUse
  | ServerDialogue
  | ServerMenu
  | ServerMenuClosed
  | ServerTrade
  | ServerCue
  | ServerCorrection
  | ServerClosing;

/**
 * The first message: says who is connecting, with either `token` or `guest`. All `content`
 * comes before the reply.
 */
export interface ClientHello {
  type: "hello";
  id?: RequestId;
  protocol: 1;
  /**
   * An HS256 JWT with `sub` and `exp`, and perhaps `name`, `room` and `role`; or a JWT from
   * the server's login provider.
   */
  token?: string;
  /**
   * With `token`: the token of a guest who is signing in. From then on, `token`'s login is
   * that player.
   */
  guest_token?: string;
  /** A display name. Makes a new player, if the server allows guests. */
  guest?: Name;
  /** `compact` asks for the compact wire. With any other, or none, the server sends JSON. */
  wire?: string;
  /**
   * The `digest` of the content that the client has. If the server knows that revision, it
   * sends only what has changed since.
   */
  content_digest?: string;
}

/**
 * Enters a room, leaving any other. The snapshot comes before the reply, which has `room`,
 * `pos` and `epoch`.
 */
export interface ClientJoin {
  type: "join";
  id?: RequestId;
  player?: ActingPlayer;
  room: Id;
  /** Makes the room if there is none and this layout is `on_demand`. */
  layout?: Id;
  /** False for a game with its own movement sync: no `poses` are sent. */
  poses?: boolean;
  /**
   * On reconnecting: a player who still has a place in this room or one of its group goes
   * back to that one, even after a teleport that the client never heard of.
   */
  resume?: boolean;
  /** Hosts only: what to call the player. */
  name?: Name;
  /** Hosts only: the group of a room that this makes. Teleports stay within a group. */
  group?: Id;
}

/** Leaves the room at once, firing its `leave` wiring. */
export interface ClientLeave {
  type: "leave";
  id?: RequestId;
  player?: ActingPlayer;
}

/** Does nothing, in its turn. The reply has `now_ms`. A host may leave out `player`. */
export interface ClientPing {
  type: "ping";
  id?: RequestId;
  player?: ActingPlayer;
}

/**
 * Says where the player stands. Send it without an `id`, so that it is answered only if
 * refused.
 */
export interface ClientMove {
  type: "move";
  id?: RequestId;
  player?: ActingPlayer;
  /** The feet. */
  pos: Vec3;
  /** A direction, of any length. */
  look?: Vec3;
  /** Where a third-person camera is. */
  camera?: Vec3;
  /** From the last `join` reply or `correction`. A move with an old one is ignored. */
  epoch?: number;
}

/**
 * A press: starts a use of one option. The reply has `use`, `phase` and, if it has
 * finished, `outcome`.
 */
export interface ClientInteract {
  type: "interact";
  id?: RequestId;
  player?: ActingPlayer;
  /** Left out, the option is one of the player's own. */
  object?: Id;
  option: Id;
  /** By default `interact`. */
  input?: AnyInput;
  params?: Params;
  /** Hosts only: which checks to skip. */
  validation?: Validation;
  idempotency_key?: IdempotencyKey;
}

/** Key-up: cancels a hold. Succeeds when there is nothing to end. */
export interface ClientRelease {
  type: "release";
  id?: RequestId;
  player?: ActingPlayer;
}

/** Closes the open container or dialogue. Succeeds when there is nothing to end. */
export interface ClientClose {
  type: "close";
  id?: RequestId;
  player?: ActingPlayer;
  /** By default it closes all three. */
  only?: "use" | "menu" | "trade";
}

/**
 * Tells of an interruption, which cancels a use whose `cancel_on` lists it. Succeeds when
 * there is nothing to end.
 */
export interface ClientCancel {
  type: "cancel";
  id?: RequestId;
  player?: ActingPlayer;
  cause: "ability" | "damage";
}

/** Picks a choice in the open dialogue. */
export interface ClientChoose {
  type: "choose";
  id?: RequestId;
  player?: ActingPlayer;
  choice: Id;
  params?: Params;
  idempotency_key?: IdempotencyKey;
}

/** Puts a slot of the first section in hand. */
export interface ClientSelect {
  type: "select";
  id?: RequestId;
  player?: ActingPlayer;
  /** From 0, or null for empty hands. */
  slot: number | null;
}

/** Uses one unit of a carried instance. If that is a hold, the reply is as for `interact`. */
export interface ClientUseItem {
  type: "use_item";
  id?: RequestId;
  player?: ActingPlayer;
  instance: Id;
  target?: Target;
  params?: Params;
  idempotency_key?: IdempotencyKey;
}

/**
 * Puts an instance on the ground: one that is carried, or in the open container or stash.
 * The reply has its `object`.
 */
export interface ClientDrop {
  type: "drop";
  id?: RequestId;
  player?: ActingPlayer;
  instance: Id;
  count?: Count;
  /** Hosts only: where it lands. */
  pos?: Vec3;
  idempotency_key?: IdempotencyKey;
}

/** Moves, splits, merges or swaps an instance that is carried, or in what is open. */
export interface ClientTransfer {
  type: "transfer";
  id?: RequestId;
  player?: ActingPlayer;
  instance: Id;
  to: Destination;
  count?: Count;
  idempotency_key?: IdempotencyKey;
}

/** Chooses how this player's view is made. */
export interface ClientConfigure {
  type: "configure";
  id?: RequestId;
  player?: ActingPlayer;
  detection?: Detection;
  tracking?: Tracking;
}

/** Asks for the view, computed now. The reply has `view`. */
export interface ClientRefresh {
  type: "refresh";
  id?: RequestId;
  player?: ActingPlayer;
}

/** Hosts only: applies actions, all or none, for `player` or else in `room`. */
export interface ClientAct {
  type: "act";
  id?: RequestId;
  player?: ActingPlayer;
  /** As in content. */
  actions: Record<string, unknown>[];
  /** In place of `player`, for actions that need none. It takes no `idempotency_key`. */
  room?: Id;
  /** What actions that name no object refer to. */
  object?: Id;
  /** Its `player` is whom `who: target` means. */
  target?: Target;
  /** At most 128 bytes, such as an order's id. It goes on the ledger entries that this makes. */
  ref?: string;
  idempotency_key?: IdempotencyKey;
}

/** Opens a menu, in place of any other. A `menu` event comes before the reply. */
export interface ClientMenu {
  type: "menu";
  id?: RequestId;
  player?: ActingPlayer;
  /** Left out, it is the player's own options. */
  object?: Id;
}

/** Replaces the sender's side of their trade. */
export interface ClientOffer {
  type: "offer";
  id?: RequestId;
  player?: ActingPlayer;
  items?: Offered[];
  /** Of currencies, by name. */
  amounts?: Amounts;
  idempotency_key?: IdempotencyKey;
}

/** Accepts one version of the trade. An old one is refused as `stale`. */
export interface ClientAccept {
  type: "accept";
  id?: RequestId;
  player?: ActingPlayer;
  version: number;
  idempotency_key?: IdempotencyKey;
}

/**
 * The one answer to a message with an `id`, or to a failed one without. It follows the
 * events that the request caused.
 */
export interface ServerReply {
  type: "reply";
  for_player?: ForPlayer;
  id?: RequestId;
  ok: boolean;
  /** Refused: the type of the message, if it had a known one. */
  request?: string;
  reason?: Reason;
  /** Refused: the authored tag of the condition that failed. */
  reason_tag?: string;
  /** Refused: a sentence for developers. */
  message?: string;
  detail?: Detail;
  /** A refused `act`: what is wrong in `actions`. */
  errors?: {
    path: string;
    message: string;
  }[];
  /** This is the first answer to the idempotency key, told again. */
  replayed?: boolean;
  /** hello: who the connection is. */
  player?: string;
  /** hello. */
  role?: "player" | "host";
  /** hello: the content's revision. */
  revision?: number;
  /** hello: `compact`, if that was asked for. */
  wire?: string;
  /** hello, for a guest: what to come back with. */
  token?: string;
  /** hello and ping: the server's clock, in UTC. */
  now_ms?: number;
  /** join: the room entered, which `resume` may have changed. */
  room?: string;
  /** join: where the player stands. */
  pos?: Vec3;
  /** join: to send with moves. */
  epoch?: number;
  /** interact: the use's id. */
  use?: string;
  phase?: Phase;
  outcome?: Outcome;
  cause?: Cause;
  /** drop: the object on the ground. */
  object?: string;
  /** refresh. One too large for a frame comes just before, as `view` pages. */
  view?: View;
}

/**
 * What clients draw from: all of it on `hello`, then the definitions that changed. None is
 * ever removed; it is archived.
 */
export interface ServerContent {
  type: "content";
  revision: number;
  /**
   * Names this revision's content on any server. A later `hello` can send it as
   * `content_digest`.
   */
  digest?: string;
  /** This is everything, not a change. */
  full: boolean;
  items: Item[];
  interactables: Interactable[];
  more?: More;
}

/**
 * Starts a snapshot: forget what was known of this room. Solids, objects and players
 * follow. It also comes unasked, after a teleport to another level.
 */
export interface ServerRoom {
  type: "room";
  room: string;
  for_player?: ForPlayer;
  layout: string;
  rules: Rules;
}

/** An edit changed the room's rules. */
export interface ServerRules {
  type: "rules";
  room: string;
  for_player?: ForPlayer;
  layout: string;
  rules: Rules;
}

/** All of the room's walls and floors: in a snapshot, and after an edit. */
export interface ServerSolids {
  type: "solids";
  room: string;
  for_player?: ForPlayer;
  solids: Solid[];
  more?: More;
}

/** Objects that appeared or changed, each whole, and those that went. */
export interface ServerObjects {
  type: "objects";
  room: string;
  for_player?: ForPlayer;
  set: RoomObject[];
  removed: string[];
  /**
   * Why each removed one went: `taken`, `destroyed`, `edited`, or the action's own `cause`.
   * With `by_range` it is `out_of_range`.
   */
  causes?: Record<string, string>;
  by_range?: ByRange;
  more?: More;
}

/** Who came and went. */
export interface ServerPlayers {
  type: "players";
  room: string;
  for_player?: ForPlayer;
  joined: {
    player: string;
    name: string;
    pos: Vec3;
    look: Vec3;
  }[];
  left: string[];
  by_range?: ByRange;
  more?: More;
}

/**
 * Where nearby players stand, perhaps the hearer among them. It does not wait for the
 * disk, so it may overtake other events.
 */
export interface ServerPoses {
  type: "poses";
  room: string;
  for_player?: ForPlayer;
  poses: PlayerPose[];
  more?: More;
}

/** The player is no longer in the room. */
export interface ServerLeft {
  type: "left";
  room: string;
  for_player?: ForPlayer;
  cause: "leave" | "travel" | "timeout" | "admin" | "deleted" | "replaced";
}

/** All that the player carries. What is inside an item follows that item. */
export interface ServerInventory {
  type: "inventory";
  room?: string;
  for_player?: ForPlayer;
  /** The slot in hand. */
  selected: number | null;
  weight_kg: number;
  instances: Instance[];
  more?: More;
}

/** All that is in the container, stash, store or mailbox that the player has open. */
export interface ServerContainer {
  type: "container";
  room?: string;
  for_player?: ForPlayer;
  /** Empty for a player's own option, and for the use of an item. */
  object: string;
  /** The `type` to transfer to. */
  place: "container" | "stash" | "store" | "mail";
  /** The other player, if it is what they carry. */
  player?: string;
  /** The kind of store. */
  store?: string;
  key?: string;
  /** A store's shown variables. */
  vars?: Vars;
  /** Of mail from other players: the sender of each instance, by its id. */
  senders?: Record<string, string>;
  /** Of all its sections together. */
  slots: number;
  /** If they have names. */
  sections?: Section[];
  instances: Instance[];
  more?: More;
}

/** The player's tags, attributes, effects and variables, whole. */
export interface ServerCharacter {
  type: "character";
  room?: string;
  for_player?: ForPlayer;
  tags: string[];
  /** Name to value, after modifiers. */
  attributes: Record<string, number>;
  /** The maximum of each attribute whose limit an effect has moved. */
  max?: Record<string, number>;
  /** Id to stacks. */
  effects: Record<string, number>;
  vars?: Vars;
  more?: More;
}

/**
 * What the room sees of one player, whole. It is in the snapshot, unless there is nothing
 * to see.
 */
export interface ServerAppearance {
  type: "appearance";
  room: string;
  for_player?: ForPlayer;
  player: string;
  /** The slot of the first section that is in hand. */
  selected: number | null;
  /**
   * What is in hand, what is in their shown sections, and what is in the shown sections of
   * those.
   */
  instances: Instance[];
  /** Id to stacks, of those with `show`. */
  effects: Record<string, number>;
  more?: More;
}

/** The room's variables, whole. It is in the snapshot, unless there are none. */
export interface ServerVars {
  type: "vars";
  room: string;
  for_player?: ForPlayer;
  vars: Vars;
  more?: More;
}

/** What the player can see and use. Sent when it changes. */
export interface ServerView {
  type: "view";
  room?: string;
  for_player?: ForPlayer;
  /** The object to show a prompt for. */
  focus: string | null;
  /** In focus order. */
  near: NearObject[];
  more?: More;
}

/** A use entered a phase. */
export interface ServerUse {
  type: "use";
  room: string;
  for_player?: ForPlayer;
  use: string;
  player: string;
  /** Empty for a player's own option, and for the use of an item. */
  object: string;
  option: string;
  /** The item that is being used. `option` is then `use`. */
  item?: string;
  phase: Phase;
  side?: string;
  /** Where the game should walk the player. */
  spot?: Vec3;
  /** Which way to face there. */
  spot_look?: Vec3;
  /** How long it acts. Left out when instant or a channel. */
  duration_ms?: number;
  /** How far into acting it takes effect. */
  commit_ms?: number;
  /** It acts for as long as it takes. */
  channel?: boolean;
  /**
   * When acting began, on the clock of `now_ms`. A use with no duration leaves it out from
   * its commit on.
   */
  acting_since_ms?: number;
  /** As authored: an animation's name, say. */
  payload?: unknown;
  outcome?: Outcome;
  cause?: Cause;
}

/** The node that the player's open dialogue is at. It closes when the use finishes. */
export interface ServerDialogue {
  type: "dialogue";
  room?: string;
  for_player?: ForPlayer;
  object?: string;
  node: string;
  text: string;
  choices: {
    id: string;
    text: string;
    ask?: Ask;
  }[];
  more?: More;
}

/** The whole of the menu that the player has open. */
export interface ServerMenu {
  type: "menu";
  room?: string;
  for_player?: ForPlayer;
  /** Left out for the player's own options. */
  object?: string;
  rows: MenuRow[];
  more?: More;
}

/** The menu is no longer open. This is not sent when another takes its place. */
export interface ServerMenuClosed {
  type: "menu_closed";
  room?: string;
  for_player?: ForPlayer;
  object?: string;
  /** `close`, `left`, or the press reason that now fails. */
  cause: string;
}

/** The whole of the player's trade. Pages repeat it, and their `items` are joined. */
export interface ServerTrade {
  type: "trade";
  room?: string;
  for_player?: ForPlayer;
  /** The other player's id. */
  with: string;
  version: number;
  mine: TradeSide;
  theirs: TradeSide;
  /** Only the last has this. */
  outcome?: Outcome;
  /** Why it was cancelled: `close`, or as for a use. */
  cause?: string;
  more?: More;
}

/** Something for the game to play or show. */
export interface ServerCue {
  type: "cue";
  room?: string;
  for_player?: ForPlayer;
  name: string;
  object?: string;
  /** As authored. */
  data?: unknown;
}

/**
 * After a refused move or a teleport: put the player here, and send this epoch from now
 * on.
 */
export interface ServerCorrection {
  type: "correction";
  room?: string;
  for_player?: ForPlayer;
  pos: Vec3;
  epoch: number;
}

/** The last message, shortly before the socket closes. */
export interface ServerClosing {
  type: "closing";
  reason:
    | "replaced"
    | "kicked"
    | "shutdown"
    | "moved"
    | "too_slow"
    | "too_large"
    | "rate_limited"
    | "overloaded"
    | "hello_timeout"
    | "silent"
    | "banned";
  /** A sentence for developers. */
  message: string;
  /** With `moved`: where to connect instead. */
  url?: string;
}

/** At most 64 bytes. */
export type Id = string;

/** Printable text of at most 64 bytes. */
export type Name = string;

/** Handed back in the reply. A string has at most 128 bytes. */
export type RequestId = number | string;

/** Hosts only: the player that the message is for. */
export type ActingPlayer = string;

/** To hosts only: the one player that this is meant for. */
export type ForPlayer = string;

/**
 * At most 64 bytes, scoped to the player. Repeating it gets the first success again, and
 * no second effect.
 */
export type IdempotencyKey = string;

/**
 * Nothing has happened to these: they have come into or gone out of the player's
 * `object_range_m`.
 */
export type ByRange = boolean;

/**
 * Another page of this message follows: join their lists, merge their maps, and apply the
 * whole after the page without it.
 */
export type More = boolean;

/** By default the whole stack. */
export type Count = number;

/** [x, y, z] in metres, with +Y up. */
export type Vec3 = [number, number, number];

export type Input = "interact" | "secondary" | "tertiary" | "quaternary";

export type Validation = "full" | "no_geometry" | "off";

export type Detection = "nearest" | "focused" | "aim" | "overlap";

export type Tracking = "continuous" | "on_demand";

export type Phase = "started" | "moving" | "arrived" | "acting" | "committed" | "open" | "finished";

/** Once a use has finished. */
export type Outcome = "completed" | "cancelled";

/**
 * Why a use ended early: move, damage, release, ability, left, admin, content, script,
 * restart, stalled, timeout, source_empty, or the press reason that now fails.
 */
export type Cause = string;

/** Why something was refused. The first sixteen are the checks on a press, in order. */
export type Reason =
  | "no_object"
  | "busy"
  | "disabled"
  | "occupied"
  | "no_option"
  | "wrong_side"
  | "out_of_reach"
  | "not_facing"
  | "missing_tag"
  | "blocked_tag"
  | "no_sight"
  | "condition_failed"
  | "wrong_input"
  | "cooldown"
  | "no_room"
  | "not_enough"
  | "bad_request"
  | "unauthorized"
  | "forbidden"
  | "rate_limited"
  | "overloaded"
  | "key_reused"
  | "unknown_room"
  | "unknown_player"
  | "room_full"
  | "room_exists"
  | "not_joined"
  | "no_instance"
  | "wrong_section"
  | "depleted"
  | "too_fast"
  | "blocked"
  | "limit_reached"
  | "too_deep"
  | "bad_value"
  | "no_store"
  | "stale"
  | "login_in_use"
  | "banned"
  | "content_error"
  | "internal";

/** The facts behind a refusal, such as `distance_m` and `limit_m`. */
export type Detail = Record<string, number | string>;

/** One of the two. */
export interface Target {
  player?: string;
  object?: Id;
}

/** Without a slot, items top up matching stacks and then fill the lowest free slots. */
export interface Destination {
  type: "carried" | "container" | "stash" | "item" | "store" | "mail";
  section?: Id;
  object?: Id;
  /** With `item`: the bag, which is carried or in what is open. */
  instance?: Id;
  slot?: number;
}

/** Where an instance is. */
export interface Place {
  type: "carried" | "stash" | "container" | "ground" | "void" | "item" | "store" | "mail";
  section?: string;
  object?: string;
  /** With `item`: the instance that it is inside. */
  instance?: string;
  slot?: number;
}

/** One stack of an item. */
export interface Instance {
  id: string;
  item: string;
  count: number;
  /** -1 for unlimited. */
  charges: number;
  activated: boolean;
  vars?: Vars;
  /** When it spoils, on the clock of `now_ms`. */
  spoils_ms?: number;
  place: Place;
}

/** Variables by name. A player is sent those that `show` names, and a host all. */
export type Vars = Record<string, number | string>;

/** Slots that hold items. */
export interface Section {
  id: string;
  slots: number;
  /** Item types; none for all. */
  accepts?: string[];
  max_weight_kg?: number;
  /**
   * False if items land here only when sent here by name.
   * @default true
   */
  fill?: boolean;
  /** The room is told what is in it. */
  show?: boolean;
}

/** A box or a sphere, standing on its `pos`. */
export interface Shape {
  /** Width, height and depth. */
  box?: Vec3;
  /** The radius. */
  sphere?: number;
}

/** Free data, as authored. */
export type Props = Record<string, unknown>;

/** Something that blocks movement, sight or both. */
export interface Solid {
  pos: Vec3;
  yaw_deg: number;
  shape: Shape;
  /** `movement` or `sight`, if it blocks only one. */
  blocks?: string[];
}

/** One thing standing in a room. */
export interface RoomObject {
  id: string;
  interactable: string;
  name: string;
  /** The player that it is. It then stands where their pose says. */
  player?: string;
  pos: Vec3;
  /** Turns +Z, its front, toward +X. */
  yaw_deg: number;
  shape?: Shape;
  /** Null if it has no states. */
  state: string | null;
  enabled: boolean;
  /** The players using it: at most 16. */
  users: string[];
  /** How many are using it, if that is more than are listed. */
  user_count?: number;
  props: Props;
  /** If it is an item on the ground. */
  instance?: Instance;
  vars?: Vars;
  /** What is in its shown sections, or in those of the item that it is. */
  contents?: Instance[];
}

/** Where a player stands and looks. */
export interface PlayerPose {
  player: string;
  pos: Vec3;
  look: Vec3;
}

/** Enough to draw icons and prompts. */
export interface View {
  /** The object to show a prompt for. */
  focus: string | null;
  /** In focus order. */
  near: NearObject[];
}

/** An object near the player. */
export interface NearObject {
  object: string;
  /** The side that the player is on; null between sides. */
  side: string | null;
  /** Where a prompt pins. */
  anchor: Vec3;
  /** Show its icon. */
  visible: boolean;
  usable: boolean;
  /** Why it is not usable. */
  reason?: Reason;
  /**
   * One for each input, and then those of parts with `merge_rows`. They ignore reach, facing
   * and sight.
   */
  rows: Row[];
  /** It has a menu. */
  menu?: boolean;
}

/** One line of a prompt. */
export interface Row {
  option: string;
  /** What to press, if the row is that of an attached part. */
  object?: string;
  input: Input;
  verb: string;
  name: string;
  icon?: string;
  duration_ms: number;
  /** Key-up cancels it. */
  hold: boolean;
  /** False when greyed. */
  usable: boolean;
  reason?: Reason;
  reason_tag?: string;
  /** Conditions for the game to answer; a leading `!` negates one. */
  client?: string[];
  /**
   * Those of `client` that are only `usable` conditions. The object stays visible when they
   * fail.
   */
  client_usable?: string[];
  ask?: Ask;
}

/** A row of a menu. One that asks for a count is worked out for its `min`. */
export interface MenuRow {
  option: string;
  input: AnyInput;
  verb: string;
  name: string;
  icon?: string;
  duration_ms: number;
  /** Key-up cancels it. */
  hold: boolean;
  /** False when greyed. */
  usable: boolean;
  reason?: Reason;
  reason_tag?: string;
  /** Conditions for the game to answer; a leading `!` negates one. */
  client?: string[];
  /**
   * Those of `client` that are only `usable` conditions. The object stays visible when they
   * fail.
   */
  client_usable?: string[];
  ask?: Ask;
  /** Why it is greyed, as a sentence. */
  message?: string;
  detail?: Detail;
  takes: Portion[];
  gives: Portion[];
}

/**
 * Something that a row plainly takes or gives: an `item`, any item with a `tag`, or an
 * `attribute`.
 */
export interface Portion {
  item?: string;
  tag?: string;
  attribute?: string;
  count: number;
}

/** One param that a request must carry. */
export interface Question {
  type: "count" | "text" | "pos" | "instance";
  label?: string;
  /** Of a count, or of the characters of a text. */
  min?: number;
  max?: number;
  /** Of a `pos`. */
  max_m?: number;
}

/** The params that a request must carry, by name. */
export type Ask = Record<string, Question>;

/**
 * What was asked for, by name. A `pos` is `[x, y, z]` or `{"pos": [x, y, z], "yaw_deg":
 * 90}`.
 */
export type Params = Record<string, unknown>;

/** A carried stack, or `count` of its units. */
export interface Offered {
  instance: Id;
  count?: Count;
}

export type Amounts = Record<string, number>;

/** What one player offers. */
export interface TradeSide {
  /**
   * Each has the `count` that is offered and the place `carried`. What is inside it follows
   * it.
   */
  items: Instance[];
  amounts: Amounts;
  accepted: boolean;
}

/** An item's definition, less its rules. */
export interface Item {
  id: string;
  name: string;
  type: string;
  weight_kg: number;
  value: number;
  stack: number;
  /** -1 for unlimited. */
  charges: number;
  tags: string[];
  props: Props;
  icon?: string;
  description?: string;
  /** If it holds items: of all its sections together. */
  slots?: number;
  /** If they have names. */
  sections?: Section[];
  /** Present if it spoils. */
  spoil?: {
    after_ms: number;
    into?: string;
  };
  /** Present if `use_item` does anything. */
  use?: {
    cooldown_ms: number;
    toggle: boolean;
    consumed: boolean;
    /** Of the hold, if it is one. */
    duration_ms?: number;
    ask?: Ask;
    target?: {
      kind: "any" | "player" | "object";
      required: boolean;
      reach_m?: number;
    };
  };
  archived?: boolean;
}

/** An interactable's definition, less its rules, with its params at their defaults. */
export interface Interactable {
  id: string;
  name: string;
  shape?: Shape;
  states: string[];
  /** The states in which it blocks movement and sight; `default` if it has no states. */
  blocks: string[];
  props: Props;
  icon?: string;
  archived?: boolean;
}

/** The room's rules, with every default filled in. */
export interface Rules {
  validation: Validation;
  movement: "checked" | "trusted" | "host";
  move_burst_ms: number;
  hold_drift_m: number;
  drop_flight_ms: number;
  open_idle_ms: number;
  rejoin_ms: number;
  object_range_m?: number;
  interactor: {
    detection: Detection;
    tracking: Tracking;
    near_m: number;
    eye_height_m: number;
    reach_m: number;
    reach_tolerance_m: number;
    facing_deg: number;
    approach_radius_m: number;
    approach_angle_deg: number;
    [other: string]: unknown;
  };
  attributes: Record<
    string,
    {
      start?: number;
      min?: number;
      max?: number;
      /** It is a currency. */
      ledger?: boolean;
      [other: string]: unknown;
    }
  >;
  sections: {
    id: string;
    slots: number;
    /** Item types; none for all. */
    accepts?: string[];
    max_weight_kg?: number;
    /**
     * False if items land here only when sent here by name.
     * @default true
     */
    fill?: boolean;
    /** The room is told what is in it. */
    show?: boolean;
    [other: string]: unknown;
  }[];
  stash_slots: number;
  /** Players have options of their own, and so a menu. */
  has_options?: boolean;
  [other: string]: unknown;
}

export type AnyInput = Input | "menu";
