/** A request that waits for the player's answers. */
import type { Ask, Content, Params, Question, Target } from "@latch/client";
import { signal } from "@preact/signals";
import type { Vec3 } from "../map/geometry.ts";
import { bodyOf, type SceneObject } from "../map/scene.ts";

const TURN_DEG = 45;

export interface Candidate {
  name: string;
  target: Target | undefined;
}

export interface Request {
  title: string;
  verb: string;
  ask?: Ask;
  /** Whom or what an item may be used on. */
  candidates?: Candidate[];
  /** Names that may say what is built at an asked position, the likeliest first. */
  builds?: unknown[];
  send(params: Params | undefined, target: Target | undefined): Promise<unknown>;
}

type Answer = number | string | Vec3 | undefined;

function isAnswered({ type, min = 0, max = Infinity }: Question, answer: Answer): boolean {
  if (answer === undefined) return false;
  if (type !== "count" && type !== "text") return true;
  const size = typeof answer === "number" ? answer : [...answer].length;
  return Number.isInteger(size) && size >= min && size <= max;
}

const firstAnswer = ({ type, min }: Question) =>
  type === "count" ? (min ?? 1) : type === "text" ? "" : undefined;

export class Asking {
  readonly questions: [name: string, question: Question][];
  readonly answers;
  readonly candidate;
  readonly yawDeg = signal(0);
  /** Where on the floor the pointer is. */
  readonly pointer = signal<Vec3 | undefined>(undefined);

  #sending = false;

  constructor(
    readonly request: Request,
    private readonly done: () => void,
  ) {
    this.questions = Object.entries(request.ask ?? {});
    this.answers = signal(
      new Map<string, Answer>(this.questions.map(([name, each]) => [name, firstAnswer(each)])),
    );
    this.candidate = signal(request.candidates?.[0]);
  }

  get complete(): boolean {
    return this.questions.every(([name, each]) => isAnswered(each, this.answers.value.get(name)));
  }

  /** The position that a click on the floor answers: the first that lacks one, or else the last. */
  get placing(): [name: string, question: Question] | undefined {
    const all = this.questions.filter(([, { type }]) => type === "pos");
    return all.find(([name]) => !this.answers.value.get(name)) ?? all.at(-1);
  }

  answer(name: string, answer: Answer): void {
    this.answers.value = new Map(this.answers.value).set(name, answer);
  }

  turn(): void {
    this.yawDeg.value = (this.yawDeg.value + TURN_DEG) % 360;
  }

  /** What would stand there, as far as the names tell. */
  ghost({ interactables }: Content, pos: Vec3): SceneObject {
    const [kind] = (this.request.builds ?? []).flatMap((id) => interactables.get(`${id}`) ?? []);
    return {
      ...bodyOf({ pos, yaw_deg: this.yawDeg.value, shape: kind?.shape }),
      id: "",
      name: "",
      state: null,
      enabled: true,
      picture: kind ?? { id: "marker" },
    };
  }

  /** A refusal leaves it open, so that the player can mend their answers. */
  async submit(): Promise<void> {
    if (!this.complete || this.#sending) return;
    const params = this.questions.map(([name, { type }]) => {
      const answer = this.answers.value.get(name);
      return [name, type === "pos" ? { pos: answer, yaw_deg: this.yawDeg.value } : answer];
    });
    this.#sending = true;
    await this.request
      .send(params.length ? Object.fromEntries(params) : undefined, this.candidate.value?.target)
      .then(this.done, () => {});
    this.#sending = false;
  }
}
