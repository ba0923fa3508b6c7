// The hall on Colyseus: players and objects are schema state, patched at Latch's 10 Hz. It checks
// speed and reach. It has no walls, sight, prompts or idempotency keys, and saves nothing.

import { Room, Server } from "@colyseus/core";
import { Encoder, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { hall, roomPlayers } from "../hall.mjs";

const speed = 7;
const burstMs = 2500;
const reachM = 2.25;
const { middles, objects } = hall();

Encoder.BUFFER_SIZE = 16 * 1024; // A room's whole state outgrows the default.

const place = { x: "float32", y: "float32", z: "float32" };
const Player = schema({ ...place, lookX: "float32", lookY: "float32", lookZ: "float32" });
const Thing = schema({ kind: "string", state: "string", ...place, yaw: "float32" });
const State = schema({ players: { map: Player }, objects: { map: Thing } });

let minted = 0;

class Hall extends Room {
  maxClients = roomPlayers;
  patchRate = 100;
  state = new State();

  onCreate() {
    for (const { id, item, interactable, pos, yaw_deg: yaw = 0 } of objects) {
      const [x, y, z] = pos;
      this.state.objects.set(id, new Thing({ kind: item ?? interactable, x, y, z, yaw }));
    }
    this.onMessage("move", (client, move) => this.move(client.userData, move));
    this.onMessage("drop", (client, id) => client.send("reply", this.drop(client.userData, id)));
    this.onMessage("pick_up", (client, id) =>
      client.send("reply", this.pickUp(client.userData, id)),
    );
  }

  onJoin(client, { seat }) {
    const [x, y, z] = middles[seat];
    const player = new Player({ x, y, z, lookX: 0, lookY: 0, lookZ: 1 });
    const id = `wire_${minted++}`;
    this.state.players.set(client.sessionId, player);
    client.userData = { player, carried: new Map([[id, "wire"]]), creditMs: burstMs, movedMs: 0 };
    client.send("reply", [true, id]);
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
  }

  move(data, move) {
    if (move?.length !== 6 || !move.every(Number.isFinite)) return;
    const { player } = data;
    const now = Date.now();
    const distanceM = Math.sqrt((move[0] - player.x) ** 2 + (move[2] - player.z) ** 2);
    const creditMs = Math.min(data.creditMs + now - data.movedMs, burstMs);
    const costMs = (distanceM / speed) * 1000;
    if (costMs > creditMs) return;
    data.creditMs = creditMs - costMs;
    data.movedMs = now;
    player.x = move[0];
    player.y = move[1];
    player.z = move[2];
    player.lookX = move[3];
    player.lookY = move[4];
    player.lookZ = move[5];
  }

  drop({ player, carried }, id) {
    const kind = carried.get(id);
    if (!kind) return [false, "no_instance"];
    const [x, y, z] = [player.x + player.lookX, player.y, player.z + player.lookZ];
    carried.delete(id);
    this.state.objects.set(id, new Thing({ kind, x, y, z, yaw: 0 }));
    return [true, id];
  }

  pickUp({ player, carried }, id) {
    const thing = this.state.objects.get(id);
    if (!thing) return [false, "no_object"];
    if (Math.hypot(thing.x - player.x, thing.z - player.z) > reachM) return [false, "out_of_reach"];
    carried.set(id, thing.kind);
    this.state.objects.delete(id);
    return [true, id];
  }
}

const transport = new WebSocketTransport({ pingInterval: 15000 }); // As often as Latch pings.
const server = new Server({ transport, greet: false });
server.define("hall", Hall).filterBy(["room"]);
await server.listen(0, "127.0.0.1");
console.log(`listening game=127.0.0.1:${transport.server.address().port}`);
