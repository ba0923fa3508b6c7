// Writes each fuzzer's first inputs into FOLDER/NAME/, from the project's own fixtures.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { market } from "../soak/market.mjs";
import { project, zipOf } from "../support/map-files.mjs";
import { jwks, makeKey } from "../support/provider.mjs";
import { makeToken, root, station } from "../support/server.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const pathsIn = (folder) =>
  readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? pathsIn(join(folder, entry.name)) : [join(folder, entry.name)],
  );
const filesIn = (folder) => pathsIn(folder).map(read);

/** The importer's fixtures of one kind, in any folder, as [path, bytes]. */
const fixturesNamed = (pattern) =>
  pathsIn("tests/fixtures/import")
    .filter((path) => pattern.test(path))
    .map((path) => [path, readFileSync(join(root, path))]);
const fixtures = (pattern) => fixturesNamed(pattern).map(([, bytes]) => bytes);

/** Stretches that use what messages_fuzzer.c adds to the station. */
function gearStretches() {
  const act = (...actions) => ({ type: "act", actions, ref: "order 1" });
  const transfer = (instance, to) => ({ type: "transfer", instance, to });
  const grade = { scope: "item", item: "berry", var: "grade" };
  const pay = { type: "adjust", attribute: "credits", by: { worth: { item: "wire" }, plus: -3 } };
  const vars = { grade: { random: [1, 3] }, picker: { id: "player" } };
  const roll = { type: "roll", table: "junk", times: 2 };
  return [
    [
      act({ type: "give", item: "pouch", count: 3 }),
      transfer(4, { type: "item", instance: 5 }),
      transfer(4, { type: "item", instance: 6, slot: 1 }),
      transfer(6, { type: "carried", section: "backpack", slot: 2 }),
      { type: "drop", instance: 4, restart: true },
    ],
    [
      act({ type: "give", item: "berry", count: 3, vars }),
      act({ type: "adjust", ...grade, by: 1 }, pay),
      act({ type: "take", item: "berry", count: { ...grade, times: 0.5 } }),
      { ...act({ type: "emit", name: "picked" }), wait_ms: 6000 },
    ],
    [
      act(roll, {
        type: "move_items",
        from: { type: "item", item: "pouch" },
        to: { type: "stash" },
      }),
      act({ type: "after", scope: "player", ms: 500, repeat: true, catch_up: 2, actions: [roll] }),
      { ...act(pay), wait_ms: 2000, restart: true },
    ],
  ];
}

/** Stretches that use dealings.json. Ada is speaker 0, and Bob speaker 1. */
function dealingStretches() {
  const own = (option, params) => ({ type: "interact", input: "menu", option, params });
  const onBob = (option) => ({ ...own(option), body: "bob" });
  const bob = (message) => ({ ...message, as: 1 });
  const accept = { type: "accept", version: 0, idempotency_key: "deal" };
  const offer = { type: "offer", items: [{ instance: 0 }, { instance: 2, count: 1 }] };
  const transfer = (instance, type) => ({ type: "transfer", instance, to: { type } });
  return [
    [onBob("trade"), offer, bob({ type: "offer", amounts: { credits: 3 } }), bob(accept), accept],
    [
      onBob("trade"),
      offer,
      bob(accept),
      { type: "drop", instance: 0 },
      accept,
      bob({ type: "close", only: "trade" }),
    ],
    [
      { type: "menu", body: "bob" },
      onBob("frisk"),
      transfer(0, "container"),
      bob({ type: "leave" }),
    ],
    [
      { type: "menu" },
      own("buy", { n: 2 }),
      own("build", { at: { pos: [1, 0, -2], yaw_deg: 90 } }),
      { ...own("raid"), restart: true },
    ],
    [
      own("enrol", { name: "red" }),
      own("bank"),
      { ...transfer(0, "store"), restart: true },
      { type: "join", room: "one" },
      own("bank"),
      transfer(1, "carried"),
    ],
    [own("send", { to: "bob", instance: 0 }), bob(own("read")), bob(transfer(1, "carried"))],
    [
      own("buy", { n: 1 }),
      { type: "use_item", instance: 3, target: { player: "bob" }, params: { n: 1 }, wait_ms: 1000 },
    ],
  ];
}

