// Errors, written under the lines that they are about.
import { ensureSyntaxTree } from "@codemirror/language";
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Path } from "../model/json.ts";

export interface Mark {
  /** A line, from 1, or a path in a JSON document. */
  at: number | Path;
  message: string;
}

class FaultWidget extends WidgetType {
  constructor(private readonly message: string) {
    super();
  }

  toDOM() {
    return Object.assign(document.createElement("div"), {
      className: "fault",
      textContent: this.message,
    });
  }
}

const replaceMarks = StateEffect.define<DecorationSet>();

export const markField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(replaceMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showMarks(view: EditorView, marks: Mark[]): void {
  const { state } = view;
  const ranges = marks.map(({ at, message }) => {
    const line =
      typeof at === "number"
        ? state.doc.line(Math.max(1, Math.min(at, state.doc.lines)))
        : state.doc.lineAt(offsetOf(state, at));
    return Decoration.widget({ widget: new FaultWidget(message), block: true, side: 1 }).range(
      line.to,
    );
  });
  const scroll = ranges
    .slice(0, 1)
    .map((range) => EditorView.scrollIntoView(range.from, { yMargin: 60 }));
  view.dispatch({ effects: [replaceMarks.of(Decoration.set(ranges, true)), ...scroll] });
}

/** Where the value at `path` starts, or as near to it as the document goes. */
function offsetOf(state: EditorState, path: Path): number {
  let node = ensureSyntaxTree(state, state.doc.length, 200)?.topNode.firstChild;
  for (const key of path) {
    const children: NonNullable<typeof node>[] = [];
    for (let child = node?.firstChild; child; child = child.nextSibling)
      if (/^\w/.test(child.name)) children.push(child);
    const isNamed = ({ firstChild: name }: (typeof children)[number]) =>
      state.sliceDoc(name?.from, name?.to) === JSON.stringify(key);
    const next = typeof key === "number" ? children[key] : children.find(isNamed)?.lastChild;
    if (!next) break;
    node = next;
  }
  return node?.from ?? 0;
}
