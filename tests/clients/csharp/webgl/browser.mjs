// Runs LatchSocket.jslib in Chromium, and answers the calls that bridge.c passes on.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { launchChromium } from "../../../support/chromium.mjs";
import { root } from "../../../support/server.mjs";

/** As Emscripten links a library: each member is copied as text, and `$name` becomes `name`. */
function link(path) {
  const library = {};
  const tools = { LibraryManager: { library }, mergeInto: Object.assign, autoAddDeps() {} };
  runInNewContext(readFileSync(path, "utf8"), tools);
  const source = (value) => (typeof value === "function" ? `${value}` : JSON.stringify(value));
  const members = (object) =>
    Object.entries(object).map(([key, value]) => `${key}: ${source(value)}`);
  const declare = ([name, value]) =>
    name.startsWith("$")
      ? `var ${name.slice(1)} = {${members(value)}};`
      : `var ${name} = ${value};`;
  return `var HEAPU8 = new Uint8Array(1 << 20);\n${Object.entries(library).map(declare).join("\n")}`;
}

/** Runs in the page. The buffer's bytes are the code units of `text`, or null for none. */
function callInPage([name, number, text]) {
  if (text === null) return [window[name](number) ?? 0, ""];
  const pointer = 64;
  const buffer = window.HEAPU8.subarray(pointer, pointer + text.length);
  buffer.set(Uint8Array.from(text, (unit) => unit.charCodeAt(0)));
  const result = window[name](number, pointer, text.length) ?? 0;
  const after = Array.from(buffer, (byte) => String.fromCharCode(byte)).join("");
  // The heap is reused, so whatever the library keeps must be a copy.
  buffer.fill(0xff);
  return [result, after];
}

async function serve(socket, call) {
  let pending = "";
  for await (const chunk of socket.setEncoding("latin1")) {
    pending += chunk;
    const [head, name, number, size] = /^(\w+) (\d+) (-?\d+)\n/.exec(pending) ?? [];
    if (!head || pending.length < head.length + Number(size)) continue;
    const [result, after] = await call(name, +number, size < 0 ? null : pending.slice(head.length));
    pending = "";
    socket.write(
      Buffer.concat([Buffer.from(Int32Array.of(result).buffer), Buffer.from(after, "latin1")]),
    );
  }
}

export async function startBrowser() {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.addScriptTag({
    content: link(join(root, "clients/csharp/Runtime/WebGL/LatchSocket.jslib")),
  });
  // Much quicker than `page.evaluate`, which matters at several calls for each poll.
  const session = await page.context().newCDPSession(page);
  const call = async (...args) => {
    const expression = `(${callInPage})(${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await session.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  };
  const listener = createServer({ noDelay: true }, (socket) => serve(socket, call));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    port: listener.address().port,
    call,
    close() {
      listener.close();
      return browser.close();
    },
  };
}
