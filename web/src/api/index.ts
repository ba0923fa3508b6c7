export * from "./client.ts";
export * from "./resource.ts";
export * from "./stream.ts";
