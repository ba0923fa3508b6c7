import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { refused } from "../support/admin.mjs";
import { scratchFolder } from "../support/folder.mjs";
import { root, runLatch, startServer, station } from "../support/server.mjs";
import { walk } from "../support/walk.mjs";

const fixturePath = (name) => join(root, "tests/fixtures/import", name);
const fixture = (name) => readFileSync(fixturePath(name), "utf8");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const counts = ({ changes }) => [changes.added, changes.changed, changes.archived];

test("`convert` and POST /import make the same of each kind of file", async (t) => {
  const files = ["items.csv", "items.json", "datatable.csv", "datatable.json"];
  const server = await startServer(t, { flags: [] });
  for (const name of [...files, "cellar.tmj", "keep.ldtk"]) {
    const { status, stdout, stderr } = await runLatch(["convert", fixturePath(name)]);
    assert.equal(status, 0, stderr);
    const { format, ...collections } = JSON.parse(stdout);
    assert.equal(format, 1);

    await server.must("POST", `/import?filename=${name}`, utf16(fixture(name)));
    const content = await server.must("GET", "/content");
    for (const [collection, definitions] of Object.entries(collections))
      for (const definition of definitions) {
        const saved = content[collection].find(({ id }) => id === definition.id);
        // The second map finds the first one's placeholders.
        if (!definition.props?.placeholder) assert.deepEqual(saved, definition, name);
      }
  }
});

test("a preview and a refused sheet apply nothing", async (t) => {
  const server = await startServer(t);
  const before = await server.must("GET", "/content");
  const sheet = "Id;Name;Weight\nwire;Câble;1,250\nhook;Hook;2\n";

  const { status, body } = await server.http("POST", "/import", sheet);
  assert.equal(status, 422);
  const [{ row, column, option }] = body.errors;
  assert.deepEqual([row, column, option], [2, "Weight", "decimal"]);
  assert.deepEqual(
    body.report.columns.map(({ field }) => field),
    ["id", "name", "weight_kg"],
  );

  const preview = await server.must("POST", "/import?decimal=,&dry_run=1", sheet);
  assert.deepEqual(counts(preview), [1, 1, 0]);
  assert.equal(preview.report.preview[0].after.weight_kg, 1.25);

  const unresolved = await server.http("POST", "/import", "Id,HeldEffect\nhook,\nwire,glow\n");
  assert.equal(unresolved.status, 422);
  assert.equal(unresolved.body.errors[0].path, 'row 3, column "HeldEffect"');
  assert.deepEqual(await server.must("GET", "/content"), before);
});

test("exports come back unchanged, with their accents", async (t) => {
  const server = await startServer(t);
  await server.must("POST", "/import", fixture("items.csv"));
  await server.must("POST", "/import", fixture("datatable.csv"));
  const { revision } = await server.must("POST", "/import", fixture("keep.ldtk"));

  for (const query of ["format=csv", "format=csv&separator=;", "format=json"]) {
    const { text } = await server.http("GET", `/export?${query}`);
    assert.match(text, /Épée rouillée/);
    for (const file of [text, utf16(text)]) {
      const again = await server.must("POST", "/import", file);
      assert.deepEqual([again.revision, ...counts(again)], [revision, 0, 0, 0], query);
    }
  }

  const { text } = await server.http("GET", "/export");
  const other = await startServer(t, { flags: [] });
  await other.must("POST", "/import", text);
  assert.equal((await other.http("GET", "/export")).text, text);
});

const lootItems = "Id,Stack,Charges,vars.wear,vars.maker\nscrap,50,,,\ngem,5,,,\nrifle,1,30,0,'\n";

test("loot goes in and out as a sheet, over HTTP and on the command line", async (t) => {
  const server = await startServer(t, { flags: [] });
  await server.must("POST", "/import", lootItems);
  const preview = await server.must("POST", "/import?dry_run=1", fixture("loot.csv"));
  assert.deepEqual([preview.report.sheet, ...counts(preview)], ["tables", 2, 0, 0]);
  await refused(server.http("GET", "/tables/rare"), 404, "not_found");

  const { revision } = await server.must("POST", "/import", utf16(fixture("loot.csv")));
  const { data } = await server.must("GET", "/tables/military/odds");
  assert.equal(data.find(({ item }) => item === "rifle").chance, 0.125);
  const { tables } = await server.must("GET", "/content");
  const converted = await runLatch(["convert", fixturePath("loot.csv")]);
  assert.deepEqual(JSON.parse(converted.stdout), { format: 1, tables });

  const pack = scratchFolder(t)("pack.json", (await server.http("GET", "/export")).text);
  for (const sheet of ["items", "tables"])
    for (const separator of ",;") {
      const { text } = await server.http("GET", `/export?sheet=${sheet}&separator=${separator}`);
      const printed = await runLatch(["export", pack, "--sheet", sheet, "--separator", separator]);
      const lines = (file) => file.replace("\uFEFF", "").split("\r\n").sort();
      assert.deepEqual(lines(printed.stdout), lines(text));
      assert.equal((await server.must("POST", "/import", text)).revision, revision);
    }
  await refused(server.http("GET", "/export?sheet=layouts"), 400, "bad_request");

  const other = await startServer(t, { flags: [] });
  await other.must("POST", "/import", readFileSync(pack));
  assert.deepEqual((await other.must("GET", "/content")).tables, tables);
});

