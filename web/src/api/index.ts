export * from "./client.ts";
export * from "./resource.ts";
export type * from "./schema.ts";
export * from "./stream.ts";
