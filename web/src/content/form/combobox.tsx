import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { TextInput, useUniqueId } from "../../ui/index.ts";

export interface Suggestion {
  value: string;
  note?: string;
}

interface ComboboxProps {
  value: string;
  onChange: (text: string) => void;
  /** A suggestion was chosen, or Enter was pressed on what was typed. */
  onPick?: (value: string) => void;
  onBlur?: () => void;
  suggest: () => Suggestion[];
  placeholder?: string;
  class?: string;
  "aria-label"?: string;
  "aria-invalid"?: boolean;
}

const SHOWN_MAX = 50;
const LIST_HEIGHT = 240;

/** A text field with suggestions, which match on the id or the name. Any text may be typed. */
export function Combobox({
  value,
  onChange,
  onPick = onChange,
  onBlur,
  suggest,
  ...rest
}: ComboboxProps) {
  const id = useUniqueId();
  const list = useRef<HTMLDivElement>(null);
  const [search, setSearch] = useState<string | null>(null);
  const [active, setActive] = useState(-1);
  const matches = search === null ? [] : matching(suggest(), search);
  const open = matches.length > 0;

  useLayoutEffect(() => (open && list.current ? pinBelowInput(list.current) : undefined), [open]);
  useLayoutEffect(
    () => list.current?.children[active]?.scrollIntoView({ block: "nearest" }),
    [active],
  );

  function show(text: string | null) {
    setSearch(text);
    setActive(-1);
  }

  function pick(picked: string) {
    onPick(picked);
    show(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !open) show("");
    else if (step)
      setActive((Math.max(active, step < 0 ? 0 : -1) + step + matches.length) % matches.length);
    else if (event.key === "Enter") pick(matches[active]?.value ?? value);
    else if (event.key === "Escape" && open) show(null);
    else return;
    event.preventDefault();
  }

  return (
    <div class="combobox">
      <TextInput
        {...rest}
        role="combobox"
        spellcheck={false}
        aria-autocomplete="list"
        aria-expanded={open}
        aria-controls={open ? id : undefined}
        aria-activedescendant={open && active >= 0 ? `${id}-${active}` : undefined}
        value={value}
        onChange={(text) => {
          onChange(text);
          show(text);
        }}
        onClick={() => show("")}
        onKeyDown={onKeyDown}
        onBlur={() => {
          show(null);
          onBlur?.();
        }}
      />
      {open && (
        <div
          ref={list}
          id={id}
          class="suggestions"
          role="listbox"
          aria-label="Suggestions"
          popover="manual"
          onMouseDown={(event) => event.preventDefault()}
        >
          {matches.map((match, index) => (
            <button
              key={match.value}
              id={`${id}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onClick={() => pick(match.value)}
            >
              <span>{match.value}</span> <span class="muted truncate">{match.note}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function matching(suggestions: Suggestion[], search: string): Suggestion[] {
  const wanted = search.toLowerCase();
  return suggestions
    .filter(({ value, note = "" }) => `${value} ${note}`.toLowerCase().includes(wanted))
    .slice(0, SHOWN_MAX);
}

/** As a popover the list escapes whatever clips its field, but has to be placed by hand. */
function pinBelowInput(list: HTMLElement): () => void {
  function place() {
    const { left, top, bottom, width } = (
      list.parentElement as HTMLElement
    ).getBoundingClientRect();
    const above = bottom + LIST_HEIGHT > innerHeight && top > LIST_HEIGHT;
    const shownWidth = Math.max(width, 260);
    Object.assign(list.style, {
      left: `${Math.min(left, innerWidth - shownWidth - 8)}px`,
      top: above ? "auto" : `${bottom + 4}px`,
      bottom: above ? `${innerHeight - top + 4}px` : "auto",
      width: `${shownWidth}px`,
      maxHeight: `${LIST_HEIGHT}px`,
    });
  }
  place();
  list.showPopover?.();
  addEventListener("scroll", place, true);
  return () => removeEventListener("scroll", place, true);
}
