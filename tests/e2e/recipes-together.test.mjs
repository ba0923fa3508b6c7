// Loads each pack in docs/recipes-together.md as the page says to, and plays it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { root, startServer } from "../support/server.mjs";

const page = readFileSync(join(root, "docs/recipes-together.md"), "utf8");
const recipes = [...page.matchAll(/```json\n([^`]+)```/g)].map(([, json]) => JSON.parse(json));
const played = [];

const press = (object, option, input, params) => ({ object, option, input, params });
const pickUp = (client, object) => client.must("interact", press(object, "pick_up"));
const credits = (client) => client.character.attributes.credits;
const find = (client, fits) => client.until(() => [...client.objects.values()].find(fits));
const bodyOf = async (client, id) => (await find(client, ({ player }) => player === id)).id;
const finished = (client, { use }) => client.next("use", { use, phase: "finished" });
const roomOf = (client) => client.all("room").at(-1);

function recipe(title, layout, play) {
  played.push(layout);
  test(title, async (t) => {
    const server = await startServer(t, { flags: [] });
    const pack = recipes.find(({ layouts }) => layouts[0].id === layout);
    await server.must("POST", "/import", pack);
    const act = (player, ...actions) =>
      server.must("POST", `/players/${player}/actions`, { actions });
    await play({
      server,
      act,
      enter: (player, room = layout) => server.player(player, { room, layout }),
      setVars: (player, vars) =>
        act(
          player,
          ...Object.entries(vars).map(([name, to]) => ({
            type: "adjust",
            scope: "player",
            var: name,
            to,
          })),
        ),
    });
    assert.doesNotMatch(server.stderr, /content_fault/);
  });
}

recipe("a shop sells what it has in stock, and buys at half", "market", async ({ enter }) => {
  const ada = await enter("ada");
  await ada.must("interact", press("trader", "shop"));
  const [rope] = (await ada.next("menu")).rows;
  assert.deepEqual(rope.takes, [{ attribute: "credits", count: 12 }]);
  assert.deepEqual(rope.gives, [{ item: "rope", count: 1 }]);

  await ada.must("interact", press("trader", "buy_rope", "menu", { n: 4 }));
  await ada.refused("not_enough", "interact", press("trader", "buy_rope", "menu", { n: 2 }));
  assert.deepEqual([credits(ada), ada.objects.get("trader").vars], [52, { stock_rope: 1 }]);
  await ada.must("interact", press("trader", "sell", "menu", { what: ada.carried("rope").id }));
  assert.deepEqual([credits(ada), ada.carried("rope")], [72, undefined]);
});

recipe("planks are made by hand, and a stool from its plans", "joinery", async ({ enter }) => {
  const ada = await enter("ada");
  await pickUp(ada, "logs");
  await pickUp(ada, "plans");
  await ada.must("interact", press(undefined, "split_log", "menu", { n: 2 }));
  await ada.must("interact", press("bench", "craft"));
  assert.deepEqual((await ada.next("menu")).rows, []);
  await ada.refused("condition_failed", "interact", press("bench", "make_stool", "menu"));

  await ada.must("use_item", { instance: ada.carried("plans").id });
  await ada.next("menu", ({ rows }) => rows[0]?.usable);
  await finished(ada, await ada.must("interact", press("bench", "make_stool", "menu")));
  await ada.until(() => ada.carried("stool"));
  assert.equal(ada.carried("plank").count, 1);
});

recipe("a built chest opens to its code, and jams at a miss", "plot", async ({ enter }) => {
  const [ada, bo] = [await enter("ada"), await enter("bo")];
  await pickUp(ada, "kits");
  const build = () => ({
    instance: ada.carried("chest_kit").id,
    params: { at: [0, 0, 1.5], code: "2468" },
  });
  await ada.must("use_item", build());
  await ada.refused("blocked", "use_item", build());
  const chest = (await find(bo, ({ interactable }) => interactable === "chest")).id;
  const guess = (code) => press(chest, "enter_code", "interact", { code });
  const change = press(chest, "change_code", "secondary", { code: "1357" });

  await bo.refused("condition_failed", "interact", press(chest, "open"));
  await bo.must("interact", guess("2468"));
  await bo.refused("condition_failed", "interact", change);
  const opened = await bo.must("interact", press(chest, "open"));
  await ada.must("interact", change);
  await finished(bo, opened);

  await bo.must("interact", guess("2468"));
  await bo.refused("condition_failed", "interact", press(chest, "open"));
  assert.equal((await bo.request("interact", guess("1357"))).reason_tag, "Lock.Jammed");
  await ada.must("interact", press(chest, "open"));
});

recipe("players give, cuff, frisk and revive", "street", async ({ enter, act }) => {
  const [ada, bo] = [await enter("ada"), await enter("bo")];
  const him = await bodyOf(ada, "bo");
  await pickUp(ada, "cuffs");
  await pickUp(ada, "wallet");
  const wallet = ada.carried("wallet").id;
  await ada.must("interact", press(him, "give", "interact", { what: wallet }));
  await bo.until(() => bo.carried("wallet"));

  await ada.refused("condition_failed", "interact", press(him, "cuff", "secondary"));
  await bo.must("interact", press(undefined, "surrender", "menu"));
  await ada.must("interact", press(him, "cuff", "secondary"));
  await bo.refused("blocked_tag", "interact", press(undefined, "surrender", "menu"));
  await ada.must("interact", press(him, "frisk"));
  await ada.must("transfer", { instance: wallet, to: { type: "carried" } });
  await ada.must("close");
  await ada.must("interact", press(him, "uncuff", "secondary"));
  await bo.until(() => !bo.carried("wallet"));

  await act("bo", { type: "adjust", attribute: "health", by: -100 });
  await ada.must("interact", press(him, "revive"));
  await bo.until(() => bo.character.attributes.health === 30);
  assert.equal(bo.character.effects.downed, undefined);
});

recipe("pelts are traded for credits, but not medals or fame", "fair", async ({ enter }) => {
  const [ada, bo] = [await enter("ada"), await enter("bo")];
  await pickUp(ada, "pelts");
  await pickUp(ada, "medal");
  await ada.must("interact", press(await bodyOf(ada, "bo"), "trade"));
  await ada.refused("condition_failed", "offer", {
    items: [{ instance: ada.carried("medal").id }],
  });
  await bo.refused("bad_request", "offer", { amounts: { fame: 1 } });
  await ada.must("offer", { items: [{ instance: ada.carried("pelt").id, count: 2 }] });
  await bo.must("offer", { amounts: { credits: 20 } });
  const { version } = bo.all("trade").at(-1);
  await ada.must("accept", { version });
  await bo.must("accept", { version });
  await ada.until(() => credits(ada) === 70);
  assert.deepEqual([credits(bo), bo.carried("pelt").count], [30, 2]);
});

recipe("a guild has one bank in every room", "guild_hall", async ({ enter, setVars }) => {
  const [ada, bo, cy] = [await enter("ada"), await enter("bo", "far_hall"), await enter("cy")];
  await setVars("ada", { guild: "owls", rank: 1 });
  await setVars("bo", { guild: "owls", rank: 2 });
  await cy.refused("no_store", "interact", press("bank", "open"));
  await pickUp(ada, "ingots");
  const instance = ada.carried("ingot").id;
  for (const member of [ada, bo]) await member.must("interact", press("bank", "open"));
  await ada.must("transfer", { instance, to: { type: "store" } });
  await bo.until(() => bo.container.instances.length === 1);

  await ada.refused("condition_failed", "transfer", { instance, to: { type: "carried" } });
  await bo.must("transfer", { instance, to: { type: "carried" } });
  assert.equal(bo.carried("ingot").count, 4);
});

recipe("a parcel waits for a player who has never come", "post_office", async ({ enter }) => {
  const ada = await enter("ada");
  await pickUp(ada, "cake");
  const what = ada.carried("cake").id;
  await ada.must("interact", press("mailbox", "send", "secondary", { what, to: "bo" }));
  assert.equal(credits(ada), 8);

  const bo = await enter("bo");
  await bo.must("interact", press("mailbox", "read"));
  assert.deepEqual(bo.container.senders, { [what]: "ada" });
  await bo.must("transfer", { instance: what, to: { type: "carried" } });
  assert.equal(bo.carried("cake").id, what);
});

recipe("a party raids alone, and a quitter keeps nothing", "tavern", async (game) => {
  const [ada, bo, cy] = [await game.enter("ada"), await game.enter("bo"), await game.enter("cy")];
  await cy.refused("condition_failed", "interact", press("lift", "descend"));
  for (const name of ["ada", "bo"]) await game.setVars(name, { party: "moles" });
  await ada.must("interact", press("lift", "descend"));
  for (const member of [ada, bo]) await member.until(() => member.objects.has("ladder"));
  assert.equal(roomOf(ada).room, roomOf(bo).room);
  await cy.refused("forbidden", "join", { room: roomOf(ada).room });

  await pickUp(ada, "left_idol");
  await pickUp(bo, "right_idol");
  await ada.must("interact", press("ladder", "climb"));
  await ada.until(() => roomOf(ada).room === "tavern");
  await bo.must("join", { room: "tavern" });
  const { data } = await game.server.must("GET", "/instances?item=idol");
  assert.deepEqual(
    data.map(({ id }) => id),
    [ada.carried("idol").id],
  );
});

test("each recipe is played here", () => {
  assert.deepEqual(
    recipes.map(({ layouts }) => layouts[0].id),
    played,
  );
});
