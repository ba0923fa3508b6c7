import { areaInSight, type Camera, toScreen } from "../../../map/camera.ts";
import { colors } from "./colors.ts";
import { Shape } from "./konva.ts";

const SPACING_MIN_PX = 14;

/** Lines a metre apart, or 5, 25 and so on when those would crowd; the axes are stronger. */
export function gridShape(camera: Camera): Shape {
  const { "map-grid": faint, "border-strong": strong } = colors.value;
  let stepM = 1;
  while (stepM * camera.scale < SPACING_MIN_PX) stepM *= 5;
  const { minX, maxX, minZ, maxZ } = areaInSight(camera, 0);

  return new Shape({
    sceneFunc(context) {
      for (let x = Math.ceil(minX / stepM); x * stepM <= maxX; x++) {
        context.fillStyle = x === 0 ? strong : faint;
        context.fillRect(Math.floor(toScreen(camera, [x * stepM, 0, 0]).x), 0, 1, camera.height);
      }
      for (let z = Math.ceil(minZ / stepM); z * stepM <= maxZ; z++) {
        context.fillStyle = z === 0 ? strong : faint;
        context.fillRect(0, Math.floor(toScreen(camera, [0, 0, z * stepM]).y), camera.width, 1);
      }
    },
  });
}
