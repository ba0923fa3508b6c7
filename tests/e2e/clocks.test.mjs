// The real binary across downtime, and under a system clock that libfaketime sets.

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import test from "node:test";
import { decodeJwt } from "jose";
import { scratchFolder } from "../support/folder.mjs";
import { makeToken, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

/** The demo, and a way to set its clock to an offset such as "+40d", running or not. */
async function startWithClock(t) {
  const file = scratchFolder(t);
  const setClock = (offset) => renameSync(file("next", `${offset}\n`), file("offset"));
  setClock("+0");
  const env = {
    LD_PRELOAD: "/usr/$LIB/faketime/libfaketimeMT.so.1",
    FAKETIME_TIMESTAMP_FILE: file("offset"),
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
    ASAN_OPTIONS: "verify_asan_link_order=0",
  };
  return { server: await startServer(t, { env }), setClock };
}

const act = (server, player, action, options) =>
  server.must("POST", `/players/${player}/actions`, { actions: [action] }, options);

for (const stop of ["stop", "kill"]) {
  test(`forty days there and back, by ${stop}, cost no place, guest or receipt`, async (t) => {
    const { server, setClock } = await startWithClock(t);
    await server.player("ada", "station");
    await server.guest("Gus");
    const guest = (await server.must("GET", "/players")).data.find((player) => player.guest).id;
    const headers = { "idempotency-key": "order-1" };
    const order = () => act(server, "ada", { type: "give", item: "wire" }, { headers });
    await order();

    for (const offset of ["+40d", "+0"]) {
      await server[stop]();
      setClock(offset);
      await server.start();
      await order();
      const ada = await server.must("GET", "/players/ada");
      assert.deepEqual([ada.room, ada.instances.map(({ count }) => count)], ["station", [1]]);
      await server.must("GET", `/players/${guest}`);
    }
    assert.match(server.stderr, /clock_jumped.* 345\d{4} s ahead[\s\S]*clock_jumped.* s behind/);
  });
}

test("a jump is logged, and a stun ends after a restart an hour back", async (t) => {
  const { server, setClock } = await startWithClock(t);
  await server.player("ada", "station");
  setClock("-1h");
  await eventually(() => /clock_jumped.* back by 360\d s/.test(server.stderr));
  await act(server, "ada", { type: "apply_effect", effect: "stunned" });
  await server.kill();
  await server.start();
  await eventually(async () => !(await server.must("GET", "/players/ada")).effects.stunned);
});

test("a backup from a clock that was ahead does not put off the next", async (t) => {
  const { server, setClock } = await startWithClock(t);
  for (const [offset, count] of [
    ["+40d", 1],
    ["+0", 2],
  ]) {
    await server.stop();
    setClock(offset);
    await server.start({ flags: ["--backup-every", "6h"] });
    await eventually(async () => (await server.must("GET", "/backups")).data.length === count);
  }
});

test("tokens follow the system's clock when it is corrected", async (t) => {
  const { server, setClock } = await startWithClock(t);
  const hoursOn = (hours) => Math.floor(Date.now() / 1000 + hours * 3600);
  const hello = async (claims) =>
    (await server.connect()).request("hello", {
      protocol: 1,
      token: await makeToken({ sub: "ada", ...claims }),
    });

  setClock("+5h");
  assert.match((await hello({ exp: hoursOn(1) })).message, /expired/);
  assert.ok((await hello({ nbf: hoursOn(5), exp: hoursOn(6) })).ok);
  const { token } = await server.must("POST", "/tokens", { player: "bob", ttl_s: 3600 });
  assert.ok(decodeJwt(token).exp > hoursOn(5.5));
  assert.ok(decodeJwt((await server.guest("Gus")).token).exp > hoursOn(30 * 24 + 4));

  setClock("-5h");
  assert.ok((await hello({ exp: hoursOn(-4) })).ok);
});
