/** The playground's state: the client's mirrors as signals, and what a player can ask for. */
import type {
  Input,
  Instance,
  Item,
  LatchClient,
  MenuRow,
  ObjectHandle,
  Params,
  Row,
  ServerContainer,
  ServerDialogue,
  Target,
} from "@latch/client";
import { computed, signal } from "@preact/signals";
import { flatDistance, plus, standsInTheWay } from "../map/geometry.ts";
import { bodyOf, type Definitions, type SceneObject, sceneObjects, vec3 } from "../map/scene.ts";
import { humanize } from "../ui/index.ts";
import { Asking, type Request } from "./asking.ts";
import { Attempts } from "./attempts.ts";
import { hint, hintCue, hintEnd, hintRefusal, hintTrade } from "./hints.ts";
import { byBag } from "./holders.ts";
import { candidatesFor } from "./targets.ts";
import { Walker } from "./walker.ts";
import { wearOf } from "./wear.ts";

const TRAFFIC_KEPT = 10;

const ENDINGS = new Map([
  ["deleted", "This room was deleted."],
  ["admin", "An admin removed you from the room."],
  ["timeout", "You were away for too long."],
  ["unknown_room", "This room is gone."],
  ["room_full", "The room filled up while you were away."],
]);

/** The words of an id may name what it builds: `build_chest`, `chest_kit`. */
const namesIn = (id: string) => [
  id,
  id.replace(/^.*?_/, ""),
  id.replace(/_[^_]*$/, ""),
  ...id.split("_"),
];

export class Game {
  readonly walker: Walker;
  readonly bagOpen = signal(false);
  readonly debugging = signal(false);
  /** Why the player is out of the game, if they are. */
  readonly ending = signal("");
  readonly corrections = signal(0);
  readonly traffic = signal<string[]>([]);
  /** Whom or what the card tells of. */
  readonly studied = signal<Target>({});
  /** The object that was clicked. While it is in reach, it has the prompt in place of the focus. */
  readonly chosen = signal<string | undefined>(undefined);
  readonly asking = signal<Asking | null>(null);
  /** The server's clock, which changes once a second. */
  readonly second = signal(0);

  private readonly heard = signal(0);
  private readonly sceneChanges = signal(0);
  private readonly contentChanges = signal(0);
  private readonly solidChanges = signal(0);
  private readonly itemChanges = signal(0);
  private readonly attempts: Attempts;
  private holding: Input | undefined;

  private readonly definitions = computed<Definitions>(() => {
    this.contentChanges.value;
    const { content } = this.client;
    return {
      item: (id) => content.items.get(id),
      interactable: (id) => content.interactables.get(id),
      nameOfPlayer: (id) => (id === this.client.id ? "you" : this.nameOf(id)),
    };
  });

  readonly objects = computed<SceneObject[]>(() => {
    this.sceneChanges.value;
    return sceneObjects(this.client.room?.objects.values() ?? [], this.definitions.value);
  });

  readonly solids = computed(() => {
    this.solidChanges.value;
    return this.client.room?.solids.map(bodyOf) ?? [];
  });

  private readonly shut = computed(() => [
    ...this.solids.value,
    ...this.objects.value.filter((object) => object.passage === "shut"),
  ]);

  private readonly bags = computed(() => {
    this.itemChanges.value;
    const { inventory, container } = this.client;
    return byBag([...inventory.instances, ...(container?.instances ?? [])]);
  });

