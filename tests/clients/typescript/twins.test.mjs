// Plays one random game on two servers in step, over JSON on one and the compact wire on the other.
// After each step the mirrors and the messages must be the same, and true to the server's rooms.
// SEED=n plays another game, and STEPS=n a longer one.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { dice } from "../../soak/market.mjs";
import { eventually } from "../../support/wait.mjs";
import { assertAlike, assertTrue, mirrorOf, streamOf } from "./twins/checks.mjs";
import { Game } from "./twins/game.mjs";
import { twinOutpost } from "./twins/outpost.mjs";
import { rest, steps } from "./twins/steps.mjs";

const seed = Number(process.env.SEED ?? 1);
const stepCount = Number(process.env.STEPS ?? 50);
const RANGE_M = 8;

const casts = {
  "as players": { own: ["ada", "bob", "cy"], hosted: [] },
  "through a host": { own: [], hosted: ["ada", "bob", "cy"] },
  "both ways": { own: ["ada", "bob"], hosted: ["bob", "cy"] },
};

/** Every step once, so that a short game has them all, and then any. */
function plan(roll) {
  const names = [...Object.keys(steps), "wander", "wander", "wander", "search", "pickUp"];
  const chosen = Array.from({ length: stepCount }, (_, at) => names[at] ?? roll.among(names));
  return chosen.map((name) => ({ name, seed: roll(2 ** 32) })).sort((a, b) => a.seed - b.seed);
}

async function play(game, step) {
  const roll = dice(step.seed);
  const turn = { ...roll.among(game.seats), game, roll };
  await rest(turn);
  const outcome = await steps[step.name](turn).catch(
    (error) => error.reason ?? Promise.reject(error),
  );
  await game.catchUp();
  return `${turn.name}: ${outcome ?? "done"}`;
}

/** Views and poses come with a tick, so a check has until then to pass. */
async function soon(check) {
  let failure;
  const passes = () =>
    check().then(
      () => true,
      (error) => {
        failure = error;
      },
    );
  await eventually(passes).catch(() => Promise.reject(failure));
}

async function check(games, rangeM) {
  for (const game of games) {
    for (const { name, player, link } of game.seats) {
      const limitM = link.endpoint === player ? player.room.rules.object_range_m : 0;
      assertTrue(name, player, await game.truth(player.room.id), limitM);
    }
  }
  const [json, compact] = games;
  for (const [at, seat] of json.seats.entries()) {
    const ranged = rangeM > 0 && seat.link.endpoint === seat.player;
    assertAlike(mirrorOf(seat.player), mirrorOf(compact.seats[at].player), seat.name, ranged);
  }
  for (const [at, link] of json.links.entries()) {
    const ranged = rangeM > 0 && link.name !== "host";
    const streams = [link, compact.links[at]].map((each) => streamOf(each, ranged));
    assertAlike(...streams, `the messages to ${link.name}`);
  }
}

describe(`one game over both wires (SEED=${seed})`, { concurrency: 2 }, () => {
  const ways = [0, RANGE_M].flatMap((rangeM) => Object.keys(casts).map((cast) => [cast, rangeM]));
  for (const [way, [cast, rangeM]] of ways.entries()) {
    test(`${cast}, ${rangeM ? "with" : "without"} a range`, async (t) => {
      const content = twinOutpost({ object_range_m: rangeM });
      const start = (wire) => Game.start(t, { content, wire, ...casts[cast] });
      const games = await Promise.all([start("json"), start("compact")]);

      for (const [at, step] of plan(dice(seed * ways.length + way)).entries()) {
        try {
          const outcomes = await Promise.all(games.map((game) => play(game, step)));
          if (process.env.VERBOSE) console.log(at, step.name, outcomes[0]);
          assert.equal(outcomes[1], outcomes[0]);
          await soon(() => check(games, rangeM));
        } catch (error) {
          throw new Error(`Step ${at}, ${step.name}: ${error.message}`, { cause: error });
        }
        for (const link of games.flatMap(({ links }) => links)) link.heard.length = 0;
      }

      const links = games[1].links;
      assert.doesNotMatch(links.flatMap(({ errors }) => errors).join("\n"), /cannot be read/);
      assert.ok(links.some(({ proxy }) => proxy.all("move").some(({ binary }) => binary)));
      const received = links.flatMap(({ proxy }) => proxy.received);
      const types = new Set(received.map(({ type }) => type));
      const common = ["objects", "poses", "view", "inventory", "use", "correction", "left"];
      assert.deepEqual(
        common.filter((type) => !types.has(type)),
        [],
      );
      assert.equal(
        received.some(({ by_range }) => by_range),
        rangeM > 0 && casts[cast].own.length > 0,
      );
    });
  }
});
