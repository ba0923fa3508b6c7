import assert from "node:assert/strict";
import { test } from "node:test";
import { give, signIn } from "../support/admin.mjs";
import { makeToken, startServer } from "../support/server.mjs";
import { onPostgres, restartAfter } from "../support/stored.mjs";

const password = "correct horse";

async function sentences(server, search, options) {
  const query = new URLSearchParams(search && { search });
  const { data } = await server.must("GET", `/admin-log?${query}`, undefined, options);
  return data.map(({ text }) => text.replace(/^admin key /, "")).reverse();
}

async function named(server, sub, name) {
  const client = await server.connect();
  await client.must("hello", { protocol: 1, token: await makeToken({ sub, name }) });
  await client.must("join", { room: "station" });
}

test("each change reads as a sentence, with names and links", async (t) => {
  const server = await startServer(t);
  await named(server, "steam:7", "Élodie");
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  await server.must("POST", "/accounts", { name: "vic", password, role: "viewer" });
  await server.must("PATCH", "/accounts/vic", { password });
  await server.must("PATCH", "/accounts/vic", { role: "viewer" });
  await server.must("PATCH", "/accounts/vic", { role: "designer" });
  await server.must("PATCH", "/accounts/vic", { role: "support", password });
  await server.must("POST", "/players/steam:7/actions", { ...give("pry_bar"), ref: "ticket-9" });
  const [{ id: instance }] = (await server.must("GET", "/players/steam:7")).instances;
  const toMail = { type: "give", item: "pry_bar", to: { type: "store" } };
  await server.must("POST", "/stores/mail/steam:7/actions", { actions: [toMail] });
  const bell = { type: "emit", name: "bell" };
  const open = { type: "set_state", object: "vault_door", state: "open" };
  await server.must("POST", "/rooms/station/actions", { actions: [open, ...Array(4).fill(bell)] });
  await server.must("PUT", "/items/gem", { name: "Ruby" });
  await server.must("PATCH", "/content", { items: [..."abcde"].map((id) => ({ id })) });
  await server.must("POST", "/revisions/2/restore");
  const room = await server.must("POST", "/rooms", { layout: "station" });
  await server.must("POST", "/players/steam:7/actions", { actions: [{ type: "take", instance }] });

  const layout = (await server.must("GET", "/layouts/station")).name;
  assert.deepEqual(await sentences(server), [
    "made the account ada, with the role admin.",
    "made the account vic, with the role viewer.",
    "reset the password of vic.",
    "changed the role of vic from viewer to designer.",
    "reset the password of vic, and changed their role from designer to support.",
    "gave 1 × Pry bar to Élodie (ref ticket-9).",
    "gave Pry bar to the mail of Élodie.",
    "set vault_door in station to “open”, ran the action emit on station, ran the action emit on station and 2 more.",
    "added the item Ruby, in revision 2.",
    "added the item a, added the item b, added the item c and 2 more, in revision 3.",
    "restored revision 2, which archived the item a, archived the item b, archived the item c and 2 more, in revision 4.",
    `made the room ${room.id} from the layout ${layout}.`,
    "took a stack from Élodie.",
  ]);
  const [{ parts }] = (await server.must("GET", "/admin-log?search=ticket-9")).data;
  assert.deepEqual(
    parts.filter(({ link }) => link),
    [
      { text: "Pry bar", link: ["items", "pry_bar"] },
      { text: "Élodie", link: ["players", "steam:7"] },
    ],
  );
});

