// Fields whose text stands for something else. Text that cannot be read is shown as an error by
// the field, leaves the value as it was, and holds up the form.
import { signal } from "@preact/signals";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { FieldProblem, type InputProps, TextInput } from "./field.tsx";
import { formatNumber } from "./format.ts";
import { parseNumber } from "./numbers.ts";

/** "-" is on its way to "-5", so a complaint waits for a pause in the typing. */
const COMPLAIN_AFTER_MS = 400;

const generation = signal(0);

/** Has every field show its value again, in place of any text that could not be read. */
export function resetTyping(): void {
  generation.value++;
}

/**
 * Ask before saving. If a field of the top dialog, or else of the page, cannot be read, this puts
 * the keyboard there and returns false. Dialog's onSubmit and useSubmission() ask by themselves.
 */
export function fieldsAreReadable(): boolean {
  const root = document.activeElement?.closest("dialog") ?? document;
  const field = root.querySelector<HTMLElement>("[data-unreadable]");
  field?.focus();
  field?.scrollIntoView({ block: "center" });
  return !field;
}

export type ParsedProps<T> = InputProps<T> & {
  read: (text: string) => T | Error;
  write: (value: T) => string;
};

export function ParsedInput<T>({ value, onChange, read, write, ...rest }: ParsedProps<T>) {
  // What was typed stays ("1.", "1,5") for as long as the value is the one that it led to.
  const [typed, setTyped] = useState<{ text: string; means: string; generation: number }>();
  const current = typed?.means === write(value) && typed.generation === generation.value;
  const text = current ? typed.text : write(value);
  const reading = current ? read(text) : value;
  const problem = reading instanceof Error ? reading.message : undefined;

  // "1221e" passes through 1221, which nobody meant. So it goes back to the value before that.
  const beforeTyping = useRef(value);
  if (!current) beforeTyping.current = value;
  useEffect(() => {
    if (!current) setTyped((latest) => (latest === typed ? undefined : latest));
  }, [current]);

  const [shown, setShown] = useState<string>();
  // Fields that share one place for errors show that of the last to be entered.
  const [entries, setEntries] = useState(0);
  const showInField = useContext(FieldProblem);
  useEffect(() => {
    if (!problem) return;
    const show = showInField ?? setShown;
    const timer = setTimeout(() => show(problem), COMPLAIN_AFTER_MS);
    return () => clearTimeout(timer);
  }, [problem, showInField, entries]);
  useEffect(() => {
    if (problem) return () => (showInField ?? setShown)(undefined);
  }, [problem, showInField]);

  return (
    <>
      <TextInput
        {...rest}
        {...(problem && { "aria-invalid": true, "data-unreadable": true })}
        value={text}
        onFocus={(event) => {
          beforeTyping.current = value;
          if (problem && showInField) setEntries(entries + 1);
          rest.onFocus?.(event);
        }}
        onChange={(text) => {
          const reading = read(text);
          const next = reading instanceof Error ? beforeTyping.current : reading;
          setTyped({ text, means: write(next), generation: generation.peek() });
          if (write(next) !== write(value)) onChange(next);
        }}
      />
      {shown && (
        <span class="field-error" role="alert">
          {shown}
        </span>
      )}
    </>
  );
}

type NumberProps = Omit<InputProps<number | undefined>, "min" | "max" | "step"> & {
  min?: number;
  max?: number;
  whole?: boolean;
  /** What the up and down arrows add. */
  step?: number;
};

/**
 * Empty is undefined. It is not type="number", which the wheel changes, which calls "1e" empty, and
 * which drops the comma of "1,5".
 */
export function NumberInput(props: NumberProps) {
  const { min = -Infinity, max = Infinity, whole, step = 1, ...rest } = props;

  function read(text: string) {
    const number = parseNumber(text);
    if (typeof number !== "number") return number;
    if (whole && !Number.isInteger(number)) return new Error("It must be a whole number.");
    if (number < min) return new Error(`It must be at least ${formatNumber(min)}.`);
    if (number > max) return new Error(`It must be at most ${formatNumber(max)}.`);
    return number;
  }

  return (
    <ParsedInput
      // A phone's keypads for numbers have no minus.
      inputMode={min < 0 ? undefined : whole ? "numeric" : "decimal"}
      {...rest}
      read={read}
      write={(number) => `${number ?? ""}`}
      onKeyDown={(event) => {
        rest.onKeyDown?.(event);
        const by = { ArrowUp: step, ArrowDown: -step }[event.key];
        if (!by || event.defaultPrevented || rest.readOnly) return;
        event.preventDefault();
        const from = rest.value ?? (Number(rest.placeholder) || 0);
        rest.onChange(Math.min(max, Math.max(min, Number((from + by).toPrecision(15)))));
      }}
    />
  );
}
