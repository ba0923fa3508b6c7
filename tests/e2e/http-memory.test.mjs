// Bodies, files, answers and streams that are small in bytes and would be large in memory.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { openStream, plainRequest, refused, textOf } from "../support/admin.mjs";
import { adminKey, binary, memoryCap, root, runLatch, startServer } from "../support/server.mjs";
import { holdCommits } from "../support/stored.mjs";
import { eventually, within } from "../support/wait.mjs";

// The sanitizer samples memory, so a cap near a peak fails by chance. The highest here is 415 MiB.
const capped = { env: memoryCap(520), flags: [] };
const headers = { authorization: `Bearer ${adminKey}` };
const list = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const repeated = (text, count) => `${text},`.repeat(count - 1) + text;
const zeros = (count) => `[${repeated("0", count)}]`;

const tiled = (layers) => JSON.stringify({ tilewidth: 32, tileheight: 32, layers });
const tiles = (name, width, data) => ({ type: "tilelayer", name, width, height: width, data });
/** Two walls, each the whole height of a square grid. */
const walls = (width) => list(width ** 2, (n) => Number(n % width === 0 || n % width === 9));

async function importFails(server, file, pattern) {
  const answer = await refused(server.http("POST", "/import", file), 422, "invalid_content");
  assert.match(answer.errors[0].message, pattern);
}

test("content may have 1,500,000 values, however few bytes they take", async (t) => {
  const server = await startServer(t, capped);
  const emptyItems = (count) => `{"items":[${repeated("{}", count)}]}`;
  await refused(server.http("PATCH", "/content", emptyItems(1_499_998)), 422, "invalid_content");
  for (const route of ["PUT /content", "PATCH /content", "PUT /items/gem", "PUT /rules"]) {
    const answer = server.http(...route.split(" "), emptyItems(1_499_999));
    assert.match(
      (await refused(answer, 413, "too_large")).message,
      /more than 1500000 JSON values/,
    );
  }
  await refused(server.http("PUT", "/content", emptyItems(11e6)), 413, "too_large");
  await importFails(server, emptyItems(11e6), /more than 1500000 JSON values/);
  await server.must("PUT", "/items/gem", {});
});

test("a workbook is refused before it unpacks to more than there is memory", async (t) => {
  const server = await startServer(t, { flags: [], env: memoryCap(200) });
  const parts = unzipSync(readFileSync(join(root, "tests/fixtures/import/sheets/items.xlsx")));
  const cells = Buffer.alloc(240 << 20, "a");
  cells.write("<worksheet><!--");
  const workbook = Buffer.from(
    zipSync({ ...parts, "xl/worksheets/sheet1.xml": cells }, { level: 1 }),
  );
  await importFails(server, workbook, /a tag that is too long/);

  // In the archive's list of files, a size is 22 bytes before its file's name.
  const sizeAt = workbook.lastIndexOf("xl/worksheets/sheet1.xml") - 22;
  for (const [claimed, pattern] of [
    [1000, /larger than the archive says/],
    [2 ** 31, /unpacks to more than 256 MiB/],
  ]) {
    workbook.writeUInt32LE(claimed, sizeAt);
    await importFails(server, workbook, pattern);
  }
});

test("other bodies and game frames may have a value for each four bytes of their limit", async (t) => {
  const server = await startServer(t, { ...capped, flags: ["--demo"] });
  const act = (count) => server.http("POST", "/players/ada/actions", `{"actions":${zeros(count)}}`);
  await refused(act(65_534), 422, "invalid_content");
  await refused(act(65_535), 413, "too_large");

  for (const [client, most] of [
    [await server.player("ada"), 16_384],
    [await server.host(), 262_144],
  ]) {
    const answerTo = async (values) => {
      const answer = new Promise((resolve) => client.socket.once("message", resolve));
      client.socket.send(zeros(values - 1));
      return String(await within(answer, "a refusal"));
    };
    await client.must("ping");
    assert.doesNotMatch(await answerTo(most), /JSON values/);
    assert.match(await answerTo(most + 1), new RegExp(`more than ${most} JSON values`));
    await client.must("ping");
  }
});