test("a ticket reads as sentences, which forget a player who is erased", async (t) => {
  const server = await startServer(t);
  await named(server, "steam:7", "Élodie");
  await server.must("POST", "/players/steam:7/actions", give("pry_bar"));
  const [{ id: instance }] = (await server.must("GET", "/players/steam:7")).instances;
  await server.must("POST", "/players/steam:7/actions", { actions: [{ type: "take", instance }] });
  await server.must("POST", `/instances/${instance}/return`, { player: "steam:7" });
  await server.must("POST", "/rooms/station/reset?to_spawn=1");
  const until_ms = Date.UTC(2100, 0, 2, 3, 4);
  await server.must("PUT", "/players/steam:7/ban", { reason: "Duping", until_ms });
  await server.must("DELETE", "/players/steam:7/ban");
  await server.must("GET", "/players/steam:7/export");
  await server.must("PUT", "/items/gem", { name: "Ruby" });
  await server.must("POST", "/revisions/2/undo");
  assert.deepEqual((await sentences(server)).slice(2), [
    "returned a stack of Pry bar to Élodie.",
    "reset the room station, and sent its players to the spawn.",
    "banned Élodie until 2100-01-02 03:04 UTC, for “Duping”.",
    "lifted the ban on Élodie.",
    "exported the data of Élodie.",
    "added the item Ruby, in revision 2.",
    "undid revision 2, which archived the item Ruby, in revision 3.",
  ]);

  const { alias } = await server.must("DELETE", "/players/steam:7");
  const after = await sentences(server);
  assert.equal(after.at(-1), `erased a player, who is now known only as ${alias}.`);
  assert.doesNotMatch(after.join(), /Élodie|steam:7/);
});

test("a search finds words of the sentence in any case, and ids, a page at a time", async (t) => {
  const server = await startServer(t);
  await named(server, "steam:7", "Élodie");
  await named(server, "steam:8", "Иван");
  for (const count of [1, 2, 3]) {
    await server.must("POST", "/players/steam:7/actions", give("wire", count));
    await server.must("POST", "/players/steam:8/actions", give("wire", count));
  }
  for (const search of ["ÉLODIE", "e\u0301lodie", "иван  GAVE", "steam:8"])
    assert.equal((await sentences(server, search)).length, 3, search);
  for (const search of ["élodie иван", "%", "'"])
    assert.deepEqual(await sentences(server, search), [], search);

  const first = await server.must("GET", "/admin-log?search=иван&limit=2");
  const rest = await server.must("GET", `/admin-log?search=иван&limit=2&after=${first.next}`);
  const counts = ({ data }) => data.map(({ detail }) => detail.actions[0].count);
  assert.deepEqual([counts(first), counts(rest), rest.next], [[3, 2], [1], null]);
});

test("old lines read too, and a page searches only so many", async (t) => {
  const server = await startServer(t);
  await restartAfter(
    server,
    `INSERT INTO admin_log (at_ms, actor, action, detail) VALUES
       (${Date.now()}, 'ada', 'PATCH /accounts/vic', '{"name":"vic","role":"viewer"}'),
       (${Date.now()}, 'ada', 'POST /rooms', '{"layout":"gone"}'),
       (${Date.now()}, 'ada', 'POST /unheard/of', NULL);
     INSERT INTO admin_log (at_ms, actor, action, detail)
     SELECT ${Date.now()}, 'bob', 'POST /session', '{}' FROM generate_series(1, 50500)`,
  );
  const first = await server.must("GET", "/admin-log?search=ada");
  assert.deepEqual(first.data, []);
  const { data, next } = await server.must("GET", `/admin-log?search=ada&after=${first.next}`);
  assert.deepEqual(
    [...data.map(({ text }) => text), next],
    [
      "ada sent POST /unheard/of.",
      "ada made a room from the layout gone.",
      "ada set the password or the role of vic, whose role was then viewer.",
      null,
    ],
  );
});

test("only an admin reads of accounts, sign-ins, keys and backups", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/accounts", { name: "ada", password, role: "admin" });
  const ada = await signIn(server, { name: "ada", password });
  await ada.http("PUT", "/session/password", { current: password, password });
  if (!onPostgres)
    await server.must("GET", `/backups/${(await server.must("POST", "/backups")).file}`);
  await server.must("PUT", "/items/keys", {});
  for (const role of ["viewer", "support", "designer"]) {
    const { key } = await server.must("POST", "/keys", { name: role, role });
    const expected = ["added the item keys, in revision 2."];
    assert.deepEqual(await sentences(server, "", { key }), expected);
    assert.deepEqual(await sentences(server, "ada", { key }), []);
  }
  assert.equal((await sentences(server)).length, onPostgres ? 7 : 9);
});
