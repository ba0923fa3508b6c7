import type { ComponentChildren } from "preact";
import {
  humanize,
  NumberInput,
  numbersInJson,
  ParsedInput,
  Select,
  TextArea,
  TextInput,
  useFieldAttributes,
} from "../../ui/index.ts";
import { suggestionsFor } from "./choices.ts";
import { Combobox } from "./combobox.tsx";
import { useScope, type ValueProps } from "./context.ts";
import { Labelled } from "./labels.tsx";

export function TextField(props: ValueProps<string>) {
  const { schema, value = "", siblings } = props;
  const scope = useScope();
  const common = {
    value,
    onChange: (text: string) => props.onChange(text || undefined),
    placeholder: schema.default as string | undefined,
  };
  if (schema["x-widget"])
    return (
      <Labelled {...props} class="wide">
        <TextArea {...common} rows={2} />
      </Labelled>
    );
  return (
    <Labelled {...props}>
      {schema["x-ref"] ? (
        <Combobox
          class="picker"
          {...common}
          suggest={() => suggestionsFor(schema, scope, siblings)}
        />
      ) : (
        <TextInput {...common} />
      )}
    </Labelled>
  );
}

export function NumberField(props: ValueProps<number>) {
  const { schema, value, onChange } = props;
  return (
    <OrParam {...props}>
      <NumberInput value={value} onChange={onChange} placeholder={schema.default?.toString()} />
    </OrParam>
  );
}

export function EnumField(props: ValueProps<string>) {
  const { schema, value = "", onChange } = props;
  const unset =
    schema.default === undefined ? "Not set" : `${humanize(`${schema.default}`)} (default)`;
  const options = (schema.enum ?? []).map((name) => ({ value: name, label: humanize(name) }));
  return (
    <OrParam {...props}>
      <Select
        value={value}
        options={[{ value: "", label: unset }, ...options]}
        onChange={(picked) => onChange(picked || undefined)}
      />
    </OrParam>
  );
}

export function BooleanField(props: ValueProps<boolean>) {
  const { schema, value, onChange } = props;
  return (
    <OrParam {...props}>
      <Switch
        on={value ?? schema.default === true}
        onChange={(on) => onChange(on === schema.default ? undefined : on)}
      />
    </OrParam>
  );
}

function Switch({ on, onChange }: { on: boolean; onChange: (on: boolean) => void }) {
  return (
    <input
      type="checkbox"
      class="switch"
      {...useFieldAttributes()}
      checked={on}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}

/** Inside an interactable that has params, offers one in place of a value. */
function OrParam({ children, ...props }: ValueProps & { children: ComponentChildren }) {
  const { params = [] } = useScope();
  const offered = props.schema.takesParam && params.length > 0;
  return (
    <Labelled {...props}>
      <div class="or-param">
        {children}
        {offered && (
          <select
            class="input param-picker"
            aria-label={`Use a param for ${props.label}`}
            title="Use a param"
            value=""
            onChange={(event) => props.onChange(event.currentTarget.value)}
          >
            <option value="" hidden>
              $
            </option>
            {params.map((name) => (
              <option key={name}>{`$${name}`}</option>
            ))}
          </select>
        )}
      </div>
    </Labelled>
  );
}

export function AnyField({ children, ...props }: ValueProps & { children?: ComponentChildren }) {
  return (
    <Labelled {...props}>
      <div class="or-param">
        <AnyInput
          value={props.value}
          onChange={props.onChange}
          placeholder={write(props.schema.default)}
        />
        {children}
      </div>
    </Labelled>
  );
}

/** Any JSON value on one line. What does not read as JSON is text. */
export function AnyInput(props: {
  value: unknown;
  onChange: (value: unknown) => void;
  onBlur?: () => void;
  placeholder?: string;
  "aria-label"?: string;
}) {
  return <ParsedInput {...props} read={read} write={write} />;
}

function read(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return text || undefined;
  }
  // It may be a version or a serial number, whose digits all matter.
  const altered = numbersInJson(text).find((number) => `${Number(number)}` !== number);
  if (!altered) return value;
  return new Error(
    `As a number, ${altered} would be saved as ${Number(altered)}. Write that, or "${altered}" in quotes to keep it as text.`,
  );
}

function write(value: unknown): string {
  if (value === undefined || value === "") return "";
  return typeof value === "string" && read(value) === value ? value : JSON.stringify(value);
}
