// Loads each pack in docs/recipes.md as the page says to, and plays it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { followers } from "../../schema/generate/reference.mjs";
import { root, startServer } from "../support/server.mjs";

const packsIn = (name) =>
  [...readFileSync(join(root, "docs", name), "utf8").matchAll(/```json\n([^`]+)```/g)].map(
    ([, json]) => JSON.parse(json),
  );
const recipes = packsIn("recipes.md");

const press = (object, option) => ({ object, option });
const stateOf = (client, id) => client.objects.get(id).state;

async function rowOf(client, object) {
  const { view } = await client.must("refresh");
  return view.near.find((near) => near.object === object).rows[0];
}

test("the content reference and OpenAPI are up to date with the schema", () => {
  for (const { file, update } of followers) {
    const text = readFileSync(file, "utf8");
    assert.ok(text === update(text), `${file} is out of date. Run: make reference`);
  }
});

describe("recipes", () => {
  let server;
  before(async () => {
    server = await startServer(null);
    for (const pack of [...recipes, ...packsIn("content.md")])
      await server.must("POST", "/import", pack);
  });
  after(() => server.close());
  const enter = (layout, player = layout) => server.player(player, { room: layout, layout });

  test("each is played here", () => {
    assert.deepEqual(
      recipes.map((pack) => pack.layouts[0].id),
      ["lever_room", "key_room", "fence_room", "air_room", "galley"],
    );
  });

  test("a lever opens and shuts a door", async () => {
    const ada = await enter("lever_room");
    await ada.must("interact", press("lever", "pull"));
    assert.equal(stateOf(ada, "gate"), "open");
    await ada.must("interact", press("lever", "push"));
    assert.equal(stateOf(ada, "gate"), "closed");
  });

  test("a keyed door takes its own key", async () => {
    const ada = await enter("key_room");
    await server.must("POST", "/players/key_room/actions", {
      actions: [{ type: "give", item: "iron_key" }],
    });
    assert.equal((await rowOf(ada, "door")).verb, "Locked");
    await ada.refused("condition_failed", "interact", press("door", "unlock"));
    await ada.must("interact", press("key", "pick_up"));
    await ada.must("interact", press("door", "unlock"));
    assert.equal(stateOf(ada, "door"), "open");
    assert.deepEqual(
      ada.inventory.instances.map(({ item }) => item),
      ["iron_key"],
    );
  });

  test("a hold needs its tool in hand", async () => {
    const ada = await enter("fence_room");
    await ada.must("interact", press("cutters", "pick_up"));
    assert.equal((await rowOf(ada, "fence")).reason_tag, "Tool.Needed");
    await ada.must("select", { slot: 0 });
    const { use } = await ada.must("interact", press("fence", "cut"));
    assert.equal((await ada.next("use", { use, phase: "finished" })).outcome, "completed");
    await ada.until(() => stateOf(ada, "fence") === "cut");
  });

  test("a terminal fills one player, and runs dry on the next", async () => {
    for (const [name, oxygen, cause] of [
      ["ada", 100, undefined],
      ["bo", 70, "source_empty"],
    ]) {
      const player = await enter("air_room", name);
      const { use } = await player.must("interact", press("air", "refill"));
      assert.equal((await player.next("use", { use, phase: "finished" })).cause, cause);
      await player.until(() => Math.abs(player.character.attributes.oxygen - oxygen) < 0.001);
      assert.equal((await rowOf(player, "air")).reason_tag, cause ? "Air.Empty" : "Air.Full");
    }
  });

  test("an NPC gives its gift once", async () => {
    const ada = await enter("galley");
    await ada.must("interact", press("cook", "talk"));
    await ada.must("choose", { choice: "ask" });
    assert.equal(ada.carried("ration").count, 2);
    await ada.must("choose", { choice: "bye" });
    await ada.next("cue", { name: "wave" });
    await ada.must("interact", press("cook", "talk"));
    assert.deepEqual(
      ada.dialogue.choices.map(({ id }) => id),
      ["bye"],
    );
  });
});
