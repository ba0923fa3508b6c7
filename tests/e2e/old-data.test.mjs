// A database that an earlier version wrote opens whole.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { refused, signIn } from "../support/admin.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { makeToken, root, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";
import { assertDelivered, startReceiver, webhookSecret } from "../support/webhook.mjs";

/** A server on that fixture, and what the SQL `query` gave before the server saw the database. */
async function open(t, fixture, query = "SELECT 0", { flags = [], env } = {}) {
  const database = scratchFolder(t)("latch.db");
  execFileSync("sqlite3", ["-bail", database], {
    input: readFileSync(join(root, "tests/fixtures", fixture)),
  });
  const before = execFileSync("sqlite3", [database, query], { encoding: "utf8" });
  const keepAll = ["--prune-history-after", "never", "--prune-keys-after", "36500d"];
  const server = await startServer(t, {
    flags: ["--data", dirname(database), ...keepAll, ...flags],
    env,
  });
  return { server, before, database };
}

test("format 1", async (t) => {
  const { server, before } = await open(t, "format-1.sql", "SELECT pack FROM revisions");
  assert.deepEqual((await server.must("GET", "/revisions/1")).pack, JSON.parse(before));

  const ada = await server.must("GET", "/players/ada");
  assert.deepEqual(
    ada.instances
      .map(({ item, count, place }) => `${count} ${item} ${place.section ?? place.type}`)
      .sort(),
    ["1 med_patch stash", "1 pry_bar quick", "3 wire backpack"],
  );
  assert.deepEqual([ada.tags, ada.vars], [["Tool.Pry"], { score: 5 }]);
  const wire = ada.instances.find(({ item }) => item === "wire");
  const history = await server.must("GET", `/instances/${wire.id}/history`);
  assert.deepEqual(
    history.data.slice(0, 3).map(({ kind }) => kind),
    ["create", "split", "merge"],
  );

  const client = await server.player("ada", "station");
  assert.equal(client.objects.get("store_door").state, "open");
  assert.ok(client.objects.has("extra_crate") && !client.objects.has("pry_bar_1"));
  assert.ok([...client.objects.values()].some(({ instance }) => instance?.item === "wire"));

  // Both requests were answered before the dump, so neither may act again.
  const pickUp = { object: "pry_bar_1", option: "pick_up", idempotency_key: "first-pick-up" };
  assert.equal((await client.must("interact", pickUp)).outcome, "completed");
  const actions = [
    { type: "give", item: "wire", count: 7 },
    { type: "give", item: "med_patch", to: { type: "stash" } },
    { type: "adjust", var: "score", scope: "player", by: 5 },
  ];
  await server.must(
    "POST",
    "/players/ada/actions",
    { actions },
    { headers: { "idempotency-key": "grant-1" } },
  );
  const { ok, instances, entries } = await server.must("GET", "/audit");
  assert.deepEqual({ ok, instances, entries }, { ok: true, instances: 15, entries: 19 });

  await server.must(
    "POST",
    "/session",
    { name: "ada", password: "fixture password" },
    { key: null },
  );
  assert.equal((await server.must("GET", "/keys")).data[0].name, "fixture");
  assert.equal((await server.http("GET", "/icons/002263415958ebd41fcc964ba233bb97")).status, 200);
  await server.stop();
});

test("format 1's groups stay open to those who were in them, and to nobody else", async (t) => {
  // The room "home" has expired, and its group's other room lives on.
  const { server } = await open(
    t,
    "format-1.sql",
    `INSERT INTO rooms VALUES ('den', 'station', 'home', NULL, 1, 1, 1);
     UPDATE uses SET room = 'home'`,
  );
  await server.must("PUT", "/layouts/porch", { on_demand: true });
  for (const [player, reachesDen] of [
    ["eve", false],
    ["ada", true],
  ]) {
    const client = await server.player(player, { room: "home", layout: "porch" });
    const actions = [{ type: "teleport", layout: "station" }];
    await server.must("POST", `/players/${player}/actions`, { actions });
    const { room } = await client.next("room", { layout: "station" });
    assert.equal(room === "den", reachesDen);
    await server.must("DELETE", "/rooms/home");
  }
});

