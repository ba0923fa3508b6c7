import {
  DoorClosed,
  KeyRound,
  type LucideIcon,
  Monitor,
  PackageOpen,
  Square,
  Store,
  ToggleLeft,
  UserRound,
} from "lucide-preact";
import { MENU_OPENER } from "../menu/rows.ts";
import type { Fields } from "../model/types.ts";
import { inUse } from "../store.ts";

interface Template {
  label: string;
  about: string;
  icon: LucideIcon;
  /** It may borrow from the present content, so that it can be saved as it is. */
  make: () => Fields;
  /** The editor's tab to start on. */
  tab?: string;
}

const DOOR = { box: [1.4, 3, 0.2] };

function turn(id: string, verb: string, from: string, to: string) {
  return { id, verb, states: [from], actions: [{ type: "set_state", state: to }] };
}

const OPEN_AND_CLOSE = [
  turn("open", "Open", "closed", "open"),
  turn("close", "Close", "open", "closed"),
];

function keyedDoor(): Fields {
  const items = inUse("items");
  const key = items.find((item) => /key/i.test(item.id)) ?? items[0];
  const hasKey = { type: "has_item", item: "$key", reason_tag: "Door.Locked", verb: "Locked" };
  return {
    name: "Keyed door",
    shape: DOOR,
    states: ["locked", "closed", "open"],
    blocks: ["locked", "closed"],
    params: { key: key?.id ?? "key" },
    options: [
      { ...turn("unlock", "Unlock", "locked", "closed"), usable: [hasKey] },
      ...OPEN_AND_CLOSE,
    ],
  };
}

function character(): Fields {
  const [dialogue] = inUse("dialogues");
  const greeting = { actions: [{ type: "cue", name: "hint", data: { text: "Hello." } }] };
  return {
    name: "Character",
    shape: { box: [0.6, 1.8, 0.6] },
    exclusive: false,
    options: [{ id: "talk", verb: "Talk", ...(dialogue ? { dialogue: dialogue.id } : greeting) }],
  };
}

export const TEMPLATES: Record<string, Template> = {
  door: {
    label: "Door",
    about: "Opens and closes, and blocks the way while shut.",
    icon: DoorClosed,
    make: () => ({
      name: "Door",
      shape: DOOR,
      states: ["closed", "open"],
      blocks: ["closed"],
      options: OPEN_AND_CLOSE,
    }),
  },
  keyed_door: {
    label: "Keyed door",
    about: "Stays locked until a player brings its key.",
    icon: KeyRound,
    make: keyedDoor,
  },
  lever: {
    label: "Lever",
    about: "Two states, to wire to other objects.",
    icon: ToggleLeft,
    make: () => ({
      name: "Lever",
      shape: { box: [0.3, 1.2, 0.3] },
      states: ["off", "on"],
      options: [turn("pull", "Pull", "off", "on"), turn("push", "Push", "on", "off")],
    }),
  },
  terminal: {
    label: "Terminal",
    about: "A timed hold from the front, with a cooldown.",
    icon: Monitor,
    make: () => ({
      name: "Terminal",
      shape: { box: [0.8, 1.8, 0.5] },
      facing_deg: 120,
      options: [
        {
          id: "use",
          verb: "Use",
          sides: ["front"],
          duration_ms: 2000,
          cooldown_ms: 5000,
          actions: [{ type: "cue", name: "hint", data: { text: "Access granted." } }],
        },
      ],
    }),
  },
  crate: {
    label: "Crate",
    about: "A container that one player searches at a time.",
    icon: PackageOpen,
    make: () => ({
      name: "Crate",
      shape: { box: [1, 0.8, 0.7] },
      slots: 8,
      options: [{ id: "search", verb: "Search", duration_ms: 1000, container: "own" }],
    }),
  },
  npc: {
    label: "NPC",
    about: "Somebody whom many can talk to at once.",
    icon: UserRound,
    make: character,
  },
  shop: {
    label: "Shop or workbench",
    about: "A menu of what it takes and gives, typed or pasted from a sheet.",
    icon: Store,
    tab: "menu",
    make: () => ({
      name: "Shop",
      shape: { box: [1.6, 1.1, 0.7] },
      exclusive: false,
      options: [MENU_OPENER],
    }),
  },
  blank: {
    label: "Blank",
    about: "One option, and nothing else.",
    icon: Square,
    make: () => ({ options: [{ id: "use", verb: "Use" }] }),
  },
};
