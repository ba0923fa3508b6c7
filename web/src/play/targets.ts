import type { Item, LatchClient } from "@latch/client";
import { bodyOf, vec3 } from "../map/scene.ts";
import type { Candidate } from "./asking.ts";
import { gap } from "./collision.ts";

const CANDIDATES_MAX = 12;

type Aim = NonNullable<NonNullable<Item["use"]>["target"]>;

/** Who and what is near enough to use an item on, the nearest first. Undefined if nothing is. */
export function candidatesFor({ room, id, pos }: LatchClient, aim: Aim): Candidate[] | undefined {
  if (!room) return;
  const { kind, required, reach_m = room.rules.interactor.reach_m } = aim;
  const players = [...room.players.values()]
    .filter(({ player }) => kind !== "object" && player !== id)
    .map((each) => ({ name: each.name, target: { player: each.player }, body: bodyOf(each) }));
  const objects = [...room.objects.values()]
    .filter(({ player }) => kind !== "player" && player === undefined)
    .map((each) => ({ name: each.name, target: { object: each.id }, body: bodyOf(each) }));
  const near = [...players, ...objects]
    .map(({ name, target, body }) => ({ name, target, awayM: gap(body, vec3(pos)) }))
    .filter(({ awayM }) => awayM <= reach_m)
    .sort((a, b) => a.awayM - b.awayM)
    .slice(0, CANDIDATES_MAX);
  if (near.length === 0) return;
  return required ? near : [...near, { name: "No target", target: undefined }];
}
