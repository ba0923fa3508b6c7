import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Path, startsWith } from "../model/json.ts";
import type { Schema } from "../model/schema.ts";
import type { Ask, Dialogue, Fields, Interactable, Item, Layout, Rules } from "../model/types.ts";

/** An error from the server, at its place in the value being edited. */
export interface Fault {
  path: Path;
  message: string;
}

/** What the ids in a form refer to. */
export interface Scope {
  /** Of the object in use. */
  interactable?: Interactable;
  /** The one being edited, which is the likeliest to be at hand. */
  item?: Item;
  layout?: Layout;
  dialogue?: Dialogue;
  /** The names that "$name" may stand for. */
  params?: string[];
  /** What the option, choice or use that is being edited asks the player for. */
  ask?: Ask;
  /** The rules, where they are what is being edited. */
  rules?: Rules;
  /** The rules that apply where an override is left out. */
  inherited?: Fields;
}

export const FormContext = createContext<{ faults: Fault[]; scope: Scope }>({
  faults: [],
  scope: {},
});

export interface ValueProps<T = unknown> {
  schema: Schema;
  path: Path;
  value: T | undefined;
  onChange: (value: unknown) => void;
  label: string;
  required?: boolean;
  /** The object that it is a member of. */
  siblings?: Fields;
  /** Given if a field that holds others may be taken away. */
  onRemove?: () => void;
}

export function useScope(): Scope {
  return useContext(FormContext).scope;
}

/** The faults at `path` or inside it. */
export function useFaults(path: Path): Fault[] {
  return useContext(FormContext).faults.filter((fault) => startsWith(fault.path, path));
}

export function messageOf(faults: Fault[]): string | undefined {
  return [...new Set(faults.map((fault) => fault.message))].join(" ") || undefined;
}
