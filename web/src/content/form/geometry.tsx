import { ParsedInput, parseNumber, Select } from "../../ui/index.ts";
import { isFields } from "../model/json.ts";
import type { Fields, Shape } from "../model/types.ts";
import { askedFor } from "./choices.ts";
import { Combobox } from "./combobox.tsx";
import { useScope, type ValueProps } from "./context.ts";
import { Group } from "./labels.tsx";

interface NumbersProps {
  label: string;
  names: string[];
  values: unknown[];
  onChange: (values: unknown[]) => void;
}

function Numbers({ label, names, values, onChange }: NumbersProps) {
  return (
    <>
      {names.map((name, index) => (
        <span key={name} class="component">
          <span aria-hidden>{name[0]}</span>
          <NumberOrParam
            label={`${label} ${name}`}
            value={values[index]}
            onChange={(value) =>
              onChange(names.map((_, at) => (at === index ? value : (values[at] ?? 0))))
            }
          />
        </span>
      ))}
    </>
  );
}

/** Passes on only a number or a param, so that the half-typed "-" never moves anything. */
export function NumberOrParam(props: {
  label: string;
  value: unknown;
  onChange: (value: unknown) => void;
}) {
  return (
    <ParsedInput
      aria-label={props.label}
      value={props.value}
      onChange={props.onChange}
      read={(text) => readNumberOrParam(text) ?? new Error("It needs a number.")}
      write={(value) => `${value ?? ""}`}
    />
  );
}

const readNumberOrParam = (text: string) =>
  /^\$\w+$/.test(text.trim()) ? text.trim() : parseNumber(text);

export function VectorField(props: ValueProps<unknown[]>) {
  const { schema, label, value, onChange } = props;
  return (
    <Group {...props} leaf>
      <div class="row tight">
        <Numbers
          label={label}
          names={["X", "Y", "Z"]}
          values={value ?? (schema.default as unknown[]) ?? []}
          onChange={onChange}
        />
      </div>
    </Group>
  );
}

const POINTS = [
  { value: "fixed", label: "A fixed point" },
  { value: "asked", label: "Where the player asked" },
];

/** A position, which in an action may be one that the player was asked for. */
export function PointField(props: ValueProps<unknown[] | Fields>) {
  const { path, label, value, onChange } = props;
  const scope = useScope();
  const isAsked = isFields(value);
  const isInAction = path.some((key) => key === "actions" || key === "on") || scope.ask;
  if (!isAsked && !isInAction) return <VectorField {...props} value={value} />;
  const offers = () => askedFor(scope, ["pos"]);
  return (
    <Group {...props} leaf>
      <div class="row tight wrap point">
        <Select
          aria-label={`${label} kind`}
          options={POINTS}
          value={isAsked ? "asked" : "fixed"}
          onChange={(kind) =>
            onChange(kind === "fixed" ? [0, 0, 0] : { param: offers()[0]?.id ?? "" })
          }
        />
        {isAsked ? (
          <Combobox
            class="picker"
            aria-label={`${label} param`}
            placeholder="param"
            value={`${value.param ?? ""}`}
            onChange={(param) => onChange({ ...value, param })}
            suggest={() => offers().map(({ id, name }) => ({ value: id, note: name }))}
          />
        ) : (
          <Numbers label={label} names={["X", "Y", "Z"]} values={value ?? []} onChange={onChange} />
        )}
      </div>
    </Group>
  );
}

const SHAPES = [
  { value: "box", label: "Box" },
  { value: "sphere", label: "Sphere" },
];

export function ShapeField(props: ValueProps<Shape>) {
  const { schema, label, value, onChange } = props;
  const { box, sphere } = value ?? (schema.default as Shape) ?? {};
  return (
    <Group {...props} leaf>
      <div class="row tight wrap">
        <Select
          aria-label={`${label} kind`}
          options={SHAPES}
          value={sphere === undefined ? "box" : "sphere"}
          onChange={(kind) => onChange(kind === "box" ? { box: [1, 1, 1] } : { sphere: 0.5 })}
        />
        {sphere === undefined ? (
          <Numbers
            label={label}
            names={["Width", "Height", "Depth"]}
            values={box ?? []}
            onChange={(size) => onChange({ box: size })}
          />
        ) : (
          <Numbers
            label={label}
            names={["Radius"]}
            values={[sphere]}
            onChange={([radius]) => onChange({ sphere: radius })}
          />
        )}
      </div>
    </Group>
  );
}
