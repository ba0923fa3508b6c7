// Everything about an open layout that is not saved with it: the selection, the tool and the view.
import { batch, computed, signal } from "@preact/signals";
import { can } from "../../access/session.ts";
import { areaInSight, type Camera, framing, fromScreen } from "../../map/camera.ts";
import { areaAround, areaOf, clamp, overlap, plus, type Vec3 } from "../../map/geometry.ts";
import type { PinchStep } from "../../map/pinch.ts";
import type { Draft } from "../editing/draft.ts";
import type { Layout, Placed } from "../model/types.ts";
import { type Cut, cutOf, isStillCut, putBack } from "./cut.ts";
import { type Addition, add, move, moveGround, remove, rotate, tidy, tidyVector } from "./edits.ts";
import { TypedIds } from "./ids.ts";
import { type Thing, thingsOf } from "./things.ts";
import { wiresOf } from "./wires.ts";

export type ToolName = "select" | "pan" | "wall" | "zone" | "spawn" | "wire" | "place";
export type Stamp = Pick<Placed, "item" | "interactable">;

/** What is being dragged out, before it is anything. */
export interface Sketch {
  kind: "marquee" | "wall" | "zone" | "wire";
  from: Vec3;
  to: Vec3;
}

const SCALE_MIN = 0.5;
const SCALE_MAX = 400;
const FIT_SCALE_MAX = 60;

export class Workspace {
  readonly selection = signal<string[]>([]);
  readonly tool = signal<ToolName>("select");
  /** What the "place" tool puts down. */
  readonly stamp = signal<Stamp>({});
  readonly snapM = signal(0.5);
  readonly camera = signal<Camera>({ x: 0, z: 0, scale: 30, width: 0, height: 0 });
  readonly pointer = signal<Vec3 | undefined>(undefined);
  readonly sketch = signal<Sketch | undefined>(undefined);
  readonly faulty = signal<string[]>([]);
  /** The layout as a drag would leave it. It becomes the draft only when the drag ends. */
  readonly preview = signal<Layout | undefined>(undefined);
  /** Whether what stands on the ground follows a change of its height. */
  readonly groundCarries = signal(true);
  readonly typedIds = new TypedIds();

  /** Set during a drag. It makes whatever follows the pointer let go. */
  private abandonDrag: (() => void) | undefined;
  /** With the text that it put on the clipboard. */
  private lastCut: (Cut & { text: string }) | undefined;
  private lastGroundEdit: { from: Layout; to: Layout } | undefined;

  readonly things = computed(() => thingsOf(this.layout));
  readonly wires = computed(() => wiresOf(this.things.value));
  readonly selected = computed(() => {
    const keys = new Set(this.selection.value);
    return this.things.value.filter((thing) => keys.has(thing.key));
  });

  constructor(readonly draft: Draft<Layout>) {}

  get layout(): Layout {
    return this.preview.value ?? this.draft.value;
  }

  get canEdit(): boolean {
    return can("designer");
  }

  get showsHandles(): boolean {
    return this.tool.value === "select" && this.canEdit;
  }

  /** Every edit on the map comes through here. `keys` is the selection that follows it. */
  change(layout: Layout, keys = this.selection.value): void {
    if (!this.canEdit) return;
    batch(() => {
      this.draft.set(layout);
      this.selection.value = keys;
    });
  }

  get isDragging(): boolean {
    return this.abandonDrag !== undefined;
  }

  beginDrag(abandon: () => void): void {
    this.abandonDrag = abandon;
  }

  endDrag(): void {
    this.abandonDrag = undefined;
    batch(() => {
      if (this.preview.value) this.change(this.preview.value);
      this.preview.value = this.sketch.value = undefined;
    });
  }

  cancelDrag(): void {
    this.preview.value = undefined;
    this.abandonDrag?.();
    this.endDrag();
  }

  /** Typing "12" passes through 1, so each keystroke starts from the layout before the first. */
  withGroundAt(groundY: number | undefined): Layout {
    const last = this.lastGroundEdit;
    const from = last?.to === this.layout ? last.from : this.layout;
    this.lastGroundEdit = { from, to: moveGround(from, groundY) };
    return this.lastGroundEdit.to;
  }

  select(things: Thing[]): void {
    this.selection.value = things.map((thing) => thing.key);
  }

  toggle({ key }: Thing): void {
    const keys = this.selection.value;
    this.selection.value = keys.includes(key)
      ? keys.filter((other) => other !== key)
      : [...keys, key];
  }

  pickUp(stamp: Stamp): void {
    if (!this.canEdit) return;
    this.stamp.value = stamp;
    this.tool.value = "place";
  }