test("format 1's cursors and histories go on where they were", async (t) => {
  const { server } = await open(t, "format-1.sql");
  const [wire, merged, dropped] = ["12", "14", "16"].map((end) => `1map54pcz6zhsxh${end}`);
  const history = async (id) => {
    const { data, exists, complete } = await server.must("GET", `/instances/${id}/history`);
    return [data.map(({ kind }) => kind).join(" "), exists, complete];
  };
  assert.deepEqual(await history(merged), ["create split merge", false, true]);
  assert.deepEqual(await history(dropped), ["create split merge split", true, true]);

  await server.must("POST", "/players/ada/actions", { actions: [{ type: "take", item: "wire" }] });
  assert.deepEqual(await history(wire), ["create split merge split destroy destroy", true, true]);
  const { data } = await server.must("GET", "/events?after=7175f4b86b3e228b-17");
  assert.deepEqual(
    data.map(({ cursor }) => cursor.split("-")[1]),
    ["18", "19", "20", "21"],
  );
  const { from, to, charges } = data[0];
  assert.deepEqual(from, {
    place: { type: "carried", section: "backpack", slot: 0 },
    player: "ada",
  });
  assert.deepEqual(to, { place: { type: "ground", object: "1map54pcz6zhsxh15" }, room: "station" });
  assert.equal(charges, undefined, "Format 1 did not record them.");
});

test("format 1's pruned history and present charges are where the audit starts", async (t) => {
  const { server, database } = await open(
    t,
    "format-1.sql",
    `INSERT INTO opening_balances
       SELECT instance, item, count, to_place, to_owner, to_part, to_slot, max(seq)
       FROM ledger WHERE seq <= 15 GROUP BY instance;
     DELETE FROM ledger WHERE seq <= 15;
     DELETE FROM uses;
     UPDATE bookkeeping SET pruned_through = 15;
     UPDATE instances SET charges = 2 WHERE item = 'lamp'`,
  );
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
  const { cursor } = await server.must("GET", "/events?after=now");
  const from = (seq) => server.http("GET", `/events?after=${cursor.replace(/\d+$/, seq)}`);
  assert.deepEqual([(await from(14)).status, (await from(15)).status], [410, 200]);
  const [lamp] = (await server.must("GET", "/instances?item=lamp")).data;
  const ada = await server.player("ada", "station");
  await server.must("POST", "/players/ada/actions", {
    actions: [
      { type: "move_items", from: { type: "ground", object: "lamp_1" }, to: { type: "carried" } },
    ],
  });
  await ada.must("use_item", { instance: lamp.id });
  const { data, complete } = await server.must("GET", `/instances/${lamp.id}/history`);
  const { kind, before, charges } = data.at(-1);
  assert.deepEqual([kind, before, charges, complete], ["change", { charges: 2 }, 1, false]);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);

  execFileSync("sqlite3", [
    database,
    "UPDATE instances SET charges = 9 WHERE item = 'med_patch' AND place = 'stash'",
  ]);
  const { differences } = await server.must("GET", "/audit");
  assert.deepEqual(
    differences.map(({ message }) => message),
    ["Its charges are 9; the ledger says 1."],
  );
});

test("format 2", async (t) => {
  const { server } = await open(t, "format-2.sql");
  const coinIn = async (revision) =>
    (await server.must("GET", `/revisions/${revision}`)).pack.items[0].name;
  assert.deepEqual([await coinIn(1), await coinIn(2)], ["Coin", "Crown"]);

  // She was leaning on the pump when the server was killed, and had rolled and dropped a coin.
  const ada = await server.player("ada", "camp");
  assert.equal(ada.objects.get("pump").state, "up");
  assert.ok([...ada.objects.values()].some(({ instance }) => instance?.count === 1));
  assert.equal(ada.carried("coin").count, 29688);
  await ada.must("interact", { object: "pump", option: "roll", input: "secondary" });
  assert.equal(ada.carried("coin").count, 129111, "Her next roll was settled before the dump.");

  await ada.must("interact", { object: "pump", option: "descend", input: "tertiary" });
  const { room } = await ada.next("room", { layout: "cellar" });
  assert.equal(room, (await server.must("GET", "/players/bob")).room);
  assert.ok((await server.must("GET", "/audit")).ok);
});

