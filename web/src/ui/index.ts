import "./tokens.css";
import "./base.css";
import "./controls.css";
import "./surfaces.css";
import "./table.css";

export * from "./button.tsx";
export * from "./dialog.tsx";
export * from "./feedback.tsx";
export * from "./field.tsx";
export * from "./file-drop.tsx";
export * from "./form-dialog.tsx";
export * from "./format.ts";
export * from "./overlays.tsx";
export * from "./page.tsx";
export * from "./pictures.tsx";
export * from "./table.tsx";
export * from "./theme.ts";
export * from "./unique-id.ts";