test("bodies that wait for the disk may have 262,144 values in all", async (t) => {
  const server = await startServer(t, { ...capped, flags: ["--demo"] });
  const cue = { type: "cue", name: "noise", to: "room", data: { list: Array(4000).fill(0) } };
  const body = JSON.stringify({ actions: Array(15).fill(cue) });
  const act = () => server.http("POST", "/rooms/station/actions", body);
  await server.player("ada", "station");

  const release = await holdCommits(t, server);
  const answers = list(5, act);
  await eventually(async () => {
    const metrics = await textOf(await plainRequest(server, "/metrics", { headers }));
    return metrics.includes(`latch_http_body_bytes ${5 * body.length}\n`);
  });
  await release();
  const statuses = (await Promise.all(answers)).map(({ status }) => status);
  assert.deepEqual(statuses.sort(), [200, 200, 200, 200, 503]);
  assert.equal((await act()).status, 200);
});

test("a sheet is refused when what it stands for is too much", async (t) => {
  const sheet = (rows, headers, cell) =>
    [`Id,${headers}`, ...list(rows, (n) => `i${n},${repeated(cell, headers.length)}`)].join("\n");
  const columns = (count, width) => list(count, (n) => `c${n}`.padEnd(width, "x"));
  for (const [file, message] of [
    [sheet(9000, columns(440, 0), "x"), /1.5 million filled cells/],
    [sheet(3000, columns(400, 200), "x"), /32 MiB of text/],
    [sheet(80, ["list"], `"${zeros(100_000)}"`), /1500000 values/],
    [sheet(1, ["list"], `"${zeros(8e6)}"`), /A cell may have 1 MiB/],
  ]) {
    // A server each, since the sanitizer reuses freed memory only for blocks of the same size.
    await importFails(await startServer(t, capped), file, message);
  }
});

test("a map is refused when what it stands for is too much", async (t) => {
  const squares = new Uint32Array(4096 ** 2).map((_, n) => (n + (n >> 12)) & 1);
  const layer = tiles("Collision", 4096, deflateSync(squares).toString("base64"));
  const compressed = tiled([{ ...layer, compression: "zlib" }]);
  await importFails(await startServer(t, capped), compressed, /1500000 values/);
  const layers = `{"tilewidth":1,"layers":[${repeated("{}", 6e6)}]}`;
  await importFails(await startServer(t, capped), layers, /1500000 JSON values/);
});

test("a save is refused when its objects would copy too much of their interactable", async (t) => {
  const server = await startServer(t, capped);
  const text = "x".repeat(8000);
  const save = (interactable, count, own) =>
    server.http("PUT", "/content", {
      format: 1,
      interactables: [{ id: "sign", ...interactable }],
      layouts: [
        {
          id: "town",
          objects: list(count, (n) => ({
            id: `s${n}`,
            interactable: "sign",
            pos: [n, 0, 0],
            ...own(n),
          })),
        },
      ],
    });
  const mentions = {
    params: { n: 0, text: text.repeat(100) },
    props: { all: Array(2000).fill("$text") },
  };
  for (const attempt of [
    [{ props: { text } }, 60_000, (n) => ({ props: { n } })],
    [{ params: { n: 0, text } }, 60_000, (n) => ({ params: { n } })],
    [mentions, 1, () => ({})],
  ]) {
    const { errors } = await refused(save(...attempt), 422, "invalid_content");
    assert.match(errors[0].message, /more than 128 MiB of memory/);
  }
  assert.equal((await save({ props: { text } }, 10_000, (n) => ({ props: { n } }))).status, 200);
});

