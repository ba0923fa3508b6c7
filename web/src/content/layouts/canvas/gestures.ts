// What pressing, dragging and letting go does, for each tool.
import { toScreen } from "../../../map/camera.ts";
import {
  areaAround,
  flatDistance,
  overlap,
  plus,
  type Vec3,
  yawOf,
} from "../../../map/geometry.ts";
import type { Placed } from "../../model/types.ts";
import { move, tidy, tidyVector } from "../edits.ts";
import { type Thing, thingAt } from "../things.ts";
import { askForWire } from "../wire-dialog.tsx";
import { canEndWire, canStartWire } from "../wires.ts";
import type { Sketch, ToolName, Workspace } from "../workspace.ts";
import { WIRE_HANDLE_RADIUS_PX, wireHandle } from "./overlay.ts";

export interface Gesture {
  /** Called once the pointer has gone far enough for this not to be a click. */
  drag?: (point: Vec3, event: PointerEvent) => void;
  end?: (dragged: boolean) => void;
}

type Start = (workspace: Workspace, point: Vec3, event: PointerEvent) => Gesture;

const WALL = { height: 3, thickness: 0.2 };
const ZONE_HEIGHT_M = 3;

function under(workspace: Workspace, point: Vec3): Thing | undefined {
  return thingAt(workspace.things.value, point, workspace.camera.value.scale);
}

export function isOnWireHandle(workspace: Workspace, point: Vec3): boolean {
  const handle = wireHandle(workspace, workspace.camera.value);
  const { x, y } = toScreen(workspace.camera.value, point);
  return (
    handle !== undefined && Math.hypot(handle.x - x, handle.y - y) <= WIRE_HANDLE_RADIUS_PX + 2
  );
}

/** Shows a sketch while dragging, and hands it over at the end. */
function sketching(
  workspace: Workspace,
  kind: Sketch["kind"],
  from: Vec3,
  finish: (sketch: Sketch) => void,
): Gesture {
  const snaps = kind === "wall" || kind === "zone";
  return {
    drag(point, event) {
      workspace.sketch.value = {
        kind,
        from,
        to: snaps ? workspace.snap(point, event.altKey) : point,
      };
    },
    end() {
      const sketch = workspace.sketch.value;
      workspace.sketch.value = undefined;
      if (sketch) finish(sketch);
    },
  };
}

const select: Start = (workspace, point, event) => {
  const selected = workspace.selected.value;
  if (selected[0] && isOnWireHandle(workspace, point)) return wiring(workspace, selected[0]);
  const thing = under(workspace, point);
  const isSelected = thing !== undefined && selected.includes(thing);
  const adds = event.shiftKey || event.ctrlKey || event.metaKey;
  const click = () =>
    adds ? thing && workspace.toggle(thing) : workspace.select(thing ? [thing] : []);

  // A zone often covers a whole room, so a drag inside one selects unless it was picked first.
  const grabs = thing && !adds && workspace.canEdit && (isSelected || thing.look !== "zone");
  if (grabs && !isSelected) workspace.select([thing]);
  const gesture = grabs
    ? moving(workspace, thing, point)
    : marquee(workspace, point, adds ? selected : []);
  return { drag: gesture.drag, end: (dragged) => (dragged ? gesture.end?.(true) : click()) };
};

function moving(workspace: Workspace, grabbed: Thing, start: Vec3): Gesture {
  const { layout } = workspace;
  const things = workspace.selected.value;
  // An object lands on the grid. A wall or zone moves by whole steps, which keeps its edges there.
  const origin: Vec3 =
    grabbed.kind === "solids" || grabbed.kind === "zones" ? [0, 0, 0] : grabbed.body.pos;
  return {
    drag(point, event) {
      const [x, , z] = plus(
        workspace.snap(plus(origin, plus(point, start, -1)), event.altKey),
        origin,
        -1,
      );
      workspace.preview.value = move(layout, things, [x, 0, z]);
    },
  };
}

function marquee(workspace: Workspace, start: Vec3, kept: Thing[]): Gesture {
  return sketching(workspace, "marquee", start, ({ from, to }) => {
    const area = areaAround([from, to].map((pos) => ({ pos, shape: { sphere: 0 } })));
    const caught = workspace.things.value.filter((thing) => {
      const own = thing.area;
      if (thing.look !== "zone" && thing.look !== "slab") return overlap(own, area);
      return (
        own.minX >= area.minX &&
        own.maxX <= area.maxX &&
        own.minZ >= area.minZ &&
        own.maxZ <= area.maxZ
      );
    });
    workspace.select([...new Set([...kept, ...caught])]);
  });
}

function wiring(workspace: Workspace, from: Thing): Gesture {
  return sketching(workspace, "wire", from.body.pos, ({ to }) => {
    const target = under(workspace, to);
    if (target && target !== from && canEndWire(target)) void askForWire(workspace, from, target);
  });
}

const wire: Start = (workspace, point) => {
  const from = under(workspace, point);
  return from && canStartWire(from) ? wiring(workspace, from) : {};
};

export const pan: Start = (workspace, start) => ({
  drag(point) {
    const { x, z } = workspace.camera.value;
    workspace.lookAt(plus([x, 0, z], plus(start, point, -1)));
  },
});

function middleOf({ from, to }: Sketch) {
  return tidyVector(plus(from, plus(to, from, -1), 0.5));
}

function wallAlong(sketch: Sketch): Placed {
  const { height, thickness } = WALL;
  const length = tidy(flatDistance(sketch.from, sketch.to));
  const along = plus(sketch.to, sketch.from, -1);
  const pos = middleOf(sketch);
  if (along[2] === 0) return { pos, shape: { box: [length, height, thickness] } };
  const wall: Placed = { pos, shape: { box: [thickness, height, length] } };
  return along[0] === 0 ? wall : { ...wall, yaw_deg: tidy(yawOf(along)) };
}

const wall: Start = (workspace, point, event) =>
  sketching(workspace, "wall", workspace.snap(point, event.altKey), (sketch) => {
    if (flatDistance(sketch.from, sketch.to) > 0)
      workspace.add([{ kind: "solids", placed: wallAlong(sketch) }]);
  });

const zone: Start = (workspace, point, event) =>
  sketching(workspace, "zone", workspace.snap(point, event.altKey), (sketch) => {
    const [width = 0, , depth = 0] = plus(sketch.to, sketch.from, -1).map((side) =>
      tidy(Math.abs(side)),
    );
    if (width === 0 || depth === 0) return;
    workspace.add([
      {
        kind: "zones",
        placed: {
          id: "zone_1",
          pos: middleOf(sketch),
          shape: { box: [width, ZONE_HEIGHT_M, depth] },
        },
      },
    ]);
    workspace.tool.value = "select";
  });

/** Puts down one, or with Shift as many as are clicked. */
const put: Start = (workspace, point, event) => ({
  end: () => putDown(workspace, workspace.snap(point, event.altKey), event.shiftKey),
});

export function putDown(workspace: Workspace, pos: Vec3, again = false): void {
  if (workspace.tool.value === "place") workspace.place(workspace.stamp.value, pos);
  else workspace.add([{ kind: "spawns", placed: { id: "spawn_1", pos: tidyVector(pos) } }]);
  if (!again) workspace.tool.value = "select";
}

export const GESTURES: Record<ToolName, Start> = {
  select,
  pan,
  wall,
  zone,
  wire,
  spawn: put,
  place: put,
};