/** Stretches of the recorded transcripts, each after enough to get three players going. */
function messages() {
  const sent = filesIn("tests/e2e/transcripts")
    .flatMap((text) => text.trim().split("\n"))
    .map((line) => JSON.parse(line).sent)
    .filter((message) => message && message.type !== "hello")
    .map(({ epoch, ...message }, index) => ({
      ...JSON.parse(JSON.stringify(message).replace(/"\$(\d+)"/g, "$1")),
      as: message.player ? 2 : 0,
      wait_ms: message.type === "interact" ? 1100 : 100,
      restart: index % 40 === 39,
    }));
  const enter = { type: "join", room: "one", layout: "station" };
  const gifts = ["pry_bar", "lamp", "med_patch", "wire"].map((item) => ({ type: "give", item }));
  const hosted = (message) => ({ ...message, as: 2, player: "ada" });
  const opening = [
    { ...enter, as: 1 },
    enter,
    hosted(enter),
    hosted({ type: "act", actions: gifts }),
  ];

  const stretches = [];
  for (let at = 0; at < sent.length; at += 6) stretches.push(sent.slice(at, at + 10));
  const acts = station().layouts[0].objects.flatMap(({ id, on = {} }) =>
    Object.values(on).map((actions) =>
      hosted({ type: "act", object: id, actions, wait_ms: 30_000 }),
    ),
  );
  const gear = gearStretches().map((stretch) => stretch.map(hosted));
  const move = { type: "move", pos: [0, 0, -2.5], look: [0, 0, 1], camera: [0, 2, -4], epoch: 0 };
  return [
    ...[...stretches, acts, ...gear, ...dealingStretches()].map((stretch) => ({
      messages: [...opening, ...stretch],
    })),
    move,
    { messages: [{ ...move, player: "ada" }] },
  ];
}

/** The simulator's bags, currencies, tables and spoilage, around one object at a time. */
function gearPacks() {
  const pack = JSON.parse(read("tests/simulator/content.json"));
  const { format, rules, effects, tables } = pack;
  const only = (list, ...ids) => list.filter(({ id }) => ids.includes(id));
  const gear = ["pouch", "rig", "helmet", "rifle", "pass", "berry", "mush"];
  const items = only(pack.items, "relic", "wire", ...gear);
  const [hub] = pack.layouts;
  return ["stove", "broker"].map((id) => ({
    ...{ format, rules, effects, items, tables },
    interactables: only(pack.interactables, id),
    layouts: [
      { ...hub, zones: only(hub.zones, "breach"), objects: only(hub.objects, id, ...gear) },
    ],
  }));
}

/** The examples, and the station cut down to one object at a time, which runs faster. */
function content() {
  const { layouts, interactables, ...rest } = station();
  const small = layouts[0].objects
    .filter(({ interactable }) => interactable)
    .map((object) => ({
      ...rest,
      interactables: interactables.filter(({ id }) => id === object.interactable),
      layouts: [{ ...layouts[0], solids: [], objects: [{ ...object, on: undefined }] }],
    }));
  const examples = filesIn("schema/examples").map((text) => JSON.parse(text));
  return [...examples, market(), ...small, ...gearPacks()];
}

async function tokens() {
  const claims = { sub: "ada", exp: 1.9e9, nbf: 1, name: "Ada", room: "one", role: "host" };
  const keys = ["RS256", "ES256", "EdDSA"].map((alg) => makeKey(alg, alg));
  const provided = { ...claims, iss: "i", aud: ["b", "a"], profile: { name: "Ada" } };
  return [
    ...keys.flatMap(({ jwk }) => [
      jwks({ ...jwk, key_ops: ["verify"] }),
      { alg: jwk.alg, kid: jwk.kid },
    ]),
    jwks(...keys),
    ...(await Promise.all(keys.map((key) => key.sign(provided)))),
    ...["auth0|abc", "guest-1", "a/b", 76561197].map((sub) => ({ ...provided, sub })),
    ...[64, 256].map((size) => Buffer.alloc(size, 1)),
    claims,
    { ...claims, guest: true },
    { alg: "HS256", typ: "JWT" },
    await makeToken(claims),
  ];
}

const withOptions = (files, ...queries) =>
  files.flatMap((file) => [
    file,
    ...queries.map((query) =>
      Buffer.concat([`?${query}\n`, file].map((part) => Buffer.from(part))),
    ),
  ]);

/** Several files as one input. import_fuzzer.c has the marks. */
const joined = (mark, files) =>
  files.map(([path, bytes]) => `${mark} ${path}\n${Buffer.from(bytes)}`).join("\n");

function sheet() {
  const files = fixtures(/\.(csv|json)$/);
  const queries = ["decimal=,&header_row=1&encoding=windows-1252", "columns[Name]=id&types[a]=b"];
  return [...withOptions(files, ...queries), Buffer.from(`\ufeff${files[0]}`, "utf16le")];
}

