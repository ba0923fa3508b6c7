// Slow reads, and the filters of lists.

import assert from "node:assert/strict";
import { test } from "node:test";
import { give, openStream, rawSocket, refused, signIn } from "../support/admin.mjs";
import { adminKey, startServer } from "../support/server.mjs";
import { onPostgres, restartAfter, sqliteOnly } from "../support/stored.mjs";
import { eventually } from "../support/wait.mjs";

const counting = (last) =>
  `WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${last})`;

// The audit starts from this table, so it then takes hours, on any machine.
const endlessAudit = `
  ALTER TABLE opening_balances RENAME TO balances;
  CREATE VIEW opening_balances AS ${onPostgres ? "WITH numbers (n) AS (SELECT 1 FROM pg_sleep(36000))" : counting(1e12)}
    SELECT balances.* FROM numbers LEFT JOIN balances ON true WHERE n ${onPostgres ? ">" : "<"} 0;`;

const ask = (server, line) =>
  rawSocket(server, `${line} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${adminKey}\r\n\r\n`);

/** Asks ten times. Returns the nine that are running or waiting, once the other has been refused. */
async function fillQueue(server, line) {
  const sockets = await Promise.all(Array.from({ length: 10 }, () => ask(server, line)));
  const last = await eventually(() => sockets.find(({ received }) => received.endsWith("}")));
  assert.match(last.received, /^HTTP\/1.1 503 .*Retry-After: 1.*8 slow reads like this one/s);
  last.destroy();
  return sockets.filter((socket) => socket !== last);
}

