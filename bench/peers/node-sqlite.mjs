// Picking up and dropping on `ws` and better-sqlite3. It speaks that much of Latch's protocol, and
// writes the same rows to format 2 of its schema, with one sync for all that a turn of the loop brought.
// It checks ownership, reach and idempotency keys. It has no walls, sight, conditions or prompts.

import { createHmac } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { WebSocketServer } from "ws";
import { hall } from "../hall.mjs";

const reachM = 2.25;
const { middles, objects } = hall();

const database = new Database(join(process.argv[2], "latch.db"));
database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
  PRAGMA cache_size = -16384; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 4096`);
// A migration names this function of Latch's. It is called for each revision, and here there are none.
database.function("save_chunks", (_pack) => null);
const migrations = new URL("../../migrations/", import.meta.url);
// It keeps to one format, so that it stays the same yardstick as Latch's tables grow.
for (const name of readdirSync(migrations).sort().slice(0, 2))
  database.exec(readFileSync(new URL(name, migrations), "utf8"));

const statements = {
  begin: "BEGIN IMMEDIATE",
  commit: "COMMIT",
  addRoom: "INSERT INTO rooms VALUES (?, 'hall', NULL, NULL, 1, 0, ?)",
  addPlayer: `INSERT INTO players VALUES
    (?, NULL, 0, ?, ?,?,?, 0,0,1, NULL, NULL, NULL, 0, 0,0,0, ?)`,
  addObject: "INSERT INTO objects VALUES (?,?,?, 'here', NULL, ?, NULL, 1, 0, ?,?,?, 0, ?,?)",
  removeObject: "DELETE FROM objects WHERE room = ? AND id = ?",
  addInstance: "INSERT INTO instances VALUES (?,?, 1, -1, 0, ?,?,?,?,?,?, ?)",
  moveInstance: `UPDATE instances
    SET place = ?, player = ?, section = ?, room = ?, object = ?, slot = ?, last_entry = ?
    WHERE id = ?`,
  addEntry: `INSERT INTO ledger VALUES
    (?,?,?,?, 1, ?,?, NULL, NULL, ?,?,?,?, ?,?,?,?, ?,?,?,?,?)`,
  addUse: "INSERT INTO uses VALUES (?,?,?,?,?,?,?)",
  addReceipt: "INSERT INTO receipts VALUES (NULL, ?,?, 0, ?,?)",
  addKey: "INSERT INTO receipt_keys VALUES (?,?,?)",
  findReceipt: `SELECT answer FROM receipt_keys JOIN receipts USING (seq)
    WHERE receipt_keys.scope = ? AND receipt_keys.key = ?`,
};
const sql = Object.fromEntries(
  Object.entries(statements).map(([name, text]) => [name, database.prepare(text)]),
);

const rooms = new Map();
let held = [];
let seq = 0;
let minted = 0;
const idPrefix = Date.now().toString(32);
const mint = () => idPrefix + (minted++).toString(32).padStart(8, "0");

/** A place is [type, owner, part, slot], as the ledger has it. */
const nowhere = [null, null, null, null];
const hand = (player) => ["carried", player.id, "backpack", 0];
const ground = (room, object) => ["ground", room.id, object, null];

function record(instance, to, player, cause, object = null, option = null) {
  const { id, item, place: from = nowhere, lastEntry = null } = instance;
  const [type, owner, part, slot] = to;
  const columns =
    type === "carried"
      ? [type, owner, part, null, null, slot]
      : [type, null, null, owner, part, slot];
  const kind = lastEntry ? "move" : "create";
  const why = [player.id, player.room.id, cause, object, option];
  sql.addEntry.run(++seq, Date.now(), kind, item, id, lastEntry, ...from, ...to, ...why);
  if (lastEntry) sql.moveInstance.run(...columns, seq, id);
  else sql.addInstance.run(id, item, ...columns, seq);
  instance.place = to;
  instance.lastEntry = seq;
}

function openRoom(id, player) {
  const room = { id, players: [], objects: new Map(), news: [] };
  player.room = room;
  sql.addRoom.run(id, Date.now());
  for (const { id: object, item = null, pos } of objects) {
    const instance = item && { id: mint(), item };
    sql.addObject.run(id, object, "layout", item, ...pos, Date.now(), null);
    if (instance) record(instance, ground(room, object), player, "layout");
    room.objects.set(object, { pos, instance });
  }
  rooms.set(id, room);
  return room;
}

function inventoryOf(player) {
  const instances = [...player.carried.values()].map(({ id, item }) => ({ id, item, count: 1 }));
  return { type: "inventory", instances };
}

const handlers = {
  hello(player, { token }) {
    const [head, claims, signature] = token.split(".");
    const signed = createHmac("sha256", process.env.LATCH_TOKEN_SECRET).update(`${head}.${claims}`);
    if (signed.digest("base64url") !== signature) return { ok: false, reason: "unauthorized" };
    player.id = JSON.parse(Buffer.from(claims, "base64url")).sub;
    return { ok: true };
  },

  join(player, { room: id }) {
    const room = rooms.get(id) ?? openRoom(id, player);
    const instance = { id: mint(), item: "wire" };
    player.room = room;
    player.pos = middles[room.players.push(player) - 1];
    sql.addPlayer.run(player.id, id, ...player.pos, Date.now());
    record(instance, hand(player), player, "join");
    player.carried.set(instance.id, instance);
    return { ok: true, pos: player.pos };
  },

  drop(player, { instance: id }) {
    const instance = player.carried.get(id);
    if (!instance) return { ok: false, reason: "no_instance" };
    const { room } = player;
    const object = mint();
    const pos = [player.pos[0], player.pos[1], player.pos[2] + 1];
    sql.addObject.run(room.id, object, "dropped", instance.item, ...pos, Date.now(), player.id);
    record(instance, ground(room, object), player, "drop");
    player.carried.delete(id);
    room.objects.set(object, { pos, instance });
    room.news.push({ type: "objects", set: [{ id: object, pos, item: instance.item }] });
    return { ok: true, object };
  },

  interact(player, { object, option }) {
    const { room } = player;
    const { pos, instance } = room.objects.get(object) ?? {};
    if (!instance) return { ok: false, reason: "no_object" };
    if (Math.hypot(pos[0] - player.pos[0], pos[2] - player.pos[2]) > reachM)
      return { ok: false, reason: "out_of_reach" };
    const use = mint();
    sql.addUse.run(++seq, Date.now(), use, room.id, player.id, object, option);
    record(instance, hand(player), player, "interact", object, option);
    sql.removeObject.run(room.id, object);
    player.carried.set(instance.id, instance);
    room.objects.delete(object);
    room.news.push({ type: "objects", removed: [object] });
    return { ok: true, use };
  },
};

function answer(player, message) {
  const key = message.idempotency_key;
  const receipt = key && sql.findReceipt.get(player.id, key);
  if (receipt) return JSON.parse(receipt.answer);
  const result = handlers[message.type](player, message);
  if (key && result.ok) {
    const saved = sql.addReceipt.run(player.id, key, JSON.stringify(result), Date.now());
    sql.addKey.run(player.id, key, saved.lastInsertRowid);
  }
  return result;
}

function commit() {
  if (!database.inTransaction) return;
  sql.commit.run();
  for (const [socket, frame] of held) socket.send(frame);
  held = [];
}

setInterval(() => {
  commit();
  for (const room of rooms.values()) {
    if (!room.news.length) continue;
    const frame = Buffer.from(JSON.stringify({ messages: room.news }));
    room.news = [];
    for (const { socket } of room.players) socket.send(frame, { binary: false });
  }
}, 100);

const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () =>
  console.log(`listening game=127.0.0.1:${server.address().port}`),
);
server.on("connection", (socket) => {
  const player = { socket, carried: new Map() };
  socket.on("error", () => socket.terminate());
  socket.on("message", (text) => {
    if (!database.inTransaction) {
      sql.begin.run();
      setImmediate(commit);
    }
    const message = JSON.parse(text);
    const reply = { type: "reply", id: message.id, ...answer(player, message) };
    if (message.id === undefined) return;
    held.push([socket, JSON.stringify({ messages: [inventoryOf(player), reply] })]);
  });
});
