export { LatchClient } from "./client.js";
export type { Status } from "./connection.js";
export type { Content } from "./content.js";
export { type ErrorReason, LatchError } from "./error.js";
export { type HandleEvents, ObjectHandle } from "./handle.js";
export { LatchHost } from "./host.js";
export { contentsOf, outermost } from "./items.js";
export type { HandleClass, LatchOptions, Socket } from "./options.js";
export type {
  ActOptions,
  Character,
  Inventory,
  JoinOptions,
  LatchPlayer,
  Offer,
  PlayerEvents,
} from "./player.js";
export type * from "./protocol.js";
export { blocks, type LatchRoom, type Occupant, type SharedEvents } from "./room.js";
export type {
  AskOptions,
  InteractOptions,
  ItemOptions,
  KeyOptions,
  MenuPressOptions,
  PressOptions,
  Use,
} from "./use.js";
