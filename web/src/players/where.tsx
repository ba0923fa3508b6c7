import { nameOfObject } from "../live/object-names.ts";
import type { Location } from "../live/types.ts";
import { href } from "../shell/router.ts";
import { InstanceLink, MAIL, nameOfStore, PlayerLink } from "./names.tsx";

/** A location in words that can follow "from", "to" or "in". */
export function Where({ at: { place, player, room = "", store, key = "" } }: { at: Location }) {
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
  if (store === MAIL)
    return (
      <>
        {bag && <>{bag} in </>}
        <PlayerLink id={key} />
        ’s <a href={href(["stores", store, key])}>mail</a>
      </>
    );
  if (store)
    return (
      <>
        {bag && <>{bag} in </>}
        <a href={href(["stores", store, key])}>
          {nameOfStore(store)} “<bdi>{key}</bdi>”
        </a>
        {!bag && section && `,${section}`}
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
      <span title={place.object}>{nameOfObject(room, place.object ?? "")}</span>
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
