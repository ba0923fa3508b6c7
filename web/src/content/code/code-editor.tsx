import { autocompletion, closeBrackets, completeFromList } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Mark, markField, showMarks } from "./marks.ts";
import { codeTheme } from "./theme.ts";

export interface CodeEditorProps {
  label: string;
  language: "json" | "lua";
  value: string;
  onChange: (text: string) => void;
  marks: Mark[];
  completions?: string[];
}

export function CodeEditor(props: CodeEditorProps) {
  const { label, language, value, marks, completions = [] } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts style sheets. In the document it would add a <style>,
    // which the Content-Security-Policy forbids.
    const root = (host.current as HTMLElement).attachShadow({ mode: "open", delegatesFocus: true });
    view.current = new EditorView({
      root,
      parent: root,
      doc: value,
      extensions: [
        language === "json" ? json() : [StreamLanguage.define(lua), keymap.of([indentWithTab])],
        lineNumbers(),
        highlightActiveLineGutter(),
        history(),
        indentOnInput(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ override: [completeFromList(completions)], icons: false }),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        markField,
        codeTheme,
        EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          const text = docChanged ? state.doc.toString() : undefined;
          if (text !== undefined && text !== withPlainLines(latest.current.value))
            latest.current.onChange(text);
        }),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== withPlainLines(value))
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value]);

  useLayoutEffect(() => view.current && showMarks(view.current, marks), [JSON.stringify(marks)]);

  return <div ref={host} class="code" />;
}

/** As CodeMirror holds it. */
function withPlainLines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Left to itself Chromium copies the selection's look into a style attribute, which is forbidden too. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type" });
  return true;
}
