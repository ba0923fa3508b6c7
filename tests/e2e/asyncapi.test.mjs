import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import asyncapi from "@asyncapi/parser";
import { checkMessage, schema } from "../support/protocol.mjs";
import { root } from "../support/server.mjs";

const typesFrom = (side) =>
  schema.$defs[`${side}_message`].oneOf.map(({ $ref }) => $ref.replace(`#/$defs/${side}_`, ""));

test("the standard parser accepts the AsyncAPI document, which has every message", async () => {
  // It is served and installed beside the schema that it refers to.
  const source = join(root, "schema/asyncapi.json");
  const text = readFileSync(join(root, "build/schema/asyncapi.json"), "utf8");
  const { document, diagnostics } = await new asyncapi.Parser().parse(text, { source });
  const errorsAndWarnings = diagnostics.filter(({ severity }) => severity <= 1);
  assert.deepEqual(errorsAndWarnings, []);

  const messages = document.channels().get("game").messages();
  assert.deepEqual(
    messages.map((message) => message.payload().json().properties.type.const),
    [...typesFrom("client"), ...typesFrom("server")],
  );
});

test("the manual names every message and every reason, and its examples are valid", () => {
  const manual = readFileSync(join(root, "docs/protocol.md"), "utf8");
  const reasons = [
    ...schema.$defs.reason.enum,
    ...schema.$defs.server_closing.properties.reason.enum,
  ];
  for (const name of [...typesFrom("client"), ...typesFrom("server"), ...reasons])
    assert.ok(manual.includes(`\`${name}\``), name);

  const examples = [...manual.matchAll(/^([→←]) (.*)$/gm)];
  assert.ok(examples.length > 0);
  for (const [, arrow, json] of examples) {
    const frame = JSON.parse(json);
    for (const message of frame.messages ?? [frame])
      checkMessage(arrow === "→" ? "client" : "server", message);
  }
});
