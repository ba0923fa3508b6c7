// Starts a client's driver, and speaks its protocol: see ../README.md.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { within } from "../../../tests/support/wait.mjs";

export class Driver {
  /** For each client, the function that is given its events. */
  listeners = new Map();
  #answers = new Map();
  #lastId = 0;
  #child;
  #socket;
  #trace;
  #output = "";
  #ended;
  /** Rejects once the driver has ended, or has broken the protocol. */
  #broken;
  #break;

  async start([command, ...args], trace) {
    const listener = createServer({ noDelay: true }).listen(0, "127.0.0.1");
    await once(listener, "listening");
    this.#trace = trace ? console.error : () => {};
    this.#broken = new Promise((_, reject) => {
      this.#break = (why) => reject(new Error(`The driver ${why}.\n${this.#output}`));
    });
    this.#child = spawn(command, [...args, listener.address().port], { stdio: "pipe" });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.on("data", (text) => {
        this.#trace(`${text}`.trimEnd());
        this.#output = (this.#output + text).slice(-20_000);
      });
    }
    this.#child.on("error", ({ message }) => this.#break(`could not start: ${message}`));
    this.#ended = new Promise((resolve) => this.#child.on("close", (...how) => resolve(how)));
    this.#ended.then(([status, signal]) => this.#break(`ended with ${status ?? signal}`));
    const connected = Promise.race([once(listener, "connection"), this.#broken]);
    [this.#socket] = await within(connected, "the driver to connect").finally(() =>
      listener.close(),
    );
    createInterface({ input: this.#socket })
      .on("line", (line) => this.#receive(line))
      .on("error", () => {});
  }

  /** Resolves with the answer: `{value}` or `{error}`. */
  ask(command) {
    const id = `${++this.#lastId}`;
    const line = JSON.stringify({ id, ...command });
    this.#trace(`> ${line.slice(0, 500)}`);
    this.#socket.write(`${line}\n`);
    return Promise.race([this.#broken, new Promise((resolve) => this.#answers.set(id, resolve))]);
  }

  /** Fails unless it ends with status 0, so that a sanitizer's report at exit is seen. */
  async stop() {
    if (!this.#socket) return void this.#child?.kill("SIGKILL");
    this.#socket.end();
    const [status, signal] = await within(this.#ended, "the driver to end").finally(() =>
      this.#child.kill("SIGKILL"),
    );
    assert.equal(status, 0, `The driver ended with ${status ?? signal}.\n${this.#output}`);
  }

  #receive(line) {
    this.#trace(`< ${line.slice(0, 500)}`);
    try {
      const { id, client, player, event, ...answer } = JSON.parse(line);
      if (event) return this.listeners.get(client)?.(player, event);
      assert.ok(this.#answers.has(id), "no command with that id is waiting");
      this.#answers.get(id)(answer);
      this.#answers.delete(id);
    } catch ({ message }) {
      this.#break(`sent ${line.slice(0, 500)}: ${message}`);
    }
  }
}
