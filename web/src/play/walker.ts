import type { LatchClient } from "@latch/client";
import { signal } from "@preact/signals";
import { type Body, clamp, flatDistance, plus, type Vec3 } from "../map/geometry.ts";
import { vec3 } from "../map/scene.ts";
import { gap, slide } from "./collision.ts";
import { cornersBetween } from "./route.ts";

// The server sees straight lines between reports. These three keep each line shorter than half a
// turn round the end of a wall at the player's radius, so that none of them cuts through it.
export const REPORT_EVERY_MS = 50;
const FRAME_MS_MAX = 100;
const PACE_MAX = 6;

/** The `speed` attribute is a limit. Staying under it leaves slack for reports that bunch up. */
const SHARE_OF_SPEED = 0.7;
/** A spot may be closer to its object than a player would otherwise stand. */
const APPROACH_RADIUS_M = 0.15;

/** How near to come to what was clicked, as a share of the reach. */
const SHARE_OF_REACH = 0.5;

/** Moves the player: by the keys, to where they clicked, or to the spot that a use asks for. */
export class Walker {
  readonly pose;
  /** Where the player clicked, until they get there or stuck. */
  readonly goal = signal<Vec3 | null>(null);
  /** The direction of the keys that are down. */
  heading: Vec3 = [0, 0, 0];

  private corners: Vec3[] = [];
  /** What stands at the goal, to be walked up to and faced. */
  private visited: Body | undefined;

  constructor(
    private readonly client: LatchClient,
    private readonly walls: () => readonly Body[],
  ) {
    const look = vec3(client.room?.players.get(client.id)?.look ?? [0, 0, 1]);
    this.pose = signal({ pos: vec3(client.pos), look });
    client.on("correction", (pos) => {
      this.pose.value = { ...this.pose.value, pos: vec3(pos) };
      this.goal.value = null;
    });
  }

  /** Round walls, if there is a way. */
  walkTo(goal: Vec3, visited?: Body): void {
    this.steerTo(goal);
    this.visited = visited;
    this.corners = cornersBetween(this.pose.value.pos, goal, this.walls());
  }

  steerTo(goal: Vec3): void {
    this.goal.value = goal;
    this.corners = [];
    this.visited = undefined;
  }

  turn(toward: Vec3): void {
    if (toward[0] !== 0 || toward[2] !== 0) this.stride(toward, 0);
  }

  advance(elapsedMs: number): void {
    const { status, room, character, use } = this.client;
    if (status !== "online" || !room || room.rules.movement === "host") return;
    const pace = Math.min(PACE_MAX, (character.attributes.speed ?? PACE_MAX) * SHARE_OF_SPEED);
    const strideM = (pace * Math.min(elapsedMs, FRAME_MS_MAX)) / 1000;
    const { spot, spot_look } = use?.details ?? {};
    const goal = this.goal.value;

    if (spot && use?.phase !== "open") {
      this.goal.value = null;
      this.approach(vec3(spot), spot_look && vec3(spot_look), strideM);
    } else if (character.tags.includes("Block.Move")) {
      this.goal.value = null;
    } else if (this.heading[0] !== 0 || this.heading[2] !== 0) {
      this.goal.value = null;
      this.stride(this.heading, strideM);
    } else if (goal) {
      this.follow(goal, strideM, room.rules.interactor.reach_m * SHARE_OF_REACH);
    }
  }

  canWalkTo(there: Vec3): boolean {
    const { pos } = this.pose.value;
    return flatDistance(slide(pos, plus(there, pos, -1), this.walls()), there) < 0.01;
  }

  private follow(goal: Vec3, strideM: number, nearM: number) {
    const { pos } = this.pose.value;
    const [corner] = this.corners;
    const next = corner ?? goal;
    const leftM = flatDistance(pos, next);
    // A stride of no length only turns the player.
    const shortM = !corner && this.visited ? gap(this.visited, pos) - nearM : leftM;
    if (leftM > 0.01) this.stride(plus(next, pos, -1), clamp(shortM, 0, strideM));
    const stillM = flatDistance(this.pose.value.pos, next);
    if (corner && stillM <= 0.01) this.corners.shift();
    else if (leftM - stillM < strideM / 20) this.goal.value = null;
  }

  private approach(spot: Vec3, spotLook: Vec3 | undefined, strideM: number) {
    const { pos, look } = this.pose.value;
    const leftM = flatDistance(pos, spot);
    if (leftM > 0.005) {
      this.stride(plus(spot, pos, -1), Math.min(strideM, leftM), APPROACH_RADIUS_M);
    } else if (spotLook && flatDistance(look, spotLook) > 0) {
      this.report(pos, spotLook);
    }
  }

  private stride([x, , z]: Vec3, lengthM: number, radius?: number) {
    const look: Vec3 = [x / Math.hypot(x, z), 0, z / Math.hypot(x, z)];
    const by = plus([0, 0, 0], look, lengthM);
    this.report(slide(this.pose.value.pos, by, this.walls(), radius), look);
  }

  private report(pos: Vec3, look: Vec3) {
    this.pose.value = { pos, look };
    this.client.move([...pos], [...look]);
  }
}
