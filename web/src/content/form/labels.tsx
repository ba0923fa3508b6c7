import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Field, FieldProblem, IconButton } from "../../ui/index.ts";
import type { Schema } from "../model/schema.ts";
import { messageOf, useFaults, type ValueProps } from "./context.ts";

const UNITS: Record<string, string> = { kg: "kg", ms: "ms", m: "m", deg: "°", pct: "%" };

/** A field's title, with the unit that its key ends in. */
export function labelOf(key: string, schema: Schema): string {
  const unit = UNITS[key.split("_").at(-1) ?? ""];
  const title = schema.title ?? key;
  return unit && title !== key ? `${title} (${unit})` : title;
}

/** The schema's description, in which backticks mark code. */
export function hintOf({ description }: Schema): ComponentChildren {
  return description
    ?.split("`")
    .map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part));
}

type FrameProps = Pick<ValueProps, "schema" | "path" | "label" | "onRemove"> & {
  class?: string;
  children: ComponentChildren;
};

/** The label, hint and error of one control. */
export function Labelled({ schema, path, label, class: extra, children }: FrameProps) {
  const title = <span title={schema.description?.replaceAll("`", "")}>{label}</span>;
  return (
    <Field label={title} hint={hintOf(schema)} error={messageOf(useFaults(path))} class={extra}>
      {children}
    </Field>
  );
}

/** The same for a value made of several controls. `leaf` if those do not show errors themselves. */
export function Group({
  schema,
  path,
  label,
  onRemove,
  leaf,
  class: extra = "",
  children,
}: FrameProps & { leaf?: boolean }) {
  const [problem, setProblem] = useState<string>();
  const error =
    problem ??
    messageOf(useFaults(path).filter((fault) => leaf || fault.path.length === path.length));
  return (
    <fieldset class={`group ${extra}`} aria-label={label}>
      <div class="group-heading">
        <span class="field-label" title={schema.description?.replaceAll("`", "")}>
          {label}
        </span>
        <span class="field-hint grow">{hintOf(schema)}</span>
        {onRemove && <IconButton small icon={X} label={`Remove ${label}`} onClick={onRemove} />}
      </div>
      {error && <div class="field-error">{error}</div>}
      <FieldProblem.Provider value={leaf ? setProblem : undefined}>
        {children}
      </FieldProblem.Provider>
    </fieldset>
  );
}
