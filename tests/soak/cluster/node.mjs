// A node that is started again whenever it ends, as systemd would, at the same addresses.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { freePort } from "../../../deploy/cluster/postgres.mjs";
import { adminKey, binary, tokenSecret } from "../../support/server.mjs";
import { sleep } from "../../support/wait.mjs";

const env = { PATH: process.env.PATH, LATCH_ADMIN_KEY: adminKey, LATCH_TOKEN_SECRET: tokenSecret };
/** Rooms that unload soon keep moving between nodes. */
const flags = [
  "--drain-delay",
  "100ms",
  "--unload-after",
  "1s",
  "--max-messages-per-second",
  "100000",
];

export class Node {
  /** How long it stays down when it next ends. */
  downMs = 0;
  #stopping = false;

  /** `note` is given each line of its log. It may exit with 1 if the end matches one of `excuses`. */
  constructor(name, machine, note, excuses) {
    Object.assign(this, { name, machine, note, excuses });
  }

  async configure(databaseUrl) {
    const address = async () => `${this.machine.address}:${await freePort()}`;
    const [game, admin, peer] = [await address(), await address(), await address()];
    [this.gameUrl, this.adminUrl] = [`ws://${game}`, `http://${admin}`];
    const serve = ["serve", "--database", databaseUrl, "--game", game, "--admin", admin];
    this.args = ["--pdeathsig=KILL", ...this.machine.wrapper, binary, ...serve, "--peer", peer];
  }

  /** Resolves after stop(). It fails if the node crashes, or ends for a cause that it should outlast. */
  async run() {
    while (!this.#stopping) {
      this.process = spawn("setpriv", [...this.args, ...flags], {
        env,
        stdio: ["ignore", "ignore", "pipe"],
      });
      let log = "";
      createInterface(this.process.stderr).on("line", (line) => {
        log += `${line}\n`;
        this.note(`${this.name} ${line}`);
      });
      const [status, signal] = await once(this.process, "close");
      this.note(`${this.name} ended with ${status ?? signal}`);
      const lastWords = log.trimEnd().split("\n").slice(-3).join();
      const excused = this.excuses.some((excuse) => excuse.test(lastWords));
      const fine = status === 0 || signal === "SIGKILL" || (status === 1 && excused);
      assert.ok(
        fine && !/Sanitizer|runtime error:/.test(log),
        `${this.name} ended with ${status ?? signal}:\n${log}`,
      );
      await sleep(this.downMs + 100);
      this.downMs = 0;
    }
  }

  async ready() {
    const ask = () => fetch(`${this.adminUrl}/readyz`, { signal: AbortSignal.timeout(1000) });
    while (!(await ask().catch(() => {}))?.ok) await sleep(100);
  }

  stop() {
    this.#stopping = true;
    this.process.kill();
  }
}
