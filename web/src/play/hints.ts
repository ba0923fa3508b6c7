import type { LatchError, ServerCue, ServerTrade, Use } from "@latch/client";
import { signal } from "@preact/signals";
import { humanize } from "../ui/index.ts";
import { type Attempt, inPlayersWords } from "./refusals.ts";
import { byTouch } from "./touch.ts";

export interface Hint {
  text: string;
  tone: "info" | "warning" | "success";
  /** The protocol's own words for it, which are shown with the debug overlay. */
  code?: string;
}

const SHOWN_MAX = 3;
const SHOWN_MS = 4500;

export const hints = signal<Hint[]>([]);

export function hint(next: Hint, shownMs = SHOWN_MS): void {
  hints.value = [...hints.value.filter(({ text }) => text !== next.text), next].slice(-SHOWN_MAX);
  setTimeout(() => {
    hints.value = hints.value.filter((shown) => shown !== next);
  }, shownMs);
}

export function hintRefusal(error: LatchError, attempt: Attempt): void {
  const code = `${error.reasonTag ?? error.reason}: ${error.message}`;
  hint({ text: inPlayersWords(error, attempt), tone: "warning", code });
}

export function hintCue({ name, data }: ServerCue): void {
  const text = (data as { text?: unknown } | null | undefined)?.text;
  if (typeof text === "string") hint({ text, tone: "info" });
  else hint({ text: humanize(name), tone: "info", code: "cue" });
}

export function hintTrade({ outcome, cause }: ServerTrade): void {
  if (outcome === "completed") hint({ text: "The trade is done.", tone: "success" });
  else if (outcome) hint({ text: "The trade is off. Nothing moved.", tone: "info", code: cause });
  else hint({ text: "The trade was cut short. Check your inventory.", tone: "warning" });
}

const CAUSES = new Map([
  ["move", "Stand still while you do that."],
  ["damage", "You were hurt, and stopped."],
  ["admin", "An admin stopped that."],
  ["stalled", "You could not get to the spot."],
  ["source_empty", "There is none left."],
]);

export function hintEnd({ outcome, cause = "", details }: Use): void {
  // Letting go is how a channel is meant to end.
  if (outcome !== "cancelled" || (details.channel && cause === "release")) return;
  const text =
    cause === "release"
      ? `Keep ${byTouch.value ? "your finger on it" : "the key held"} until the ring is full.`
      : (CAUSES.get(cause) ?? "That was interrupted.");
  hint({ text, tone: "warning", code: cause });
}
