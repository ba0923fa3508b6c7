// One client's use of the game port does not come out of another's share, and is not forgotten.

import assert from "node:assert/strict";
import test from "node:test";
import { badDisk } from "../soak/bad-disk.mjs";
import { adminKey, makeToken, memoryCap, startServer, station } from "../support/server.mjs";
import { sqliteOnly } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** About 4 KB for each item, as a client is sent it. */
function withItems(count, letter = "a") {
  const content = station();
  const props = { text: letter.repeat(4000) };
  content.items.push(...many(count, (i) => ({ id: `scrap_${i}`, type: "salvage", props })));
  return content;
}

const limited = (t, content, limits, env = memoryCap(300)) =>
  startServer(t, { env, content, flags: Object.entries(limits).map(([k, n]) => `--${k}=${n}`) });

async function queuedBytes(server) {
  const headers = { authorization: `Bearer ${adminKey}` };
  const text = await (await fetch(`${server.adminUrl}/metrics`, { headers })).text();
  return Number(/^latch_send_queue_bytes (\d+)/m.exec(text)[1]);
}

test("content that many are sent counts once, at login and after a save", async (t) => {
  const server = await limited(t, withItems(100), { "max-total-send-queue-bytes": 1_000_000 });
  const players = await Promise.all(many(30, (i) => server.player(`p${i}`)));
  await server.must("PUT", "/content", withItems(100, "b"));
  for (const player of players) {
    assert.equal((await player.next("content", { full: false })).items.length, 100);
    await player.must("ping");
  }
  assert.equal(await queuedBytes(server), 0);
});

test("a reader is sent content that is larger than its queue's limit", async (t) => {
  // The kernel takes all of this, so a slow machine cannot make the client a slow reader.
  const server = await limited(t, withItems(25), { "max-send-queue-bytes": 65536 });
  const player = await server.player("ada");
  assert.equal((await player.next("content")).items.length, station().items.length + 25);
});

test("those who do not read are dropped when saves pile up, and a reader is not", async (t) => {
  const server = await limited(t, station(), { "max-total-send-queue-bytes": 1_500_000 });
  const [reader, ...deaf] = await Promise.all(many(4, (i) => server.player(`p${i}`)));
  for (const client of deaf) client.socket.pause();
  for (let save = 0; server.stderr.match(/too_slow/g)?.length !== deaf.length; save++) {
    assert.ok(save < 50, "They were never dropped");
    await server.must("PUT", "/content", withItems(100, "ab"[save % 2]));
    await reader.next("content", { full: false });
    assert.ok((await queuedBytes(server)) <= 1_500_000);
  }
  await reader.must("ping");
});

test("a player who asks for snapshots faster than they go is refused, not dropped", async (t) => {
  const content = station();
  content.layouts[0].objects = many(20, (i) => ({
    id: `lever_${i}`,
    interactable: "lever",
    pos: [i * 2, 0, 20],
    props: { text: "x".repeat(4000) },
  }));
  const server = await limited(t, content, { "max-send-queue-bytes": 65536 });
  const player = await server.player("ada", { room: "big", layout: "station" });
  player.forget();
  player.send(...many(10, (i) => ({ type: "join", id: `${i}`, room: "big" })));
  await player.next("reply", { id: "9" });
  assert.deepEqual(
    player.all("reply").map(({ reason }) => reason),
    [undefined, ...many(9, () => "overloaded")],
  );
  await player.must("join", { room: "big" });
});

test(
  "behind a stalled disk, queues stop at twice the limit for all",
  sqliteOnly("it holds a sync"),
  async (t) => {
    const disk = badDisk(t);
    const server = await limited(t, station(), { "max-total-send-queue-bytes": 100_000 }, disk.env);
    const [host, bystander] = [await server.host(), await server.player("bob")];
    await disk.hold(() =>
      host.send({ type: "join", id: "j", player: "ada", room: "r", layout: "station" }),
    );
    host.send(...many(3000, (i) => ({ type: "ping", id: `${i}`.padStart(100) })));
    await eventually(() => /host from 127.0.0.1: overloaded/.test(server.stderr));
    disk.mend("held");
    await host.next("closing", { reason: "overloaded" });
    await bystander.must("ping");
  },
);

test("reconnecting gives a player no fresh allowance", async (t) => {
  const [perSecond, burst, helloCost] = [20, 100, 20];
  const server = await limited(t, station(), { "max-messages-per-second": perSecond });
  const token = await makeToken({ sub: "ada" });
  const startMs = performance.now();
  let spent = 0;
  for (let visit = 0; visit < 8; visit++) {
    const client = await server.connect();
    const hello = await client.request("hello", { protocol: 1, token });
    if (!hello.ok) {
      assert.equal(hello.reason, "rate_limited");
      continue;
    }
    const replies = await Promise.all(many(30, () => client.request("ping")));
    spent += helloCost + replies.filter(({ ok }) => ok).length;
    if (visit % 2) await client.close(); // The others are replaced while they are open.
  }
  const allowed = burst + (perSecond * (performance.now() - startMs + 10)) / 1000;
  assert.ok(spent >= burst - helloCost && spent <= allowed, `${spent} of ${allowed}`);

  await (await server.player("bob")).must("ping");
  await eventually(
    async () => (await (await server.connect()).request("hello", { protocol: 1, token })).ok,
  );
});
