import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Checkbox, humanize } from "../../ui/index.ts";
import { resolve } from "../model/schema.ts";
import { suggestionsFor } from "./choices.ts";
import { Combobox } from "./combobox.tsx";
import { useScope, type ValueProps } from "./context.ts";
import { Group, Labelled } from "./labels.tsx";

/** A list of tags, states or other names. */
export function WordsField(props: ValueProps<string[]>) {
  const { schema, value, onChange, siblings } = props;
  const scope = useScope();
  const [typed, setTyped] = useState("");
  const entry = resolve(schema.items ?? {});
  const fallback = (schema.default ?? []) as string[];
  const words = value ?? fallback;
  const set = (next: string[]) => onChange(next.length + fallback.length > 0 ? next : undefined);
  const remove = (word: string) => set(words.filter((other) => other !== word));

  function add(text: string) {
    const added = text.split(/[\s,]+/).filter(Boolean);
    if (added.length > 0) set([...new Set([...words, ...added])]);
    setTyped("");
  }

  if (entry.enum)
    return (
      <Group {...props} onRemove={undefined} leaf>
        <div class="row wrap checkboxes">
          {entry.enum.map((word) => (
            <Checkbox
              key={word}
              label={humanize(word)}
              value={words.includes(word)}
              onChange={(on) => (on ? add(word) : remove(word))}
            />
          ))}
        </div>
      </Group>
    );

  return (
    <Labelled {...props}>
      <div class="words">
        {words.map((word) => (
          <span key={word} class="word">
            <span class="truncate">{`${word}`}</span>
            <button
              type="button"
              class="word-remove"
              aria-label={`Remove ${word}`}
              onClick={() => remove(word)}
            >
              <X size={12} aria-hidden />
            </button>
          </span>
        ))}
        <Combobox
          value={typed}
          placeholder="Add…"
          onChange={(text) => (/[\s,]$/.test(text) ? add(text) : setTyped(text))}
          onPick={add}
          onBlur={() => add(typed)}
          suggest={() =>
            suggestionsFor(entry, scope, siblings).filter((offer) => !words.includes(offer.value))
          }
        />
      </div>
    </Labelled>
  );
}
