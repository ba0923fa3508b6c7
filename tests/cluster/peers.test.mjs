// The links between nodes: who gets one, and what is said to those who do not.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import test from "node:test";
import { startCluster } from "../support/cluster.mjs";
import { runLatch, tokenSecret } from "../support/server.mjs";
import { eventually, within } from "../support/wait.mjs";
import { allLinked, timesLogged } from "./relay-support.mjs";

const kinds = { greeting: 1, challenge: 2, proof: 3, refusal: 4, chosen: 5 };

async function rowOf({ database }) {
  const row = await database.sql("SELECT json_agg(nodes)->0 FROM nodes WHERE peer IS NOT NULL");
  return JSON.parse(row);
}

/** A connection to a node's peer port, as another node would make it. */
async function dial(t, { peer }) {
  const [host, port] = peer.split(":");
  const socket = connect(port, host).on("error", () => {});
  t.after(() => socket.destroy());
  let bytes = Buffer.alloc(0);
  socket.on("data", (more) => {
    bytes = Buffer.concat([bytes, more]);
  });
  const closed = new Promise((resolve) => socket.once("close", resolve));
  await once(socket, "connect");
  return {
    socket,
    closed,
    send(kind, body) {
      const head = Buffer.alloc(5, kinds[kind]);
      head.writeUInt32LE(body.length);
      socket.write(Buffer.concat([head, body]));
    },
    async next(kind) {
      await eventually(() => bytes.length >= 5 && bytes.length >= 5 + bytes.readUInt32LE());
      const [got, body] = [bytes[4], bytes.subarray(5, 5 + bytes.readUInt32LE())];
      bytes = bytes.subarray(5 + body.length);
      assert.equal(got, kinds[kind], `${body}`);
      return body;
    },
  };
}

async function greet(t, row, { secret = tokenSecret, proof, ...fields } = {}) {
  const link = await dial(t, row);
  const { id: to, started_ms } = row;
  const greeting = Buffer.from(JSON.stringify({ from: 99, to, started_ms, ...fields }));
  link.send("greeting", greeting);
  const challenge = await link.next("challenge");
  const proofAs = (role) =>
    createHmac("sha256", secret)
      .update(`latch peer ${role} ${greeting.length} ${greeting}`)
      .update(challenge)
      .digest();
  link.send("proof", proof ?? proofAs("dialler"));
  return { ...link, proofAs };
}

test("nodes that start together make one link for each pair, and keep it", async (t) => {
  const cluster = await startCluster(t, { nodes: 4 });
  await allLinked(cluster);
  for (const node of cluster.nodes) assert.equal(timesLogged(node, "peer_refused"), 0);
  const [first, ...others] = cluster.nodes;
  await first.stop();
  await eventually(() => others.every((node) => timesLogged(node, "peer_lost")));
  for (const node of others)
    assert.deepEqual([timesLogged(node, "peer_linked"), timesLogged(node, "peer_lost")], [3, 1]);
});

test("a link needs the secret, and the right node of the right cluster", async (t) => {
  const previous = "the-previous-secret-0123456789abcdef0123456789";
  const cluster = await startCluster(t, {
    nodes: 1,
    env: { LATCH_TOKEN_SECRET_PREVIOUS: previous },
  });
  const [node] = cluster.nodes;
  const row = await rowOf(cluster);
  async function refused(link, cause) {
    assert.match(`${await link.next("refusal")}`, cause);
    await within(link.closed, "the close");
  }

  await refused(await greet(t, row, { secret: "another" }), /different secrets/);
  await eventually(() => /peer_refused.*From 127.0.0.1: .*LATCH_TOKEN_SECRET/.test(node.stderr));
  await refused(await greet(t, row, { to: row.id + 1 }), /another node/);
  await refused(await greet(t, row, { started_ms: 1 }), /another cluster/);
  const browser = await dial(t, row);
  browser.socket.write("GET / HTTP/1.1\r\n\r\n");
  await refused(browser, /does not speak as a node/);

  const mute = await dial(t, row);
  const links = [await greet(t, row), await greet(t, row, { secret: previous, from: 98 })];
  for (const link of links) {
    assert.ok((await link.next("proof")).includes(link.proofAs("acceptor")));
    await link.next("chosen");
  }
  await refused(await greet(t, row, { proof: links[0].proofAs("dialler") }), /different secrets/);

  await within(Promise.all([mute, ...links].map(({ closed }) => closed)), "silence to be cut");
  await eventually(() => /peer_lost.*node=99.*Nothing was heard/.test(node.stderr));
  assert.ok(!node.stderr.includes(tokenSecret));
});

test("a peer port that cannot be used is refused before the database is touched", async (t) => {
  const cluster = await startCluster(t, { nodes: 1 });
  const serve = (...flags) => runLatch(["serve", "--database", cluster.database.url, ...flags]);
  assert.match((await serve("--peer", "0.0.0.0:0")).stderr, /--peer-advertise/);
  const taken = await serve("--peer", (await rowOf(cluster)).peer);
  assert.match(taken.stderr, /peer port cannot listen.*--peer/);
  assert.equal(taken.status, 1);
  assert.equal(await cluster.database.sql("SELECT count(*) FROM nodes"), "1");
});
