// Runs main.mjs in a process and a network of its own, so that several clusters can run at once.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { root } from "../../support/server.mjs";
import { inNewNetwork, namespacesArePermitted } from "./network.mjs";

const main = fileURLToPath(new URL("main.mjs", import.meta.url));
const logs = `${root}build/cluster-faults`;

/**
 * Resolves to the run's figures, which it also reports to the test `t`.
 *   seed     chooses the faults and the players' deeds, though not how they interleave
 *   kinds    of faults.mjs; by default all
 *   count    how many faults; by default one of each kind
 *   overlap  lets two strike together
 *   pooled   puts PgBouncer, in transaction mode, before the database
 *   asynchronous  lets a failover lose commits, which the books must notice
 */
export async function runFaults(t, options) {
  const namespaces = namespacesArePermitted();
  if (!namespaces) t.diagnostic("Network namespaces are not permitted here: no partitions.");
  mkdirSync(logs, { recursive: true });
  const logFile = `${logs}/${options.seed}.log`;
  const args = [
    ...["--pdeathsig=KILL", ...(namespaces ? inNewNetwork : [])],
    ...[process.execPath, main, JSON.stringify({ ...options, namespaces, logFile })],
  ];
  const { error, stdout, stderr } = await new Promise((resolve) =>
    execFile("setpriv", args, { signal: t.signal, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    ),
  );
  assert.ok(!error, `${stderr}\nThe faults and the nodes' logs are in ${logFile}`);
  t.diagnostic(stdout.trim());
  return JSON.parse(stdout);
}
