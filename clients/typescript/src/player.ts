import type { Answer, Status } from "./connection.js";
import type { Content } from "./content.js";
import { Dealings } from "./dealings.js";
import { Emitter } from "./emitter.js";
import { ignorable, LatchError } from "./error.js";
import type { ObjectHandle } from "./handle.js";
import { inHand } from "./items.js";
import { newIdempotencyKey } from "./keys.js";
import { own } from "./own.js";
import { Presses } from "./presses.js";
import type * as Wire from "./protocol.js";
import type { LatchRoom, SharedEvents } from "./room.js";
import type { Session } from "./session.js";
import { EMPTY_VIEW, Surroundings } from "./surroundings.js";
import type {
  AskOptions,
  InteractOptions,
  ItemOptions,
  KeyOptions,
  MenuPressOptions,
  PressOptions,
  Use,
} from "./use.js";

export type Inventory = Pick<Wire.ServerInventory, "instances" | "selected" | "weight_kg">;
export type Character = Pick<
  Wire.ServerCharacter,
  "tags" | "attributes" | "max" | "effects" | "vars"
>;
export type JoinOptions = Pick<Wire.ClientJoin, "layout" | "poses" | "name" | "group" | "resume">;
export type ActOptions = KeyOptions & Pick<Wire.ClientAct, "object" | "target" | "ref">;

export type Offer = Pick<Wire.ClientOffer, "items" | "amounts">;

export interface PlayerEvents extends SharedEvents {
  /** Put the player here: after a join, a rejoin, a teleport or a refused move. */
  correction: [pos: Wire.Vec3];
  /** The server's cause, `disconnected`, or the reason why a rejoin was refused. */
  left: [cause: string, room: LatchRoom];
  inventory: [inventory: Inventory];
  character: [character: Character];
  /** Null when it closes. */
  container: [container: Wire.ServerContainer | null];
  dialogue: [dialogue: Wire.ServerDialogue | null];
  /** Null when it closes, with the server's cause, or `left` or `disconnected`. */
  menu: [menu: Wire.ServerMenu | null, cause?: string];
  /** It opened or changed, whoever began it. Null when it is over, and `tradeEnded` follows. */
  trade: [trade: Wire.ServerTrade | null];
  /** How it last stood. It has no `outcome` if the connection was lost after an acceptance. */
  tradeEnded: [trade: Wire.ServerTrade];
  /** An object came into range. */
  enter: [handle: ObjectHandle];
  exit: [handle: ObjectHandle];
  focus: [focus: ObjectHandle | null, previous: ObjectHandle | null];
  /** The prompt to show: the rows of the focus. */
  rows: [rows: Wire.Row[]];
  interacting: [interacting: boolean];
  /** This player's use entered a phase. */
  phase: [use: Use];
  /** Any request that failed, moves included. */
  refused: [error: LatchError];
}

/** What one player knows, and can ask for. A refused request rejects with a `LatchError`. */
export class LatchPlayer extends Emitter<PlayerEvents> {
  room: LatchRoom | null = null;
  /** The last position reported, or corrected to. */
  pos: Wire.Vec3 = [0, 0, 0];
  inventory: Inventory = { instances: [], selected: null, weight_kg: 0 };
  character: Character = { tags: [], attributes: {}, effects: {} };
  container: Wire.ServerContainer | null = null;
  dialogue: Wire.ServerDialogue | null = null;

  /** @internal */
  protected readonly session: Session;
  /** Set only on a host, whose messages must say whom they are for. */
  readonly #acting: string | undefined;
  readonly #surroundings: Surroundings;
  readonly #presses: Presses;
  readonly #dealings: Dealings;
  #lastJoin: (JoinOptions & { room: string }) | undefined;
  #configuration: Pick<Wire.ClientConfigure, "detection" | "tracking"> | undefined;
  #epoch: number | undefined;
  #joinsPending = 0;
  #leavesPending = 0;
  /** They have left one room for another, whose snapshot has not come. */
  #travelling = false;
  #departed = false;
  #acceptsPending = 0;

