// How each thing looks. Figures are in metres, with the screen's Y running against Z.
import { sizeOf } from "../../../map/geometry.ts";
import { iconUrl } from "../../../ui/index.ts";
import { isMarker, type Look, MARKER_RADIUS_PX, type Thing } from "../things.ts";
import { type Colors, FONT } from "./colors.ts";
import { Circle, Group, Image, Line, Rect, Text } from "./konva.ts";

function stylesOf(colors: Colors): Record<Look, object> {
  return {
    slab: { stroke: colors["border-strong"], dash: [2, 4] },
    zone: { stroke: colors.info, fill: `${colors.info}18`, dash: [6, 4] },
    wall: { stroke: colors["map-solid"], fill: colors["map-solid"], strokeWidth: 0.5 },
    object: { stroke: colors.accent, fill: colors["accent-soft"] },
    item: { stroke: colors.warning, fill: colors["warning-soft"] },
    spawn: { stroke: colors.success, fill: colors["success-soft"] },
  };
}

function figureOf(thing: Thing, colors: Colors): Group {
  const { body, look } = thing;
  const [width, , depth] = sizeOf(body.shape);
  const style = {
    strokeWidth: 1.5,
    strokeScaleEnabled: false,
    perfectDrawEnabled: false,
    ...stylesOf(colors)[look],
  };
  const figure = new Group({
    x: body.pos[0],
    y: -body.pos[2],
    rotation: look === "item" ? 0 : body.yaw_deg,
  });

  if (isMarker(thing)) figure.add(new Circle({ ...style, radius: MARKER_RADIUS_PX }));
  else if ("sphere" in body.shape) figure.add(new Circle({ ...style, radius: width / 2 }));
  else figure.add(new Rect({ ...style, width, height: depth, x: -width / 2, y: -depth / 2 }));

  if (look === "spawn")
    figure.add(
      new Line({ points: [0, -7, 5, 5, 0, 2, -5, 5], closed: true, fill: colors.success }),
    );
  if (look === "item") addPicture(figure, thing, colors);
  if (look === "object") {
    const front = -depth / 2;
    figure.add(
      new Line({
        points: [-0.12, front, 0, front - 0.16, 0.12, front],
        closed: true,
        fill: colors.accent,
      }),
    );
  }
  return figure;
}

function addPicture(figure: Group, { icon, label }: Thing, colors: Colors): void {
  const size = MARKER_RADIUS_PX * 2 - 2;
  const box = { x: -size / 2, y: -size / 2, width: size, height: size };
  const initial = new Text({
    ...box,
    text: [...label][0]?.toUpperCase(),
    align: "center",
    verticalAlign: "middle",
    fontFamily: FONT,
    fontSize: 11,
    fontStyle: "bold",
    fill: colors.warning,
  });
  figure.add(initial);
  if (!icon) return;
  const image = document.createElement("img");
  image.onload = () => {
    initial.destroy();
    figure.add(new Image({ ...box, image, cornerRadius: size / 2 }));
  };
  image.src = iconUrl(icon);
}

/** Keeps a group's figures in step with the things, remaking only those that changed. */
export class Figures {
  readonly group = new Group();
  private made = new Map<string, { look: string; figure: Group; marker: boolean }>();

  show(things: Thing[], colors: Colors): void {
    const last = this.made;
    this.made = new Map();
    this.group.removeChildren();
    for (const thing of things) {
      const look = JSON.stringify([thing.look, thing.body, thing.icon, thing.label, colors.text]);
      const kept = last.get(thing.key);
      const entry =
        kept?.look === look
          ? kept
          : { look, figure: figureOf(thing, colors), marker: isMarker(thing) };
      this.made.set(thing.key, entry);
      this.group.add(entry.figure);
    }
  }

  /** Markers keep their size on the screen. */
  setScale(scale: number): void {
    this.group.scale({ x: scale, y: scale });
    for (const { figure, marker } of this.made.values())
      if (marker) figure.scale({ x: 1 / scale, y: 1 / scale });
  }
}
