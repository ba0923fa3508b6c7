import { Emitter } from "./emitter.js";
import type { LatchError } from "./error.js";
import type { LatchPlayer } from "./player.js";
import type { Input, NearObject, RoomObject, Row, ServerMenu, Vec3 } from "./protocol.js";
import type { PressOptions, Use } from "./use.js";

export interface HandleEvents {
  /** The object came into range. The handle is filled in. `visible` and `usable` follow, even if false. */
  enter: [];
  /** It left range, or the world. The handle is not used again. */
  exit: [];
  visible: [visible: boolean];
  usable: [usable: boolean];
  side: [side: string | null];
  rows: [rows: Row[]];
  focus: [focused: boolean];
  /** The state changed, or a predicted one was shown or rolled back. */
  state: [state: string | null];
  /** This player's use of the object entered a phase. */
  phase: [use: Use];
  /** That use finished without completing. */
  interrupted: [use: Use];
  refused: [error: LatchError];
}

/** How one object looks to one player, after the game's own conditions. */
export type Appearance = Pick<NearObject, "visible" | "usable" | "side" | "rows" | "reason">;

export const UNSEEN: Appearance = { visible: false, usable: false, side: null, rows: [] };

/** One object near the player. A game's subclass listens to its own events in its constructor. */
export class ObjectHandle extends Emitter<HandleEvents> {
  /** As last heard. Set before `enter`. */
  object!: RoomObject;
  hasMenu = false;
  /** The object's state, or the one that an optimistic press predicts. */
  state: string | null = null;
  visible = false;
  usable = false;
  /** Why it is not usable. */
  reason: NearObject["reason"];
  side: string | null = null;
  rows: Row[] = [];
  focused = false;

  #anchor: Vec3 = [0, 0, 0];
  #anchorHeightM = 0;

  constructor(
    readonly player: LatchPlayer,
    readonly id: string,
  ) {
    super();
  }

  /** Where a prompt pins. On a player it follows their pose, for which no view is sent. */
  get anchor(): Vec3 {
    if (this.object?.player === undefined) return this.#anchor;
    const [x, y, z] = this.object.pos;
    return [x, y + this.#anchorHeightM, z];
  }
  set anchor(anchor: Vec3) {
    if (anchor !== this.#anchor) this.#anchorHeightM = anchor[1] - (this.object?.pos[1] ?? 0);
    this.#anchor = anchor;
  }

  /** Merged parts can put several rows on one input: this is the first usable, or else the first. */
  row(input: Input = "interact"): Row | undefined {
    const rows = this.rows.filter((row) => row.input === input);
    return rows.find((row) => row.usable) ?? rows[0];
  }

  /** Presses the row on that input. Resolves with null if there is none. */
  press(input: Input = "interact", options: PressOptions = {}): Promise<Use | null> {
    const row = this.row(input);
    return row ? this.pressRow(row, options) : Promise.resolve(null);
  }

  /** Presses one of its rows, on the attached part that the row names if it names one. */
  pressRow(row: Row, options: PressOptions = {}): Promise<Use> {
    const { object = this.id, option, input } = row;
    return this.player.interact(object, option, { ...options, input });
  }

  openMenu(): Promise<ServerMenu | null> {
    return this.player.openMenu(this.id);
  }

  /** @internal Takes on the new look, and returns a function that tells of what changed. */
  takeAppearance(next: Appearance, state: string | null, focused: boolean, entering = false) {
    const before = { ...this };
    const { visible, usable, side, reason } = next;
    Object.assign(this, { visible, usable, side, reason, state, focused });
    if (JSON.stringify(next.rows) !== JSON.stringify(this.rows)) this.rows = next.rows;
    return () => {
      if (entering) this.emit("enter");
      else if (state !== before.state) this.emit("state", state);
      if (side !== before.side) this.emit("side", side);
      if (entering || visible !== before.visible) this.emit("visible", visible);
      if (entering || usable !== before.usable) this.emit("usable", usable);
      if (this.rows !== before.rows) this.emit("rows", this.rows);
      if (focused !== before.focused) this.emit("focus", focused);
    };
  }
}
