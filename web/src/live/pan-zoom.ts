import { useRef, useState } from "preact/hooks";
import { type Camera, fromScreen } from "../map/camera.ts";
import { clamp } from "../map/geometry.ts";

const SCALE_MIN = 0.2;
const SCALE_MAX = 200;
/** A press that moves less than this is a click. */
const DRAG_FROM_PX = 4;
const KEY_STEP_PX = 60;

/** A camera that the user can move, and that stays at `home` until they do. */
export function usePanZoom(home: Camera) {
  const [moved, setMoved] = useState<Pick<Camera, "x" | "z" | "scale">>();
  const camera = { ...home, ...moved };
  const drag = useRef<{ x: number; y: number; from: Camera }>();

  function pan({ x, z, scale }: Camera, rightPx: number, downPx: number) {
    setMoved({ x: x + rightPx / scale, z: z - downPx / scale, scale });
  }

  /** Keeps what is at that point of the screen where it is. */
  function zoom(factor: number, atX = camera.width / 2, atY = camera.height / 2) {
    const scale = clamp(camera.scale * factor, Math.min(SCALE_MIN, home.scale), SCALE_MAX);
    const [x, , z] = fromScreen(camera, atX, atY);
    pan({ ...camera, x, z, scale }, camera.width / 2 - atX, camera.height / 2 - atY);
  }

  const handlers = {
    onPointerDown({ clientX, clientY }: PointerEvent) {
      drag.current = { x: clientX, y: clientY, from: camera };
    },
    onPointerMove(event: PointerEvent) {
      if (!drag.current || event.buttons === 0) return;
      const map = event.currentTarget as Element;
      const right = drag.current.x - event.clientX;
      const down = drag.current.y - event.clientY;
      if (!map.hasPointerCapture(event.pointerId) && Math.hypot(right, down) < DRAG_FROM_PX) return;
      map.setPointerCapture(event.pointerId);
      pan(drag.current.from, right, down);
    },
    onPointerUp() {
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
