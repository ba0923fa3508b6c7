import { guarded } from "./emitter.js";
import { type Appearance, ObjectHandle, UNSEEN } from "./handle.js";
import type { LatchOptions } from "./options.js";
import { own } from "./own.js";
import type { LatchPlayer } from "./player.js";
import type { Detection, NearObject, RoomObject, Row, View } from "./protocol.js";

export const EMPTY_VIEW: View = { focus: null, near: [] };

/** Turns the server's view into handles, with the game's conditions and predictions applied. */
export class Surroundings {
  view = EMPTY_VIEW;
  /** What the player chose with `configure`. */
  detection?: Detection;
  handles = new Map<string, ObjectHandle>();
  focus: ObjectHandle | null = null;
  rows: Row[] = [];

  #updating = false;
  #stale = false;

  constructor(
    private readonly player: LatchPlayer,
    private readonly options: LatchOptions,
  ) {}

  /** A listener may press, and so ask for an update: that one waits for this one's events. */
  update() {
    this.#stale = true;
    if (this.#updating) return;
    this.#updating = true;
    try {
      while (this.#stale) {
        this.#stale = false;
        for (const tell of this.#apply()) tell();
      }
    } catch (error) {
      // A malformed view costs its socket, and must not cost the next one too.
      this.view = EMPTY_VIEW;
      throw error;
    } finally {
      this.#updating = false;
    }
  }

  /** Changes everything first, so that listeners see one consistent picture. */
  #apply(): (() => void)[] {
    const { player, handles: known } = this;
    const looks = new Map<ObjectHandle, Appearance>();
    for (const near of this.view.near) {
      const object = player.room?.objects.get(near.object);
      if (!object) continue;
      const handle = known.get(object.id) ?? this.#create(object);
      handle.object = object;
      handle.anchor = near.anchor;
      handle.hasMenu = near.menu ?? false;
      looks.set(handle, this.#appearance(handle, near));
    }
    const focus = this.#chooseFocus(looks);
    this.handles = new Map([...looks.keys()].map((handle) => [handle.id, handle]));

    const news: (() => void)[] = [];
    for (const handle of known.values()) {
      if (looks.has(handle)) continue;
      news.push(handle.takeAppearance(UNSEEN, handle.state, false), () => {
        handle.emit("exit");
        player.emit("exit", handle);
      });
    }
    for (const [handle, look] of looks) {
      const predicted = player.use?.object === handle.id ? player.use.predictedState : undefined;
      const entering = !known.has(handle.id);
      // The player hears first, so that its listener can subscribe to the handle in time.
      if (entering) news.push(() => player.emit("enter", handle));
      news.push(
        handle.takeAppearance(look, predicted ?? handle.object.state, handle === focus, entering),
      );
    }

    const { focus: previous, rows: previousRows } = this;
    const rows = focus?.rows ?? (previousRows.length ? [] : previousRows);
    this.focus = focus;
    this.rows = rows;
    if (focus !== previous) news.push(() => player.emit("focus", focus, previous));
    if (rows !== previousRows) news.push(() => player.emit("rows", rows));
    return news;
  }

  #create({ id, interactable }: RoomObject): ObjectHandle {
    const { handleClasses, handleClass = ObjectHandle } = this.options;
    const Handle = own(handleClasses, interactable) ?? handleClass;
    return guarded(() => new Handle(this.player, id)) ?? new ObjectHandle(this.player, id);
  }

  /** Those of the row's conditions that the game's answers fail. With any, it is not shown. */
  failures(row: Pick<Row, "client">, handle: ObjectHandle): string[] {
    const fails = (condition: string) => {
      const negated = condition.startsWith("!");
      const answer = own(this.options.conditions, condition.slice(negated ? 1 : 0));
      return answer && Boolean(guarded(() => answer(handle))) === negated;
    };
    return row.client?.filter(fails) ?? [];
  }

  #appearance(handle: ObjectHandle, near: NearObject): Appearance {
    let offered = handle.hasMenu;
    const rows = near.rows.filter((row) => {
      const failures = this.failures(row, handle);
      offered ||= failures.every((condition) => row.client_usable?.includes(condition));
      return failures.length === 0;
    });
    if (rows.length === near.rows.length) return near;
    const usable = near.usable && rows.some((row) => row.usable);
    const reason = near.reason ?? (usable ? undefined : "condition_failed");
    return { side: near.side, rows, visible: near.visible && offered, usable, reason };
  }

  /** The server's choice stands, unless the game's conditions took away what it was chosen for. */
  #chooseFocus(looks: Map<ObjectHandle, Appearance>): ObjectHandle | null {
    if (this.view.focus === null) return null;
    const entries = [...looks];
    const chosen = entries.find(([handle]) => handle.id === this.view.focus);
    if (chosen && this.view.near.some((near) => near === chosen[1])) return chosen[0];

    // The view does not say what else is aimed at or overlapped.
    const detection = this.detection ?? this.player.room?.rules.interactor.detection;
    const onlyChosen = detection === "aim" || detection === "overlap";
    const candidates = entries.filter((entry) => !onlyChosen || entry === chosen);
    const best =
      candidates.find(([, look]) => look.usable) ??
      candidates.find(([handle, look]) => look.visible && (look.rows.length > 0 || handle.hasMenu));
    return best?.[0] ?? null;
  }
}
