// The C# tests, on any runtime: the shared scenarios, and the program's own tests. A line that one of
// those prints asks for one of the `services` below, as [name, ...arguments], and is answered on its
// standard input.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { campContent } from "../../../clients/scenarios/packs/camp.mjs";
import { yardContent } from "../../../clients/scenarios/packs/yard.mjs";
import { playScenarios } from "../../../clients/scenarios/run.mjs";
import { makeToken, root, startServer } from "../../support/server.mjs";
import { assemble, framesOf, mutants, vectors } from "../frames.mjs";
import { startProxy } from "../proxy.mjs";

const program = join(root, "build/csharp/bin/Scenarios/debug/Scenarios.dll");

const withAllFrames = (each) => ({ name: each.name, frames: framesOf(each) });

function declareOwnTests(runtime) {
  const names = execFileSync(runtime, [program], { encoding: "utf8" }).trim().split("\n");
  let yard;
  let camp;
  before(async () => {
    yard = await startServer(null, { content: yardContent() });
    camp = await startServer(null, { content: campContent() });
  });
  after(() => Promise.all([yard.close(), camp?.close()]));

  for (const name of names) {
    test(name, async (t) => {
      const server = name.startsWith("Carrying.") ? camp : yard;
      const proxy = await startProxy(t, server);
      const services = {
        urls: () => ({ proxy: proxy.url, game: server.gameUrl, admin: `ws://${server.admin}` }),
        token: (sub, role) => makeToken({ sub, role }),
        proxy: (method, ...values) => proxy[method](...values),
        received: () => proxy.received,
        frames: () => proxy.frames,
        vectors: () => ({ ...vectors, cases: vectors.cases.map(withAllFrames) }),
        mutants: (count) => [...mutants(count)],
        assemble,
        sameJson: (a, b) => isDeepStrictEqual(JSON.parse(a), JSON.parse(b)),
        server: (method, ...values) => server[method](...values),
      };
      const child = spawn(runtime, [program, name], { timeout: 120_000 });
      t.after(() => child.kill());
      const ended = once(child, "close");
      let stderr = "";
      child.stderr.on("data", (text) => {
        stderr += text;
      });
      for await (const line of createInterface({ input: child.stdout })) {
        const [service, ...values] = JSON.parse(line);
        child.stdin.write(`${JSON.stringify((await services[service](...values)) ?? null)}\n`);
      }
      assert.equal((await ended)[0], 0, stderr);
    });
  }
}

/** `runtime` is the command that runs an assembly. */
export function testOn(title, runtime) {
  playScenarios(`the scenarios on ${title}`, [runtime, program, "drive"]);
  describe(`the C# client on ${title}`, () => declareOwnTests(runtime));
}
