// What a player may do next. Each step takes its chances from `roll`, and chooses only among things
// that are the same on both wires. It ends when nothing of it is still under way.

import { eventually } from "../../../support/wait.mjs";
import { HOME } from "./game.mjs";
import { FIELD_M } from "./outpost.mjs";

/** Waits for the move to be sent, since a request would otherwise take it along as JSON. */
async function moveTo({ player, link }, pos, look) {
  const before = link.proxy.all("move").length;
  // Binary moves have the look in single precision.
  player.move(pos, look.map(Math.fround));
  await eventually(() => link.proxy.all("move").length > before, "the move to be sent");
  await player.configure({});
}

/** From the middle of the room, since much stands against its walls. */
async function walkUpTo(turn, { pos: [x, y, z] }) {
  const share = (1.1 + turn.roll(300) / 1000) / (Math.hypot(x, z - 1) || 1);
  const [dx, dz] = [-x * share, (1 - z) * share];
  await moveTo(turn, [x + dx, y, z + dz], [-dx, 0, -dz]);
}

/** Walks up to one of the room's objects that fit. */
async function visit(turn, fits) {
  const { objects } = await turn.game.truth(turn.player.room.id);
  const object = turn.roll.among(objects.filter(fits));
  if (!object) throw Object.assign(new Error("There is none."), { reason: "nothing_to_visit" });
  await walkUpTo(turn, object);
  return object;
}

const kind =
  (...names) =>
  ({ interactable }) =>
    names.includes(interactable);

async function settled(use) {
  await eventually(() => ["open", "finished"].includes(use.phase), `${use.option} to end`);
  return use.outcome;
}

const press = async ({ player }, object, option, input = "interact", params = undefined) =>
  settled(await player.interact(object, option, { input, params }));

const anyOf = ({ roll }, { instances }) => roll.among(instances)?.id ?? "nothing";

const give = ({ game, player }, item, count = 1) =>
  game.server.http("POST", `/players/${player.id}/actions`, {
    actions: [{ type: "give", item, count }],
  });

const ignoreRefusal = (error) => error.reason ?? Promise.reject(error);

async function rummage(turn) {
  const { player, roll } = turn;
  for (let left = 3; left > 0 && player.container; left--) {
    const [from, type] = roll(2) ? [player.container, "carried"] : [player.inventory, "container"];
    await player.transfer(anyOf(turn, from), { type }, { count: 1 }).catch(ignoreRefusal);
  }
}

