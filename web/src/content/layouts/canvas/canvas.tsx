import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fromScreen } from "../../../map/camera.ts";
import { Pinch } from "../../../map/pinch.ts";
import { STAMP_TYPE } from "../palette.tsx";
import { useShortcuts } from "../shortcuts.ts";
import { thingAt } from "../things.ts";
import type { Workspace } from "../workspace.ts";
import { GESTURES, type Gesture, isOnWireHandle, pan } from "./gestures.ts";
import type { Point } from "./overlay.ts";
import { type Drawing, draw } from "./stage.ts";

const DRAG_FROM_PX = 4;
const ZOOM_PER_PIXEL = 1.0015;

export function Canvas({ workspace }: { workspace: Workspace }) {
  const element = useRef<HTMLDivElement>(null);
  const drawing = useRef<Drawing>();
  const press = useRef<{ gesture: Gesture; from: Point; dragged: boolean }>();
  const [pinch] = useState(() => new Pinch());
  const spaceHeld = useShortcuts(workspace);

  useLayoutEffect(() => {
    const container = element.current as HTMLDivElement;
    function measure() {
      const last = workspace.camera.value;
      workspace.camera.value = {
        ...last,
        width: container.clientWidth,
        height: container.clientHeight,
      };
      if (last.width === 0) workspace.fit();
    }
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(container);
    drawing.current = draw(container, workspace);
    return () => {
      observer.disconnect();
      drawing.current?.destroy();
    };
  }, [workspace]);

  function locate(event: MouseEvent) {
    const { left, top } = (element.current as HTMLElement).getBoundingClientRect();
    const screen = { x: event.clientX - left, y: event.clientY - top };
    return { screen, point: fromScreen(workspace.camera.value, screen.x, screen.y) };
  }

  function onPointerDown(event: PointerEvent) {
    const { screen, point } = locate(event);
    element.current?.focus();
    pinch.press(event);
    if (pinch.active) workspace.cancelDrag();
    if (!event.isPrimary || drawing.current?.hasHandleAt(screen)) return;
    const start = event.button !== 0 || spaceHeld.current ? pan : GESTURES[workspace.tool.value];
    press.current = { gesture: start(workspace, point, event), from: screen, dragged: false };
    workspace.beginDrag(() => {
      press.current = undefined;
    });
    element.current?.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: PointerEvent) {
    const step = pinch.move(event);
    if (step) return workspace.pinch(step);
    const { screen, point } = locate(event);
    const now = press.current;
    workspace.pointer.value = point;
    if (!now) {
      const thing = thingAt(workspace.things.value, point, workspace.camera.value.scale);
      const hover = isOnWireHandle(workspace, point)
        ? "wire"
        : thing && thing.look !== "zone"
          ? "thing"
          : "";
      return element.current?.setAttribute("data-hover", hover);
    }
    now.dragged ||= Math.hypot(screen.x - now.from.x, screen.y - now.from.y) > DRAG_FROM_PX;
    if (now.dragged && event.isPrimary) now.gesture.drag?.(point, event);
  }

  function release(event: PointerEvent, finished: boolean) {
    pinch.lift(event);
    const now = press.current;
    press.current = undefined;
    if (!now) return;
    if (!finished) return void workspace.cancelDrag();
    now.gesture.end?.(now.dragged);
    workspace.endDrag();
  }

  function onWheel(event: WheelEvent) {
    event.preventDefault();
    const { x, y } = locate(event).screen;
    // A pinch on a touchpad comes as a fine wheel with Ctrl.
    const pixels =
      event.deltaY *
      (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30) *
      (event.ctrlKey ? 4 : 1);
    workspace.zoom(ZOOM_PER_PIXEL ** -pixels, x, y);
  }

  function onDrop(event: DragEvent) {
    event.preventDefault();
    const stamp = event.dataTransfer?.getData(STAMP_TYPE);
    if (!stamp) return;
    workspace.place(JSON.parse(stamp), workspace.snap(locate(event).point, event.altKey));
    workspace.tool.value = "select";
    element.current?.focus();
  }

  return (
    <div
      ref={element}
      class="layout-canvas"
      role="application"
      aria-label="Map of the layout"
      aria-describedby="layout-hint"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the editing keys
      tabIndex={0}
      data-tool={workspace.tool.value}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={(event) => release(event, true)}
      onPointerCancel={(event) => release(event, false)}
      onPointerLeave={() => {
        workspace.pointer.value = undefined;
      }}
      onWheel={onWheel}
      onContextMenu={(event) => event.preventDefault()}
      onDragOver={(event) => event.preventDefault()}
      onDrop={onDrop}
    />
  );
}
