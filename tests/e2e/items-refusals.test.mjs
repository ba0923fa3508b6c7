// Bad input about items and money, by each road that it can come, and edits under what is in use.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";

const give = (item, fields) => ({ type: "give", item, ...fields });
const inside = (item) => ({ type: "item", item });
const own = (name, fields) => ({ scope: "player", var: name, ...fields });
const pay = (by) => ({ type: "adjust", attribute: "credits", by });
const stow = (item, bag) => ({
  type: "move_items",
  item,
  from: { type: "carried" },
  to: inside(bag),
});

/** Each is an option of the desk, and is also sent as it stands by a host and over HTTP. */
const badActions = {
  bag_into_itself: ["too_deep", stow("trunk", "trunk")],
  bag_into_its_child: ["too_deep", stow("trunk", "sack")],
  bag_into_its_grandchild: ["too_deep", stow("trunk", "purse")],
  inside_five_bags: ["too_deep", give("coin", { to: inside("thimble") })],
  negative_count: ["bad_value", give("coin", { count: own("three", { times: -1 }) })],
  negative_fraction: ["bad_value", give("coin", { count: own("three", { times: -0.1 }) })],
  count_past_a_million: ["bad_value", give("coin", { count: own("three", { times: 1e6 }) })],
  count_past_2_53: [
    "bad_value",
    give("coin", { count: { attribute: "credits", times: { attribute: "credits" } } }),
  ],
  amount_past_2_53: ["bad_value", pay({ attribute: "credits", times: 1e9 })],
  balance_past_2_53: ["no_room", pay({ attribute: "credits", times: 9_007_199 })],
  overdraft: ["not_enough", pay({ attribute: "credits", times: -2 })],
  text_as_count: ["bad_value", give("coin", { count: own("word") })],
  text_as_amount: ["bad_value", pay(own("word"))],
  text_added_to: ["bad_value", { type: "adjust", ...own("word"), by: 1 }],
  number_as_instance: ["bad_value", { type: "take", instance: own("three") }],
};

const content = {
  format: 1,
  rules: {
    show: ["three"],
    attributes: { credits: { ledger: true, start: 1e9 } },
    sections: [
      { id: "hands", slots: 4 },
      { id: "belt", slots: 1, fill: false },
    ],
  },
  items: [
    { id: "coin", stack: 50 },
    { id: "knife", vars: { wear: 0 }, show: ["wear"] },
    ...["trunk", "sack", "purse", "locket", "thimble"].map((id) => ({ id, slots: 2 })),
  ],
  tables: [
    { id: "common", rows: [{ table: "rare" }] },
    { id: "rare", rows: [{ item: "coin" }] },
  ],
  interactables: [
    {
      id: "desk",
      options: [
        ...Object.entries(badActions).map(([id, [, action]]) => ({
          id,
          actions: [give("knife"), action],
        })),
        { id: "half", actions: [give("coin", { count: own("three", { times: 0.5 }) })] },
        { id: "tenth", actions: [give("coin", { count: own("three", { times: 0.1 }) })] },
      ],
    },
  ],
  layouts: [
    {
      id: "office",
      on_demand: true,
      objects: [{ id: "desk", interactable: "desk", pos: [0, 0, 1] }],
    },
  ],
};

const outfit = [
  give("trunk"),
  give("sack", { to: inside("trunk") }),
  give("purse", { to: inside("sack") }),
  give("locket", { to: inside("purse") }),
  give("thimble", { to: inside("locket") }),
  { type: "adjust", ...own("three"), to: 3 },
  { type: "adjust", ...own("word"), to: "three" },
];
const office = { room: "office", layout: "office" };

