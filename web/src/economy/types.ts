// Short names for the answers of the routes under /economy.
import type { Schema } from "../api/index.ts";

export type Supply = Schema<"Supply">;
export type SupplyByDay = Schema<"SupplyByDay">;
export type Day = SupplyByDay["days"][number];
export type Cause = Schema<"CauseTotal">;
export type Flow = Pick<Supply, "made" | "destroyed">;
