// Short names for the answers that several pages read.
import type { Answer, Listed, Schema } from "../api/index.ts";

export type Status = Answer<"getStatus">;
export type Location = Schema<"Location">;
export type Instance = Schema<"Instance">;
export type Timer = Schema<"Timer">;
export type Player = Schema<"Player">;
export type Room = Schema<"Room">;
export type RoomSummary = Listed<"listRooms">;
export type StoreKind = Schema<"StoreKind">;
export type Store = Schema<"Store">;

export type ItemEntry = Schema<"Entry">;
export type MoneyEntry = Schema<"MoneyEntry">;
export type Emitted = Schema<"Emitted">;
export type JoinOrLeave = Schema<"JoinOrLeave">;
/** What the lasting event feed has, besides uses, joins and leaves. */
export type Entry = ItemEntry | MoneyEntry | Emitted;
export type EventsPage = Answer<"listEvents">;

export const isEntry = <Event extends { type: string }>(event: Event): event is Event & Entry =>
  event.type === "item" || event.type === "money" || event.type === "emit";
