// Holds messages to schema/protocol.schema.json.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

const text = readFileSync(new URL("../../schema/protocol.schema.json", import.meta.url), "utf8");

// The published schema leaves room for later fields. Here, one that it does not name is an error.
export const schema = JSON.parse(text, (_, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
);

const ajv = new Ajv({ allowUnionTypes: true, keywords: ["x-command", "x-field"] }).addSchema(
  schema,
  "protocol",
);

/** `side` is "client", "server" or "admin". */
export function checkMessage(side, message) {
  const validate = ajv.getSchema(`protocol#/$defs/${side}_${message.type}`);
  if (validate?.(message)) return;
  const why = validate ? JSON.stringify(validate.errors) : "unknown type";
  assert.fail(`Bad ${side} message ${JSON.stringify(message).slice(0, 2000)}: ${why}`);
}

/** The messages in a frame from the server, each checked. */
export function checkServerFrame(bytes, isBinary) {
  assert.ok(!isBinary, "The server sends only text");
  assert.ok(bytes.length <= 32 * 1024, `A frame of ${bytes.length} bytes is over 32 KiB`);
  const { messages, ...rest } = JSON.parse(bytes);
  assert.deepEqual(rest, {});
  for (const message of messages) checkMessage("server", message);
  return messages;
}
