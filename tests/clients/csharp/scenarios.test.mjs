// Runs each scenario of the C# program against the real server. A line that it prints asks for one
// of the `services` below, as [name, ...arguments], and is answered on its standard input.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";
import { campContent } from "../../../clients/scenarios/packs/camp.mjs";
import { marketContent } from "../../../clients/scenarios/packs/market.mjs";
import { yardContent } from "../../../clients/scenarios/packs/yard.mjs";
import { makeToken, root, startServer } from "../../support/server.mjs";
import { assemble, framesOf, mutants, vectors } from "../frames.mjs";
import { startProxy } from "../proxy.mjs";

const dotnet = join(root, "clients/dotnet.sh");
const program = join(root, "build/csharp/bin/Scenarios/debug/Scenarios.dll");
const scenarios = execFileSync(dotnet, [program], { encoding: "utf8" }).trim().split("\n");

const withAllFrames = (each) => ({ name: each.name, frames: framesOf(each) });

describe("the C# client", () => {
  let yard;
  let camp;
  let market;
  before(async () => {
    yard = await startServer(null, { content: yardContent() });
    camp = await startServer(null, { content: campContent() });
    market = await startServer(null, { content: marketContent() });
  });
  after(() => Promise.all([yard.close(), camp?.close(), market?.close()]));

  for (const scenario of scenarios) {
    test(scenario, async (t) => {
      const server = { Carrying: camp, Dealing: market }[scenario.split(".")[0]] ?? yard;
      const proxy = await startProxy(t, server);
      const services = {
        urls: () => ({ proxy: proxy.url, game: server.gameUrl, admin: `ws://${server.admin}` }),
        token: (sub, role) => makeToken({ sub, role }),
        proxy: (method, ...values) => proxy[method](...values),
        received: () => proxy.received,
        paged: () => proxy.paged,
        frames: () => proxy.frames,
        vectors: () => ({ ...vectors, cases: vectors.cases.map(withAllFrames) }),
        mutants: (count) => [...mutants(count)],
        assemble,
        server: (method, ...values) => server[method](...values),
      };
      const child = spawn(dotnet, [program, scenario], { timeout: 120_000 });
      t.after(() => child.kill());
      const ended = once(child, "close");
      let stderr = "";
      child.stderr.on("data", (text) => {
        stderr += text;
      });
      for await (const line of createInterface({ input: child.stdout })) {
        const [name, ...values] = JSON.parse(line);
        child.stdin.write(`${JSON.stringify((await services[name](...values)) ?? null)}\n`);
      }
      assert.equal((await ended)[0], 0, stderr);
    });
  }
});
