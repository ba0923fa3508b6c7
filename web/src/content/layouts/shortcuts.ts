import { useEffect, useRef } from "preact/hooks";
import { getAt } from "../model/json.ts";
import { putDown } from "./canvas/gestures.ts";
import type { Addition } from "./edits.ts";
import { KINDS } from "./things.ts";
import { TOOLS } from "./toolbar.tsx";
import type { Workspace } from "./workspace.ts";

type Shortcuts = Record<string, (workspace: Workspace) => void>;

const SHORTCUTS: Shortcuts = {
  ...Object.fromEntries(
    TOOLS.map(({ key, name, edits }) => [
      key.toLowerCase(),
      (workspace: Workspace) => {
        if (workspace.canEdit || !edits) workspace.tool.value = name;
      },
    ]),
  ),
  "ctrl+d": (workspace) => workspace.duplicate(),
  "ctrl+a": (workspace) => workspace.select(workspace.things.value),
  delete: (workspace) => workspace.removeSelected(),
  backspace: (workspace) => workspace.removeSelected(),
  arrowleft: (workspace) => workspace.nudge(-1, 0),
  arrowright: (workspace) => workspace.nudge(1, 0),
  arrowup: (workspace) => workspace.nudge(0, 1),
  arrowdown: (workspace) => workspace.nudge(0, -1),
  r: (workspace) => workspace.turn(90),
  "shift+r": (workspace) => workspace.turn(-90),
  f: (workspace) => workspace.fit(),
  escape(workspace) {
    if (workspace.tool.value === "select") workspace.select([]);
    workspace.tool.value = "select";
  },
};

function isForTheMap({ target }: Event): boolean {
  return !(target as Element).closest?.("input, textarea, select, dialog, [role=tab]");
}

/** What was copied from a layout, in this tab or another. */
function readClipboard(text: string): Addition[] {
  try {
    const copied: Addition[] = JSON.parse(text).latch_layout;
    return copied.filter(
      (each) => KINDS.includes(each.kind) && Array.isArray(getAt(each, ["placed", "pos"])),
    );
  } catch {
    return [];
  }
}

/** Listens for the editor's keys and the clipboard. Tells whether the space bar is held. */
export function useShortcuts(workspace: Workspace) {
  const spaceHeld = useRef(false);
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key === " ") spaceHeld.current = event.type === "keydown";
      if (event.type !== "keydown" || event.altKey || !isForTheMap(event)) return;
      const { x, z } = workspace.camera.value;
      const isPlacing =
        ["place", "spawn"].includes(workspace.tool.value) &&
        (event.target as Element).matches(".layout-canvas");
      const name = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
      // Any other key would edit a layout that the drag is about to replace.
      if (workspace.isDragging) return name === "escape" ? workspace.cancelDrag() : undefined;
      if (name === "enter" && isPlacing) putDown(workspace, workspace.snap([x, 0, z]));
      else if (SHORTCUTS[name]) SHORTCUTS[name](workspace);
      else return;
      event.preventDefault();
    }

    function onCopy(event: ClipboardEvent) {
      const copies = workspace.copies();
      if (!isForTheMap(event) || copies.length === 0 || getSelection()?.isCollapsed === false)
        return;
      event.preventDefault();
      const text = JSON.stringify({ latch_layout: copies });
      event.clipboardData?.setData("text/plain", text);
      if (event.type === "cut" && !workspace.isDragging) workspace.cut(text);
    }

    function onPaste(event: ClipboardEvent) {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const copies = isForTheMap(event) && !workspace.isDragging ? readClipboard(text) : [];
      if (copies.length > 0) workspace.paste(copies, workspace.pointer.value, text);
    }

    const stop = new AbortController();
    const options = { signal: stop.signal };
    for (const type of ["keydown", "keyup"] as const) addEventListener(type, onKey, options);
    for (const type of ["copy", "cut"] as const) document.addEventListener(type, onCopy, options);
    document.addEventListener("paste", onPaste, options);
    return () => stop.abort();
  }, [workspace]);
  return spaceHeld;
}