test("a list of errors does not repeat a long name whole", async (t) => {
  const server = await startServer(t, capped);
  const long = "é".repeat(500_000);
  const unknown = Object.fromEntries(list(300, (n) => [`field_${n}`, 1]));
  const longId = { format: 1, items: [{ id: long, ...unknown }] };
  const longKey = { format: 1, layouts: [{ id: "hall", on: { [long]: list(200, () => 1) } }] };
  const longHeader = [`Id,${long}`, ...list(300, (n) => `i${n},word`)].join("\n");
  for (const [method, path, body] of [
    ["PUT", "/content", longId],
    ["PUT", "/content", longKey],
    ["POST", "/import", longId],
    ["POST", "/import", longKey],
    ["POST", "/import?columns[%232]=value", longHeader],
  ]) {
    const { errors } = await refused(server.http(method, path, body), 422, "invalid_content");
    assert.equal(errors.length, 200);
    for (const error of errors) assert.ok(JSON.stringify(error).length < 2000);
    assert.match(JSON.stringify(errors.at(-1)), /é…/);
  }
});

test("20,000 definitions and a layout of 10,000 objects are saved", async (t) => {
  const server = await startServer(t, capped);
  const items = list(20_000, (n) => ({ id: `i${n}`, name: `Item ${n}`, value: n, tags: ["A"] }));
  const objects = list(10_000, (n) => ({ id: `o${n}`, item: `i${n}`, pos: [n, 0, 0] }));
  await server.must("PUT", "/content", { format: 1, items, layouts: [{ id: "hall", objects }] });
  assert.equal((await server.must("GET", "/layouts/hall")).objects.length, 10_000);
});

test("a sheet of 50,000 rows is imported, and again once it has changed", async (t) => {
  const server = await startServer(t, capped);
  const rows = list(50_000, (n) => `i${n},Item ${n},tool,1.25,${n},A|B,rare`);
  const sheet = `Id,Name,Type,Weight,Value,Tags,Rarity\n${rows.join("\n")}`;
  assert.equal((await server.must("POST", "/import", sheet)).changes.added, 50_000);
  const again = await server.must("POST", "/import", sheet.replace("1.25", "2"));
  assert.equal(again.changes.changed, 1);
});

test("a map's tiles do not count as values", async (t) => {
  const server = await startServer(t, capped);
  const solidsOf = async (file) =>
    (await server.must("POST", "/import", file)).report.layouts[0].solids;
  const art = list(4, (n) => tiles(`Art ${n}`, 1024, Array(1024 ** 2).fill(7)));
  const group = { type: "group", name: "All", layers: [...art, tiles("Walls", 1024, walls(1024))] };
  assert.equal(await solidsOf(tiled([group])), 2);

  const drawn = list(200_000, (n) => ({ px: [n * 16, 0], src: [0, 0], f: 0, t: 1, d: [n], a: 1 }));
  const grid = { __gridSize: 16, __cWid: 1300, __cHei: 1300, intGridCsv: walls(1300) };
  const layerInstances = [
    { __identifier: "Walls", __type: "IntGrid", ...grid, autoLayerTiles: drawn },
    { __identifier: "Art", __type: "Tiles", __gridSize: 16, gridTiles: drawn },
  ];
  const level = { identifier: "Cave", pxWid: 20_800, pxHei: 20_800, layerInstances };
  assert.equal(await solidsOf({ jsonVersion: "1.5.3", levels: [level] }), 2);
});

test("content that has outgrown the limit still opens, and can be sent back whole", async (t) => {
  const server = await startServer(t, { flags: [] });
  const props = { list: Array(4000).fill(0) };
  const items = (start) => list(200, (n) => ({ id: `${start}${n}`, props }));
  await server.must("PATCH", "/content", { items: items("a") });
  await server.must("PATCH", "/content", { items: items("b") });
  await server.restart();

  const pack = await server.must("GET", "/content");
  const edit = {
    items: pack.items.map((item) => ({ ...item, value: 1 })),
    expect: { items: Object.fromEntries(pack.items.map((item) => [item.id, item])) },
  };
  assert.equal((await server.must("PATCH", "/content", edit)).changes.changed, 400);
  assert.equal((await server.must("POST", "/import", pack)).changes.changed, 400);
  assert.equal((await server.must("POST", "/revisions/1/restore")).changes.archived, 200);

  const file = join(server.data, "pack.json");
  writeFileSync(file, JSON.stringify(pack));
  assert.equal((await runLatch(["check", file])).status, 0);
});

