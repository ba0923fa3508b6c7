// What can befall a cluster. Each resolves once its cause has gone, though not yet its effects.

import { once } from "node:events";
import { sleep } from "../../support/wait.mjs";

/** Longer than a node's leases last, and than a link may be silent. */
const pastTheLease = (roll) => sleep(6500 + roll(1500));

async function partition({ node, roll }, cut) {
  cut(node.machine);
  await pastTheLease(roll);
  // Long enough for a node that is cut off to hand its rooms over.
  if (roll(3) === 0) await sleep(5000);
  node.machine.mend();
}

export const faults = {
  async kill({ node, roll }) {
    const downMs = roll(7000);
    node.downMs = downMs;
    node.process.kill("SIGKILL");
    await sleep(downMs);
  },
  async pause({ node, roll }) {
    node.process.kill("SIGSTOP");
    await pastTheLease(roll);
    node.process.kill("SIGCONT");
  },
  async drain({ node }) {
    node.process.kill("SIGTERM");
    await once(node.process, "close");
  },
  peer_partition(scene) {
    const { peers, roll } = scene;
    const lost = roll(3) ? peers : [roll.among(peers)];
    const addresses = lost.map(({ machine }) => machine.address);
    return partition(scene, (machine) => machine.cutFromAddresses(addresses));
  },
  database_partition: (scene) =>
    partition(scene, (machine) => machine.cutFromPorts(scene.database.ports, scene.roll(2))),
  database_restart: ({ database, roll }) =>
    database.restart(roll.among(["fast", "immediate"]), roll.among([0, 0, 2000, 6000])),
  failover: ({ database, roll }) => database.failOver(roll(3) > 0),
};

export const isPartition = (kind) => kind.endsWith("_partition");
export const strikesDatabase = (kind) => ["database_restart", "failover"].includes(kind);
