// A sketch of the prompt, for a draft that no room has yet. The designer says which conditions
// pass; only the server evaluates them.
import { useState } from "preact/hooks";
import { Card, Checkbox, Field, plural, Select } from "../../ui/index.ts";
import { sidesOf } from "../form/choices.ts";
import { summarize } from "../form/summary.ts";
import { member } from "../model/json.ts";
import { schemaNamed, variantsOf } from "../model/schema.ts";
import { type Condition, type Interactable, nameOf, type Option } from "../model/types.ts";

const KEYS = { interact: "E", secondary: "F", tertiary: "R", quaternary: "T" };

interface Row {
  option: Option;
  failed?: Condition;
}

function describe(condition: Condition): string {
  const { reason_tag: _tag, verb: _verb, ...question } = condition;
  const kind = variantsOf(schemaNamed("condition")).get(condition.type) ?? {};
  return `${kind.title ?? condition.type}: ${summarize(kind, question)}`;
}

export function PromptPreview({ interactable }: { interactable: Interactable }) {
  const [chosen, setChosen] = useState({ state: "", side: "" });
  const [failing, setFailing] = useState<string[]>([]);
  const { states = [], params } = interactable;
  const sides = sidesOf(interactable);
  const state = states.includes(chosen.state) ? chosen.state : (states[0] ?? "");
  const side = sides.includes(chosen.side) ? chosen.side : (sides[0] ?? "");
  const filled = <T,>(value: T) =>
    typeof value === "string" && value.startsWith("$")
      ? (member(params, value.slice(1)) as T)
      : value;

  const inState = (interactable.options ?? []).filter(
    (option) => (option.states?.includes(state) ?? true) && (option.sides?.includes(side) ?? true),
  );
  const offered = inState.filter((option) => filled(option.input) !== "menu");
  const menuRows = inState.length - offered.length;
  const conditionsOf = (option: Option, kind: "visible" | "usable") => [
    ...(interactable[kind] ?? []),
    ...(option[kind] ?? []),
  ];
  const fails = (condition: Condition) => failing.includes(describe(condition));
  const questions = new Set(
    offered
      .flatMap((option) => [...conditionsOf(option, "visible"), ...conditionsOf(option, "usable")])
      .map(describe),
  );

  const candidates = offered
    .filter((option) => !conditionsOf(option, "visible").some(fails))
    .map((option): Row => ({ option, failed: conditionsOf(option, "usable").find(fails) }))
    .filter(({ failed }) => !failed || failed.reason_tag)
    .sort(
      (a, b) =>
        Number(!!a.failed) - Number(!!b.failed) ||
        (filled(b.option.priority) ?? 0) - (filled(a.option.priority) ?? 0) ||
        (a.option.id < b.option.id ? -1 : 1),
    );
  const rows = Object.entries(KEYS).flatMap(([input, key]) => {
    const row = candidates.find(({ option }) => (filled(option.input) ?? "interact") === input);
    return row ? [{ ...row, key }] : [];
  });

  return (
    <Card title="Prompt preview">
      <div class="stack">
        <div class="preview-stage">
          <div class="preview-prompt">
            <strong>{filled(nameOf(interactable)) || "Unnamed"}</strong>
            {rows.map(({ option, failed, key }) => {
              const holdMs = filled(option.duration_ms);
              return (
                <div key={key} class="row" data-greyed={failed !== undefined}>
                  <kbd>{key}</kbd>
                  <span class="grow">{filled(failed?.verb ?? option.verb) ?? option.id}</span>
                  {!failed && holdMs ? <span class="small">hold {holdMs / 1000} s</span> : null}
                </div>
              );
            })}
            {menuRows > 0 && <div data-greyed>A menu of {plural(menuRows, "row")}</div>}
            {rows.length + menuRows === 0 && <div data-greyed>Nothing is offered</div>}
          </div>
        </div>
        <div class="row">
          {states.length > 0 && (
            <Field label="In state" class="grow">
              <Select
                value={state}
                options={states}
                onChange={(picked) => setChosen({ ...chosen, state: picked })}
              />
            </Field>
          )}
          <Field label="From side" class="grow">
            <Select
              value={side}
              options={sides}
              onChange={(picked) => setChosen({ ...chosen, side: picked })}
            />
          </Field>
        </div>
        {questions.size > 0 && (
          <fieldset class="stack tight">
            <legend class="field-label">Suppose that these pass</legend>
            {[...questions].map((question) => (
              <Checkbox
                key={question}
                label={question}
                value={!failing.includes(question)}
                onChange={(passes) =>
                  setFailing(
                    passes ? failing.filter((other) => other !== question) : [...failing, question],
                  )
                }
              />
            ))}
          </fieldset>
        )}
      </div>
    </Card>
  );
}
