// Players who try to get what is not theirs, or to use up what the others need.

import assert from "node:assert/strict";
import test from "node:test";
import { memoryCap, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** One room, "lab", where the object "it" stands in front of every player. */
function lab(interactable, more) {
  const objects = [{ id: "it", interactable: "it", pos: [0, 0, 1] }];
  return {
    format: 1,

    interactables: [{ id: "it", exclusive: false, ...interactable }],
    layouts: [{ id: "lab", on_demand: true, objects }],
    ...more,
  };
}
const LAB = { room: "lab", layout: "lab" };

test("nobody slips between the vault's door and its wall", async (t) => {
  const eve = await (await startServer(t)).player("eve", "station");
  await eve.must("move", { pos: [0.7, 0, 2] });
  await eve.refused("blocked", "move", { pos: [0.7, 0, 4] });
});

test("a keypad's refusal does not give its code away", async (t) => {
  const usable = [{ type: "compare", var: "entered", equals: 7391, reason_tag: "Code.Wrong" }];
  const server = await startServer(t, { content: lab({ options: [{ id: "open", usable }] }) });
  const eve = await server.player("eve", LAB);
  await eve.refused("condition_failed", "interact", { object: "it", option: "open" });
  assert.doesNotMatch(JSON.stringify(eve.messages), /7391/);
  assert.match(JSON.stringify(await server.must("GET", "/players/eve/explain")), /7391/);
});

test("a floor full of one player's coins stops nobody from dropping or dying", async (t) => {
  const corpse = { type: "spawn", placed: { id: "corpse", interactable: "it" } };
  const health = { start: 100, min: 0, max: 100, on: { min: [corpse] } };
  const server = await startServer(t, {
    env: memoryCap(200),
    flags: ["--max-messages-per-second", "100000"],
    content: lab({}, { rules: { attributes: { health } }, items: [{ id: "coin", stack: 20000 }] }),
  });
  const act = (player, action) =>
    server.must("POST", `/players/${player}/actions`, { actions: [action] });
  const eve = await server.player("eve", LAB);
  await eve.must("configure", { tracking: "on_demand" });
  await act("eve", { type: "give", item: "coin", count: 20000 });
  const drop = { instance: (await eve.until(() => eve.carried("coin"))).id, count: 1 };

  let replies = [];
  for (let round = 0; round < 101 && replies.every(({ ok }) => ok); round++) {
    eve.forget();
    replies = await Promise.all(many(100, () => eve.request("drop", drop)));
  }
  assert.equal(replies.at(-1).reason, "limit_reached");
  assert.equal(eve.carried("coin").count, 15000);
  await (await server.player("eve", LAB)).refused("limit_reached", "drop", drop);

  const ada = await server.player("ada", LAB);
  await act("ada", { type: "give", item: "coin" });
  await ada.must("drop", { instance: (await ada.until(() => ada.carried("coin"))).id });
  await act("ada", { type: "adjust", attribute: "health", to: 0 });
  await ada.until(() => ada.objects.has("corpse"));
});

test("a crowd's presses on a costly loot script all pay", async (t) => {
  const source = `
    local rows = {}
    for i = 1, 4000 do rows[i] = {item = "coin", count = 1 + i % 5, weight = i} end
    return {run = function()
      local row = rows[math.random(#rows)]
      return {{type = "give", item = row.item, count = row.count}}
    end}`;
  const options = [{ id: "loot", actions: [{ type: "script", script: "loot" }] }];
  const content = lab(
    { options },
    { items: [{ id: "coin", stack: 99 }], scripts: [{ id: "loot", source }] },
  );
  content.layouts[0].max_players = 40;
  const server = await startServer(t, { content });
  const players = await Promise.all(many(40, (i) => server.player(`p${i}`, LAB)));
  await Promise.all(players.map((each) => each.must("interact", { object: "it", option: "loot" })));
  assert.ok(players.every((each) => each.carried("coin")));
});

test("a handle that was held down comes up after kill -9", async (t) => {
  const turn = (state) => [{ type: "set_state", state }];
  const content = lab({
    states: ["up", "down"],
    options: [{ id: "lean", duration_ms: 600000, commit_ms: 0, actions: turn("down") }],
    on: { "end:lean": turn("up") },
  });
  const server = await startServer(t, { content });
  const state = async () => (await server.must("GET", "/rooms/lab")).objects[0].state;
  await (await server.player("ada", LAB)).must("interact", { object: "it", option: "lean" });
  await eventually(async () => (await state()) === "down");
  await server.kill();
  await server.start();
  assert.equal(await state(), "up");
});
