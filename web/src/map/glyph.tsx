import {
  Anvil,
  Apple,
  Archive,
  Atom,
  Backpack,
  Beef,
  Bolt,
  Box,
  Cable,
  Cog,
  Coins,
  Cpu,
  Cross,
  Crosshair,
  Cylinder,
  Flame,
  Flashlight,
  FlaskConical,
  Gem,
  Hammer,
  HandCoins,
  HardHat,
  KeyRound,
  Landmark,
  Layers,
  LogOut,
  type LucideIcon,
  Mail,
  MapPin,
  Monitor,
  Mountain,
  Package,
  Rocket,
  Scroll,
  Shield,
  Shirt,
  ShoppingBag,
  Signpost,
  Sparkles,
  Store,
  Sword,
  Tally4,
  Target,
  Tent,
  ToggleLeft,
  TreePine,
  UserRound,
  Users,
  Wrench,
  Zap,
} from "lucide-preact";
import { iconUrl, isUploaded } from "../ui/index.ts";
import "./map.css";

/** What a picture is chosen by: an item's or an interactable's definition. */
export interface Pictured {
  id: string;
  name?: string;
  type?: string;
  icon?: string;
  /** Of an item, when new. */
  charges?: unknown;
}

// Until a designer gives something an icon, a word in its name or type picks a stand-in.
const STAND_INS: [words: string, picture: LucideIcon, hue: number][] = [
  ["mail mailbox parcel post address", Mail, 250],
  ["bank guild", Landmark, 290],
  ["workbench bench anvil forge", Anvil, 55],
  ["quota goal", Target, 200],
  ["launch rocket", Rocket, 185],
  ["extraction extract exit", LogOut, 150],
  ["sign signpost", Signpost, 70],
  ["shop vendor trader stock", Store, 340],
  ["sell", HandCoins, 80],
  ["party", Users, 320],
  ["marker", MapPin, 185],
  ["cloth fabric", Layers, 340],
  ["scrap", Bolt, 250],
  ["pine tree bush", TreePine, 150],
  ["tent", Tent, 110],
  ["cables", Zap, 90],
  ["key keycard", KeyRound, 80],
  ["lamp torch flashlight lantern", Flashlight, 95],
  ["med medkit bandage heal health", Cross, 20],
  ["potion flask elixir", FlaskConical, 320],
  ["food ration apple bread", Apple, 140],
  ["coin coins gold credits currency", Coins, 80],
  ["gem crystal ore", Gem, 300],
  ["sword blade knife weapon", Sword, 20],
  ["shield armour armor", Shield, 250],
  ["note scroll letter map book", Scroll, 80],
  ["drum barrel canister", Cylinder, 35],
  ["wire cable rope", Cable, 50],
  ["relay chip circuit", Cpu, 160],
  ["core reactor", Atom, 300],
  ["battery cell arc spark", Zap, 220],
  ["pouch satchel sack", ShoppingBag, 60],
  ["harness bag pack backpack back", Backpack, 130],
  ["hammer axe pick", Hammer, 250],
  ["crate chest box", Package, 60],
  ["locker stash cabinet safe", Archive, 250],
  ["terminal console computer screen", Monitor, 200],
  ["lever switch button", ToggleLeft, 20],
  ["npc merchant quartermaster guard", UserRound, 320],
  ["helmet hat head", HardHat, 80],
  ["vest jacket coat body torso", Shirt, 250],
  ["ammo ammunition rounds magazine", Tally4, 80],
  ["gun rifle pistol scope", Crosshair, 20],
  ["meat steak", Beef, 20],
  ["wood timber plank", TreePine, 140],
  ["coal stone rock pebble", Mountain, 250],
  ["flare", Sparkles, 20],
  ["furnace fire campfire fuel", Flame, 45],
  ["tool", Wrench, 250],
  ["consumable", FlaskConical, 320],
  ["salvage material part", Cog, 50],
];

const LIGHTS = [Flame, Atom];

export const givesLight = (of: Pictured) => LIGHTS.includes(standIn(of).Picture);

const chosen = new Map<string, { Picture: LucideIcon; hue: number }>();

/** Remembered, since a large map asks for thousands in a frame. */
export function standIn({ id, name, type }: Pictured): { Picture: LucideIcon; hue: number } {
  const text = `${id} ${name ?? ""} ${type ?? ""}`;
  const known = chosen.get(text);
  if (known) return known;
  const own = text.toLowerCase().split(/[^a-z]+/);
  const row = STAND_INS.find(([words]) => words.split(" ").some((word) => own.includes(word)));
  const found = { Picture: row?.[1] ?? Box, hue: row?.[2] ?? 250 };
  chosen.set(text, found);
  return found;
}

interface GlyphProps {
  of: Pictured;
  size: number;
  /** Inside a map: where its middle is. */
  at?: { x: number; y: number };
}

export function Glyph({ of, size, at }: GlyphProps) {
  const { Picture, hue } = standIn(of);
  const corner = at && { x: at.x - size / 2, y: at.y - size / 2 };
  const shared = { ...corner, class: "glyph", style: { "--hue": `${hue}` }, "aria-hidden": true };
  if (!isUploaded(of.icon)) return <Picture {...shared} size={size} />;
  return (
    <svg {...shared} width={size} height={size} aria-hidden="true">
      <image href={iconUrl(of.icon)} width={size} height={size} />
    </svg>
  );
}
