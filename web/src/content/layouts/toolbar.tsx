import {
  BrickWall,
  Flag,
  Hand,
  type LucideIcon,
  Maximize,
  MousePointer2,
  SquareDashed,
  Zap,
  ZoomIn,
  ZoomOut,
} from "lucide-preact";
import { Button, IconButton, Select } from "../../ui/index.ts";
import type { ToolName, Workspace } from "./workspace.ts";

interface Tool {
  name: ToolName;
  label: string;
  key: string;
  icon: LucideIcon;
  edits?: true;
}

export const TOOLS: Tool[] = [
  { name: "select", label: "Select", key: "V", icon: MousePointer2 },
  { name: "pan", label: "Pan", key: "H", icon: Hand },
  { name: "wall", label: "Wall", key: "W", icon: BrickWall, edits: true },
  { name: "zone", label: "Zone", key: "Z", icon: SquareDashed, edits: true },
  { name: "spawn", label: "Spawn", key: "S", icon: Flag, edits: true },
  { name: "wire", label: "Wire", key: "C", icon: Zap, edits: true },
];

const HINTS: Record<ToolName, string> = {
  select: matchMedia("(pointer: coarse)").matches
    ? "Drag to move or to select. Two fingers pan and zoom."
    : "Drag to move or to select. Shift adds, Alt ignores the grid. Scroll zooms, Space pans.",
  pan: "Drag to move the view.",
  wall: "Drag from one end of a wall to the other. Esc stops.",
  zone: "Drag from corner to corner.",
  spawn: "Click where players arrive.",
  wire: "Drag from an object or zone to the object that it acts on.",
  place: "Click the map to place it, or press Enter. Shift places several.",
};

const SNAPS = [0, 0.1, 0.25, 0.5, 1].map((step) => ({
  value: `${step}`,
  label: step ? `Snap ${step} m` : "No snap",
}));

export function Toolbar({ workspace }: { workspace: Workspace }) {
  const { tool, snapM } = workspace;
  return (
    <div class="layout-toolbar">
      <div class="row">
        {TOOLS.filter(({ edits }) => workspace.canEdit || !edits).map(
          ({ name, label, key, icon }) => (
            <Button
              key={name}
              kind="quiet"
              class="layout-tool"
              icon={icon}
              aria-label={label}
              title={`${label} (${key})`}
              aria-pressed={tool.value === name}
              onClick={() => {
                tool.value = name;
              }}
            >
              {name !== "select" && name !== "pan" && <span>{label}</span>}
            </Button>
          ),
        )}
      </div>
      <div class="row">
        <Select
          aria-label="Grid snap"
          options={SNAPS}
          value={`${snapM.value}`}
          onChange={(step) => {
            snapM.value = Number(step);
          }}
        />
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => workspace.zoom(1 / 1.4)} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => workspace.zoom(1.4)} />
        <IconButton icon={Maximize} label="Show all" title="Show all (F)" onClick={workspace.fit} />
      </div>
    </div>
  );
}

export function StatusBar({ workspace }: { workspace: Workspace }) {
  const [x, , z] = workspace.pointer.value ?? [];
  const hint = workspace.canEdit
    ? HINTS[workspace.tool.value]
    : "Click to select. Scroll zooms, Space pans. Your role cannot edit.";
  return (
    <div class="layout-status">
      <span id="layout-hint" class="grow truncate" title={hint}>
        {hint}
      </span>
      <span class="layout-pointer">
        {x !== undefined && `x ${x.toFixed(2)}, z ${z?.toFixed(2)}`}
      </span>
    </div>
  );
}