test("a changed map updates a running room and keeps its live state", async (t) => {
  const server = await startServer(t, { content: station() });
  const map = JSON.parse(fixture("cellar.tmj"));
  await server.must("POST", "/import?layout=cellar", map);
  await server.must("POST", "/rooms", { id: "cellar", layout: "cellar" });
  const ada = await server.player("ada", "cellar");
  const [gate, lever, wire, crate, statue] = ["map_2", "map_3", "map_4", "map_6", "map_7"];
  assert.deepEqual(ada.pos, [2.5, 0, -3.5]);

  await ada.must("interact", { object: wire, option: "pick_up" });
  await ada.refused("blocked", "move", { pos: [5.5, 0, -3.5] });
  await walk(ada, [3.5, 0, -2.5]);
  await ada.refused("blocked", "move", { pos: [5.5, 0, -2.5] });
  await ada.must("interact", { object: lever, option: "pull" });
  await walk(ada, [5.5, 0, -2.5], [5.5, 0, -3.5]);

  const [, walls, things, east] = map.layers;
  walls.data[3 * map.width + 4] = 0;
  walls.data[3 * map.width + 6] = 1;
  things.objects.reverse();
  things.objects.find(({ id }) => id === 2).name = "Portcullis";
  things.objects.find(({ id }) => id === 3).x -= 32;
  things.objects.push({ id: 8, type: "Lamp", point: true, x: 176, y: 144 });
  east.layers[0].objects.pop();
  assert.deepEqual(counts(await server.must("POST", "/import?layout=cellar", map)), [0, 1, 0]);

  await ada.until(() => ada.objects.has("map_8") && !ada.objects.has(statue));
  await ada.refused("blocked", "move", { pos: [6.5, 0, -3.5] });
  await walk(ada, [3.5, 0, -3.5]);

  const assertLiveState = (player) => {
    const { objects } = player;
    assert.deepEqual([...objects.keys()].sort(), [gate, lever, crate, "map_8"]);
    assert.deepEqual([objects.get(gate).name, objects.get(gate).state], ["Portcullis", "open"]);
    assert.deepEqual([objects.get(lever).pos, objects.get(lever).state], [[2.5, 0, -1.5], "on"]);
    assert.equal(player.carried("wire").count, 3);
  };
  assertLiveState(ada);
  await server.restart();
  assertLiveState(await server.player("ada", "cellar"));
  assert.equal((await runLatch(["audit", ...server.storeFlags])).status, 0);
});

test("a lever drawn on a wall can be pulled", async (t) => {
  const server = await startServer(t, { content: station() });
  const map = JSON.parse(fixture("cellar.tmj"));
  Object.assign(
    map.layers[2].objects.find(({ id }) => id === 3),
    { x: 80, y: 12 },
  );
  const { warnings } = await server.must("POST", "/import?layout=cellar&on_demand=true", map);
  assert.match(warnings.at(-1).message, /inside a wall/);
  const ada = await server.player("ada", { room: "ours", layout: "cellar" });
  await walk(ada, [2.5, 0, -1.5]);
  await ada.must("interact", { object: "map_3", option: "pull" });
});

test("an LDtk project is played as it was wired", async (t) => {
  const server = await startServer(t, { content: station() });
  await server.must("POST", "/import?on_demand=true", fixture("keep.ldtk"));
  const ada = await server.player("ada", { room: "ours", layout: "hall" });
  await walk(ada, [2.5, 0, -2.5]);
  await ada.refused("blocked", "move", { pos: [4.5, 0, -2.5] });
  await ada.must("interact", { object: "map_button", option: "use" });
  assert.equal(ada.objects.get("map_door").state, "open");

  await ada.must("interact", { object: "map_hatch", option: "use" });
  await ada.next("room", { layout: "vault" });
  await ada.until(() => ada.objects.has("map_chest"));
});
