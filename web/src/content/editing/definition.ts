import { useRef, useState } from "preact/hooks";
import { currentQuery, href, navigate } from "../../shell/router.ts";
import { toast } from "../../ui/index.ts";
import type { Fault } from "../form/context.ts";
import { equal, freeId, slug } from "../model/json.ts";
import { singular } from "../model/schema.ts";
import { type Collection, type Definition, nameOf } from "../model/types.ts";
import { find } from "../store.ts";
import { type Editor, type Subject, useEditor } from "./editor.ts";

/** Stands for the id in the address of a definition that is not saved yet. No id has a "~". */
export const NEW = "~new";

export interface DefinitionEditor<T extends Definition> extends Editor<T> {
  collection: Collection;
  isNew: boolean;
  title: string;
  /** True once, for a new one: a form that is shown a second time must leave the keyboard alone. */
  claimFocus: () => boolean;
  /** Like draft.edit(), but a new definition's id follows its name until it is typed in. */
  edit: (value: T) => void;
}

interface Options<T> extends Pick<Subject<T>, "verify" | "review"> {
  /** What a new one starts as. */
  start?: Partial<T>;
  onSaved?: (value: T) => void;
  beforeMerge?: Subject<T>["beforeMerge"];
  /** Faults that only the page knows of. */
  check?: (value: T) => Fault[];
}

export function useDefinition<T extends Definition>(
  collection: Collection,
  id: string,
  options: Options<T> = {},
): DefinitionEditor<T> {
  const isNew = id === NEW;
  const isTaken = (wanted: string) => find(collection, wanted) !== undefined;
  const idFor = (name = "") => slug(name) && freeId(slug(name), isTaken);
  const { copy, template } = currentQuery();

  const keyOf = (id: string, copy?: string, template?: string) =>
    [collection, id, copy, template].join("/");
  const [start] = useState(() => {
    const original = find(collection, copy);
    const { archived: _, ...fields } = original
      ? { ...original, name: `${nameOf(original)} copy` }
      : ({ ...options.start } as Definition);
    return { ...fields, id: idFor(fields.name) } as T;
  });

  const editor = useEditor<T>({
    key: keyOf(id, copy, template),
    beforeMerge: options.beforeMerge,
    start,
    read: (_, value) => find(collection, value?.id ?? id) as T | undefined,
    patch: (value, base) => ({
      [collection]: [value],
      expect: { [collection]: { [value.id]: base ?? null } },
    }),
    verify: options.verify,
    review: options.review,
    locate: ({ path }) => new RegExp(`^${collection}\\[0\\]\\.?(.*)`, "s").exec(path)?.[1],
    check(value, base) {
      const own = options.check?.(value) ?? [];
      if (own.length > 0) return own;
      if (value.name !== base?.name && value.name && !/[^\s\p{Cf}]/u.test(value.name))
        return [{ path: ["name"], message: "A name cannot be only spaces." }];
      const fault = (message: string) => [{ path: ["id"], message }];
      if (base)
        return value.id === base.id
          ? []
          : fault(`The id cannot change from "${base.id}". Duplicate it instead.`);
      if (!value.id)
        return fault(
          value.name ? "Give it an id, in Latin letters and digits." : "Give it a name or an id.",
        );
      const other = find(collection, value.id);
      return other && !equal(other, value)
        ? fault(`Another ${singular(collection)} has this id.`)
        : [];
    },
    onSaved(value) {
      if (isNew) draft.moveHistory(keyOf(value.id), (version) => ({ ...version, id: value.id }));
      if (options.onSaved) return options.onSaved(value);
      toast(`Saved ${nameOf(value)}.`);
      const tab = currentQuery().tab === "menu" ? "menu" : undefined;
      if (isNew) navigate(href([collection, value.id], { tab }), { replace: true });
    },
  });

  const focusClaimed = useRef(false);
  const { draft } = editor;
  return {
    ...editor,
    collection,
    isNew,
    title: isNew ? `New ${singular(collection)}` : nameOf(draft.base ?? draft.value),
    claimFocus() {
      const claims = isNew && !focusClaimed.current;
      focusClaimed.current = true;
      return claims;
    },
    edit(value) {
      const { id: lastId = "", name: lastName } = draft.value;
      const follows = isNew && value.name !== lastName && lastId === idFor(lastName);
      draft.edit(follows ? { ...value, id: idFor(value.name) } : value);
    },
  };
}
