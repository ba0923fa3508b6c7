/** The playground's state: the client's mirrors as signals, and what a player can ask for. */
import type { Input, Instance, Item, LatchClient, ObjectHandle, Row, Target } from "@latch/client";
import { computed, signal } from "@preact/signals";
import { flatDistance, standsInTheWay } from "../map/geometry.ts";
import { bodyOf, type SceneObject, sceneObjects, vec3 } from "../map/scene.ts";
import { hint, hintCue, hintEnd, hintFailure } from "./hints.ts";
import { byBag } from "./holders.ts";
import { Walker } from "./walker.ts";
import { wearOf } from "./wear.ts";

const TRAFFIC_KEPT = 10;

export class Game {
  readonly walker: Walker;
  readonly bagOpen = signal(false);
  readonly debugging = signal(false);
  /** Why the player is out of the game, if they are. */
  readonly ending = signal("");
  /** The options that this player has seen through. */
  readonly done = signal<ReadonlySet<string>>(new Set());
  readonly corrections = signal(0);
  readonly traffic = signal<string[]>([]);
  /** Whom or what the card tells of. */
  readonly studied = signal<Target>({});
  /** The server's clock, which changes once a second. */
  readonly second = signal(0);

  private readonly heard = signal(0);
  private readonly sceneChanges = signal(0);
  private readonly solidChanges = signal(0);
  private readonly itemChanges = signal(0);
  private holding: Input | undefined;

  readonly objects = computed<SceneObject[]>(() => {
    this.sceneChanges.value;
    const { room, content } = this.client;
    const definitions = {
      item: (id: string) => content.items.get(id),
      interactable: (id: string) => content.interactables.get(id),
    };
    return sceneObjects(room?.objects.values() ?? [], definitions);
  });

  readonly solids = computed(() => {
    this.solidChanges.value;
    return this.client.room?.solids.map(bodyOf) ?? [];
  });

  private readonly bags = computed(() => {
    this.itemChanges.value;
    const { inventory, container } = this.client;
    return byBag([...inventory.instances, ...(container?.instances ?? [])]);
  });

  constructor(readonly client: LatchClient) {
    this.walker = new Walker(client, () => this.walls());
    for (const name of ["message", "status", "phase", "rows", "container", "dialogue"] as const)
      client.on(name, () => this.heard.value++);
    for (const name of ["room", "object", "objectRemoved", "content"] as const)
      client.on(name, () => this.sceneChanges.value++);
    for (const name of ["room", "solids"] as const)
      client.on(name, () => this.solidChanges.value++);
    for (const name of ["inventory", "container"] as const)
      client.on(name, () => this.itemChanges.value++);

    client.on("cue", hintCue);
    client.on("refused", hintFailure);
    client.on("rules", () => this.adaptRules());
    client.on("correction", () => this.adaptRules());
    client.on("phase", (use) => {
      if (use.committed) this.done.value = new Set(this.done.value).add(use.option);
      hintEnd(use);
    });
    client.on("message", (message) => {
      if (message.type === "correction") this.corrections.value++;
      if (message.type === "poses") return;
      const fields = JSON.stringify({ ...message, type: undefined, room: undefined });
      this.traffic.value = [...this.traffic.value, `${message.type} ${fields}`].slice(
        -TRAFFIC_KEPT,
      );
    });
    client.on("left", (cause) => {
      if (cause === "deleted") this.ending.value = "This room was deleted.";
      else if (cause !== "travel") this.ending.value ||= `You left the room (${cause}).`;
    });
    client.on("status", (status, error) => {
      if (status === "closed") this.ending.value = error?.message ?? "The connection was closed.";
    });
    this.adaptRules();
  }

  /** The client, for a component that is to be drawn again whenever it hears something. */
  get live(): LatchClient {
    this.heard.value;
    return this.client;
  }

  itemOf({ item }: Instance): Item | undefined {
    return this.client.content.items.get(item);
  }

  /** What is directly inside a bag that is carried or in the open container. */
  inside(bag: Instance): readonly Instance[] {
    return this.bags.value.get(bag.id) ?? [];
  }

  /** One whose slots an edit removed is a bag until it has been emptied. */
  isBag(instance: Instance): boolean {
    return Boolean(this.itemOf(instance)?.slots) || this.inside(instance).length > 0;
  }

  wearOf(instance: Instance) {
    return wearOf(instance, this.itemOf(instance), () => {
      this.second.value;
      return this.client.serverNowMs;
    });
  }

  press(input: Input): void {
    const { focus } = this.client;
    const row = focus?.row(input);
    if (focus && row) this.pressRow(focus, row);
  }

  pressRow(handle: ObjectHandle, row: Row): void {
    if (this.client.use?.phase === "open") return;
    this.walker.goal.value = null;
    if (row.hold) this.holding = row.input;
    void handle.pressRow(row);
  }

  /** Goes through the other players, and after the last looks at nobody. */
  studyNextPlayer(): void {
    const { room, id } = this.client;
    const others = [...(room?.players.keys() ?? [])].filter((player) => player !== id);
    this.studied.value = { player: others[others.indexOf(this.studied.value.player ?? "") + 1] };
  }

  release(input = this.holding): void {
    if (!input || input !== this.holding) return;
    this.holding = undefined;
    void this.client.release();
  }

  /** Takes a quick slot in hand, or puts it away if it already is. */
  toggleSlot(slot: number): void {
    void this.client.select(this.client.inventory.selected === slot ? null : slot);
  }

  useItem(instance = this.client.held): void {
    if (instance) void this.client.useItem(instance.id, { target: this.target() });
    else hint({ text: "Take something in hand first, with the number keys.", tone: "info" });
  }

  toggleBag(): void {
    if (this.client.container) this.close();
    else this.bagOpen.value = !this.bagOpen.value;
  }

  /** Backs out of whatever is going on. */
  close(): void {
    const { use } = this.client;
    this.bagOpen.value = false;
    this.studied.value = {};
    if (use) void (use.phase === "open" ? this.client.close() : this.client.cancel("ability"));
  }

  /** Another player within reach and not behind a wall, or else the object in focus. */
  private target(): Target | undefined {
    const { room, focus, id } = this.client;
    const { pos } = this.walker.pose.value;
    const reachM = room?.rules.interactor.reach_m ?? 0;
    const other = [...(room?.players.values() ?? [])].find(({ player, pos: theirs }) => {
      const there = vec3(theirs);
      return player !== id && flatDistance(pos, there) <= reachM && this.walker.canWalkTo(there);
    });
    return other ? { player: other.player } : focus ? { object: focus.id } : undefined;
  }

  private walls() {
    const eyeHeightM = this.client.room?.rules.interactor.eye_height_m ?? 0;
    const feetY = this.walker.pose.value.pos[1];
    const shut = this.objects.value.filter((object) => object.passage === "shut");
    return [...this.solids.value, ...shut].filter((body) =>
      standsInTheWay(body, feetY, eyeHeightM),
    );
  }

  /** Seen from above there is no crosshair, and prompts should keep up by themselves. */
  private adaptRules() {
    const { detection, tracking } = this.client.room?.rules.interactor ?? {};
    if (detection === "aim") void this.client.configure({ detection: "focused" });
    if (tracking === "on_demand") void this.client.configure({ tracking: "continuous" });
  }
}
