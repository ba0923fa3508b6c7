/** What the menu, the trade, the mail and the questions are made of. */
import type { Instance } from "@latch/client";
import { Minus, Plus, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { clamp } from "../map/geometry.ts";
import { Glyph, type Pictured, standIn } from "../map/glyph.tsx";
import { IconButton, parseNumber } from "../ui/index.ts";
import type { Game } from "./game.ts";
import { nameStack, Slot } from "./slot.tsx";

interface WindowProps {
  label: string;
  title: string;
  mark?: ComponentChildren;
  closeLabel: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Window({ label, title, mark, closeLabel, onClose, children }: WindowProps) {
  return (
    <section class="play-window play-panel" aria-label={label}>
      <header class="row">
        {mark}
        <h2 class="grow truncate">{title}</h2>
        <IconButton small icon={X} label={closeLabel} onClick={onClose} />
      </header>
      {children}
    </section>
  );
}

/** A picture on a tile of its own colour. */
export function Tile({ of }: { of: Pictured }) {
  return (
    <span class="play-tile" style={{ "--hue": `${standIn(of).hue}` }}>
      <Glyph of={of} size={20} />
    </span>
  );
}

interface StepperProps {
  label: string;
  value: number;
  min: number;
  max?: number;
  onChange(value: number): void;
}

function readCount(text: string): number | undefined | Error {
  // A count has no decimals, so 1,000 and 1.000 can only be a thousand.
  if (/^\s*[1-9]\d{0,2}[.,]\d{3}\s*$/.test(text)) return Number(text.replace(/\D/g, ""));
  const number = parseNumber(text);
  const isFraction = typeof number === "number" && !Number.isInteger(number);
  return isFraction ? new Error("It must be a whole number.") : number;
}

/** A whole number, by mouse or by keyboard. Shift-click steps by ten. */
export function Stepper({ label, value, min, max = Infinity, onChange }: StepperProps) {
  // What is half typed may be out of range for now.
  const [typed, setTyped] = useState<string>();
  const beforeTyping = useRef(value);
  if (typed === undefined) beforeTyping.current = value;
  const set = (next: number) => {
    const within = clamp(next, min, max);
    if (within !== value) onChange(within);
  };
  // "12o" passes through 12, which nobody meant. So it goes back to the value before that.
  function type(input: HTMLInputElement) {
    const count = readCount(input.value);
    setTyped(input.value);
    set(count instanceof Error ? beforeTyping.current : (count ?? min));
    input.setCustomValidity(count instanceof Error ? count.message : "");
    input.reportValidity();
  }
  const step = (by: number, Icon: typeof Plus, word: string) => (
    <button
      type="button"
      aria-label={`${label}: ${word}`}
      disabled={by < 0 ? value <= min : value >= max}
      onClick={({ shiftKey }) => set(value + by * (shiftKey ? 10 : 1))}
    >
      <Icon size={13} aria-hidden />
    </button>
  );
  return (
    <span class="play-stepper" style={{ "--digits": `${`${typed ?? value}`.length}` }}>
      {step(-1, Minus, "fewer")}
      <input
        inputMode="numeric"
        aria-label={label}
        value={typed ?? value}
        onInput={({ currentTarget }) => type(currentTarget)}
        onBlur={({ currentTarget }) => {
          setTyped(undefined);
          currentTarget.setCustomValidity("");
        }}
      />
      {step(1, Plus, "more")}
    </span>
  );
}

interface PickerProps {
  game: Game;
  instances: readonly Instance[];
  picked?: unknown;
  empty: string;
  onPick(instance: Instance): void;
}

export function StackPicker({ game, instances, picked, empty, onPick }: PickerProps) {
  if (instances.length === 0) return <p class="muted small">{empty}</p>;
  return (
    <div class="slots">
      {instances.map((instance) => (
        <Slot
          key={instance.id}
          game={game}
          instance={instance}
          pressed={instance.id === picked}
          onClick={() => onPick(instance)}
        />
      ))}
    </div>
  );
}

interface LineProps {
  game: Game;
  instance: Instance;
  /** How deep in bags it is. */
  depth?: number;
  note?: string;
  children?: ComponentChildren;
}

/** One stack in a list, with all that is shown of it. */
export function StackLine({ game, instance, depth = 0, note, children }: LineProps) {
  const item = game.itemOf(instance);
  const { bars, facts } = game.wearOf(instance);
  const state = [...bars.filter(({ kind }) => kind !== "charges"), ...facts];
  const notes = [note, ...state.map(({ label, text }) => `${label} ${text}`)].filter(Boolean);
  return (
    <li class="play-line" style={{ "--depth": `${depth}` }}>
      <Tile of={item ?? { id: instance.item }} />
      <div class="grow">
        <b>{nameStack(instance, item)}</b>
        {notes.length > 0 && <p class="muted small">{notes.join(" · ")}</p>}
      </div>
      {children}
    </li>
  );
}
