// The shapes of the HTTP API, from the types that the build makes of schema/openapi.json.
import type { components, operations } from "../../../build/generated/openapi.d.ts";

/** One of the document's named schemas. */
export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

/** What an operation answers with 200. */
export type Answer<Id extends keyof operations> = operations[Id]["responses"] extends {
  200: { content: { "application/json": infer Body } };
}
  ? Body
  : never;

/** One entry of the list that an operation answers with. */
export type Listed<Id extends keyof operations> =
  Answer<Id> extends { data: (infer Row)[] } ? Row : never;
