// Walks as an honest player does under checked movement: in straight lines, within the budget.

import { sleep } from "./wait.mjs";

const budgets = new WeakMap();

/** Waits until the server's budget is sure to hold `metres`. Ours fills later and drains more. */
async function afford(client, metres, speed, burstS) {
  const budget = budgets.get(client) ?? { metres: Infinity, atMs: performance.now() };
  const gained = (speed * (performance.now() - budget.atMs)) / 1000;
  const held = Math.min(budget.metres + gained, speed * burstS * 0.9);
  if (held < metres) await sleep(((metres - held) / speed) * 1050 + 2);
  return Math.max(held - metres, 0);
}

/** Walks through each point, [x, y, z], and fails if a move is refused. It does not go round walls. */
export async function walk(client, ...points) {
  const burstS = (client.all("room").at(-1)?.rules.move_burst_ms ?? 2500) / 1000;
  for (const point of points) {
    for (let arrived = false; !arrived; ) {
      const speed = client.character.attributes.speed;
      const way = point.map((to, axis) => to - client.pos[axis]);
      const stride = Math.min(Math.hypot(...way), (speed * burstS) / 2);
      const share = stride / Math.hypot(...way);
      arrived = !(share < 1);
      const pos = arrived ? point : client.pos.map((from, axis) => from + way[axis] * share);
      const look = way[0] || way[2] ? [way[0], 0, way[2]] : undefined;

      const metres = await afford(client, stride, speed, burstS);
      await client.must("move", { pos, look, epoch: client.epoch });
      budgets.set(client, { metres, atMs: performance.now() });
      client.pos = pos;
    }
  }
}

/** Walks straight toward an object, and stops `distance` from its centre, facing it. */
export async function walkUpTo(client, objectId, distance = 1) {
  const [x, , z] = client.objects.get(objectId).pos;
  const [fromX, y, fromZ] = client.pos;
  const share = Math.min(distance / Math.hypot(x - fromX, z - fromZ), 1);
  const pos = [x + (fromX - x) * share, y, z + (fromZ - z) * share];
  await walk(client, pos);
  await client.must("move", { pos, look: [x - pos[0], 0, z - pos[2]], epoch: client.epoch });
}
