// The answers of schema/openapi.json that the live pages read.
import type { Place, RoomObject, Rules, ServerUse } from "@latch/client";

export interface Status {
  version: string;
  revision: number;
  now_ms: number;
  guests: boolean;
  game_url: string;
  rules: Rules;
}

export interface Location {
  place: Place;
  player?: string;
  room?: string;
}

export interface Instance extends Location {
  id: string;
  item: string;
  count: number;
  charges: number;
  activated: boolean;
}

export interface Player {
  id: string;
  name: string;
  guest: boolean;
  online: boolean;
  room: string | null;
  pos: number[];
  reach_m: number;
  facing_deg: number;
  instances: Instance[];
  selected: number | null;
  weight_kg: number;
  tags: string[];
  attributes: Record<string, number>;
  effects: Record<string, number>;
  vars: Record<string, number>;
  use?: ServerUse | null;
}

export interface Room {
  id: string;
  layout: string;
  vars: Record<string, number>;
  objects: (RoomObject & { contents?: Instance[]; vars?: Record<string, number> })[];
  players: Player[];
  timers: { name: string; due_ms: number }[];
}

export interface RoomSummary {
  id: string;
  layout: string;
  on_demand: boolean;
  created_ms: number;
  player_count: number;
}
