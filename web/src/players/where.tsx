import type { Location } from "../live/types.ts";
import { href } from "../shell/router.ts";
import { InstanceLink, PlayerLink } from "./names.tsx";

/** A location in words that can follow "from", "to" or "in". */
export function Where({ at: { place, player, room = "" } }: { at: Location }) {
  if (place.type === "void") return <>the void</>;
  const slot = place.slot === undefined ? "" : ` slot ${place.slot + 1}`;
  const section = place.section ? ` ${place.section}` : "";
  const bag = place.instance && (
    <>
      <InstanceLink id={place.instance} />
      {section && ","}
      {section}
      {slot}
    </>
  );
  if (player)
    return (
      <>
        <PlayerLink id={player} />
        ’s {bag || `${place.section ?? place.type}${slot}`}
      </>
    );
  const container = (
    <>
      <code>{place.object}</code>
      {section && `’s${section}`}
    </>
  );
  return (
    <>
      {bag || (place.type === "ground" ? "the ground" : container)} in{" "}
      <a href={href(["rooms", room], { object: place.object })}>{room}</a>
    </>
  );
}
