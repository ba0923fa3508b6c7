// The parts of schema/content.schema.json that pages read by name. Forms read the schema itself.

import type document from "../../../../schema/content.schema.json";
import type { Schema } from "../../api/index.ts";

type NotCollections = "$schema" | "format" | "rules" | "encumbrance" | "icons";
export type Collection = Exclude<keyof typeof document.properties, NotCollections>;
export type Vector = [number, number, number];
export type Fields = Record<string, unknown>;

export interface Definition extends Fields {
  id: string;
  name?: string;
  icon?: string;
  archived?: boolean;
}

export interface Shape {
  box?: Vector;
  sphere?: number;
}

export interface Action extends Fields {
  type: string;
}

export interface Condition extends Action {
  reason_tag?: string;
  verb?: string;
}

export type Wiring = Record<string, Action[]>;

export type Vars = Record<string, number | string>;

export interface Section {
  id: string;
  slots?: number;
  accepts?: string[];
}

/** An item or an interactable, as something that may hold items. */
export interface Holder {
  slots?: number;
  sections?: Section[];
}

export function holdsItems(holder?: Holder): boolean {
  return Boolean(holder?.slots || holder?.sections);
}

export interface Item extends Definition, Holder {
  type?: string;
  weight_kg?: number;
  value?: number;
  stack?: number;
  tags?: string[];
  vars?: Vars;
  ground?: { interactable?: string; shape?: Shape };
}

export interface TableRow extends Fields {
  item?: string;
  table?: string;
}

export interface Table extends Definition {
  rows?: TableRow[];
}

export interface Question extends Fields {
  type: string;
}

export type Ask = Record<string, Question>;

export interface Option {
  id: string;
  verb?: string;
  name?: string;
  input?: string;
  priority?: number;
  duration_ms?: number;
  states?: string[];
  sides?: string[];
  visible?: Condition[];
  usable?: Condition[];
  actions?: Action[];
  ask?: Ask;
}

export interface Interactable extends Definition, Holder {
  shape?: Shape;
  states?: string[];
  blocks?: string[];
  sides?: { id: string }[];
  vars?: Vars;
  params?: Fields;
  options?: Option[];
  visible?: Condition[];
  usable?: Condition[];
}

export interface Dialogue extends Definition {
  start?: string;
  nodes?: {
    id: string;
    text?: string;
    choices?: { id: string; text?: string; next?: string; visible?: Condition[] }[];
  }[];
}

export interface Script extends Definition {
  source?: string;
}

/** Anything that stands in a layout: an object, solid, zone or spawn. */
export interface Placed extends Fields {
  id?: string;
  name?: string;
  pos: Vector;
  yaw_deg?: number;
  look?: Vector;
  shape?: Shape;
  interactable?: string;
  item?: string;
  state?: string;
  params?: Fields;
  options?: Option[];
  on?: Wiring;
}

export interface Layout extends Definition {
  on_demand?: boolean;
  ground_y?: number;
  vars?: Vars;
  objects?: Placed[];
  solids?: Placed[];
  zones?: Placed[];
  spawns?: Placed[];
}

/** A kind of store. */
export interface Store extends Definition, Holder {
  vars?: Vars;
}

export interface Rules extends Fields {
  vars?: Vars;
  options?: Option[];
  stores?: Store[];
  attributes?: Fields;
  sections?: Section[];
  interactor?: Fields;
}

export interface Pack extends Partial<Record<Collection, Definition[]>> {
  rules?: Rules;
  encumbrance?: Fields[];
  items?: Item[];
  tables?: Table[];
  interactables?: Interactable[];
  dialogues?: Dialogue[];
  layouts?: Layout[];
  scripts?: Script[];
}

export type Changes = Schema<"Changes">;
export type Saved = Schema<"Saved">;

export function nameOf(definition: Definition): string {
  return definition.name || definition.id;
}

export type Revision = Schema<"Revision">;