export const steps = {
  async wander(turn) {
    const { roll, player } = turn;
    const metres = (most) => (roll(2000 * most) - 1000 * most) / 1000;
    const [x, , z] = player.pos;
    const [toX, toZ] = roll(2)
      ? [metres(FIELD_M), metres(FIELD_M)]
      : [x + metres(4), z + metres(4)];
    await moveTo(
      turn,
      [toX, roll(2) * 0.333, toZ],
      [metres(1), metres(1) / 2, roll.among([-1, 1])],
    );
  },

  async gift(turn) {
    const item = turn.roll.among(["scrap", "cloth", "wire", "bandage", "backpack", "keycard"]);
    return (await give(turn, item, item === "backpack" ? 1 : 1 + turn.roll(3))).status;
  },

  async signal(turn) {
    const { id, state } = await visit(turn, kind("tower"));
    await press(turn, id, "whisper", "secondary");
    return press(turn, id, state === "lit" ? "make_dark" : "make_lit", "tertiary");
  },

  /** It goes on while others take their turns. */
  async keepWatch(turn) {
    await turn.player.interact((await visit(turn, kind("tower"))).id, "watch");
  },

  async drop(turn) {
    await give(turn, "scrap", 2);
    await turn.player.configure({});
    await turn.player.drop(anyOf(turn, turn.player.inventory), { count: 1 });
  },

  pickUp: async (turn) => press(turn, (await visit(turn, (each) => each.instance)).id, "pick_up"),

  select: ({ player, roll }) => player.select(roll.among([0, 1, null])),

  async pack(turn) {
    const { player, roll } = turn;
    const bags = () => player.inventory.instances.filter(({ item }) => item === "backpack");
    if (bags().length === 0) await give(turn, "backpack");
    await player.configure({});
    const bag = anyOf(turn, { instances: bags() });
    await player.transfer(bag, { type: "carried", section: "back" }).catch(ignoreRefusal);
    const to = roll(3) ? { type: "item", instance: bag } : { type: "carried" };
    await player.transfer(anyOf(turn, player.inventory), to);
  },

  async search(turn) {
    const { id, interactable } = await visit(turn, kind("crate", "safe", "mailbox", "chest"));
    await press(turn, id, { mailbox: "read_mail", chest: "open" }[interactable] ?? "search");
    await rummage(turn);
  },

  async bank(turn) {
    const { id } = await visit(turn, kind("guild_bank"));
    await press(turn, id, "found_guild", "interact", { name: "Foxes" }).catch(ignoreRefusal);
    await press(turn, id, "open_bank");
    await rummage(turn);
  },

  /** A chest's code is a secret. */
  async buildChest(turn) {
    const { player, roll } = turn;
    await give(turn, "chest_kit");
    const [x, z] = [4.5 + roll(4) * 1.2, 6.5 + roll(2)];
    await moveTo(turn, [x, 0, z - 1.5], [0, 0, 1]);
    const kits = player.inventory.instances.filter(({ item }) => item === "chest_kit");
    const params = { at: [x, 0, z], code: `code${roll(2)}` };
    return settled(await player.pressItem(anyOf(turn, { instances: kits }), { params }));
  },

  async guessCode(turn) {
    const { id } = await visit(turn, kind("chest"));
    return press(turn, id, "enter_code", "interact", { code: `code${turn.roll(2)}` });
  },

  async shop(turn) {
    const { player, roll } = turn;
    const object = roll(4) ? (await visit(turn, kind("trader", "workbench"))).id : undefined;
    for (const item of ["scrap", "cloth"]) await give(turn, item, 4);
    const { rows } = await player.openMenu(object);
    const { option, ask } = roll.among(rows);
    return press(turn, object ?? null, option, "menu", ask?.n && { n: 1 + roll(2) });
  },

  async trade(turn) {
    const { game, player, roll } = turn;
    const body = await visit(turn, (each) => each.player && each.player !== player.id);
    const sides = [player, game.seats.find((seat) => seat.player.id === body.player).player];
    await sides[1].release();
    await sides[1].close();
    await player.interact(body.id, "trade");
    for (const side of sides) {
      await game.catchUp();
      const items = [{ instance: anyOf(turn, side.inventory), count: 1 }];
      await side.offer({ items, amounts: { credits: 1 + roll(5) } }).catch(ignoreRefusal);
    }
    await game.catchUp();
    const ended = player.once("tradeEnded");
    for (const side of sides) await side.accept(side.trade.version);
    return (await ended).outcome;
  },

  async travel(turn) {
    const from = turn.player.room.id;
    const { id } = await visit(turn, kind("launch_pad", "extraction"));
    await turn.player.interact(id, id === "pad" ? "launch" : "extract");
    const seats = turn.game.seats.filter(({ player }) => player.id === turn.player.id);
    await eventually(() => seats.every(({ player }) => (player.room?.id ?? from) !== from));
  },

  async teleport({ game, player, roll }) {
    const actions = [{ type: "teleport", pos: [roll(40) - 20, 0, roll(40) - 20] }];
    await game.server.must("POST", `/players/${player.id}/actions`, { actions });
  },

  async leaveAndJoin({ game, player }) {
    const seats = game.seats.filter((seat) => seat.player.id === player.id);
    await player.leave();
    await eventually(() => seats.every((seat) => !seat.player.room), "both seats to be left");
    for (const seat of seats) await seat.player.join(HOME);
  },

  async reconnect({ game, link }) {
    // The client would ask after a running use by repeating its press, at a time of its own.
    for (const seat of game.seats) if (seat.link === link) await rest(seat);
    const lost = link.endpoint.once("status");
    link.proxy.block();
    await lost;
    // Otherwise the new socket might come before the server has seen the old one go.
    await eventually(() => link.proxy.idle, "the server to close the socket");
    link.proxy.unblock();
    await eventually(() => link.endpoint.status === "online", "the reconnection");
  },

  refresh: ({ player }) => player.refresh(),

  async edit({ game, roll }) {
    const pack = await game.server.must("GET", "/content");
    const towers = pack.layouts.find(({ id }) => id === "outpost").objects;
    const tower = roll.among(towers.filter(({ interactable }) => interactable === "tower"));
    tower.pos = [roll(2 * FIELD_M) - FIELD_M, 0, 12 + roll(FIELD_M - 12)];
    roll.among(pack.items).name = `Thing ${roll(100)}`;
    const type = pack.interactables.find(({ id }) => id === "tower");
    type.options[0].verb = `Watch ${roll(100)}`;
    type.show = roll.among([["signals"], ["signals", "secret"], []]);
    await game.server.must("PUT", "/content", pack);
  },

  async changeRange({ game, roll }) {
    if (!game.rangeM) return;
    const pack = await game.server.must("GET", "/content");
    // By way of another, to the game's own.
    for (const object_range_m of [roll.among([0, 20]), game.rangeM + roll(3)]) {
      await game.server.must("PUT", "/content", {
        ...pack,
        rules: { ...pack.rules, object_range_m },
      });
    }
  },
};

/** Gives up whatever the player has going, so that the next step is not refused as `busy`. */
export async function rest({ player }) {
  await player.release();
  await player.close();
}
