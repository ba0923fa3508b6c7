import { type Body, sizeOf, turned } from "./geometry.ts";

/** Bodies share a path with those this near, so that a change repaints only its own part. */
const CHUNK_PX = 256;
const SIDE_MIN_PX = 3;

const round = (pixels: number) => Math.round(pixels * 10) / 10;

/** Always clockwise, so that where two overlap there is no hole. */
function pathOf({ pos, shape, yaw_deg = 0 }: Body, scale: number): string {
  const [x, y] = [pos[0] * scale, -pos[2] * scale];
  const [width, , depth] = sizeOf(shape);
  const half = (metres: number) => round(Math.max(SIDE_MIN_PX, metres * scale) / 2);
  const [across, along] = [half(width), half(depth)];
  if ("sphere" in shape) {
    const arc = `a${across} ${across} 0 0 1`;
    return `M${round(x - across)} ${round(y)}${arc} ${2 * across} 0${arc} ${-2 * across} 0z`;
  }
  const [ax, , az] = turned([-across, 0, along], yaw_deg);
  const [bx, , bz] = turned([across, 0, along], yaw_deg);
  const corner = (right: number, up: number) => `${round(x + right)} ${round(y - up)}`;
  return `M${corner(ax, az)} ${corner(bx, bz)} ${corner(-ax, -az)} ${corner(-bx, -bz)}z`;
}

/** One body seen from above, with round corners. `downPx` shifts it, for a shadow. */
export function Outline(props: { body: Body; scale: number; class: string; downPx?: number }) {
  const { body, scale, downPx = 0 } = props;
  const { pos, shape, yaw_deg = 0 } = body;
  const [x, y] = [pos[0] * scale, downPx - pos[2] * scale];
  const [across, , along] = sizeOf(shape);
  const pixels = (metres: number) => Math.max(SIDE_MIN_PX, metres * scale);
  const isSideways = Math.abs(yaw_deg % 180) === 90;
  const [width, height] = [
    pixels(isSideways ? along : across),
    pixels(isSideways ? across : along),
  ];
  return (
    <rect
      class={props.class}
      {...{ x: x - width / 2, y: y - height / 2, width, height }}
      rx={"box" in shape ? Math.min(4, width / 6, height / 6) : width / 2}
      transform={yaw_deg % 90 === 0 ? undefined : `rotate(${yaw_deg} ${x} ${y})`}
    />
  );
}

/** Any number of bodies that look alike, seen from above, in a few elements. */
export function Outlines(props: { bodies: readonly Body[]; scale: number; class: string }) {
  const { bodies, scale } = props;
  const chunks = new Map<string, string>();
  for (const body of bodies) {
    const cell = (metres: number) => Math.floor((metres * scale) / CHUNK_PX);
    const key = `${cell(body.pos[0])} ${cell(body.pos[2])}`;
    chunks.set(key, (chunks.get(key) ?? "") + pathOf(body, scale));
  }
  return (
    <>
      {[...chunks].map(([key, d]) => (
        <path key={key} class={props.class} d={d} />
      ))}
    </>
  );
}
