// Run by image.sh, which builds the image and names the engine.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { connect } from "../support/socket.mjs";
import { eventually } from "../support/wait.mjs";

const { LATCH_ENGINE, LATCH_IMAGE } = process.env;
const run = (...args) => execFileSync(LATCH_ENGINE, args, { encoding: "utf8" }).trim();

/** Each start() resolves to the game's address, and ways to run a command beside it and stop it. */
const engines = {
  docker(t) {
    const name = `latch-test-${process.pid}`;
    t.after(() => {
      run("rm", "--force", name);
      run("volume", "rm", name);
    });
    return {
      config: JSON.parse(run("image", "inspect", LATCH_IMAGE))[0].Config,
      async start() {
        const flags = ["-e", "LATCH_DEMO=true", "-v", `${name}:/data`, "-p", "127.0.0.1::7420"];
        run("run", "--detach", "--name", name, ...flags, LATCH_IMAGE);
        await eventually(() => run("logs", name).includes("listening"));
        return {
          game: run("port", name, "7420"),
          exec: (command) => run("exec", name, ...command),
          stop() {
            run("stop", name);
            const status = Number(run("wait", name));
            run("rm", name);
            return status;
          },
        };
      },
    };
  },

  // A chroot shares this machine's network, so the ports are moved to loopback.
  buildah(t) {
    const config = JSON.parse(run("inspect", "--type", "image", LATCH_IMAGE)).Docker.config;
    const volume = mkdtempSync(join(tmpdir(), "latch-volume-"));
    chownSync(volume, ...config.User.split(":").map(Number));
    t.after(() => rmSync(volume, { recursive: true, force: true }));
    return {
      config,
      async start() {
        const container = run("from", "--pull-never", LATCH_IMAGE);
        // Otherwise buildah mounts an empty folder of its own over ours.
        run("config", "--volume", "/data-", container);
        const inside = (admin, command) => [
          ...["run", "-v", `${volume}:/data`, "-e", "LATCH_DEMO=true"],
          ...["-e", "LATCH_GAME=127.0.0.1:0", "-e", `LATCH_ADMIN=${admin}`, container, ...command],
        ];
        const child = spawn(
          "buildah",
          inside("127.0.0.1:0", [...config.Entrypoint, ...config.Cmd]),
          {
            stdio: ["ignore", "pipe", "inherit"],
          },
        );
        t.after(() => child.exitCode === null && process.kill(innermost(child.pid), "SIGKILL"));
        const exited = once(child, "close");
        let output = "";
        child.stdout.on("data", (text) => {
          output += text;
        });
        const [, game, admin] = await eventually(() => /game=(\S+) admin=(\S+)\n/.exec(output));
        return {
          game,
          exec: (command) => run(...inside(admin, command)),
          async stop() {
            process.kill(innermost(child.pid), "SIGTERM");
            return (await exited)[0];
          },
        };
      },
    };
  },
};

/** Docker signals the server itself, and buildah has it under several processes of its own. */
function innermost(pid) {
  const child = execFileSync("sh", ["-c", `cat /proc/${pid}/task/*/children`], {
    encoding: "utf8",
  });
  return child.trim() ? innermost(Number.parseInt(child, 10)) : pid;
}

test("the image keeps a picked-up item across a restart on its volume", async (t) => {
  const { config, start } = engines[LATCH_ENGINE](t);
  assert.deepEqual(Object.keys(config.Volumes), ["/data"]);
  const first = await start();
  assert.notEqual(first.exec(["id", "-u"]), "0");
  first.exec(config.Healthcheck.Test.slice(1));
  const ada = await connect(`ws://${first.game}`);
  await ada.must("hello", { protocol: 1, guest: "Ada" });
  await ada.must("join", { room: "station" });
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  assert.equal(await first.stop(), 0);
  await ada.next("closing", { reason: "shutdown" });

  const second = await start();
  const back = await connect(`ws://${second.game}`);
  await back.must("hello", { protocol: 1, token: ada.token });
  await back.must("join", { room: "station" });
  assert.deepEqual(back.carried("pry_bar"), ada.carried("pry_bar"));
  second.exec(["latch", "audit"]);
  assert.equal(await second.stop(), 0);
});
