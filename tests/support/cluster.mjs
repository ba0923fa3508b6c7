// Several nodes on one new database. Each is a server as server.mjs makes them.
//
//   const { nodes: [first, second] } = await startCluster(t, { nodes: 2 });
//   const ada = await first.player("ada", "station");
//   const bo = await second.player("bo", "station");

import assert from "node:assert/strict";
import { createDatabase } from "./postgres.mjs";
import { runLatch, startServer } from "./server.mjs";

/** As Promise.all(), but nothing is still under way when it fails. */
async function allEnded(promises) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

class Cluster {
  nodes = [];
  #options;

  constructor(database, options) {
    this.database = database;
    this.#options = options;
  }

  /** Options given here replace the cluster's, for this node. */
  async addNode(options) {
    const node = await startServer(null, { database: this.database, ...this.#options, ...options });
    this.nodes.push(node);
    return node;
  }

  /** Fails unless `latch audit` finds nothing wrong. */
  async audit() {
    const audit = await runLatch(["audit", "--database", this.database.url], this.#options);
    assert.equal(audit.status, 0, audit.stdout + audit.stderr);
  }

  /** Stops the nodes that still run, and drops the database. */
  async close() {
    await allEnded(this.nodes.map((node) => node.close())).finally(() => this.database.drop());
  }
}

/**
 * Starts the nodes together. They close when the test `t` ends; with a null `t`, call close().
 *   nodes     how many
 *   postgres  a server from startPostgres(), in place of the shared one
 * The other options are those of startServer().
 */
export async function startCluster(t, { nodes = 3, postgres, content, ...options } = {}) {
  const database = await createDatabase(postgres);
  const cluster = new Cluster(database, { ...(content && { flags: ["--guests"] }), ...options });
  t?.after(() => cluster.close());
  await allEnded(Array.from({ length: nodes }, () => cluster.addNode()));
  if (content) await cluster.nodes[0].must("PUT", "/content", content);
  return cluster;
}
