// Only the parts of Konva that the editor uses.
export { Group } from "konva/lib/Group";
export { Layer } from "konva/lib/Layer";
export { Stage } from "konva/lib/Stage";
export { Arrow } from "konva/lib/shapes/Arrow";
export { Circle } from "konva/lib/shapes/Circle";
export { Line } from "konva/lib/shapes/Line";
export { Rect } from "konva/lib/shapes/Rect";
export { Text } from "konva/lib/shapes/Text";
export { Transformer } from "konva/lib/shapes/Transformer";
