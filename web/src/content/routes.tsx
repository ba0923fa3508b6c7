import {
  ArrowLeftRight,
  Dices,
  DoorOpen,
  FileCode,
  History,
  Map as MapIcon,
  MessagesSquare,
  Package,
  Shapes,
  SlidersHorizontal,
  Sparkles,
} from "lucide-preact";
import { lazy } from "../shell/lazy.tsx";
import type { Route } from "../shell/router.ts";
import { humanize } from "../ui/index.ts";
import { DialogueEditor, DialogueList } from "./dialogues/pages.tsx";
import { defaultPages } from "./editing/default-pages.tsx";
import { collectionPage, type Parts } from "./editing/frames.tsx";
import { InteractableEditor, InteractableList } from "./interactables/pages.tsx";
import { ItemEditor } from "./items/editor.tsx";
import { ItemList } from "./items/list.tsx";
import { LayoutList } from "./layouts/list.tsx";
import { COLLECTIONS } from "./model/schema.ts";
import type { Collection } from "./model/types.ts";
import { RevisionsPage } from "./revisions/page.tsx";
import { RulesPage } from "./rules/page.tsx";
import { ScriptEditor, ScriptList } from "./scripts/pages.tsx";
import { TableEditor, TableList } from "./tables/pages.tsx";
import { TransferPage } from "./transfer/page.tsx";

const LayoutEditor = lazy(async () => (await import("./layouts/editor.tsx")).LayoutEditor);

function route(path: string, label: string, icon: typeof Package, page: Route["page"]): Route {
  return { path, page, nav: { group: "Content", label, icon } };
}

/** In the sidebar's order. Any other collection follows, and what has no `parts` gets the default. */
const LOOKS: Partial<Record<Collection, { icon: typeof Package; parts?: Parts }>> = {
  items: { icon: Package, parts: { List: ItemList, Editor: ItemEditor, overList: true } },
  tables: { icon: Dices, parts: { List: TableList, Editor: TableEditor } },
  interactables: { icon: DoorOpen, parts: { List: InteractableList, Editor: InteractableEditor } },
  layouts: { icon: MapIcon, parts: { List: LayoutList, Editor: LayoutEditor } },
  effects: { icon: Sparkles },
  dialogues: { icon: MessagesSquare, parts: { List: DialogueList, Editor: DialogueEditor } },
  scripts: { icon: FileCode, parts: { List: ScriptList, Editor: ScriptEditor } },
};

function collectionRoute(name: Collection): Route {
  const { icon = Shapes, parts = defaultPages(name, icon) } = LOOKS[name] ?? {};
  return route(`/${name}/:id?`, humanize(name), icon, collectionPage(name, parts));
}

const collections = new Set([...(Object.keys(LOOKS) as Collection[]), ...COLLECTIONS]);

export const routes: Route[] = [
  ...[...collections].map(collectionRoute),
  route("/rules", "Rules", SlidersHorizontal, RulesPage),
  route("/revisions/:number?", "Revisions", History, RevisionsPage),
  route("/import", "Import & export", ArrowLeftRight, TransferPage),
];
