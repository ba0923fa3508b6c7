// What `make run-cluster` starts, used as its user would: only through HAProxy.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import test from "node:test";
import { freePort } from "../../deploy/cluster/postgres.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { httpRequest } from "../support/http.mjs";
import { adminKey, binary, root } from "../support/server.mjs";
import { connect } from "../support/socket.mjs";
import { eventually, within } from "../support/wait.mjs";

function run(t, env) {
  const child = spawn(process.execPath, [`${root}deploy/cluster/run.mjs`], { env });
  t.after(() => child.kill("SIGKILL"));
  const started = { child, exited: once(child, "close"), output: "" };
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      started.output += text;
    });
  started.printed = (pattern) =>
    eventually(() => {
      assert.equal(child.exitCode, null, started.output);
      return started.output.match(pattern);
    }, `${pattern}`);
  return started;
}

const childrenOf = ({ pid }) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g);

test("it prints its links, keeps its game, and stops everything on Ctrl-C", async (t) => {
  const file = scratchFolder(t);
  chmodSync(file(""), 0o755);
  const [game, admin] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const env = {
    PATH: process.env.PATH,
    LATCH_BINARY: binary,
    LATCH_DATA: file("cluster"),
    LATCH_GAME: game,
    LATCH_ADMIN: admin,
    LATCH_ADMIN_KEY: adminKey,
  };
  const api = (...request) => httpRequest(`http://${admin}`, ...request, { key: adminKey });
  async function enter(credentials) {
    const client = await connect(`ws://${game}`);
    await client.must("hello", { protocol: 1, ...credentials });
    await client.must("join", { room: "outpost" });
    return client;
  }
  async function interrupt({ child, exited }) {
    const parts = childrenOf(child);
    assert.equal(parts.length, 5);
    child.kill("SIGINT");
    assert.deepEqual(await within(exited, "the cluster to stop"), [0, null]);
    assert.deepEqual(
      parts.filter((pid) => existsSync(`/proc/${pid}`)),
      [],
    );
  }

  const first = run(t, env);
  await first.printed(/Ctrl-C stops everything/);
  assert.ok(first.output.includes(`http://${admin}/play?layout=outpost\n`), first.output);
  const setups = [...first.output.matchAll(/(http:\S+)\/#\/setup\?token=(\S+)/g)];
  assert.deepEqual(
    setups.map(([, origin]) => origin),
    [`http://${admin}`],
  );
  const account = { token: setups[0][2], name: "ada", password: "correct horse battery" };
  assert.equal((await api("POST", "/setup", account)).status, 200);

  const ada = await enter({ guest: "Ada" });
  const actions = [{ type: "give", item: "crystal" }];
  assert.equal((await api("POST", `/players/${ada.player}/actions`, { actions })).status, 200);
  await ada.until(() => ada.carried("crystal"));
  await interrupt(first);
  const password = readFileSync(file("cluster/database-password"), "utf8");
  assert.ok(!first.output.includes(password));

  const second = run(t, env);
  await second.printed(/Ctrl-C stops everything/);
  assert.doesNotMatch(second.output, /#\/setup/);
  assert.ok((await enter({ token: ada.token })).carried("crystal"));
  await interrupt(second);
  assert.doesNotMatch(first.output + second.output, /Sanitizer|runtime error:/);
});