function tiled() {
  const files = fixtures(/\.tmj$/);
  const packed = Object.entries({ zlib: deflateSync, gzip: gzipSync }).map(
    ([compression, pack]) => {
      const map = JSON.parse(files[0]);
      for (const layer of map.layers.filter(({ data }) => Array.isArray(data))) {
        const data = pack(Uint32Array.from(layer.data)).toString("base64");
        Object.assign(layer, { encoding: "base64", compression, data });
      }
      return map;
    },
  );
  return [...withOptions(files, "tile_m=2&z_axis=down&classes[door]=ignore"), ...packed];
}

const ldtk = () => withOptions(fixtures(/\.ldtk$/), "levels=joined");

const gltf = () => withOptions(fixtures(/\.(gltf|glb)$/), "axes=unreal&unit_m=0.01");

function tmx() {
  const companions = fixturesNamed(/\.(tsx|tsj|tx|tj)$/);
  const maps = fixturesNamed(/\.tmx$|linked\.tmj$/).map((map) =>
    joined("===", [map, ...companions]),
  );
  return withOptions([...maps, joined("===", Object.entries(project))], "walls=Ground,Things");
}

function workbook() {
  const filter = ({ name }) => !/theme|docProps/.test(name);
  const parts = (bytes) => joined("+++", Object.entries(unzipSync(bytes, { filter })));
  return withOptions(fixtures(/\.xlsx$/).map(parts), "sheet=tables", "header_row=2&decimal=,");
}

function zip() {
  const nested = { "a/items.xlsx": fixtures(/items\.xlsx$/)[0], "a/b.csv": "Id\nrope\n" };
  const archives = [zipOf(project), zipOf(nested), ...fixtures(/\.xlsx$/)];
  return withOptions([...archives, joined("+++", Object.entries(project))], "file=items.xlsx");
}

function multipart() {
  const part = (headers, text) => `--edge\r\nContent-Disposition: ${headers}\r\n\r\n${text}\r\n`;
  const file = ([path, text]) => part(`form-data; name="file"; filename="${path}"`, text);
  const nested = part('attachment; filename="a.csv"', "Id").replace("edge", "inner");
  return [
    Object.entries(project).map(file).join(""),
    file(["a.csv", ""]) + file(["b.csv", "Id\r\n--edg"]),
    part('form-data; name="f"; filename="a"\r\nContent-Transfer-Encoding: binary', "Id"),
    part(
      'form-data; name="f"\r\nContent-Type: multipart/mixed; boundary=inner',
      `${nested}--inner--`,
    ),
  ].map((parts) => `${parts}--edge--\r\n`);
}

function moves() {
  const doubles = Buffer.from(new Float64Array([1.5, 0, -2]).buffer);
  const look = Buffer.from(new Float32Array([0, 0, 1]).buffer);
  const all = [doubles, look, doubles, Buffer.from([0x81, 1])];
  return [
    Buffer.concat([Buffer.from([16]), doubles, Buffer.from([23]), ...all]),
    Buffer.concat([Buffer.from([23, 4]), Buffer.from("zoë"), ...all]),
  ];
}

/** Scripts for tests/clients/c/game.c: its own, and each of the wire's vectors. */
function client() {
  const { cases } = JSON.parse(read("schema/wire-vectors.json"));
  const lineOf = ({ hex, text }) =>
    text ? `t${JSON.stringify(text)}` : `b${hex.replaceAll(" ", "").replace(/../g, byteOf)}`;
  const byteOf = (hex) => {
    const byte = Number.parseInt(hex, 16);
    return byte < 32 || byte > 126 || byte === 37 ? `%${hex}` : String.fromCharCode(byte);
  };
  const linesOf = ({ after, frames }) => [
    ...(after ? linesOf(cases.find(({ name }) => name === after)) : ["!connect"]),
    ...frames.map(lineOf),
  ];
  return [...filesIn("tests/clients/c/scripts"), ...cases.map((each) => linesOf(each).join("\n"))];
}

const imports = [sheet, workbook, tiled, tmx, ldtk, gltf, zip];
for (const make of [messages, moves, content, tokens, multipart, client, ...imports]) {
  const folder = join(process.argv[2], make.name);
  mkdirSync(folder, { recursive: true });
  for (const [index, seed] of (await make()).entries()) {
    const isText = typeof seed === "string" || Buffer.isBuffer(seed);
    writeFileSync(join(folder, `seed-${index}`), isText ? seed : JSON.stringify(seed));
  }
}
