// Both halves of the WebGL socket at once, without Unity: the library as compiled for the web runs
// on Mono, and its calls into the .jslib run in Chromium, which talks to the real server.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { playScenarios } from "../../../clients/scenarios/run.mjs";
import { root, startServer } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { startProxy } from "../proxy.mjs";
import { startBrowser } from "./webgl/browser.mjs";

const { port, call, close } = await startBrowser();
const ask = async (name, number, text = null) =>
  (await call(`LatchSocket${name}`, number, text))[0];

describe("the WebGL socket", () => {
  after(close);

  const environment = [`BRIDGE_PORT=${port}`, `LD_PRELOAD=${join(root, "build/webgl_bridge.so")}`];
  const program = join(root, "build/csharp/bin/Latch/webgl/Scenarios.dll");
  playScenarios("under the C# client", ["env", ...environment, "mono", program, "drive"], {
    only: "hitch|the wire is|first connection|newer login|drop happens once|take params",
  });

  test("it was the browser that carried those, and every socket was let go", async () => {
    const id = await ask("Open", 1 << 16, "not an address");
    await ask("Close", id);
    assert.ok(id > 12, `Only ${id} sockets were opened`);
    await assert.rejects(ask("Failure", 1), /undefined/);
  });

  test("an address that the browser refuses is a failure, not an exception", async () => {
    const id = await ask("Open", 1 << 16, "ws://127.0.0.1/#fragment");
    await ask("SendText", id, "{}");
    assert.deepEqual([await ask("Failure", id), await ask("NextSize", id)], [-1, -1]);
  });

  test("a full inbox closes the socket, and keeps what had fitted", async (t) => {
    const proxy = await startProxy(t, await startServer(t));
    const id = await ask("Open", 1 << 16, proxy.url);
    await eventually(() => !proxy.idle);
    for (let sent = 0; sent < 10; sent++) proxy.injectHex("00".repeat(10_000));
    await eventually(() => proxy.idle);
    assert.equal(await ask("Failure", id), -2);
    let kept = 0;
    for (; (await ask("NextSize", id)) === 10_000; kept++)
      await ask("Take", id, " ".repeat(10_000));
    assert.equal(kept, 6);
  });
});
