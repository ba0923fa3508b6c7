import { effect } from "@preact/signals";

import type { Workspace } from "../workspace.ts";
import { Handles } from "./handles.ts";
import { Group, Layer, Stage } from "./konva.ts";
import { drawOverlay, type Point } from "./overlay.ts";
import { showSheet } from "./sheet.ts";

export interface Drawing {
  /** Whether a rotation or resize handle is there, which Konva then looks after. */
  hasHandleAt: (point: Point) => boolean;
  destroy: () => void;
}

/** Draws a workspace into `container`, and again whenever any of it changes. */
export function draw(container: HTMLDivElement, workspace: Workspace): Drawing {
  const stage = new Stage({ container, width: 1, height: 1 });
  const front = new Layer();
  const overlay = new Group({ listening: false });
  stage.add(front.add(overlay));
  const handles = new Handles(front, workspace);

  const stops = [
    effect(() => {
      const camera = workspace.camera.value;
      if (stage.width() !== camera.width || stage.height() !== camera.height)
        stage.size({ width: camera.width || 1, height: camera.height || 1 });
    }),
    showSheet(container, workspace),
    effect(() => drawOverlay(overlay, workspace)),
    effect(() => handles.show()),
  ];

  return {
    hasHandleAt(point) {
      // Konva would otherwise answer for the last frame that it painted.
      front.drawHit();
      return stage.getIntersection(point) !== null;
    },
    destroy() {
      for (const stop of stops) stop();
      stage.destroy();
    },
  };
}
