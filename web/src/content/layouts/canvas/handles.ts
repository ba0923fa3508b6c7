// The handles that rotate and resize the selection. They work on a stand-in box, in pixels.
import { fromScreen, toScreen } from "../../../map/camera.ts";
import { areaAround, sizeOf } from "../../../map/geometry.ts";
import { rotate, tidy, tidyVector, update } from "../edits.ts";
import { isMarker, markerRadiusPx, type Thing } from "../things.ts";
import type { Workspace } from "../workspace.ts";
import { colors } from "./colors.ts";
import { type Layer, Rect, Transformer } from "./konva.ts";
import { boxOf } from "./overlay.ts";

/** Along a side shorter than this, handles would leave nothing to drag the thing by. */
const RESIZABLE_MIN_PX = 26;
const SIZE_MIN_M = 0.05;
const CORNERS = ["top-left", "top-right", "bottom-left", "bottom-right"];

export class Handles {
  private readonly box = new Rect({ listening: false });
  private readonly transformer = new Transformer({
    anchorSize: 8,
    anchorCornerRadius: 2,
    rotateAnchorOffset: 22,
    rotationSnapTolerance: 7.5,
    flipEnabled: false,
    anchorStyleFunc: (anchor) => void (anchor.hasName("rotater") && anchor.cornerRadius(5)),
  });

  constructor(
    layer: Layer,
    private readonly workspace: Workspace,
  ) {
    layer.add(this.box, this.transformer);
    this.transformer.anchorDragBoundFunc((_, wanted, event) => {
      if (this.isRotating) return wanted;
      const camera = workspace.camera.value;
      return toScreen(
        camera,
        workspace.snap(fromScreen(camera, wanted.x, wanted.y), (event as MouseEvent).altKey),
      );
    });
    this.transformer.on("transformstart", () => this.follow());
    this.transformer.on("transformend", () => {
      workspace.endDrag();
      setTimeout(() => this.show());
    });
  }

  private get isRotating(): boolean {
    return this.transformer.getActiveAnchor() === "rotater";
  }

  show(): void {
    const { selected, camera, snapM } = this.workspace;
    const things = this.workspace.showsHandles ? selected.value : [];
    const [first] = things;
    const settings = {
      borderStroke: colors.value.accent,
      anchorStroke: colors.value.accent,
      anchorFill: colors.value.surface,
      rotationSnaps: snapM.value ? Array.from({ length: 24 }, (_, step) => step * 15) : [],
    };
    const box = first && boxOf(things.length > 1 ? around(things, first) : first, camera.value);
    if (this.transformer.isTransforming()) return;

    this.box.setAttrs({ ...box, scaleX: 1, scaleY: 1 });
    const isRound = first !== undefined && "sphere" in first.body.shape;
    const resizable = box && things.length === 1 && !isMarker(first);
    this.transformer.setAttrs({
      ...settings,
      padding: things.length > 1 ? markerRadiusPx(camera.value.scale) : 0,
      keepRatio: isRound,
      enabledAnchors: resizable ? anchorsFor(box, isRound) : [],
    });
    this.transformer.nodes(first ? [this.box] : []);
  }

  /** Applies each movement of a handle to the layout as it was when the handle was taken. */
  private follow(): void {
    const { layout, centre, preview, selected, camera } = this.workspace;
    const things = selected.value;
    const startDeg = this.box.rotation();
    this.workspace.beginDrag(() => this.transformer.stopTransform());
    this.transformer.off("transform").on("transform", () => {
      const { box } = this;
      if (this.isRotating) {
        preview.value = rotate(layout, things, centre, box.rotation() - startDeg);
        return;
      }
      const metres = (pixels: number) => Math.max(SIZE_MIN_M, tidy(pixels / camera.value.scale));
      const [width, depth] = [
        metres(box.width() * box.scaleX()),
        metres(box.height() * box.scaleY()),
      ];
      const [x, , z] = fromScreen(camera.value, box.x(), box.y());
      preview.value = update(layout, things, ({ placed, body }) => ({
        ...placed,
        pos: tidyVector([x, body.pos[1], z]),
        shape:
          "sphere" in body.shape
            ? { sphere: tidy(width / 2) }
            : { box: [width, sizeOf(body.shape)[1], depth] },
      }));
    });
  }
}

/** Several things as one upright box. */
function around(things: Thing[], like: Thing): Thing {
  const { minX, maxX, minZ, maxZ } = areaAround(things.map((thing) => thing.body));
  return {
    ...like,
    look: "wall",
    body: {
      pos: [(minX + maxX) / 2, 0, (minZ + maxZ) / 2],
      shape: { box: [maxX - minX, 1, maxZ - minZ] },
    },
  };
}

function anchorsFor(
  { width, height }: { width: number; height: number },
  isRound: boolean,
): string[] {
  const [wide, tall] = [width >= RESIZABLE_MIN_PX, height >= RESIZABLE_MIN_PX];
  return [
    ...(wide && tall ? CORNERS : []),
    ...(wide && !isRound ? ["middle-left", "middle-right"] : []),
    ...(tall && !isRound ? ["top-center", "bottom-center"] : []),
  ];
}