test("audits wait in a queue of their own, and end when their callers hang up", async (t) => {
  const server = await startServer(t);
  await restartAfter(server, endlessAudit);
  const audits = await fillQueue(server, "GET /api/v1/audit");

  const account = { name: "ada", password: "correct horse" };
  await server.must("POST", "/accounts", { ...account, role: "admin" });
  await signIn(server, account);
  await server.must("PUT", "/items/gem?dry_run=1", {});
  await server.must("PUT", "/items/gem", {});
  await server.must("POST", "/revisions/1/restore");
  for (const path of ["/events", "/players?search=a", "/export?icons=1"])
    await server.must("GET", path);
  if (!onPostgres) await server.must("GET", "/backups");
  assert.deepEqual(
    audits.filter(({ received }) => received),
    [],
  );

  const backup = server.http("POST", "/backups");
  for (const audit of audits) audit.destroy();
  assert.match((await backup).text, onPostgres ? /pg_dump/ : /"file":"latch-/);
});

test("a backup is made though its caller has hung up", sqliteOnly("backups"), async (t) => {
  const server = await startServer(t);
  await restartAfter(server, endlessAudit);
  const audits = await fillQueue(server, "GET /api/v1/audit");
  (await ask(server, "POST /api/v1/backups")).end();
  for (const audit of audits) audit.destroy();
  await eventually(async () => (await server.must("GET", "/backups")).data.length === 1);
});

test("a search that proves slow waits with the audits, and is then answered whole", async (t) => {
  const server = await startServer(t);
  const crowd = `
    INSERT INTO players (id, name, guest, x, y, z, look_x, look_y, look_z, travel_has_pos, travel_x,
      travel_y, travel_z, seen_ms)
    ${counting(50_000)} SELECT 'p' || n, '', false, 0, 0, 0, 0, 0, 1, false, 0, 0, 0, 0 FROM numbers;`;
  // On PostgreSQL it is the wait that makes a read slow, and not the number of steps.
  const slowly = `
    CREATE OR REPLACE FUNCTION contains(whole text, folded text) RETURNS boolean LANGUAGE sql
    RETURN CASE WHEN folded IS NULL THEN true WHEN whole = folded THEN pg_sleep(0.6) IS NOT NULL END;`;
  await restartAfter(server, endlessAudit + crowd + (onPostgres ? slowly : ""));
  const audits = await fillQueue(server, "GET /api/v1/audit");
  const line = "GET /api/v1/players?search=p49999";
  const searches = await Promise.all(Array.from({ length: 9 }, () => ask(server, line)));
  await eventually(() => searches.some(({ received }) => received.includes("slow reads")));
  assert.equal((await server.must("GET", "/players?limit=1000")).data.length, 1000);

  for (const audit of audits) audit.destroy();
  const found = ({ received }) => received.includes('{"data":[{"id":"p49999"');
  await eventually(() => searches.filter(found).length === 8);
  for (const search of searches) search.destroy();
});

test("a stop does not wait for slow reads, and tells their callers", async (t) => {
  const server = await startServer(t);
  await restartAfter(server, endlessAudit);
  const audits = await fillQueue(server, "GET /api/v1/audit");
  await server.stop();
  await eventually(() => audits.every(({ received }) => /503 .*is stopping/s.test(received)));
});

test("the feed's filters hold for pages and streams", async (t) => {
  const server = await startServer(t);
  const { cursor } = await server.must("GET", "/events?after=now");
  const stream = await openStream(server, `/events?player=ada&after=${cursor}`);
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await server.must("POST", "/players/bo/actions", give("wire"));
  await server.must("POST", "/players/ada/actions", give("wire", 2));

  const listed = async (filter) =>
    (await server.must("GET", `/events?after=${cursor}&${filter}`)).data;
  const told = async (filter) =>
    (await listed(filter)).map((e) => `${e.item ?? e.type} ${e.player ?? e.to.player}`).sort();
  assert.deepEqual(await told("player=ada"), ["pry_bar ada", "use ada", "wire ada"]);
  assert.deepEqual(await told("player=bo"), ["wire bo"]);
  assert.deepEqual(await told("item=wire"), ["wire ada", "wire bo"]);
  assert.deepEqual(await told("type=use"), ["use ada"]);
  assert.deepEqual(await told("room=station&type=item&item=pry_bar"), ["pry_bar ada"]);
  for (const filter of ["player=station", "player=admin key", "room=ada", "room=station&player=bo"])
    assert.deepEqual(await told(filter), [], filter);
  await refused(server.http("GET", "/events?type=wire"), 400, "bad_request");

  await stream.find(({ item }) => item === "wire");
  assert.deepEqual(stream.entries, await listed("player=ada"));
  await server.must("POST", "/players/bo/actions", give("wire"));
  const now = (await server.must("GET", "/events?after=now")).cursor;
  await stream.until(() => stream.lastId === now);
  assert.equal(stream.entries.length, 3);
  stream.close();
});

test("a filtered page searches 20,000 events, and the next goes on from there", async (t) => {
  const server = await startServer(t, { flags: [] });
  await restartAfter(
    server,
    `${onPostgres ? "INSERT INTO batches (id, events) VALUES (1, 45000);" : ""}
     INSERT INTO uses ${counting(45_000)} SELECT ${onPostgres ? "1, n - 1" : "n"}, ${Date.now()}, 'u' || n, 'hall',
       iif(n IN (20000, 40001), 'ada', 'bo'), 'door', 'open' FROM numbers`,
  );
  const pages = [await server.must("GET", "/events?player=ada")];
  while (pages.at(-1).next)
    pages.push(await server.must("GET", `/events?player=ada&after=${pages.at(-1).next}`));
  const uses = pages.map(({ data }) => data.map(({ use }) => use));
  assert.deepEqual(uses, [["u20000"], [], ["u40001"]]);
  assert.match(pages.at(-1).cursor, /-45000$/);

  const stream = await openStream(server, "/events?player=ada");
  await stream.until((entries) => entries.length === 2);
  stream.close();
});

test("a list applies each filter that it offers, and ignores other parameters", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/players/ada/actions", give("wire", 2));
  await server.must("POST", "/players/bo/actions", give("wire", 1));
  const data = async (path) => (await server.must("GET", path)).data;
  assert.deepEqual(await data("/item-counts?player=ada&item=wire"), [
    { item: "wire", instances: 1, count: 2 },
  ]);
  assert.deepEqual(
    (await data("/players?id=bo")).map(({ id }) => id),
    ["bo"],
  );

  const { paths } = await server.must("GET", "/schema/openapi");
  const lists =
    "rooms players instances item-counts events revisions admin-log faults keys backups";
  for (const list of lists.split(" ")) {
    if (onPostgres && list === "backups") continue;
    const offered = paths[`/api/v1/${list}`].get.parameters?.map(({ name }) => name) ?? [];
    for (const name of ["id", "item", "layout", "player", "room", "search"]) {
      const path = `/${list}?${name}=nothing`;
      if (offered.includes(name)) assert.deepEqual(await data(path), [], path);
      else assert.deepEqual(await data(path), await data(`/${list}`), path);
    }
    await server.must("GET", `/${list}?player=&cache_buster=1`);
  }
});
