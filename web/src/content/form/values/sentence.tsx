// A value as a sentence with blanks: "[a random number] from [1] to [5], times [2]".
import { SquareFunction, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, IconButton, NumberInput, TextInput } from "../../../ui/index.ts";
import { isFields, type Path, setAt } from "../../model/json.ts";
import { childSchema, type Schema, schemaNamed } from "../../model/schema.ts";
import type { Fields } from "../../model/types.ts";
import { askedFor } from "../choices.ts";
import { type Scope, useScope } from "../context.ts";
import { NumberOrParam } from "../geometry.tsx";
import { AnyInput } from "../scalar.tsx";
import { CLOCKS, IDS, KINDS, type Kind, kindOf } from "./phrases.ts";
import { Choice, Name, type PartProps, Stacks, Variable } from "./words.tsx";

export interface OperandProps {
  schema: Schema;
  path: Path;
  label: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** Prompts ask these, and a prompt may not depend on a draw. */
const ASKED_BY_PROMPTS: unknown[] = ["visible", "usable", "variants", "can_put", "can_take"];
const STEPS = { times: 2, plus: 1 };

/** Changing a value's kind may replace its controls, and the keyboard must not lose its place. */
function keepFocus(label: string): void {
  const within = document.activeElement?.closest(".field, .group")?.parentElement;
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body) return;
    const selector = `[aria-label="${CSS.escape(`${label}: kind`)}"]`;
    within?.querySelector<HTMLElement>(selector)?.focus();
  });
}

const takesNumbers = (schema: Schema) => schema.type !== "string" || schema.takesNumber === true;

/** The types of question whose answer may stand here. */
function questionsFor(schema: Schema): string[] {
  if (!takesNumbers(schema)) return ["instance"];
  return schema.takesText || schema.takesNumber ? ["text", "count"] : ["count"];
}

/** What may stand here, as the words for each: plain kinds, then computed ones, then params. */
function kindsFor({ schema, path }: OperandProps, scope: Scope): Record<string, string> {
  const { params = [], ask } = scope;
  const isNumber = takesNumbers(schema);
  const isText = schema.type === "string" || schema.takesText;
  const asksNothing = ask !== undefined && Object.keys(ask).length === 0;
  const suits = (kind: string) =>
    kind === "param"
      ? !asksNothing
      : kind === "var" ||
        ((kind === "id" ? isText : isNumber) &&
          (kind !== "random" || !path.some((key) => ASKED_BY_PROMPTS.includes(key))));
  return {
    ...(isNumber && { number: "a number" }),
    ...(isText && { text: "a text" }),
    ...Object.fromEntries(
      schema.takesValue ? Object.entries(KINDS).filter(([kind]) => suits(kind)) : [],
    ),
    ...Object.fromEntries(schema.takesParam ? params.map((name) => [`$${name}`, `$${name}`]) : []),
  };
}

/** Where a variable is likeliest to be. */
export function startOfVariable(scope: Scope, path: Path): Fields {
  const atHand = scope.item || path.some((key) => key === "where" || key === "sections");
  if (atHand) return { var: "", scope: "item" };
  return scope.interactable ? { var: "" } : { var: "", scope: "player" };
}

/** What a value becomes when its kind is changed. It keeps what it can. */
function changedTo(kind: string, { schema, path, value }: OperandProps, scope: Scope): unknown {
  if (kind.startsWith("$")) return kind;
  const isTyped = typeof value === "number" || (typeof value === "string" && value[0] !== "$");
  if (kind === "text") return isTyped && value !== 0 ? `${value}` : "";
  if (kind === "number")
    return (
      (isTyped && Number(value)) || (schema.takesNumber ? 1 : schema.takesText ? 0 : undefined)
    );
  const { times, plus, count, worth } = isFields(value) ? value : ({} as Fields);
  const least = typeof value === "number" && value > 0 ? Math.floor(value) : 1;
  const starts: Record<Kind, Fields> = {
    random: { random: [least, least + 4] },
    var: startOfVariable(scope, path),
    attribute: { attribute: "" },
    count: { count: count ?? worth ?? {} },
    worth: { worth: worth ?? count ?? {} },
    clock: { clock: "ms" },
    id: { id: takesNumbers(schema) ? "player" : "instance" },
    param: { param: askedFor(scope, questionsFor(schema))[0]?.id ?? "" },
  };
  if (kind === "id") return starts.id;
  return setAt(setAt(starts[kind as Kind], ["times"], times), ["plus"], plus);
}

function useKinds(props: OperandProps): [Record<string, string>, (kind: string) => void] {
  const scope = useScope();
  function pick(kind: string) {
    keepFocus(props.label);
    props.onChange(changedTo(kind, props, scope));
  }
  return [kindsFor(props, scope), pick];
}

