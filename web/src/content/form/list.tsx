// Lists of objects: options, nodes, and the builders for conditions and actions.
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Copy, Plus, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button, IconButton } from "../../ui/index.ts";
import { freeId, isFields, member } from "../model/json.ts";
import { blank, resolve, type Schema, variantsOf } from "../model/schema.ts";
import type { Fields } from "../model/types.ts";
import { messageOf, useFaults, type ValueProps } from "./context.ts";
import { Group, hintOf } from "./labels.tsx";
import { FieldGrid, kindsOf, Menu } from "./object.tsx";
import { usePaging } from "./paging.tsx";
import { AnyField } from "./scalar.tsx";
import { summarize } from "./summary.ts";

let lastKey = 0;

export function ListField(props: ValueProps<unknown[]>) {
  const { schema, path, value, onChange, required } = props;
  const entry = resolve(schema.items ?? {});
  const noun = (entry.title ?? "entry").toLowerCase();
  const entries = value ?? (schema.default as unknown[]) ?? [];

  // Entries have no identity of their own, but their cards must follow them when they move.
  const keys = useRef<number[]>([]);
  if (keys.current.length !== entries.length) keys.current = entries.map(() => ++lastKey);
  const added = useRef(0);
  const faulty = useFaults(path).find((fault) => fault.path.length > path.length);
  const { shown, tools, reveal } = usePaging({
    plural: props.label.toLowerCase(),
    indexes: [...entries.keys()],
    textOf: (index) => JSON.stringify(entries[index]),
    faulty: faulty && Number(faulty.path[path.length]),
  });

  function rearrange(change: <T>(list: T[], fresh: T) => T[], fresh?: unknown) {
    added.current = ++lastKey;
    keys.current = change(keys.current, added.current);
    const next = change(entries, fresh);
    onChange(next.length > 0 || required || schema.default ? next : undefined);
  }

  function insert(index: number, fields: unknown) {
    const isTaken = (id: string) => entries.some((other) => member(other, "id") === id);
    const id = entry.required?.includes("id") && freeId(`${member(fields, "id") ?? noun}`, isTaken);
    reveal(index);
    rearrange(
      (list, fresh) => list.toSpliced(index, 0, fresh),
      id ? { ...(fields as Fields), id } : fields,
    );
  }

  function move(from: number, to: number) {
    const first = Math.min(from, to);
    reveal(to);
    rearrange((list) => list.toSpliced(first, 2, ...list.slice(first, first + 2).reverse()));
  }

  return (
    <Group {...props} onRemove={entries.length === 0 ? props.onRemove : undefined}>
      {tools}
      {shown.map((index) => (
        <Entry
          key={keys.current[index]}
          label={entry.title ?? ""}
          schema={variantsOf(entry).get(`${member(entries[index], "type")}`) ?? entry}
          path={[...path, index]}
          value={entries[index]}
          startsOpen={
            keys.current[index] === added.current || (entries.length === 1 && path.length <= 2)
          }
          onChange={(changed) => onChange(entries.with(index, changed ?? {}))}
        >
          <IconButton
            small
            icon={ArrowUp}
            label="Move up"
            disabled={index === 0}
            onClick={() => move(index, index - 1)}
          />
          <IconButton
            small
            icon={ArrowDown}
            label="Move down"
            disabled={index === entries.length - 1}
            onClick={() => move(index, index + 1)}
          />
          <IconButton
            small
            icon={Copy}
            label={`Duplicate ${noun}`}
            onClick={() => insert(index + 1, entries[index])}
          />
          <IconButton
            small
            icon={Trash2}
            label={`Remove ${noun}`}
            onClick={() => rearrange((list) => list.toSpliced(index, 1))}
          />
        </Entry>
      ))}
      <div class="row">
        {entry.oneOf ? (
          <Menu
            label={`Add ${noun}`}
            options={kindsOf(entry)}
            onPick={(type) => insert(entries.length, blank(variantsOf(entry).get(type) as Schema))}
          />
        ) : (
          <Button small icon={Plus} onClick={() => insert(entries.length, blank(entry))}>
            Add {noun}
          </Button>
        )}
      </div>
    </Group>
  );
}

function Entry({
  startsOpen,
  children,
  ...props
}: ValueProps & { startsOpen: boolean; children: ComponentChildren }) {
  const { schema, path, value } = props;
  const faults = useFaults(path);
  const faulty = faults.length > 0;
  const [open, setOpen] = useState(startsOpen || faulty);
  useEffect(() => {
    if (faulty) setOpen(true);
  }, [faulty]);

  const isKind = schema.properties?.type?.const !== undefined;
  const id = member(value, "id");
  const summary = summarize(schema, value);
  const Chevron = open ? ChevronDown : ChevronRight;
  const error = messageOf(
    faults.filter(
      (fault) => fault.path.length === path.length || fault.path[path.length] === "type",
    ),
  );
  return (
    <div class="entry" data-faulty={faulty}>
      <div class="entry-heading">
        <button
          type="button"
          class="entry-toggle"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Chevron size={15} aria-hidden />
          <strong>{typeof id === "string" ? id : schema.title}</strong>{" "}
          <span class="muted truncate" title={summary}>
            {summary}
          </span>
        </button>
        <div class="entry-tools">{children}</div>
      </div>
      {open && (
        <div class="entry-body stack">
          {isKind && <p class="muted small">{hintOf(schema)}</p>}
          {error && <div class="field-error">{error}</div>}
          {isFields(value) && schema.properties ? (
            <FieldGrid {...props} value={value} />
          ) : (
            <AnyField {...props} />
          )}
        </div>
      )}
    </div>
  );
}