  /** The nearest grid point, on the ground. */
  snap([x, , z]: Vec3, free = false): Vec3 {
    const step = (free ? 0 : this.snapM.value) || 0.01;
    return [
      tidy(Math.round(x / step) * step),
      this.layout.ground_y ?? 0,
      tidy(Math.round(z / step) * step),
    ];
  }

  add(additions: Addition[]): void {
    const { layout, keys } = add(this.layout, additions);
    this.change(layout, keys);
  }

  place(stamp: Stamp, pos: Vec3): void {
    const id = stamp.item ?? stamp.interactable;
    this.add([{ kind: "objects", placed: { id, ...stamp, pos: tidyVector(pos) } }]);
  }

  /** Removes the selection, which is on the clipboard as `text`. */
  cut(text: string): void {
    this.lastCut = { ...cutOf(this.layout, this.selected.value), text };
    this.removeSelected();
  }

  /** Centred on `at`, or with none a little aside. What was cut from here as `text` is moved. */
  paste(additions: Addition[], at?: Vec3, text?: string): void {
    const cut = this.lastCut;
    const isMove = cut !== undefined && cut.text === text && isStillCut(this.layout, cut);
    const centre = centreOf(
      additions.map(({ placed }) => ({ pos: placed.pos, shape: { sphere: 0 } })),
    );
    const [x, , z] = this.snap(at ? plus(at, centre, -1) : [1, 0, -1]);
    const shifted = additions.map(({ kind, placed }) => ({
      kind,
      placed: { ...placed, pos: tidyVector(plus(placed.pos, [x, 0, z])) },
    }));
    const { layout, keys } = isMove
      ? putBack(this.layout, cut, shifted)
      : add(this.layout, shifted);
    this.change(layout, keys);
  }

  copies(): Addition[] {
    return this.selected.value.map(({ kind, placed, body }) => ({
      kind,
      placed: { ...placed, pos: tidyVector(body.pos) },
    }));
  }

  duplicate = (): void => {
    const copies = this.copies();
    if (copies.length > 0) this.paste(copies);
  };

  removeSelected = (): void => {
    this.change(remove(this.layout, this.selected.value), []);
  };

  nudge(x: number, z: number): void {
    const step = this.snapM.value || 0.1;
    this.change(move(this.layout, this.selected.value, [x * step, 0, z * step]));
  }

  turn(byDeg: number): void {
    this.change(rotate(this.layout, this.selected.value, this.centre, byDeg));
  }

  get centre(): Vec3 {
    return centreOf(this.selected.value.map((thing) => thing.body));
  }

  /** Selections are by place in a list, which undoing an addition or removal shifts. */
  travel(direction: "undo" | "redo"): void {
    const count = this.things.value.length;
    this.draft[direction]();
    if (this.things.value.length !== count) this.select([]);
  }

  fit = (): void => {
    const camera = framing(
      areaAround(this.things.value.map((thing) => thing.body)),
      this.camera.value,
    );
    this.camera.value = { ...camera, scale: clamp(camera.scale, SCALE_MIN, FIT_SCALE_MAX) };
  };

  lookAt([x, , z]: Vec3): void {
    this.camera.value = { ...this.camera.value, x, z };
  }

  /** Moves the view only if the point is out of sight. */
  reveal(pos: Vec3): void {
    const inSight = areaInSight(this.camera.value, 0);
    if (!overlap(inSight, areaOf({ pos, shape: { sphere: 0 } }))) this.lookAt(pos);
  }

  pinch({ factor, x, y, rightPx, downPx }: PinchStep): void {
    const { x: atX, z, scale } = this.camera.value;
    batch(() => {
      this.lookAt([atX - rightPx / scale, 0, z + downPx / scale]);
      this.zoom(factor, x, y);
    });
  }

  /** Keeps what is at a point of the screen there; by default its middle. */
  zoom(factor: number, x = this.camera.value.width / 2, y = this.camera.value.height / 2): void {
    const before = this.camera.value;
    const after = { ...before, scale: clamp(before.scale * factor, SCALE_MIN, SCALE_MAX) };
    const drift = plus(fromScreen(before, x, y), fromScreen(after, x, y), -1);
    this.camera.value = { ...after, x: after.x + drift[0], z: after.z + drift[2] };
  }
}

function centreOf(bodies: Thing["body"][]): Vec3 {
  const { minX, maxX, minZ, maxZ } = areaAround(bodies);
  return [(minX + maxX) / 2, 0, (minZ + maxZ) / 2];
}
