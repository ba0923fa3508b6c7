import type { ComponentChildren, HTMLAttributes } from "preact";
import { type Camera, toScreen } from "./camera.ts";
import "./map.css";

interface MapViewProps extends HTMLAttributes<HTMLDivElement> {
  camera: Camera;
  scenery: ComponentChildren;
  /** What moves about. */
  children: ComponentChildren;
}

/**
 * Two layers, in the map's own pixels. The browser keeps each as a picture, so neither a pan nor a
 * player's step paints the scenery again.
 */
export function MapView({ camera, scenery, children, ...rest }: MapViewProps) {
  const { x, y } = toScreen(camera, [0, 0, 0]);
  // By whole pixels of the screen, or text would blur.
  const sharp = (pixels: number) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
  const style = { transform: `translate(${sharp(x)}px, ${sharp(y)}px)` };
  return (
    <div class="map" {...rest}>
      {[scenery, children].map((layer, index) => (
        <div key={index} class="map-layer" style={style}>
          <svg role="none">
            <g>{layer}</g>
          </svg>
        </div>
      ))}
    </div>
  );
}