test("format 3", async (t) => {
  const { server } = await open(t, "format-3.sql");
  const list = async (path) => (await server.must("GET", path)).data;
  const [fish] = await list("/instances?player=cy");
  assert.ok(fish.spoils_ms > 0);

  const { attributes, vars, timers, instances } = await server.must("GET", "/players/ada");
  assert.deepEqual([attributes.credits, vars.title, timers[0].name], [250, "Scout", "daily"]);
  const bag = instances.find(({ item }) => item === "bag");
  const [rifle, ...others] = await list(`/instances?inside=${bag.id}`);
  assert.deepEqual([rifle.charges, rifle.vars, others], [29, { maker: "Ada", wear: 0.5 }, []]);

  const kinds = async (path) => (await list(path)).map(({ kind, type }) => kind ?? type).join(" ");
  assert.equal(await kinds(`/instances/${rifle.id}/history`), "create change change move");
  assert.equal(await kinds("/instances/1mb0q11fb0azfsc14/history"), "create split");
  assert.equal(await kinds("/events?ref=order-1"), "create create money emit");
  assert.deepEqual((await list("/events?type=emit"))[0].data, { kit: 1 });

  const actions = [{ type: "adjust", attribute: "credits", by: -50 }];
  await server.must("POST", "/players/ada/actions", { actions });
  assert.deepEqual(
    (await list("/events?type=money")).map(({ balance }) => balance),
    [250, 200],
  );
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("format 4", async (t) => {
  const { server } = await open(t, "format-4.sql");
  const bank = "/stores/guild/Red%20Hand";
  const { instances } = await server.must("GET", bank);
  assert.deepEqual(
    instances.map(({ item, place }) => `${item} ${place.type}`),
    ["bag store", "rifle item"],
  );
  const mail = await server.must("GET", "/stores/mail/dee");
  assert.deepEqual([mail.instances[0].count, Object.values(mail.senders)], [7, ["ada"]]);
  const { exists, days } = await server.must("GET", "/economy/currencies/credits?until=2027-01-02");
  assert.deepEqual([exists, days.at(-1).made, days.at(-1).destroyed], [243, 250, 7]);

  // The 5 were paid before the dump. Her timer still has the 7 that she was asked for.
  const actions = [{ type: "adjust", scope: "store", var: "dues", by: 5 }];
  const headers = { "idempotency-key": "dues-1" };
  await server.must("POST", `${bank}/actions`, { actions }, { headers });
  const ada = await server.player("ada", { room: "camp", resume: true });
  await eventually(async () => (await server.must("GET", bank)).vars.dues === 12);

  await ada.must("interact", { option: "back", input: "menu" });
  assert.equal((await ada.next("room", { layout: "yard" })).room, "camp");
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("format 4's keys and sessions are kept", async (t) => {
  const rows = "SELECT * FROM credentials WHERE id LIKE 'old-%'";
  const { server, before, database } = await open(
    t,
    "format-4.sql",
    `INSERT INTO credentials VALUES ('old-key', 'api_key', 'shop', 'designer', 'one', 5, 0),
       ('old-session', 'session', ':key:old-key', 'viewer', 'two', 6, 7); ${rows}`,
  );
  const { data } = await server.must("GET", "/keys");
  assert.equal(data.find(({ id }) => id === "old-key").role, "designer");
  await server.stop();
  assert.equal(execFileSync("sqlite3", [database, rows], { encoding: "utf8" }), before);
});

test("format 5", async (t) => {
  const receiver = await startReceiver(t);
  const { server } = await open(t, "format-5.sql", undefined, {
    flags: ["--webhook", receiver.origin, "--webhook-types", "emit"],
    env: { LATCH_WEBHOOK_SECRET: webhookSecret },
  });
  // The receiver had taken one event, and failed on the batch of the second.
  await assertDelivered(server, receiver, ["unanswered", "waiting"]);
  assert.equal(receiver.batches()[0].data.length, 1);

  const { data } = await server.must("GET", "/events?type=join,leave");
  const guest = "guest-1mbg7hczze8kb8211";
  assert.deepEqual(
    data.map(({ type, player }) => `${type} ${player}`),
    [`join ${guest}`, `leave ${guest}`],
  );
  const eve = await server.player("steam:77", "camp");
  assert.equal(eve.carried("coin").count, 9);
  assert.equal((await server.must("GET", "/players/steam:77")).id, guest);
  assert.equal((await server.must("GET", "/keys")).data[0].role, "login");
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

test("format 6", async (t) => {
  const { server } = await open(t, "format-6.sql");
  const token = await makeToken({ sub: "bob" });
  const hello = await (await server.connect()).request("hello", { protocol: 1, token });
  assert.deepEqual([hello.reason, hello.message], ["banned", "Banned: Duplicating items"]);

  const sam = await signIn(server, { name: "sam", password: "correct horse battery" });
  await refused(sam.http("DELETE", "/players/bob"), 403, "forbidden");
  const again = sam.http("POST", "/instances/1mbgdr5t6cd1ttr11/return", { player: "cy" });
  const { instance } = (await refused(again, 409, "already_returned")).detail;
  const [remade] = (await server.must("GET", `/instances?id=${instance}`)).data;
  assert.deepEqual([remade.player, remade.charges], ["cy", 12]);

  const alias = "erased-a307cc4c14f5";
  const { data } = await server.must("GET", `/players/${alias}/history`);
  assert.deepEqual(
    data.map(({ direction, count, cause }) => `${direction} ${count} ${cause}`),
    ["lost 4 erase", "gained 4 admin"],
  );
  assert.equal((await server.must("GET", "/stores/mail/cy")).instances[0].vars.maker, alias);

  const once = { headers: { "idempotency-key": "gem-1" } };
  const { status, headers } = await server.http("PUT", "/items/gem", { name: "Gem" }, once);
  assert.deepEqual([status, headers.get("etag")], [201, '"5d5606d21d31f014"']);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

for (const format of [1, 2, 3]) {
  test(`format ${format}'s history becomes the economy's totals`, async (t) => {
    const { server, before } = await open(
      t,
      `format-${format}.sql`,
      `SELECT json_group_array(json_array(item, day, cause, made, destroyed)) FROM (
         SELECT item, date(at_ms / 1000, 'unixepoch') AS day, cause,
           sum(count * (kind = 'create')) AS made, sum(count * (kind = 'destroy')) AS destroyed
         FROM ledger WHERE kind IN ('create', 'destroy') GROUP BY 1, 2, 3)`,
    );
    const expected = JSON.parse(before);
    const until = expected
      .map(([, day]) => day)
      .sort()
      .at(-1);
    const found = [];
    for (const { id } of (await server.must("GET", "/economy?type=item")).data) {
      const { days, since } = await server.must("GET", `/economy/items/${id}?until=${until}`);
      assert.equal(since, undefined);
      for (const { day, causes } of days)
        found.push(
          ...causes.map(({ cause, made, destroyed }) => [id, day, cause, made, destroyed]),
        );
    }
    assert.ok(found.length > 0);
    assert.deepEqual(found, expected);
    assert.deepEqual((await server.must("GET", "/audit")).differences, []);
  });
}

test("what format 3 had pruned is where the economy starts, and its causes are limited", async (t) => {
  // Ada's 250 credits came from 200 that were pruned, and then 50 for 50 different causes.
  const { server } = await open(
    t,
    "format-3.sql",
    `CREATE TEMP TABLE last AS SELECT max(seq) AS seq FROM
       (SELECT seq FROM ledger UNION SELECT seq FROM uses UNION SELECT seq FROM money UNION SELECT seq FROM emits);
     DELETE FROM ledger; DELETE FROM uses; DELETE FROM money; DELETE FROM emits;
     DELETE FROM ledger_index; DELETE FROM instances; DELETE FROM opening_traits;
     DELETE FROM objects WHERE origin = 'dropped';
     UPDATE bookkeeping SET pruned_through = (SELECT seq FROM last);
     INSERT INTO instances (id, item, count, charges, activated, place, player, slot)
       VALUES ('old', 'coin', 7, -1, 0, 'stash', 'ada', 0);
     INSERT INTO opening_balances VALUES ('old', 'coin', 7, 'stash ada/0');
     INSERT INTO opening_money VALUES ('ada', 'credits', 200);
     INSERT INTO money (seq, at_ms, player, attribute, amount, balance, cause)
       SELECT seq + value, 1728000000000, 'ada', 'credits', 1, 200 + value, 'cause_' || value
       FROM last, generate_series(1, 50)`,
  );
  const range = "until=2024-10-04&days=2";
  const { since, days } = await server.must("GET", `/economy/currencies/credits?${range}`);
  assert.deepEqual([since, days[0].exists, days[1].exists], ["2024-10-04", 200, 250]);
  assert.deepEqual(
    [days[1].causes.length, days[1].causes[0]],
    [33, { cause: "(other)", made: 18, destroyed: 0 }],
  );
  assert.equal((await server.must("GET", `/economy/items/coin?${range}`)).exists, 7);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});

for (const format of [1, 2, 3, 4, 5, 6]) {
  test(`format ${format}'s players have their histories, and can be erased`, async (t) => {
    const { server } = await open(t, `format-${format}.sql`);
    const { data: players } = await server.must("GET", "/players");
    let entries = 0;
    for (const { id } of players) {
      const { data } = await server.must("GET", `/players/${id}/history?limit=1000`);
      const { data: feed } = await server.must("GET", "/events?type=item,money&limit=1000");
      const isTheirs = ({ from, to, player }) =>
        player === id || (from?.player === id) !== (to?.player === id);
      const brief = ({ at_ms, instance, amount }) => [at_ms, instance ?? amount];
      assert.deepEqual(data.map(brief), feed.filter(isTheirs).map(brief).reverse());
      entries += data.length;
    }
    assert.ok(entries > 0);
    for (const { id } of players) await server.must("DELETE", `/players/${id}`);
    assert.deepEqual((await server.must("GET", "/players")).data, []);
    assert.deepEqual((await server.must("GET", "/audit")).differences, []);
  });
}
