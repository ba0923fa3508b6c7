import { Glyph } from "../map/glyph.tsx";
import { isUploaded } from "../ui/index.ts";
import type { Definition } from "./model/types.ts";

/** A definition's icon on a tile. With none, the stand-in that the playground draws. */
export function Picture({ of, size }: { of: Definition; size: number }) {
  return (
    <span class="item-icon" style={{ width: size, height: size }}>
      <Glyph of={of} size={isUploaded(of.icon) ? size : Math.round(size * 0.62)} />
    </span>
  );
}
