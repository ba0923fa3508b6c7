import type { RoomObject, Vec3 } from "./protocol.js";

interface Pose {
  pos: Vec3;
  look?: Vec3;
}

/** The objects that are players. The server sends no `objects` as they move, only poses. */
export class Bodies {
  readonly #objects = new Map<string, RoomObject>();
  /** Kept, since a pose may overtake an older message about the object. */
  readonly #poses = new Map<string, Pose>();

  of(player: string): RoomObject | undefined {
    return this.#objects.get(player);
  }

  add(object: RoomObject) {
    if (object.player === undefined) return;
    this.#objects.set(object.player, object);
    const pose = this.#poses.get(object.player);
    if (pose) stand(object, pose);
  }

  remove({ id, player }: RoomObject) {
    if (player !== undefined && this.of(player)?.id === id) this.#objects.delete(player);
  }

  follow(player: string, pose: Pose) {
    this.#poses.set(player, pose);
    const object = this.of(player);
    if (object) stand(object, pose);
  }

  forgetPose(player: string) {
    this.#poses.delete(player);
  }
}

function stand(object: RoomObject, { pos, look }: Pose) {
  object.pos = pos;
  if (look?.[0] || look?.[2]) object.yaw_deg = (Math.atan2(look[0], look[2]) * 180) / Math.PI;
}
