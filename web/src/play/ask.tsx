import type { Question } from "@latch/client";
import { RotateCw } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { Button, formatNumber, humanize, TextInput } from "../ui/index.ts";
import type { Asking } from "./asking.ts";
import type { Game } from "./game.ts";
import { StackPicker, Stepper, Window } from "./parts.tsx";

/** The questions of a row, a choice or an item's use. */
export function AskForm({ game, asking }: { game: Game; asking: Asking }) {
  const form = useRef<HTMLFormElement>(null);
  const { title, verb, candidates } = asking.request;
  useEffect(() => {
    if (!asking.placing) form.current?.querySelector("input")?.focus();
  }, [asking]);

  function submit(event: Event) {
    event.preventDefault();
    void asking.submit();
  }

  return (
    <Window label="Question" title={title} closeLabel="Cancel" onClose={() => game.stopAsking()}>
      <form ref={form} class="play-ask" noValidate onSubmit={submit}>
        <div class="play-scroll stack">
          {candidates && (
            <fieldset>
              <legend>Use it on</legend>
              <div class="row wrap tight">
                {candidates.map((candidate, index) => (
                  <button
                    key={index}
                    type="button"
                    class="play-choice truncate"
                    aria-pressed={candidate === asking.candidate.value}
                    onClick={() => {
                      asking.candidate.value = candidate;
                    }}
                  >
                    {candidate.name}
                  </button>
                ))}
              </div>
            </fieldset>
          )}
          {asking.questions.map(([name, question]) => (
            <fieldset key={name}>
              <legend>{question.label ?? humanize(name)}</legend>
              <Answer game={game} asking={asking} name={name} question={question} />
            </fieldset>
          ))}
        </div>
        <footer>
          <Button kind="primary" type="submit" disabled={!asking.complete}>
            {verb}
          </Button>
        </footer>
      </form>
    </Window>
  );
}

function Answer(props: { game: Game; asking: Asking; name: string; question: Question }) {
  const { game, asking, name, question } = props;
  const { type, label = humanize(name), min = 0, max, max_m = 0 } = question;
  const answer = asking.answers.value.get(name);
  const set = (value: number | string | undefined) => asking.answer(name, value);
  switch (type) {
    case "count":
      return <Stepper label={label} min={min} max={max} value={Number(answer)} onChange={set} />;
    case "text":
      return (
        <>
          <TextInput aria-label={label} value={`${answer}`} onChange={set} />
          <p class="muted small">
            {min > 0 ? `${min} to` : "Up to"} {max} characters
          </p>
        </>
      );
    case "instance":
      return (
        <StackPicker
          game={game}
          instances={game.live.inventory.instances}
          picked={answer}
          empty="You carry nothing."
          onPick={({ id }) => set(id)}
        />
      );
    case "pos":
      return (
        <div class="row">
          <p class="grow muted small">
            {answer
              ? "Placed. Click again to move it."
              : `Click the floor, within ${formatNumber(max_m)} m.`}
          </p>
          <Button small icon={RotateCw} onClick={() => asking.turn()}>
            Turn
          </Button>
        </div>
      );
  }
}
