import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** In the page's own colours, so it follows light and dark. */
export const codeTheme = [
  EditorView.theme({
    "&.cm-editor": {
      position: "absolute !important",
      inset: 0,
      color: "var(--text)",
      outline: "none",
    },
    ".cm-scroller": { font: "13px / 1.6 var(--font-mono)" },
    ".cm-content": { caretColor: "var(--text)" },
    ".cm-gutters": {
      background: "var(--surface-sunken)",
      color: "var(--text-muted)",
      borderColor: "var(--border)",
    },
    ".cm-activeLineGutter": { background: "var(--surface-hover)" },
    ".cm-tooltip, .cm-panels": {
      background: "var(--surface)",
      color: "var(--text)",
      borderColor: "var(--border-strong)",
    },
    ".cm-button, .cm-textfield": { background: "var(--surface-hover)", color: "inherit" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": {
      background: "var(--accent)",
      color: "var(--on-accent)",
    },
    ".fault": {
      padding: "3px 10px",
      borderLeft: "3px solid",
      background: "var(--danger-soft)",
      color: "var(--danger)",
      font: "12.5px var(--font)",
      whiteSpace: "pre-wrap",
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--violet)" },
      { tag: tags.string, color: "var(--success)" },
      { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
      { tag: [tags.propertyName, tags.standard(tags.variableName)], color: "var(--info)" },
      { tag: tags.comment, color: "var(--text-muted)", fontStyle: "italic" },
    ]),
  ),
];
