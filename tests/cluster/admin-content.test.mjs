// Content is one thing, whichever node saves it or is asked for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { give, png, refused } from "../support/admin.mjs";
import { isReady, startAcquainted } from "../support/nodes.mjs";
import { eventually } from "../support/wait.mjs";

test("nodes that start together seed one revision and one room", async (t) => {
  const { nodes } = await startAcquainted(t, { nodes: 4, flags: ["--example", "outpost"] });
  for (const node of nodes) {
    assert.equal((await node.must("GET", "/status")).revision, 1);
    assert.equal((await node.must("GET", "/revisions")).data.length, 1);
    const rooms = (await node.must("GET", "/rooms")).data;
    assert.deepEqual(
      rooms.map(({ id }) => id),
      ["outpost"],
    );
  }
});

test("content through several nodes", async (t) => {
  const { nodes } = await startAcquainted(t, { nodes: 3 });
  const [first, second, third] = nodes;

  await t.test("a save is in force everywhere by the time that it is answered", async () => {
    for (let i = 0; i < 6; i++) {
      const [saver, reader, giver] = [0, 1, 2].map((step) => nodes[(i + step) % 3]);
      await saver.must("PUT", `/items/gem_${i}`, { name: `Gem ${i}` });
      assert.equal((await reader.must("GET", `/items/gem_${i}`)).name, `Gem ${i}`);
      await giver.must("POST", `/players/p${i}/actions`, give(`gem_${i}`));
    }
  });

  await t.test("saves at once each get a revision, and none is lost", async () => {
    const before = (await first.must("GET", "/status")).revision;
    const ids = Array.from({ length: 12 }, (_, i) => `ore_${i}`);
    const saved = await Promise.all(
      ids.map((id, i) => nodes[i % 3].must("PUT", `/items/${id}`, { name: id })),
    );
    assert.deepEqual(
      saved.map(({ revision }) => revision - before).toSorted((a, b) => a - b),
      ids.map((_, i) => i + 1),
    );
    for (const node of nodes) {
      const { items } = await node.must("GET", "/content");
      assert.equal(items.filter(({ id }) => ids.includes(id)).length, ids.length);
    }
  });

  await t.test("of edits of the same version, one wins", async () => {
    const etag = (await first.http("GET", "/items/wire")).headers.get("etag");
    const answers = await Promise.all(
      nodes.map((node, i) =>
        node.http("PUT", "/items/wire", { name: `Wire ${i}` }, { headers: { "if-match": etag } }),
      ),
    );
    assert.deepEqual(answers.map(({ status }) => status).toSorted(), [200, 412, 412]);
  });

  await t.test("a refused save leaves the way clear, and an undo works elsewhere", async () => {
    await refused(first.http("PUT", "/items/bad", { weight_kg: "x" }), 422, "invalid_content");
    const { revision } = await second.must("PUT", "/items/gem_0", { name: "Glass" });
    await third.must("POST", `/revisions/${revision}/undo`);
    assert.equal((await first.must("GET", "/items/gem_0")).name, "Gem 0");
  });

  await t.test("an icon may be uploaded to all at once", async () => {
    const [{ id }] = await Promise.all(nodes.map((node) => node.must("POST", "/icons", png)));
    for (const node of nodes) assert.equal((await node.http("GET", `/icons/${id}`)).status, 200);
  });

  await t.test("a player hears of a save on another node", async () => {
    const ada = await second.player("ada", "station");
    const { revision } = await first.must("PUT", "/items/pry_bar", { name: "Crowbar" });
    await eventually(() => ada.all("content", { revision }).length);
  });
});

test("a node that cannot compile the newest revision says so, and drains", async (t) => {
  const { nodes, database } = await startAcquainted(t, { nodes: 1 });
  const [node] = nodes;
  // As a later release might save it.
  await database.sql(`
    INSERT INTO chunks (id, digest, height, bytes) VALUES (1000000, 'x', 0, '{"format":99}');
    INSERT INTO revisions (number, at_ms, changes, pack_root) VALUES (2, 0, '{}', 1000000)`);
  await eventually(async () => !(await isReady(node)));
  await eventually(() => /content_refused.*Revision 2/.test(node.stderr));

  // A node that is cut off drains too, but only until that is over.
  await database.sql(`INSERT INTO nodes (peer, version, started_ms, secret_checks, expires_ms)
    SELECT 'nowhere', '', 0, '{}', clock_ms() + 600000 FROM generate_series(1, 2)`);
  await eventually(() => node.stderr.includes(" cut_off: "));
  await database.sql("DELETE FROM nodes WHERE peer = 'nowhere'");
  await eventually(() => node.stderr.includes(" cut_off_ended: "));
  await eventually(async () => !(await isReady(node)));
});
