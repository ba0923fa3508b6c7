import {
  ArrowLeftRight,
  DoorOpen,
  FileCode,
  History,
  Map as MapIcon,
  MessagesSquare,
  Package,
  SlidersHorizontal,
  Sparkles,
} from "lucide-preact";
import { lazy } from "../shell/lazy.tsx";
import type { Route } from "../shell/router.ts";
import { humanize } from "../ui/index.ts";
import { DialogueEditor, DialogueList } from "./dialogues/pages.tsx";
import { collectionPage, type Parts } from "./editing/frames.tsx";
import { EffectEditor, EffectList } from "./effects/pages.tsx";
import { InteractableEditor, InteractableList } from "./interactables/pages.tsx";
import { ItemEditor } from "./items/editor.tsx";
import { ItemList } from "./items/list.tsx";
import { LayoutList } from "./layouts/list.tsx";
import type { Collection } from "./model/types.ts";
import { RevisionsPage } from "./revisions/page.tsx";
import { RulesPage } from "./rules/page.tsx";
import { ScriptEditor, ScriptList } from "./scripts/pages.tsx";
import { TransferPage } from "./transfer/page.tsx";

const LayoutEditor = lazy(async () => (await import("./layouts/editor.tsx")).LayoutEditor);

function route(path: string, label: string, icon: typeof Package, page: Route["page"]): Route {
  return { path, page, nav: { group: "Content", label, icon } };
}

function collection(name: Collection, icon: typeof Package, parts: Parts): Route {
  return route(`/${name}/:id?`, humanize(name), icon, collectionPage(name, parts));
}

export const routes: Route[] = [
  collection("items", Package, { List: ItemList, Editor: ItemEditor, overList: true }),
  collection("interactables", DoorOpen, { List: InteractableList, Editor: InteractableEditor }),
  collection("layouts", MapIcon, { List: LayoutList, Editor: LayoutEditor }),
  collection("effects", Sparkles, { List: EffectList, Editor: EffectEditor, overList: true }),
  collection("dialogues", MessagesSquare, { List: DialogueList, Editor: DialogueEditor }),
  collection("scripts", FileCode, { List: ScriptList, Editor: ScriptEditor }),
  route("/rules", "Rules", SlidersHorizontal, RulesPage),
  route("/revisions/:number?", "Revisions", History, RevisionsPage),
  route("/import", "Import & export", ArrowLeftRight, TransferPage),
];
