// How two games are compared with each other, and a mirror with its server.

import assert from "node:assert/strict";
import { anonymous } from "./game.mjs";

/** Half a centimetre and half a degree on each axis, and the JSON wire's own rounding. */
const TOLERANCES = { pos: 0.006, look: 0.014, yaw_deg: 0.6 };

const plain = (value) =>
  JSON.parse(
    anonymous(
      JSON.stringify(value, (_, each) => (each instanceof Map ? Object.fromEntries(each) : each)),
    ),
  );

/** A player is told of their own pose only along with others', and so at no certain time. */
const withoutOwnPose = (id) => (thing) =>
  thing.player === id ? { ...thing, pos: undefined, look: undefined, yaw_deg: undefined } : thing;

/** All that a game can read of a player. */
export function mirrorOf(player) {
  const { content, inventory, character, container, menu, trade, rows, room } = player;
  const { id, layout, rules, solids, vars, uses, appearances } = room;
  const [objects, players] = [room.objects, room.players].map(
    (map) => new Map([...map].map(([key, each]) => [key, withoutOwnPose(player.id)(each)])),
  );
  const handles = [...player.handles.values()].map((handle) => {
    const { id, state, visible, usable, reason, side, rows, hasMenu, focused } = handle;
    // That of a player is as old as the last view, plus their moves since.
    const anchor = handle.object.player ? undefined : handle.anchor;
    return { id, state, visible, usable, reason, side, rows, hasMenu, focused, anchor };
  });
  return plain({
    ...{ content, inventory, character, container, menu, trade, rows, handles },
    ...{ id, layout, rules, solids, vars, inRange: { objects, players, uses, appearances } },
  });
}

/** What goes by ticks depends on when they fall, and so does what is near the edge of a range. */
export function streamOf({ heard }, ranged) {
  const byTicks = ["poses", "view", "menu", "menu_closed"];
  // An edit comes to a host's rooms and players in no fixed order.
  const lane = ({ room, for_player }) => `${room} ${for_player}`;
  const skipped = ranged ? [...byTicks, "objects", "players", "appearance", "use", "cue"] : byTicks;
  return heard
    .map((text) => JSON.parse(anonymous(text)))
    .filter(({ type }) => !skipped.includes(type))
    .sort((a, b) => lane(a).localeCompare(lane(b)));
}

/**
 * Equal, but for the rounding of players' poses. With `ranged`, what only one of them has in range
 * is left out.
 */
export function assertAlike(expected, actual, path, ranged = false, tolerance = 0) {
  const tell = () => `${path}: ${JSON.stringify(actual)} should be ${JSON.stringify(expected)}`;
  if (typeof expected === "number" && typeof actual === "number") {
    const apart = Math.abs(expected - actual);
    const turned = path.endsWith("yaw_deg") ? Math.abs(apart - 360) : Infinity;
    if (Math.min(apart, turned) > tolerance) assert.fail(tell());
  } else if (expected instanceof Object && actual instanceof Object) {
    if (expected.length !== actual.length) assert.fail(tell());
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      if (ranged && /inRange\.\w+$/.test(path) && !(key in expected && key in actual)) continue;
      const inner = Array.isArray(expected) ? tolerance : (expected.player && TOLERANCES[key]) || 0;
      assertAlike(expected[key], actual[key], `${path}.${key}`, ranged, inner);
    }
  } else if (expected !== actual) assert.fail(tell());
}

/** The admin is also told of secret variables, and of contents that are not shown. */
function asTold({ vars, contents, ...rest }, mirrored) {
  const pick = (names) => Object.fromEntries(names.map((name) => [name, vars?.[name]]));
  return {
    ...rest,
    vars: mirrored.vars && pick(Object.keys(mirrored.vars)),
    contents: mirrored.contents?.map(({ id }) => contents.find((each) => each.id === id)),
  };
}

/** The server lets things go by square cells, and files a wide object in a wide cell. */
function farthestM({ shape }, rangeM) {
  const widthM = shape?.box ? Math.hypot(shape.box[0], shape.box[2]) : 2 * (shape?.sphere ?? 0);
  return 2.5 * rangeM + (widthM > rangeM / 4 ? 7 * widthM : 0);
}

/** By mirror. A snapshot does not tell of the uses that are running. */
const earlierUses = new WeakMap();

/** All within `rangeM` is known and right, and nothing far beyond. 0 is the whole room. */
export function assertTrue(name, { id, room }, truth, rangeM) {
  const [x, , z] = truth.players.find((each) => each.id === id).pos;
  if (!earlierUses.has(room)) {
    earlierUses.set(room, new Set(truth.players.flatMap(({ use }) => use?.use ?? [])));
  }
  const check = (what, truths, mirror, compare) => {
    for (const each of truths) {
      const path = `${name}'s ${what} ${each.id}`;
      const distanceM = Math.hypot(each.pos[0] - x, each.pos[2] - z);
      const mirrored = mirror.get(each.id);
      if (!mirrored) {
        assert.ok(rangeM && distanceM > rangeM, `${path} is missing, at ${distanceM} m`);
        continue;
      }
      assert.ok(
        !rangeM || distanceM <= farthestM(each, rangeM),
        `${path} is still known, at ${distanceM} m`,
      );
      compare(each, mirrored, path);
    }
    const ids = new Set(truths.map((each) => each.id));
    assert.deepEqual(
      [...mirror.keys()].filter((key) => !ids.has(key)),
      [],
      `${name}'s ${what}s that are gone`,
    );
  };
  check("object", truth.objects, room.objects, (object, mirrored, path) =>
    assertAlike(...[asTold(object, mirrored), mirrored].map(withoutOwnPose(id)), path),
  );
  check(
    "player",
    truth.players,
    room.players,
    ({ id: player, name, pos, look, use, selected }, mirrored, path) => {
      assertAlike(...[{ player, name, pos, look }, mirrored].map(withoutOwnPose(id)), path);
      const told = room.uses.get(player)?.use;
      if (told || !earlierUses.get(room).has(use?.use))
        assertAlike(use?.use, told, `${path}'s use`);
      assertAlike(selected, room.appearances.get(player)?.selected ?? selected, `${path}'s hand`);
    },
  );
  for (const player of [...room.uses.keys(), ...room.appearances.keys()]) {
    assert.ok(
      room.players.has(player),
      `${name} knows the use or the appearance of ${player}, but not them`,
    );
  }
}
