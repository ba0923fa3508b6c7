// Picks the control for a value from its schema.
import type { ComponentType } from "preact";
import { isFields } from "../model/json.ts";
import type { Schema } from "../model/schema.ts";
import { hasType, isAlternative, resolve } from "../model/schema.ts";
import { ContainerField } from "./container.tsx";
import type { ValueProps } from "./context.ts";
import { PointField, ShapeField, VectorField } from "./geometry.tsx";
import { IconField } from "./icon.tsx";
import { ListField } from "./list.tsx";
import { DataField, MapField, ParamsField } from "./map.tsx";
import { ObjectField, VariantField } from "./object.tsx";
import { AnyField, BooleanField, EnumField, NumberField, TextField } from "./scalar.tsx";
import { ComputableField } from "./values/field.tsx";
import { WordsField } from "./words.tsx";
import "./form.css";

type Control = ComponentType<ValueProps<never>>;

function controlFor(schema: Schema): Control {
  if (schema["x-ref"] === "icon") return IconField;
  if (schema["x-widget"] === "vector") return VectorField;
  if (schema["x-widget"] === "point") return PointField;
  if (schema.takesStore) return ContainerField;
  if (schema.name === "shape") return ShapeField;
  if (schema.name === "params") return ParamsField;
  if (schema.name === "data") return DataField;
  if (schema.takesValue || schema.takesText) return ComputableField;
  if (schema.oneOf) return VariantField;
  if (schema.enum) return EnumField;
  switch (schema.type) {
    case "string":
      return TextField;
    case "number":
    case "integer":
      return NumberField;
    case "boolean":
      return BooleanField;
    case "array":
      return resolve(schema.items ?? {}).type === "string" ? WordsField : ListField;
    case "object":
      return schema.properties ? ObjectField : MapField;
    default:
      return AnyField;
  }
}

/** Whether a field holds others, and so takes no room in a form until it is asked for. */
export function isCompound(schema: Schema): boolean {
  const control = controlFor(schema);
  return (
    schema.type === "object" ||
    ([ListField, VectorField, PointField] as Control[]).includes(control)
  );
}

export function Value(props: ValueProps) {
  const { schema, value } = props;
  // Whatever the usual control cannot show, such as "$name" for a number, is edited as text.
  const isParam = schema.enum && typeof value === "string" && !schema.enum.includes(value);
  const usual = controlFor(schema);
  const fits =
    value === undefined ||
    usual === DataField ||
    (usual === ComputableField && isAlternative(schema, value)) ||
    (isFields(value) && isAlternative(schema, value)) ||
    (hasType(schema, value) && !isParam);
  const Control = (fits ? usual : AnyField) as ComponentType<ValueProps>;
  return <Control {...props} />;
}
