import { effect } from "@preact/signals";

import type { Workspace } from "../workspace.ts";
import { colors } from "./colors.ts";
import { Figures } from "./figures.ts";
import { gridShape } from "./grid.ts";
import { Handles } from "./handles.ts";
import { Group, Layer, Stage } from "./konva.ts";
import { drawOverlay, type Point } from "./overlay.ts";

export interface Drawing {
  /** Whether a rotation or resize handle is there, which Konva then looks after. */
  hasHandleAt: (point: Point) => boolean;
  destroy: () => void;
}

/** Draws a workspace into `container`, and again whenever any of it changes. */
export function draw(container: HTMLDivElement, workspace: Workspace): Drawing {
  const stage = new Stage({ container, width: 1, height: 1 });
  const [scene, front] = [new Layer({ listening: false }), new Layer()];
  const [grid, overlay] = [new Group(), new Group({ listening: false })];
  const figures = new Figures();
  stage.add(scene.add(grid, figures.group), front.add(overlay));
  const handles = new Handles(front, workspace);

  const stops = [
    effect(() => {
      const camera = workspace.camera.value;
      if (stage.width() !== camera.width || stage.height() !== camera.height)
        stage.size({ width: camera.width || 1, height: camera.height || 1 });
      grid.destroyChildren().add(gridShape(camera));
    }),
    effect(() => figures.show(workspace.things.value, workspace.camera.value, colors.value)),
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
