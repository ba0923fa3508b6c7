// The admin of a cluster, through a balancer that gives each request to the next node.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { ownerFirst, startAcquainted } from "../support/nodes.mjs";
import { startServer } from "../support/server.mjs";

/** What openPage() needs of a server, with the address of a balancer over those that still run. */
async function behindBalancer(t, nodes) {
  let turn = 0;
  const balancer = createServer((asked, answer) => {
    const running = nodes.filter((node) => node.process);
    const { method, url, headers } = asked;
    const passed = request(running[turn++ % running.length].adminUrl + url, { method, headers });
    passed.on("error", () => answer.destroy());
    passed.on("response", (response) => {
      answer.writeHead(response.statusCode, response.headers).flushHeaders();
      response.on("error", () => answer.destroy()).pipe(answer);
    });
    answer.on("close", () => passed.destroy());
    asked.pipe(passed);
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  t.after(() => balancer.close().closeAllConnections());
  return {
    adminUrl: `http://127.0.0.1:${balancer.address().port}`,
    beforeClose: (depart) => {
      for (const node of nodes) node.beforeClose(depart);
    },
  };
}

test("a single server shows no nodes", async (t) => {
  const page = await openPage(t, await startServer(t, { store: "sqlite" }), "/#/settings/backups");
  await page.getByRole("button", { name: "Back up now" }).waitFor();
  assert.equal(await page.getByRole("link", { name: "Nodes" }).count(), 0);
});

test("the nodes, what they own, and a watched room whose node dies", async (t) => {
  const { nodes } = await startAcquainted(t, { nodes: 2 });
  const [owner, other] = await ownerFirst(nodes, "room", "station");
  await owner.player("ada", "station");
  const page = await openPage(t, await behindBalancer(t, nodes), "/#/settings/backups", {
    outages: true,
    refusals: [503],
  });
  const link = (name) => page.getByRole("link", { name, exact: true });
  await page.getByText("Backups are PostgreSQL's").waitFor();

  await link("Nodes").click();
  await link(`Node ${other.id}`).waitFor();
  await assertAccessible(page);
  await link(`Node ${owner.id}`).click();
  await link("station").waitFor();
  await assertAccessible(page);
  await page.getByRole("tab", { name: "Players" }).click();
  await link("ada").click();
  await link(`On node ${owner.id}`).click();
  await link("station").click();
  await page.getByText("1 player", { exact: true }).waitFor();
  await link(`On node ${owner.id}`).waitFor();

  await owner.kill();
  await link(`On node ${other.id}`).waitFor();
  await other.player("bo", "station");
  await page.getByText("2 players", { exact: true }).waitFor();
});