  constructor(readonly client: LatchClient) {
    this.walker = new Walker(client, () => this.walls());
    this.attempts = new Attempts(client);
    const windows = ["container", "dialogue", "menu", "trade"] as const;
    for (const name of ["message", "status", "phase", "rows", ...windows] as const)
      client.on(name, () => this.heard.value++);
    for (const name of ["room", "object", "objectRemoved"] as const)
      client.on(name, () => this.sceneChanges.value++);
    client.on("content", () => this.contentChanges.value++);
    for (const name of ["room", "solids"] as const)
      client.on(name, () => this.solidChanges.value++);
    for (const name of ["inventory", "container"] as const)
      client.on(name, () => this.itemChanges.value++);

    client.on("cue", hintCue);
    client.on("tradeEnded", hintTrade);
    client.on("refused", (error) => hintRefusal(error, this.attempts.behind(error)));
    client.on("rules", () => this.adaptRules());
    client.on("correction", () => this.adaptRules());
    client.on("phase", hintEnd);
    client.on("message", (message) => {
      if (message.type === "correction") this.corrections.value++;
      if (message.type === "poses") return;
      const fields = JSON.stringify({ ...message, type: undefined, room: undefined });
      this.traffic.value = [...this.traffic.value, `${message.type} ${fields}`].slice(
        -TRAFFIC_KEPT,
      );
    });
    client.on("left", (cause) => {
      this.stopAsking();
      if (cause !== "travel")
        this.ending.value ||= ENDINGS.get(cause) ?? "You are out of the room.";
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

  /** What the prompt and its keys are about. */
  get prompted(): ObjectHandle | null {
    const { use, handles, focus } = this.live;
    const chosen = handles.get(this.chosen.value ?? "");
    return (use && this.client.handleFor(use.object)) ?? (chosen?.visible ? chosen : focus);
  }

  /** The open container, if it has slots that things can be put in. */
  get shelved(): ServerContainer | null {
    const { container } = this.live;
    const listed = container?.place === "mail" || (container?.store && container.slots === 0);
    return listed ? null : container;
  }

  /** Only the id is known of one who is not in the room. */
  nameOf(player: string): string {
    return this.client.room?.players.get(player)?.name ?? player;
  }

  nameOfOpen({ place, player, store, slots, object }: ServerContainer): string {
    if (place === "mail") return "Your mail";
    if (player) return `Carried by ${this.nameOf(player)}`;
    const opener = store && slots === 0 ? undefined : this.client.room?.objects.get(object);
    return opener?.name ?? humanize(store ?? place);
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
    const handle = this.prompted;
    const row = handle?.row(input);
    if (handle && row) this.pressRow(handle, row);
    else if (handle?.hasMenu && input === "interact") void handle.openMenu();
  }

  pressRow(handle: ObjectHandle, row: Row): void {
    if (this.client.use?.phase === "open") return;
    this.walker.goal.value = null;
    this.attempts.pressed(handle, row);
    const send = (params?: Params) => handle.pressRow(row, { params });
    const asks = row.ask && row.usable;
    if (row.hold && !asks) this.holding = row.input;
    if (asks) this.askFor(row, send);
    else void send();
  }

  /** A click is enough for a hold here, since nothing sends `release`. */
  pressMenuRow(row: MenuRow, answered?: Params): void {
    this.attempts.forget();
    const send = (params?: Params) => this.client.pressMenuRow(row, { params });
    if (row.ask && !answered) this.askFor(row, send);
    else void send(answered);
  }

  choose({ id, text, ask }: ServerDialogue["choices"][number]): void {
    const send = (params?: Params) => this.client.choose(id, { params });
    if (ask) this.ask({ title: text, verb: "Answer", ask, builds: namesIn(id), send });
    else void send();
  }

  /** Walks up to an object, and gives it the prompt. */
  visit(id: string): void {
    const object = this.client.room?.objects.get(id);
    if (!object) return;
    const { use, trade } = this.client;
    if (use?.phase === "open" && use.object !== id && !trade) void this.client.closeOnly("use");
    this.chosen.value = id;
    this.walker.walkTo(vec3(object.pos), bodyOf(object));
  }

  /** Turns to an object, and gives it the prompt. */
  face(id: string): void {
    const object = this.client.room?.objects.get(id);
    if (!object) {
      hint({ text: "What you selected is gone from this room, until it is reset.", tone: "info" });
      return;
    }
    this.chosen.value = id;
    this.walker.turn(plus(vec3(object.pos), this.walker.pose.value.pos, -1));
  }

  /** An object's menu, or with none the player's own. */
  toggleMenu(object?: string): void {
    const { menu } = this.client;
    this.stopAsking();
    if (menu && menu.object === object) void this.client.closeOnly("menu");
    else void this.client.openMenu(object);
  }

  stopAsking(): void {
    this.asking.value = null;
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
    if (!instance) {
      hint({ text: "Take something in hand first, from the quick slots.", tone: "info" });
      return;
    }
    const { id, name = instance.item, use, props } = this.itemOf(instance) ?? {};
    const { ask, target: aim } = use ?? {};
    const candidates = aim && candidatesFor(this.client, aim);
    const send = (params?: Params, target?: Target) =>
      this.client.useItem(instance.id, { params, target: aim ? target : this.target() });
    const builds = [props?.ghost, ...namesIn(id ?? "")];
    if (ask || candidates) this.ask({ title: name, verb: "Use", ask, candidates, builds, send });
    else void send();
  }

  toggleBag(): void {
    if (this.shelved) void this.client.closeOnly("use");
    this.bagOpen.value = !this.shelved && !this.bagOpen.value;
  }

  /** A hold says which causes end it, so both that are the player's own are tried. */
  stopHold(): void {
    void this.client.cancel("ability");
    void this.client.release();
  }

  /** Backs out of whatever is going on. */
  close(): void {
    const { use, menu, trade } = this.client;
    if (this.asking.value) {
      this.stopAsking();
      return;
    }
    this.bagOpen.value = false;
    this.studied.value = {};
    if (use && use.phase !== "open") this.stopHold();
    else if (use || menu || trade) void this.client.close();
  }

  private askFor({ option, name, verb, ask, icon }: Row | MenuRow, send: Request["send"]) {
    this.ask({ title: name, verb, ask, builds: [icon, ...namesIn(option)], send });
  }

  private ask(request: Request) {
    const asking: Asking = new Asking(
      request,
      () => this.asking.value === asking && this.stopAsking(),
    );
    this.asking.value = asking;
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
    return this.shut.value.filter((body) => standsInTheWay(body, feetY, eyeHeightM));
  }

  /** Seen from above there is no crosshair, and prompts should keep up by themselves. */
  private adaptRules() {
    const { detection, tracking } = this.client.room?.rules.interactor ?? {};
    if (detection === "aim") void this.client.configure({ detection: "focused" });
    if (tracking === "on_demand") void this.client.configure({ tracking: "continuous" });
  }
}
