// A network namespace for each node, joined by a bridge, so that nftables can cut one off.
// The bridge is in a namespace of the run's own too: nothing here touches the machine's network.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";

const env = { PATH: `${process.env.PATH}:/usr/sbin` };
const run = ([command, ...args], input) => execFileSync(command, args, { env, input });

/** The start of a command line that runs a program in a new, empty network. */
export const inNewNetwork = [
  ...["unshare", "--net"],
  ...(process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"]),
];

export function namespacesArePermitted() {
  const [command, ...args] = inNewNetwork;
  const trial = "ip link add type veth && ip link add type bridge && nft add table ip trial";
  return spawnSync(command, [...args, "sh", "-c", trial], { env }).status === 0;
}

/** Where the clients and the database are. */
export const bridgeAddress = "10.77.0.1";

export function makeBridge() {
  assert.deepEqual(networkInterfaces(), {}, "This must run in a new network namespace");
  run(
    ["ip", "-batch", "-"],
    `link set lo up
     link add hub type bridge
     address add ${bridgeAddress}/24 dev hub
     link set hub up\n`,
  );
}

/** A machine on the bridge: { address, wrapper, cutFromAddresses(), cutFromPorts(), mend() }. */
export async function makeMachine(number) {
  const address = `10.77.0.${10 + number}`;
  // It keeps the namespace while nodes come and go, and ends when this process does.
  const holder = spawn("unshare", ["--net", "cat"], { stdio: ["pipe", "pipe", "inherit"] });
  holder.stdin.write("\n");
  await once(holder.stdout, "data");
  const namespace = `/proc/${holder.pid}/ns/net`;
  assert.notEqual(readlinkSync(namespace), readlinkSync("/proc/self/ns/net"));
  const wrapper = ["nsenter", `--net=${namespace}`];
  run(
    ["ip", "-batch", "-"],
    `link add node${number} type veth peer name eth0 netns ${holder.pid}
     link set node${number} master hub up\n`,
  );
  run(
    [...wrapper, "ip", "-batch", "-"],
    `link set lo up
     address add ${address}/24 dev eth0
     link set eth0 up\n`,
  );

  const nft = (rules) => run([...wrapper, "nft", "-f", "-"], `${rules}\n`);
  const drop = (incoming, outgoing) =>
    nft(`table ip partition {
      chain incoming { type filter hook input priority 0; ${incoming ? `iif eth0 ${incoming} drop;` : ""} }
      chain outgoing { type filter hook output priority 0; ${outgoing ? `oif eth0 ${outgoing} drop;` : ""} }
    }`);
  return {
    address,
    wrapper,
    cutFromAddresses: (others) => drop(`ip saddr {${others}}`, `ip daddr {${others}}`),
    /** With `oneWay`, what it sends still arrives, and only the answers are lost. */
    cutFromPorts: (ports, oneWay) =>
      drop(`tcp sport {${ports}}`, !oneWay && `tcp dport {${ports}}`),
    mend: () => nft("delete table ip partition"),
  };
}
