/**
 * Refusals in a player's words. The server's own message is written for developers, and names ids
 * and conditions, so a game words its own from the `reason` and `detail`.
 */
import type { LatchError } from "@latch/client";
import { humanize, plural } from "../ui/index.ts";

/** What the game knows of the press that was refused, if it was one. */
export interface Attempt {
  /** The name of the object. */
  name?: string;
  /** The words on its greyed row, such as "Locked". */
  verb?: string;
  /** Another player who has just used it. */
  rival?: string;
  /** Whether it has left the room in somebody's hands. */
  taken?: boolean;
  /** The player's own. */
  tags: readonly string[];
}

/** "Tool.Pry" as "pry tool". */
const tagInWords = (tag: string) => humanize(tag.split(".").reverse().join("_")).toLowerCase();

/** `Out.Of.Stock` and `OutOfStock` are "Out of stock". */
export const reasonTagInWords = (tag: string) =>
  humanize(
    tag
      .replace(/([a-z])([A-Z])/g, "$1.$2")
      .replaceAll(".", " ")
      .toLowerCase(),
  );

/** For a greyed row, where the protocol's own words would mean nothing to a player. */
export const GREYED: Partial<Record<string, string>> = {
  condition_failed: "Not now",
  missing_tag: "Not now",
  blocked_tag: "Not now",
  cooldown: "Not ready",
  content_error: "Out of order",
};

function aboutTag(tag: string, { tags }: Attempt): string {
  return tags.includes(tag)
    ? `Your ${tagInWords(tag)} prevents that.`
    : `You need: ${tagInWords(tag)}. If you carry such a thing, take it in hand.`;
}

function aboutCondition({ detail, reasonTag }: LatchError, attempt: Attempt): string {
  const { tag, value, limit, condition } = detail;
  const heading = attempt.verb ?? (reasonTag && reasonTagInWords(reasonTag));
  let advice = heading ? "" : "You cannot do that now.";
  if (typeof tag === "string" && condition === "has_tag") advice = aboutTag(tag, attempt);
  else if (condition === "has_item" && Number(value ?? 0) < Number(limit ?? 1))
    advice = "You lack an item that this needs.";
  return `${heading ? `${heading}. ` : ""}${advice}`.trim();
}

type Wording = (error: LatchError, attempt: Attempt) => string;

const WORDINGS: Partial<Record<LatchError["reason"], Wording | string>> = {
  no_object({ request }, { name, rival, taken }) {
    if (!name) return request === "use_item" ? "Stand by something to use it on." : "That is gone.";
    if (taken) return `${rival ?? "Somebody else"} took ${name} first.`;
    return rival ? `${rival} got to ${name} first.` : `${name} is gone.`;
  },
  no_option: (_, { name, rival }) =>
    rival ? `${rival} got to ${name} first.` : "That cannot be done now.",
  no_instance: "That is no longer there. Somebody may have taken it.",
  disabled: (_, { name = "That" }) => `${name} cannot be used now.`,
  out_of_reach: "That is too far away. Walk closer.",
  not_facing: "Turn to face it.",
  no_sight: "Something is in the way. Find a spot where you can see it.",
  wrong_side: ({ detail }) => `Go round to the ${detail.needed ?? "other side"}.`,
  missing_tag: ({ detail }, attempt) => aboutTag(`${detail.tag}`, attempt),
  blocked_tag: ({ detail, message }, attempt) =>
    detail.tag ? aboutTag(`${detail.tag}`, attempt) : message,
  condition_failed: aboutCondition,
  cooldown: ({ detail }) =>
    `Not ready yet. Wait ${plural(Math.ceil(Number(detail.remaining_ms ?? 1) / 1000), "second")}.`,
  wrong_section: "That does not go there. Try another kind of slot.",
  too_deep: "That bag cannot go in there.",
  too_fast: "You moved too fast, and were put back.",
  stale: "The offer has just changed. Look at it again.",
  rate_limited: "That was too quick. Wait a moment.",
  room_full: "That level is full. Try again later.",
  content_error: "This level has a fault. Its designer can see it under Activity.",
};

/** The reasons that have no wording here come with a message that a player can read. */
export function inPlayersWords(error: LatchError, attempt: Attempt): string {
  const wording = WORDINGS[error.reason] ?? error.message;
  return typeof wording === "string" ? wording : wording(error, attempt);
}
