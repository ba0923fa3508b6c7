import { Search } from "lucide-preact";
import {
  type ComponentChildren,
  createContext,
  type InputHTMLAttributes,
  type SelectHTMLAttributes,
  type TextareaHTMLAttributes,
} from "preact";
import { useContext, useState } from "preact/hooks";
import { useUniqueId } from "./unique-id.ts";

/** What ties a control to the label, hint and error of the Field around it. */
const FieldContext = createContext<{
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}>({});

/** How a control has the Field around it show what is wrong with its text. */
export const FieldProblem = createContext<((problem?: string) => void) | undefined>(undefined);

export function useFieldAttributes() {
  return useContext(FieldContext);
}

interface FieldProps {
  label: ComponentChildren;
  hint?: ComponentChildren;
  error?: string;
  class?: string;
  /** One control. */
  children: ComponentChildren;
}

export function Field({ label, hint, error: given, class: extra = "", children }: FieldProps) {
  const id = useUniqueId();
  const [problem, setProblem] = useState<string>();
  const error = problem ?? given;
  const note = error ?? hint;
  const attributes = {
    id,
    "aria-describedby": note ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  };
  return (
    <div class={`field ${extra}`}>
      <label class="field-label" for={id}>
        {label}
      </label>
      <FieldContext.Provider value={attributes}>
        <FieldProblem.Provider value={setProblem}>{children}</FieldProblem.Provider>
      </FieldContext.Provider>
      {note && (
        <div
          id={`${id}-note`}
          class={error ? "field-error" : "field-hint"}
          role={problem ? "alert" : undefined}
        >
          {note}
        </div>
      )}
    </div>
  );
}

type Control<Attributes, Value> = Omit<Attributes, "value" | "onChange" | "class"> & {
  value: Value;
  onChange: (value: Value) => void;
  class?: string;
};
export type InputProps<Value> = Control<InputHTMLAttributes<HTMLInputElement>, Value>;

export function TextInput({ onChange, class: extra = "", ...rest }: InputProps<string>) {
  return (
    <input
      autocomplete="off"
      {...useFieldAttributes()}
      {...rest}
      class={`input ${extra}`}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function TextArea(props: Control<TextareaHTMLAttributes<HTMLTextAreaElement>, string>) {
  const { onChange, class: extra = "", ...rest } = props;
  return (
    <textarea
      {...useFieldAttributes()}
      {...rest}
      class={`input ${extra}`}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function SearchInput({ label, ...rest }: InputProps<string> & { label: string }) {
  return (
    <div class="search">
      <Search size={16} aria-hidden />
      <TextInput type="search" aria-label={label} placeholder={label} {...rest} />
    </div>
  );
}

export type Choice = string | { value: string; label: string };

export function Select(
  props: Control<SelectHTMLAttributes<HTMLSelectElement>, string> & { options: readonly Choice[] },
) {
  const { options, onChange, class: extra = "", ...rest } = props;
  return (
    <select
      {...useFieldAttributes()}
      {...rest}
      class={`input ${extra}`}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options
        .map((option) => (typeof option === "string" ? { value: option, label: option } : option))
        .map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
    </select>
  );
}

export function Checkbox({
  label,
  value,
  onChange,
  ...rest
}: InputProps<boolean> & { label: string }) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        {...rest}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
