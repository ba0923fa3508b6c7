import assert from "node:assert/strict";
import test from "node:test";
import { refused } from "../support/admin.mjs";
import { makeToken } from "../support/server.mjs";
import { hall, startDesk } from "../support/tickets.mjs";
import { eventually } from "../support/wait.mjs";

async function hello(server, credentials) {
  return (await server.connect()).request("hello", { protocol: 1, ...credentials });
}

test("a ban closes the socket, and refuses hello and a host's join until it is lifted", async (t) => {
  const { server } = await startDesk(t);
  const ada = await server.player("ada", hall);
  const { ban, room } = await server.must("PUT", "/players/ada/ban", { reason: "Wall hacks" });
  assert.deepEqual([ban, room], [{ reason: "Wall hacks" }, null]);
  await ada.next("closing", { reason: "banned", message: "Banned: Wall hacks" });
  await ada.closed;

  await server.kill();
  await server.start();
  const token = await makeToken({ sub: "ada" });
  const { reason, message } = await hello(server, { token });
  assert.deepEqual([reason, message], ["banned", "Banned: Wall hacks"]);
  const host = await server.host();
  await host.refused("banned", "join", { player: "ada", ...hall });
  assert.equal((await server.must("GET", "/players")).data[0].banned, true);

  assert.equal((await server.must("DELETE", "/players/ada/ban")).ban, undefined);
  await host.must("join", { player: "ada", ...hall });
  await server.must("PUT", "/players/ada/ban", { reason: "Again" });
  await host.next("left", { cause: "admin" });
  await host.must("ping");
});

test("a ban ends by itself", async (t) => {
  const { server, act } = await startDesk(t);
  await act("ada");
  const token = await makeToken({ sub: "ada" });
  await server.must("PUT", "/players/ada/ban", { reason: "Spam", until_ms: 4102444800000 });
  const { message, detail } = await hello(server, { token });
  assert.deepEqual(
    [message, detail],
    ["Banned until 2100-01-01 00:00 UTC: Spam", { until_ms: 4102444800000 }],
  );

  const { now_ms } = await server.must("GET", "/status");
  await server.must("PUT", "/players/ada/ban", { reason: "Spam", until_ms: now_ms + 2000 });
  await server.restart();
  await eventually(async () => !(await server.must("GET", "/players")).data[0].banned);
  assert.equal((await hello(server, { token })).ok, true);
});

test("a guest's ban outlasts their retention, and follows them to a login", async (t) => {
  const { server } = await startDesk(t);
  const [guest, idle] = [await server.guest("Gus"), await server.guest("Idle")];
  await server.must("PUT", `/players/${guest.player}/ban`, { reason: "Spam" });
  await server.restart({ flags: ["--guests", "--prune-guests-after", "1ms"] });
  await eventually(
    async () => (await server.must("GET", `/players?id=${idle.player}`)).data.length === 0,
  );
  assert.equal((await hello(server, { token: guest.token })).reason, "banned");

  const token = await makeToken({ sub: "steam:7" });
  assert.equal((await hello(server, { token, guest_token: guest.token })).reason, "banned");
  assert.equal((await hello(server, { token })).reason, "banned");
  const fresh = await server.guest("Fresh");
  assert.equal((await hello(server, { token, guest_token: fresh.token })).reason, "banned");
  await server.must("DELETE", "/players/steam:7/ban");
  assert.equal((await hello(server, { token })).player, guest.player);
});

test("a ban needs a player, a reason, and an end that is yet to come", async (t) => {
  const { server, act } = await startDesk(t);
  await act("ada");
  await refused(server.http("PUT", "/players/adda/ban", { reason: "x" }), 404, "unknown_player");
  const inSeconds = Math.floor(Date.now() / 1000) + 3600;
  for (const body of [
    {},
    { reason: " " },
    { reason: "я".repeat(101) },
    { reason: "x", until_ms: inSeconds },
  ])
    await refused(server.http("PUT", "/players/ada/ban", body), 400, "bad_request");
  assert.equal((await server.must("GET", "/players/ada")).ban, undefined);
});