describe("bad input", () => {
  let server, ada, host;
  const post = (actions) => server.http("POST", "/players/ada/actions", { actions });
  const holdings = () =>
    Promise.all(
      ["ada", "cy"].map(async (player) => {
        const { instances, attributes, vars } = await server.must("GET", `/players/${player}`);
        return { instances, attributes, vars };
      }),
    );

  before(async () => {
    server = await startServer(null, { flags: [] });
    await server.must("PUT", "/content", content);
    for (const player of ["ada", "cy"])
      await server.must("POST", `/players/${player}/actions`, { actions: outfit });
    ada = await server.player("ada", office);
    host = await server.host();
    await host.must("join", { player: "cy", ...office });
  });
  after(() => server.close());

  for (const [option, [reason, action]] of Object.entries(badActions)) {
    test(`${option} is ${reason} for a press, a host and the API, and changes nothing`, async () => {
      const held = await holdings();
      const actions = [give("knife"), action];
      await ada.refused(reason, "interact", { object: "desk", option });
      await host.refused(reason, "act", { player: "cy", actions });
      await refused(post(actions), 409, reason);
      assert.deepEqual(await holdings(), held);
    });
  }

  test("no transfer or swap puts a bag inside itself", async () => {
    const held = await holdings();
    for (const [client, player, { instances }] of [
      [ada, undefined, held[0]],
      [host, "cy", held[1]],
    ]) {
      const [trunk, sack, purse] = instances.map(({ id }) => id);
      for (const [instance, to] of [
        [trunk, { type: "item", instance: trunk }],
        [trunk, { type: "item", instance: purse }],
        // Slot 0 is taken, so these are swaps.
        [trunk, { type: "item", instance: trunk, slot: 0 }],
        [trunk, { type: "item", instance: sack, slot: 0 }],
        [purse, { type: "carried", section: "hands", slot: 0 }],
      ])
        await client.refused("too_deep", "transfer", { player, instance, to });
    }
    const theirs = { type: "item", instance: held[1].instances[0].id };
    await ada.refused("no_instance", "transfer", { instance: ada.carried("sack").id, to: theirs });
    assert.deepEqual(await holdings(), held);
  });

  test("what is wrong as written is refused by its path, before it runs", async () => {
    for (const [action, field] of [
      [give("coin", { count: -1 }), "count"],
      [give("coin", { count: 1.5 }), "count"],
      [give("coin", { count: 2 ** 53 + 2 }), "count"],
      [give("coin", { count: "three" }), "count"],
      [pay("three"), "by"],
      [give("knife", { vars: { waer: 1 } }), "vars.waer"],
      [give("knife", { vars: { wear: "é".repeat(129) } }), "vars.wear"],
    ]) {
      const actions = [action];
      const reply = await host.requestUnchecked("act", { player: "cy", actions });
      const { errors } = await refused(post(actions), 422, "invalid_content");
      const path = `actions[0].${field}`;
      assert.deepEqual(
        [reply.reason, reply.errors[0].path, errors[0].path],
        ["bad_request", path, path],
      );
    }
  });

  test("a cycle of tables is not saved", async () => {
    for (const row of [
      { table: "rare" },
      { table: "common" },
      { actions: [{ type: "roll", table: "common" }] },
    ]) {
      const saved = server.http("PUT", "/tables/rare", { rows: [row] });
      const { errors } = await refused(saved, 422, "invalid_content");
      assert.match(errors[0].message, /circle/);
    }
    assert.deepEqual((await server.must("GET", "/tables/rare")).rows, [{ item: "coin" }]);
  });

  test("a computed count is rounded down, and 0 does nothing", async () => {
    await ada.must("interact", { object: "desk", option: "tenth" });
    assert.equal(ada.carried("coin"), undefined);
    await ada.must("interact", { object: "desk", option: "half" });
    assert.equal(ada.carried("coin").count, 1);
    assert.equal((await server.must("GET", "/audit")).ok, true);
  });
});

test("an edit that removes a variable, a section and a currency loses nothing", async (t) => {
  const whole = { ...content, interactables: [{ id: "desk" }] };
  const server = await startServer(t, { content: whole });
  const belt = { type: "carried", section: "belt" };
  const actions = [...outfit, give("knife", { vars: { wear: 40 }, to: belt }), pay(-1)];
  await server.must("POST", "/players/ada/actions", { actions });
  const { inventory, character } = await server.player("ada", office);

  await server.must("PUT", "/content", {
    ...whole,
    rules: { attributes: {}, sections: [{ id: "hands", slots: 4 }] },
    items: content.items.map(({ id, stack }) => ({ id, stack })),
  });
  await server.restart();
  const ada = await server.player("ada", office);
  const places = ({ instances }) => instances.map(({ id, place }) => ({ id, place }));
  assert.deepEqual(places(ada.inventory), places(inventory));
  assert.equal(ada.character.attributes.credits, undefined);
  assert.equal((await server.must("GET", "/audit")).ok, true);

  await server.must("PUT", "/content", whole);
  const back = await server.player("ada", office);
  assert.deepEqual(back.inventory.instances, inventory.instances);
  assert.deepEqual(back.character, character);
  assert.equal((await server.must("GET", "/audit")).ok, true);
});
