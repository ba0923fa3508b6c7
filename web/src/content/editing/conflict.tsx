import { useState } from "preact/hooks";
import { ask, Button, Dialog, Notice } from "../../ui/index.ts";
import { type Clash, differences, merge } from "../model/compare.ts";
import { Clipped, Diff, showValue } from "./diff.tsx";

type Side = "mine" | "theirs";
const SIDES: [Side, string][] = [
  ["theirs", "Theirs"],
  ["mine", "Yours"],
];

/** The version to go on with, or undefined to leave the draft as it is. */
export function resolveConflict<T>(base: T, mine: T, theirs: T): Promise<T | undefined> {
  return ask((answer) => <Conflict base={base} mine={mine} theirs={theirs} answer={answer} />);
}

function Conflict<T>({
  base,
  answer,
  ...versions
}: {
  base: T;
  mine: T;
  theirs: T;
  answer: (value: T | undefined) => void;
}) {
  const [picks, setPicks] = useState<Record<string, Side>>({});
  const keyOf = (clash: Clash) => `› ${clash.where.join(" › ")}`;
  const clashes: Clash[] = [];
  const merged = merge(base, versions.mine, versions.theirs, (clash) => {
    clashes.push(clash);
    return clash[picks[keyOf(clash)] ?? "theirs"];
  }) as T;

  return (
    <Dialog
      title="Somebody else changed this"
      size="wide"
      onClose={() => answer(undefined)}
      footer={
        <>
          <Button kind="danger" onClick={() => answer(versions.theirs)}>
            Discard mine
          </Button>
          <span class="grow" />
          <Button onClick={() => answer(undefined)}>Keep editing</Button>
          <Button
            kind="primary"
            disabled={clashes.some((clash) => !picks[keyOf(clash)])}
            onClick={() => answer(merged)}
          >
            Merge and save
          </Button>
        </>
      }
    >
      <div class="stack">
        <Notice tone="warning">
          It was saved while you were editing, so nothing of yours has been saved yet.{" "}
          {clashes.length > 0
            ? "Choose what to keep where you both changed the same thing."
            : "You changed different things, so both can be kept."}
        </Notice>
        {clashes.map((clash) => (
          <fieldset key={keyOf(clash)} class="stack tight">
            <legend class="diff-where">{clash.where.join(" › ")}</legend>
            <div class="side-by-side">
              {SIDES.map(([side, label]) => (
                <label key={side} class="pick">
                  <input
                    type="radio"
                    name={keyOf(clash)}
                    checked={picks[keyOf(clash)] === side}
                    onChange={() => setPicks({ ...picks, [keyOf(clash)]: side })}
                  />
                  <strong>{label}</strong>{" "}
                  <code>
                    <Clipped text={showValue(clash[side])} />
                  </code>
                </label>
              ))}
            </div>
          </fieldset>
        ))}
        <div class="side-by-side">
          {SIDES.map(([side]) => (
            <section key={side} class="stack tight">
              <h3>{side === "mine" ? "Your changes" : "Their changes"}</h3>
              <Diff differences={differences(base, versions[side])} />
            </section>
          ))}
        </div>
      </div>
    </Dialog>
  );
}