/** A number, text or param as it is typed, and beside it the way to make it something else. */
export function Plain({ labelled, ...props }: OperandProps & { labelled?: boolean }) {
  const { schema, label, value, onChange } = props;
  const [kinds, pick] = useKinds(props);
  const common = { "aria-label": labelled ? undefined : label };
  const isText =
    schema.type === "string"
      ? typeof value !== "number"
      : schema.takesText && typeof value === "string";
  const isParam = typeof value === "string" && value.startsWith("$") && value in kinds;
  const kind = isParam ? value : isText ? "text" : "number";
  return (
    <span class="or-param">
      {isText ? (
        <TextInput
          {...common}
          value={`${value ?? ""}`}
          placeholder={schema.takesText ? "An empty text" : undefined}
          onChange={(text) => onChange(schema.takesText ? text : text || undefined)}
        />
      ) : typeof value === "string" ? (
        <AnyInput {...common} value={value} onChange={onChange} />
      ) : (
        <NumberInput
          {...common}
          value={value as number | undefined}
          placeholder={schema.default?.toString()}
          onChange={onChange}
        />
      )}
      {schema.takesValue ? (
        <span class="kind-picker" title="Work it out in play">
          <SquareFunction size={16} aria-hidden />
          <Choice label={`${label}: kind`} words={kinds} value={kind} onChange={pick} />
        </span>
      ) : (
        <Choice label={`${label}: kind`} words={kinds} value={kind} onChange={pick} />
      )}
    </span>
  );
}

/** Whatever stands in a blank that may hold a value of its own. */
export function Operand(props: OperandProps) {
  const { value } = props;
  if (!isFields(value)) return <Plain {...props} />;
  return (
    <span class="sentence inner">
      <Sentence {...props} value={value} />
    </span>
  );
}

export function Sentence(props: OperandProps & { value: Fields }) {
  const { path, label, value, onChange } = props;
  const [kinds, pick] = useKinds(props);
  const kind = kindOf(value);
  const part = { schema: schemaNamed("value"), path, label, value, onChange };
  const isNumber = kind !== "id" && takesNumbers(props.schema);
  const isPlayers = kind === "attribute" || value.scope === "player" || value.scope === "item";
  return (
    <>
      <Choice
        label={`${label}: kind`}
        // One that may not stand here is still shown, for the save to say why.
        words={{ ...kinds, ...(kind && { [kind]: KINDS[kind] }) }}
        value={kind}
        onChange={pick}
      />
      {kind && <Blanks {...part} kind={kind} />}
      {(isPlayers || "who" in value) && <ForTarget {...part} />}
      {(["times", "plus"] as const).map(
        (step) => (isNumber || step in value) && <Step key={step} {...part} step={step} />,
      )}
    </>
  );
}

function Blanks({ kind, ...part }: PartProps & { kind: Kind }) {
  const { path, label, value, onChange } = part;
  const own = value[kind];
  const set = (changed: unknown) => onChange({ ...value, [kind]: changed });
  switch (kind) {
    case "random": {
      const [from, to] = [own].flat();
      return (
        <>
          from{" "}
          <NumberOrParam label={`${label}: from`} value={from} onChange={(end) => set([end, to])} />
          to{" "}
          <NumberOrParam label={`${label}: to`} value={to} onChange={(end) => set([from, end])} />
        </>
      );
    }
    case "var":
      return <Variable {...part} />;
    case "attribute":
      return <Name {...part} of="attribute" />;
    case "count":
    case "worth":
      return (
        <Stacks
          label={label}
          path={[...path, kind]}
          value={isFields(own) ? own : {}}
          onChange={set}
        />
      );
    case "clock":
      return (
        <>
          <Choice label={`${label}: unit`} words={CLOCKS} value={own} onChange={set} /> since 1970
        </>
      );
    case "id":
      return <Choice label={`${label}: whose`} words={IDS} value={own} onChange={set} />;
    case "param":
      return <Name {...part} of="param" />;
  }
}

/** Makes what would be the player's their target's. */
function ForTarget({ label, value, onChange }: PartProps) {
  const set = (who?: string) => onChange(setAt(value, ["who"], who));
  if (value.who !== "target")
    return (
      <Button
        small
        kind="quiet"
        aria-label={`${label}: for the target`}
        onClick={() => set("target")}
      >
        for the target…
      </Button>
    );
  return (
    <span class="sentence-step">
      for the target
      <IconButton small icon={X} label={`${label}: not for the target`} onClick={() => set()} />
    </span>
  );
}

function Step({ step, ...part }: PartProps & { step: keyof typeof STEPS }) {
  const { schema, path, label, value, onChange } = part;
  // It stays in the sentence while its number is being retyped.
  const [emptied, setEmptied] = useState(false);
  function set(operand: unknown, stays = true) {
    setEmptied(stays && operand === undefined);
    onChange(setAt(value, [step], operand));
  }
  if (value[step] === undefined && !emptied)
    return (
      <Button
        small
        kind="quiet"
        aria-label={`${label}: add ${step}`}
        onClick={() => set(STEPS[step])}
      >
        {step}…
      </Button>
    );
  return (
    <span class="sentence-step">
      {step}
      <Operand
        schema={childSchema(schema, value, step)}
        path={[...path, step]}
        label={`${label}: ${step}`}
        value={value[step]}
        onChange={set}
      />
      <IconButton
        small
        icon={X}
        label={`${label}: remove ${step}`}
        onClick={() => set(undefined, false)}
      />
    </span>
  );
}