test("answers that nobody reads may hold 64 MiB, and keep back neither small ones nor others'", async (t) => {
  const server = await startServer(t, capped);
  const props = { text: "x".repeat(8000) };
  await server.must("PATCH", "/content", { items: list(2000, (n) => ({ id: `i${n}`, props })) });
  const answers = [];
  for (let n = 0; n < 30; n++)
    answers.push(await plainRequest(server, "/api/v1/content", { headers }));
  const unread = answers.filter(({ statusCode }) => statusCode === 200);
  assert.equal(unread.length, 5);
  assert.match(await textOf(answers.at(-1)), /"overloaded".*waiting to be read/);

  const expect = { items: Object.fromEntries(list(200, (n) => [`i${n}`, null])) };
  await refused(server.http("PATCH", "/content", { expect }), 503, "overloaded");
  await server.must("PUT", "/items/gem", {});
  await server.must("GET", "/items/gem");
  const { key } = await server.must("POST", "/keys", { name: "Vic", role: "viewer" });
  assert.equal((await server.must("GET", "/content", undefined, { key })).items.length, 2001);

  for (const answer of unread) assert.equal(JSON.parse(await textOf(answer)).items.length, 2000);
  await refused(server.http("PATCH", "/content", { expect }), 412, "stale");
});

test("stuck streams share 176 MiB, and one that is read loses nothing", async (t) => {
  const server = await startServer(t, { ...capped, flags: ["--demo"] });
  const cue = { type: "cue", name: "noise", to: "room", data: { text: "x".repeat(8000) } };
  const lever = await server.must("GET", "/interactables/lever");
  const on = { "state:on": Array(25).fill(cue), "state:off": Array(25).fill(cue) };
  await server.must("PUT", "/interactables/lever", { ...lever, on });
  const open = () => openStream(server, "/rooms/station/live");
  const [reader, ...stuck] = await Promise.all(list(64, open));
  for (const { response } of stuck) response.pause();

  const actions = ["on", "off"].map((state) => ({ type: "set_state", state }));
  const cues = (entries) => entries.filter(({ name }) => name === "noise").length;
  for (let round = 1; round <= 50; round++) {
    await server.must("POST", "/rooms/station/actions", { object: "airlock_lever", actions });
    await reader.until((entries) => cues(entries) === round * 50);
  }
  for (const stream of stuck) {
    stream.response.resume();
    await stream.ended;
    assert.equal(stream.entries.at(-1).reason, "too_slow");
    stream.entries.length = 0;
  }
});

test("running out of memory is logged, and a restart has what was saved", async (t) => {
  const server = await startServer(t);
  await server.must("PUT", "/items/gem", {});
  // The sanitizer reserves far more than it uses, so it needs a limit of its own kind.
  const limit = binary.includes("asan") ? [] : ["--data=200000000"];
  await server.restart({
    env: { ASAN_OPTIONS: "allocator_may_return_null=1:max_allocation_size_mb=16" },
    wrapper: ["prlimit", "--core=0", ...limit],
  });
  const props = Object.fromEntries(list(1_400_000, (n) => [`k${n}`, "value"]));
  await assert.rejects(server.http("PUT", "/items/huge", { props }));
  assert.equal(await server.exited, "SIGABRT");
  assert.match(server.stderr, /error out_of_memory: There is not enough memory/);

  server.stderr = "";
  await server.start({ env: {}, wrapper: [] });
  await server.must("GET", "/items/gem");
});
