import type { Location } from "../live/types.ts";
import { href } from "../shell/router.ts";
import { PlayerLink } from "./names.tsx";

/** A location in words that can follow "from", "to" or "in". */
export function Where({ at: { place, player, room = "" } }: { at: Location }) {
  const slot = place.slot === undefined ? "" : ` slot ${place.slot + 1}`;
  if (place.type === "void") return <>the void</>;
  if (player)
    return (
      <>
        <PlayerLink id={player} />
        ’s {place.section ?? place.type}
        {slot}
      </>
    );
  return (
    <>
      {place.type === "ground" ? "the ground" : <code>{place.object}</code>} in{" "}
      <a href={href(["rooms", room], { object: place.object })}>{room}</a>
    </>
  );
}
