import type { ClientMove, Vec3 } from "../protocol.js";

const MOVE = 16;
const WITH_LOOK = 1;
const WITH_CAMERA = 2;
const WITH_EPOCH = 4;
const COORDINATE_MAX = 1_000_000;

/**
 * Appends a move as the compact wire has it. Returns false, and adds nothing, for one that the
 * server would refuse with its whole frame. That goes as JSON, and costs no other player their move.
 */
export function writeMove(bytes: number[], { player, pos, look, camera, epoch }: ClientMove) {
  if (![pos, look ?? pos, camera ?? pos].every(isVector)) return false;
  if (epoch !== undefined && epoch >>> 0 !== epoch) return false;

  const flags = (look ? WITH_LOOK : 0) + (camera ? WITH_CAMERA : 0);
  bytes.push(MOVE + flags + (epoch === undefined ? 0 : WITH_EPOCH));
  if (player !== undefined) {
    const id = new TextEncoder().encode(player);
    writeUint(bytes, id.length);
    for (const byte of id) bytes.push(byte);
  }
  writeVector(bytes, pos, 8);
  if (look) writeVector(bytes, look, 4);
  if (camera) writeVector(bytes, camera, 8);
  if (epoch !== undefined) writeUint(bytes, epoch);
  return true;
}

const isVector = (vector: Vec3) =>
  vector.length === 3 &&
  vector.every((part) => typeof part === "number" && Math.abs(part) <= COORDINATE_MAX);

function writeUint(bytes: number[], value: number) {
  for (; value >= 0x80; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value);
}

const float = new DataView(new ArrayBuffer(8));

function writeVector(bytes: number[], vector: Vec3, size: 4 | 8) {
  for (const number of vector) {
    if (size === 4) float.setFloat32(0, number, true);
    else float.setFloat64(0, number, true);
    for (let at = 0; at < size; at++) bytes.push(float.getUint8(at));
  }
}
