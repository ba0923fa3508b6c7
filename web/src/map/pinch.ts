/** Two fingers on a map: how far they spread and moved since the last event. */
export interface PinchStep {
  factor: number;
  /** Their middle, from the corner of the element that listens. */
  x: number;
  y: number;
  rightPx: number;
  downPx: number;
}

export class Pinch {
  private readonly fingers = new Map<number, { x: number; y: number }>();

  get active(): boolean {
    return this.fingers.size > 1;
  }

  press(event: PointerEvent): void {
    if (event.isPrimary) this.fingers.clear();
    if (event.pointerType === "touch") this.note(event);
  }

  lift({ pointerId }: PointerEvent): void {
    this.fingers.delete(pointerId);
  }

  move(event: PointerEvent): PinchStep | undefined {
    if (!this.fingers.has(event.pointerId)) return undefined;
    const before = this.span();
    this.note(event);
    const after = this.span();
    if (!before || !after) return undefined;
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return {
      factor: after.apart / before.apart,
      x: after.x - left,
      y: after.y - top,
      rightPx: after.x - before.x,
      downPx: after.y - before.y,
    };
  }

  private note({ pointerId, clientX, clientY }: PointerEvent) {
    this.fingers.set(pointerId, { x: clientX, y: clientY });
  }

  private span() {
    const [a, b] = this.fingers.values();
    if (!a || !b) return undefined;
    const apart = Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, apart };
  }
}
