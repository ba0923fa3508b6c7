// HAProxy with haproxy.cfg, which ends when this process does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const configuration = fileURLToPath(new URL("haproxy.cfg", import.meta.url));

/**
 * The balancer and each of the three nodes are a `game` and an `admin` address.
 * Resolves, once a node answers through it, to { exited, stop() }.
 */
export async function startHaproxy(balancer, nodes) {
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  for (const [i, { game, admin }] of [balancer, ...nodes].entries()) {
    const name = i ? `NODE${i}` : "BALANCER";
    Object.assign(env, { [`${name}_GAME`]: game, [`${name}_ADMIN`]: admin });
  }
  // Without -dR it would share a port that another HAProxy has, and not fail.
  const command = ["haproxy", "-db", "-dR", "-f", configuration];
  const options = { env, detached: true, stdio: ["ignore", "ignore", "pipe"] };
  const child = spawn("setpriv", ["--pdeathsig=TERM", ...command], options);
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  let running = true;
  const exited = once(child, "close").finally(() => {
    running = false;
  });

  const ready = () =>
    fetch(`http://${balancer.admin}/readyz`, { signal: AbortSignal.timeout(2000) }).then(
      (response) => response.ok,
      () => false,
    );
  do {
    await sleep(100);
    if (!running) throw new Error(`HAProxy ended:\n${log}`);
  } while (!(await ready()));
  return {
    exited,
    stop() {
      child.kill();
      return exited;
    },
  };
}
