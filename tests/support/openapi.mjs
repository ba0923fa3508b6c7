// Holds HTTP answers to schema/openapi.json.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

const read = (name) => readFileSync(new URL(`../../schema/${name}`, import.meta.url), "utf8");
export const openapi = JSON.parse(read("openapi.json"));

// The published shapes leave room for later fields. Here, one that they do not name is an error.
// The protocol's `instance` stays open, because Instance adds to it.
const closed = (name) =>
  JSON.parse(read(name), (key, value) => {
    if (value?.type !== "object" || !value.properties || key === "instance") return value;
    return { [value.allOf ? "unevaluatedProperties" : "additionalProperties"]: false, ...value };
  });
const ajv = new Ajv({ strict: false })
  .addSchema(closed("protocol.schema.json"), "protocol.schema.json")
  .addSchema(closed("openapi.json"), "openapi");

const collections = openapi.components.parameters.collection.schema.enum.join("|");

/** Each operation, with its `method`, its `path` as published, and a `pattern` for real paths. */
export const operations = Object.entries(openapi.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    path,
    pattern: new RegExp(
      `^${path.replace("{collection}", `(${collections})`).replace(/{(id|key)}/g, "[^/?]+")}(\\?|$)`,
    ),
  })),
);

/** `pointer` is a list of keys into the document. */
function checkAgainst(pointer, value, what) {
  const steps = pointer.map((key) => encodeURIComponent(`${key}`.replaceAll("/", "~1")));
  const validate = ajv.getSchema(`openapi#/${steps.join("/")}`);
  assert.ok(validate, `${what} is not published`);
  if (validate(value)) return;
  assert.fail(
    `${what}: ${JSON.stringify(validate.errors)} ${JSON.stringify(value).slice(0, 2000)}`,
  );
}

export function checkShape(name, value) {
  checkAgainst(["components", "schemas", name], value, name);
}

/** `body` is the parsed JSON, or undefined for any other kind. */
export function checkResponse(method, path, status, body) {
  const what = `${status} to ${method} ${path}`;
  const operation = operations.find((it) => it.method === method && it.pattern.test(path));
  if (operation?.responses[status]) {
    const at = ["paths", operation.path, method.toLowerCase(), "responses", status];
    if (body) checkAgainst([...at, "content", "application/json", "schema"], body, what);
  } else {
    assert.ok(status >= 400, `${what} is not published`);
    checkAgainst(["components", "schemas", "Error"], body, what);
  }
}