  /** @internal */
  constructor(session: Session, acting: string | undefined) {
    super();
    this.session = session;
    this.#acting = acting;
    this.#surroundings = new Surroundings(this, session.settings);
    this.#presses = new Presses(this, session.connection, (use) => this.#closeWindows(use.object));
    this.#dealings = new Dealings(this, (row, object) => {
      const handle = row.client && object ? this.handleFor(object) : undefined;
      return !handle || this.#surroundings.failures(row, handle).length === 0;
    });
    session.players.set(acting, this);
  }

  /** Empty until a client has connected. */
  get id(): string {
    return this.#acting ?? this.session.identity;
  }
  get content(): Content {
    return this.session.cache.content;
  }
  /** The objects in range, by id, in focus order. */
  get handles(): ReadonlyMap<string, ObjectHandle> {
    return this.#surroundings.handles;
  }
  get focus(): ObjectHandle | null {
    return this.#surroundings.focus;
  }
  get rows(): Wire.Row[] {
    return this.#surroundings.rows;
  }
  get menu(): Wire.ServerMenu | null {
    return this.#dealings.menu;
  }
  get trade(): Wire.ServerTrade | null {
    return this.#dealings.trade;
  }
  /** The use that is running, or predicted. */
  get use(): Use | null {
    return this.#presses.current;
  }
  get interacting(): boolean {
    return this.use !== null;
  }
  /** The stack in the selected slot. */
  get held(): Wire.Instance | undefined {
    return this.room ? inHand(this.inventory, this.room.rules) : undefined;
  }
  /** Each currency of the room's rules, and how much of it the player has. */
  get balances(): Map<string, number> {
    const attributes = Object.entries(this.room?.rules.attributes ?? {});
    const currencies = attributes.filter(([, { ledger }]) => ledger);
    return new Map(currencies.map(([name]) => [name, this.balance(name)]));
  }

  /** @internal The server has them in a room, or soon may. */
  get mayBeJoined(): boolean {
    return this.room !== null || this.#travelling || this.#joinsPending > 0;
  }

  override on<Name extends keyof PlayerEvents>(
    name: Name,
    listener: (...values: PlayerEvents[Name]) => void,
  ) {
    this.session.membersOf(this.room?.id)?.noteListener(this, name);
    return super.on(name, listener);
  }

  /** 0 for a currency that the player has never had. */
  balance(currency: string): number {
    return own(this.character.attributes, currency) ?? 0;
  }

  /** An attribute's maximum, as effects have moved it. Undefined if it has none. */
  maxOf(attribute: string): number | undefined {
    return own(this.character.max, attribute) ?? own(this.room?.rules.attributes, attribute)?.max;
  }

  /** The object's handle or, for a part with `merge_rows`, the one that shows its rows. */
  handleFor(object: string): ObjectHandle | undefined {
    const showsIt = ({ rows }: ObjectHandle) => rows.some((row) => row.object === object);
    return this.handles.get(object) ?? [...this.handles.values()].find(showsIt);
  }

  /** @internal A part and its parent may each have an option of the same name. */
  rowFor(object: string, option: string): Wire.Row | Wire.MenuRow | undefined {
    const handle = this.handleFor(object);
    const listed = (this.menu?.object ?? "") === object ? this.menu?.rows : undefined;
    return (
      handle?.rows.find((row) => row.option === option && (row.object ?? handle.id) === object) ??
      listed?.find((row) => row.option === option)
    );
  }

  /** Connects if need be, and resolves once the room's snapshot is whole. */
  join(room: string, options: JoinOptions = {}): Promise<LatchRoom> {
    this.session.connection.connect();
    this.#joinsPending++;
    const joined = this.#request({ type: "join", room, ...options }, (reply) => {
      this.#lastJoin = { room, ...options };
      this.#arrive(reply);
      return this.room as LatchRoom;
    });
    const count = () => this.#joinsPending--;
    joined.then(count, count);
    return joined;
  }

  leave(): Promise<void> {
    this.#leavesPending++;
    const left = this.#request({ type: "leave" }, () => this.#depart("leave"));
    const settled = left.catch((error: LatchError) => {
      // After a reconnection, another connection may have the player. This one has them no longer.
      if (error.reason === "not_joined") this.#depart(error.reason);
      throw error;
    });
    return ignorable(settled.finally(() => this.#leavesPending--));
  }

  /** Call it every frame: moves are throttled, and the latest goes ahead of any request. */
  move(pos: Wire.Vec3, look?: Wire.Vec3, camera?: Wire.Vec3) {
    if (this.#epoch === undefined) return;
    this.pos = [...pos];
    this.room?.bodies.follow(this.id, { pos: this.pos, look: look && [...look] });
    this.session.connection.move({
      type: "move",
      player: this.#acting,
      pos: this.pos,
      look: look && [...look],
      camera: camera && [...camera],
      epoch: this.#epoch,
    });
  }

  /**
   * Resolves when the use has started. Await its `finished` for the end of a hold. With a null
   * `object`, the option is one of the player's own.
   */
  interact(object: string | null, option: string, options: MenuPressOptions = {}): Promise<Use> {
    const input = options.input ?? this.rowFor(object ?? "", option)?.input;
    const message: Wire.ClientInteract = {
      type: "interact",
      player: this.#acting,
      object: object ?? undefined,
      option,
      // One spelling of the default, so that a retry by hand is the same request.
      input: input === "interact" ? undefined : input,
      params: copied(options.params),
      validation: options.validation,
      ...keyed(options),
    };
    return ignorable(this.#presses.start(message, options.optimistic));
  }

  /**
   * Key-down: presses the focus's row on that input. Resolves with null if there is none. With
   * `on_demand` tracking the focus may be stale, so it asks for the view first, and later requests
   * wait for the press.
   */
  press(input: Wire.Input = "interact", options: InteractOptions = {}): Promise<Use | null> {
    const given = { ...options, params: copied(options.params) };
    const pressFocus = () => this.focus?.press(input, given) ?? Promise.resolve(null);
    const tracking = this.#configuration?.tracking ?? this.room?.rules.interactor.tracking;
    if (!this.room || tracking !== "on_demand") return pressFocus();
    const pressed = new Promise<Use | null>((resolve, reject) => {
      // A game's own handle class may throw, which must fail only this press.
      const followUp = () => resolve((async () => pressFocus())());
      this.#refresh(followUp).catch(reject);
    });
    return ignorable(pressed);
  }

  /** Key-up. */
  release(): Promise<void> {
    return this.#command({ type: "release" });
  }

  /** Closes the open container or dialogue, the menu and the trade. */
  close(): Promise<void> {
    return this.#command({ type: "close" });
  }

  closeOnly(only: NonNullable<Wire.ClientClose["only"]>): Promise<void> {
    return this.#command({ type: "close", only });
  }

  /** An object's menu, or with none the player's own. Resolves with it, unless it shut at once. */
  openMenu(object?: string): Promise<Wire.ServerMenu | null> {
    return this.#request({ type: "menu", object }, () => this.menu);
  }

  /** Presses a row of the open menu. */
  pressMenuRow(row: Wire.MenuRow, options: PressOptions = {}): Promise<Use> {
    if (this.menu) {
      return this.interact(this.menu.object ?? null, row.option, { ...options, input: row.input });
    }
    // Sent with no object, it could press an option of the player's own that has the same name.
    const error = new LatchError("no_option", "No menu is open.");
    this.emit("refused", error);
    return ignorable(Promise.reject(error));
  }

  /** Replaces this player's side of the trade. */
  offer({ items, amounts }: Offer, options: KeyOptions = {}): Promise<void> {
    return this.#command({ type: "offer", items, amounts, ...keyed(options) });
  }

  /** Give the version that the player was shown, so that they accept nothing unseen. */
  accept(version: number, options: KeyOptions = {}): Promise<void> {
    this.#acceptsPending++;
    const accepted = this.#command({ type: "accept", version, ...keyed(options) });
    return ignorable(accepted.finally(() => this.#acceptsPending--));
  }

  cancel(cause: Wire.ClientCancel["cause"]): Promise<void> {
    return this.#command({ type: "cancel", cause });
  }

  choose(choice: string, options: AskOptions = {}): Promise<void> {
    return this.#command({ type: "choose", choice, params: options.params, ...keyed(options) });
  }

  select(slot: number | null): Promise<void> {
    return this.#command({ type: "select", slot });
  }

  /** Resolves once it is used or, if that is a hold, once the hold has started. */
  useItem(instance: string, options: ItemOptions = {}): Promise<void> {
    return ignorable(this.pressItem(instance, options).then(() => {}));
  }

  /** As `useItem`, but resolves with the `Use` of a hold, and with null for any other. */
  pressItem(instance: string, options: ItemOptions = {}): Promise<Use | null> {
    const asked = copied({ target: options.target, params: options.params });
    const request = { player: this.#acting, instance, ...asked, ...keyed(options) };
    return ignorable(this.#presses.startItem({ type: "use_item", ...request }));
  }

  /** Resolves with the id of the object on the ground. Only a host may give `pos`. */
  drop(instance: string, options: KeyOptions & { count?: number; pos?: Wire.Vec3 } = {}) {
    const { count, pos } = options;
    return this.#request(
      { type: "drop", instance, count, pos, ...keyed(options) },
      (reply) => reply.object as string,
    );
  }

  transfer(instance: string, to: Wire.Destination, options: KeyOptions & { count?: number } = {}) {
    const { count } = options;
    // A mailbox is no destination to the server, which says why when asked for what is open.
    if (to.type === "mail") to = { ...to, type: "container" };
    return this.#command({ type: "transfer", instance, to, count, ...keyed(options) });
  }

  /** It holds across reconnections. */
  configure(choices: Pick<Wire.ClientConfigure, "detection" | "tracking">): Promise<void> {
    return this.#request({ type: "configure", ...choices }, () => {
      this.#configuration = { ...this.#configuration, ...choices };
      this.#surroundings.detection = this.#configuration.detection;
    });
  }

  /** Brings the handles up to date now, as `on_demand` tracking needs. */
  refresh(): Promise<void> {
    return this.#refresh();
  }

  /** Hosts only: applies actions to this player, all or none. */
  act(actions: Wire.ClientAct["actions"], options: ActOptions = {}): Promise<void> {
    const { object, target, ref } = options;
    return this.#command({ type: "act", actions, object, target, ref, ...keyed(options) });
  }

  /** Asks the game's `conditions` again. Call it when their answers may have changed. */
  update() {
    this.#surroundings.update();
    this.#dealings.filterMenu();
  }

  /** @internal */
  receive(message: Wire.ServerMessage) {
    switch (message.type) {
      case "inventory":
        this.inventory = message;
        return this.emit("inventory", message);
      case "character":
        this.character = message;
        return this.emit("character", message);
      case "container":
        this.container = message;
        return this.emit("container", message);
      case "dialogue":
        this.dialogue = message;
        return this.emit("dialogue", message);
      case "menu":
        return this.#dealings.showMenu(message);
      case "menu_closed":
        return this.#dealings.closeMenu(message.cause);
      case "trade":
        return this.#dealings.showTrade(message);
      case "view":
        this.enter(message.room);
        return this.#see(message);
      case "correction":
        this.enter(message.room);
        return this.#place(message.pos, message.epoch);
      case "use":
        this.session.touch(this);
        return message.player === this.id ? this.#presses.receive(message) : undefined;
      case "left":
        return !this.room || message.room === this.room.id
          ? this.#depart(message.cause)
          : undefined;
      case "reply":
        return this.emit("refused", LatchError.fromReply(message));
    }
  }

  /** @internal */
  enter(id: string | undefined) {
    const room = this.session.rooms.get(id ?? "");
    if (!room || room === this.room) return;
    if (room.id !== this.room?.id) this.#depart("travel");
    this.session.listen(this, this.room?.id, room.id);
    this.room = room;
    this.#travelling = false;
    this.#see(EMPTY_VIEW);
    this.emit("room", room);
  }

  /** @internal The frame is over. */
  settle() {
    if (this.#departed) {
      this.#presses.loseTrack("left");
      this.#dealings.loseTrade("left", false);
    }
    this.#departed = false;
    this.update();
  }

  /** @internal */
  connectionChanged(status: Status) {
    if (status !== "reconnecting" && status !== "closed") return;
    this.#closeWindows();
    this.#dealings.closeMenu("disconnected");
    const agreed = this.#acceptsPending > 0 || this.trade?.mine.accepted === true;
    this.#dealings.loseTrade("disconnected", agreed);
    this.#presses.loseTrack("disconnected");
    if (status === "closed") this.#depart("disconnected");
    this.#departed = false;
  }

  /** @internal */
  rejoin() {
    const room = this.#travelling ? this.#lastJoin?.room : this.room?.id;
    // A `leave` may have gone through unheard, and coming back would fire `join` wiring afresh.
    if (!room || this.#leavesPending > 0) return;
    const { connection } = this.session;
    const player = this.#acting;
    // `resume` finds the player wherever they have travelled, while their place is kept.
    const asked = this.#lastJoin ?? { room };
    connection.prepare({ type: "join", player, ...asked, resume: true }, (result) => {
      if (result instanceof LatchError) {
        // A traveller has no room to be told that they have left.
        if (this.#travelling) this.emit("refused", result);
        return this.#depart(result.reason);
      }
      this.#arrive(result);
      if (!this.#configuration) return;
      connection.prepare({ type: "configure", player, ...this.#configuration }, () => {});
    });
  }

  #arrive(reply: Wire.ServerReply) {
    this.enter(reply.room);
    this.#place(reply.pos ?? this.pos, reply.epoch);
  }

  #depart(cause: string) {
    const { room } = this;
    this.#travelling = cause === "travel";
    if (!room) return;
    this.session.listen(this, room.id, undefined);
    this.session.connection.forgetMove(this.#acting);
    this.session.touch(this);
    this.room = null;
    this.#epoch = undefined;
    this.#departed = true;
    this.#closeWindows();
    this.#dealings.closeMenu("left");
    this.#see(EMPTY_VIEW);
    this.emit("left", cause, room);
  }

  #place(pos: Wire.Vec3, epoch: number | undefined) {
    this.session.connection.forgetMove(this.#acting);
    this.pos = pos;
    this.#epoch = epoch;
    this.room?.bodies.follow(this.id, { pos });
    this.emit("correction", pos);
  }

  #see(view: Wire.View) {
    const objects = view.near.map(({ object }) => object);
    this.session.membersOf(this.room?.id)?.noteView(this, objects);
    this.#surroundings.view = view;
    this.update();
  }

  /** Closes the container and the dialogue, or only those of one object. */
  #closeWindows(object?: string) {
    for (const name of ["container", "dialogue"] as const) {
      const open = this[name];
      if (!open || (object !== undefined && (open.object ?? object) !== object)) continue;
      this[name] = null;
      this.emit(name, null);
    }
  }

  #refresh(followUp?: () => void): Promise<void> {
    const see = (reply: Wire.ServerReply) => reply.view && this.#see(reply.view);
    return this.#request({ type: "refresh" }, see, followUp);
  }

  #command(message: PlayerRequest): Promise<void> {
    return this.#request(message, () => {});
  }

  #request<Value>(
    message: PlayerRequest,
    read: (reply: Wire.ServerReply) => Value,
    followUp?: () => void,
  ) {
    const promise = new Promise<Value>((resolve, reject) => {
      const answer: Answer = (result) => {
        if (!(result instanceof LatchError)) return resolve(read(result));
        reject(result);
        this.emit("refused", result);
      };
      this.session.connection.request({ ...message, player: this.#acting }, answer, followUp);
    });
    return ignorable(promise);
  }
}

type PlayerRequest = Exclude<Wire.ClientMessage, Wire.ClientHello>;

/** A running use's request is repeated after a reconnection, whatever the game has done since. */
const copied = <Value>(value: Value): Value => value && JSON.parse(JSON.stringify(value));

const keyed = (options: KeyOptions) => ({
  idempotency_key: options.idempotencyKey ?? newIdempotencyKey(),
});
