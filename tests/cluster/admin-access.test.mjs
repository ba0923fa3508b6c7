// Accounts, keys, sessions and their limits, behind a balancer that has no stickiness.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openStream, refused, signIn } from "../support/admin.mjs";
import { isReady, metricOf, startAcquainted, whilePaused } from "../support/nodes.mjs";
import { startPostgres } from "../support/postgres.mjs";
import { eventually } from "../support/wait.mjs";

const boss = { name: "boss", password: "horse shoe nail" };

const asSession = ({ cookie, csrf }) => ({ key: null, headers: { cookie, "x-csrf-token": csrf } });

test("access through two nodes", async (t) => {
  const { nodes } = await startAcquainted(t, { nodes: 2 });
  const [first, second] = nodes;

  await t.test("each node's setup link works on the other, and one makes the account", async () => {
    const tokens = [];
    for (const node of nodes)
      tokens.push(await eventually(() => /token=(\w+)\n/.exec(node.stdout)?.[1]));
    await signIn(second, { token: tokens[0] }, "/setup");
    await signIn(first, { token: tokens[1] }, "/setup");
    const answers = await Promise.all(
      nodes.map((node) =>
        node.http("POST", "/setup", { token: tokens[0], ...boss }, { key: null }),
      ),
    );
    assert.deepEqual(answers.map(({ status }) => status).toSorted(), [200, 403]);
  });

  await t.test("a session begins and ends on every node at once", async () => {
    for (const [here, there] of [nodes, nodes.toReversed()]) {
      const session = asSession(await signIn(here, boss));
      await there.must("GET", "/accounts", undefined, session);
      await there.must("DELETE", "/session", undefined, session);
      await refused(here.http("GET", "/accounts", undefined, session), 401, "unauthorized");
    }
  });

  await t.test("so does a key, and the streams that it opened", async () => {
    const { id, key } = await first.must("POST", "/keys", { name: "shop", role: "viewer" });
    const stream = await openStream(second, "/live", { key });
    await first.must("DELETE", `/keys/${id}`);
    await refused(second.http("GET", "/status", undefined, { key }), 401, "unauthorized");
    await stream.find(({ reason }) => reason === "unauthorized");
  });

  await t.test("a revocation waits for a node that is slow", async () => {
    const { id, key } = await first.must("POST", "/keys", { name: "slow", role: "viewer" });
    let answered = false;
    const { revoking } = await whilePaused(second, async () => {
      const revoking = first.must("DELETE", `/keys/${id}`).then(() => (answered = true));
      await eventually(async () => (await first.must("GET", "/keys")).data.length === 0);
      await first.must("GET", "/rooms");
      assert.equal(answered, false);
      return { revoking };
    });
    await revoking;
    await refused(second.http("GET", "/status", undefined, { key }), 401, "unauthorized");
  });

  await t.test("of two keys that revoke each other at once, one is left", async () => {
    const make = (name) => first.must("POST", "/keys", { name, role: "admin" });
    const [one, other] = [await make("one"), await make("other")];
    const answers = await Promise.all([
      first.http("DELETE", `/keys/${other.id}`, undefined, { key: one.key }),
      second.http("DELETE", `/keys/${one.id}`, undefined, { key: other.key }),
    ]);
    assert.deepEqual(answers.map(({ status }) => status).toSorted(), [204, 401]);
  });

  await t.test("two nodes cannot each delete one of the last two admins", async () => {
    await first.must("POST", "/accounts", { ...boss, name: "chief", role: "admin" });
    const answers = await Promise.all([
      first.http("DELETE", "/accounts/boss"),
      second.http("DELETE", "/accounts/chief"),
    ]);
    assert.deepEqual(answers.map(({ status }) => status).toSorted(), [204, 409]);
  });

  await t.test("wrong guesses count on every node", async () => {
    const guess = (node) => node.http("POST", "/session", { key: "a guess" }, { key: null });
    let allowed = 0;
    while ((await guess(first)).status === 401) allowed++;
    assert.ok(allowed > 0);
    await first.must("GET", "/status"); // Its question to the other node follows the guesses.
    await refused(guess(second), 429, "rate_limited");
  });
});

test("a node that has lapsed catches up before it authorises anything", async (t) => {
  const postgres = await startPostgres(t);
  const { nodes, database } = await startAcquainted(t, { nodes: 1, postgres });
  const [node] = nodes;
  const { id, key } = await node.must("POST", "/keys", { name: "shop", role: "viewer" });

  // As if another node had revoked it, and had stopped waiting for this one.
  await database.sql(`DELETE FROM credentials WHERE id = '${id}'`);
  await node.must("GET", "/status", undefined, { key });
  await postgres.stop();
  await eventually(async () => !(await isReady(node)));
  assert.equal(await metricOf(node, "node_lapsed"), 1);

  const answer = node.http("GET", "/status", undefined, { key });
  await postgres.start();
  await refused(answer, 401, "unauthorized");
  assert.ok(await isReady(node));
  await node.stop();
});
