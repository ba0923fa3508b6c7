import { useRef, useState } from "preact/hooks";
import { type Camera, fromScreen } from "../map/camera.ts";
import { clamp, type Vec3 } from "../map/geometry.ts";
import { Pinch } from "../map/pinch.ts";

const SCALE_MIN = 0.2;
const SCALE_MAX = 200;
/** A press that moves less than this is a click. */
const DRAG_FROM_PX = 4;
const KEY_STEP_PX = 60;

/**
 * A camera that the user can move, and that stays at `home` until they do. `onClick` is for a click
 * that is on no button.
 */
export function usePanZoom(home: Camera, onClick: (point: Vec3) => void) {
  const [moved, setMoved] = useState<Pick<Camera, "x" | "z" | "scale">>();
  const [pinch] = useState(() => new Pinch());
  const camera = { ...home, ...moved };
  const drag = useRef<{ x: number; y: number; from: Camera; began?: boolean }>();

  function pan({ x, z, scale }: Camera, rightPx: number, downPx: number) {
    setMoved({ x: x + rightPx / scale, z: z - downPx / scale, scale });
  }

  /** What is at one point of the screen stays there, or goes to a second. */
  function zoom(
    factor: number,
    atX = camera.width / 2,
    atY = camera.height / 2,
    toX = atX,
    toY = atY,
  ) {
    const scale = clamp(camera.scale * factor, Math.min(SCALE_MIN, home.scale), SCALE_MAX);
    const [x, , z] = fromScreen(camera, atX, atY);
    pan({ ...camera, x, z, scale }, camera.width / 2 - toX, camera.height / 2 - toY);
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      pinch.press(event);
      drag.current = pinch.active
        ? undefined
        : { x: event.clientX, y: event.clientY, from: camera };
    },
    onPointerMove(event: PointerEvent) {
      const step = pinch.move(event);
      if (step) zoom(step.factor, step.x - step.rightPx, step.y - step.downPx, step.x, step.y);
      if (!drag.current || event.buttons === 0) return;
      const right = drag.current.x - event.clientX;
      const down = drag.current.y - event.clientY;
      drag.current.began ||= Math.hypot(right, down) >= DRAG_FROM_PX;
      if (!drag.current.began) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      pan(drag.current.from, right, down);
    },
    onPointerUp(event: PointerEvent) {
      const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
      const isClick = drag.current && !drag.current.began && event.button === 0;
      if (isClick && !(event.target as Element).closest("[role=button]"))
        onClick(fromScreen(camera, event.clientX - left, event.clientY - top));
      pinch.lift(event);
      drag.current = undefined;
    },
    onWheel(event: WheelEvent) {
      event.preventDefault();
      const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
      zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
    },
    onKeyDown(event: KeyboardEvent) {
      const right = { ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0;
      const down = { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0;
      if (right === 0 && down === 0) return;
      event.preventDefault();
      pan(camera, right * KEY_STEP_PX, down * KEY_STEP_PX);
    },
  };
  return { camera, handlers, zoom, goHome: () => setMoved(undefined) };
}
