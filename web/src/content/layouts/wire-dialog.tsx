import { useState } from "preact/hooks";
import { ask, Button, Checkbox, Dialog, Field, Notice, Select } from "../../ui/index.ts";
import { EVENTS, eventsOf, interactableOf } from "../form/choices.ts";
import type { Action } from "../model/types.ts";
import type { Thing } from "./things.ts";
import { addWiring, hasWiring } from "./wires.ts";
import type { Workspace } from "./workspace.ts";

type Link = [event: string, action: Action];

interface Trigger {
  value: string;
  label: string;
  opposite?: string;
}

interface Outcome {
  label: string;
  action: Action;
  opposite?: string;
}

export async function askForWire(workspace: Workspace, from: Thing, to: Thing): Promise<void> {
  const links = await ask<Link[]>((answer) => <WireDialog from={from} to={to} answer={answer} />);
  if (links.length === 0) return;
  workspace.change(
    links.reduce((layout, link) => addWiring(layout, from, ...link), workspace.layout),
  );
  workspace.select([from]);
  workspace.tool.value = "select";
}

/** The likeliest first: leaving the state that it starts in. */
function triggersOf({ kind, placed }: Thing): Trigger[] {
  if (kind === "zones")
    return [
      { value: "enter", label: EVENTS.enter, opposite: "exit" },
      { value: "exit", label: EVENTS.exit, opposite: "enter" },
      { value: "item_enter", label: EVENTS.item_enter },
    ];
  const interactable = interactableOf(placed);
  const states = (interactable?.states ?? []).map((state) => `state:${state}`);
  const start = placed.state ? `state:${placed.state}` : states[0];
  return eventsOf(interactable, placed.options)
    .map(({ value, note = value }) => ({
      value,
      label: note,
      opposite: states.length === 2 ? states[1 - states.indexOf(value)] : undefined,
    }))
    .sort((a, b) => Number(a.value === start) - Number(b.value === start));
}

/** The likeliest first: its last state, which for a door is open. */
function outcomesOf({ placed }: Thing): Outcome[] {
  const object = placed.id;
  const states = interactableOf(placed)?.states?.toReversed() ?? [];
  return [
    ...states.map((state, index) => ({
      label: `becomes ${state}`,
      action: { type: "set_state", object, state },
      opposite: `becomes ${states[index + 1] ?? states[index - 1]}`,
    })),
    {
      label: "is enabled",
      action: { type: "set_enabled", object, enabled: true },
      opposite: "is disabled",
    },
    {
      label: "is disabled",
      action: { type: "set_enabled", object, enabled: false },
      opposite: "is enabled",
    },
    { label: "is closed to those using it", action: { type: "end_uses", object } },
    { label: "is removed", action: { type: "remove", object } },
  ];
}

function WireDialog({
  from,
  to,
  answer,
}: {
  from: Thing;
  to: Thing;
  answer: (links: Link[]) => void;
}) {
  const [triggers, outcomes] = [triggersOf(from), outcomesOf(to)];
  const [event, setEvent] = useState(triggers[0]?.value ?? "");
  const [result, setResult] = useState(outcomes[0]?.label ?? "");
  const [bothWays, setBothWays] = useState(true);

  const trigger = triggers.find(({ value }) => value === event);
  const outcome = outcomes.find(({ label }) => label === result);
  const backTrigger = triggers.find(({ value }) => value === trigger?.opposite);
  const backOutcome = outcomes.find(({ label }) => label === outcome?.opposite);

  const links: Link[] = [];
  if (trigger && outcome) links.push([event, outcome.action]);
  if (bothWays && backTrigger && backOutcome) links.push([backTrigger.value, backOutcome.action]);
  const fresh = links.filter((link) => !hasWiring(from, ...link));

  return (
    <Dialog
      title={`Wire ${from.label} to ${to.label}`}
      onClose={() => answer([])}
      onSubmit={() => answer(fresh)}
      footer={
        <>
          <Button onClick={() => answer([])}>Cancel</Button>
          <Button
            autofocus={fresh.length > 0}
            type="submit"
            kind="primary"
            disabled={fresh.length === 0}
          >
            Add wire
          </Button>
        </>
      }
    >
      <div class="stack">
        <Field label={`At ${from.label}, when`}>
          <Select value={event} options={triggers} onChange={setEvent} />
        </Field>
        <Field label={`Then ${to.label}`}>
          <Select
            value={result}
            options={outcomes.map(({ label }) => label)}
            onChange={setResult}
          />
        </Field>
        {backTrigger && backOutcome && (
          <Checkbox
            label={`And when ${backTrigger.label}, ${to.label} ${backOutcome.label}`}
            value={bothWays}
            onChange={setBothWays}
          />
        )}
        {links.length > 0 && fresh.length === 0 && (
          <Notice>They are already wired like this.</Notice>
        )}
      </div>
    </Dialog>
  );
}
