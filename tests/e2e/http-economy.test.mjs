// The economy's routes, from play and from an admin's actions.

import assert from "node:assert/strict";
import test from "node:test";
import { allPages, refused } from "../support/admin.mjs";
import { startServer } from "../support/server.mjs";
import { backUp } from "../support/stored.mjs";

const content = {
  format: 1,
  rules: { attributes: { credits: { start: 100, min: 0, ledger: true } } },
  items: [{ id: "rope", stack: 20 }],
  interactables: [
    {
      id: "vendor",
      options: [
        {
          id: "buy",
          actions: [
            { type: "adjust", attribute: "credits", by: -12, cause: "shop" },
            { type: "give", item: "rope", count: 2 },
          ],
        },
      ],
    },
  ],
  layouts: [{ id: "hall", objects: [{ id: "vendor", interactable: "vendor", pos: [0, 0, 1] }] }],
};

/** Each cause's [made, destroyed] over all the days, since a test may run across midnight. */
function byCause({ days }) {
  const sums = {};
  for (const { cause, made, destroyed } of days.flatMap(({ causes }) => causes)) {
    const [madeBefore, destroyedBefore] = sums[cause] ?? [0, 0];
    sums[cause] = [madeBefore + made, destroyedBefore + destroyed];
  }
  return sums;
}

async function shop(t) {
  const server = await startServer(t, { content });
  await server.must("POST", "/rooms", { id: "hall", layout: "hall" });
  const ada = await server.player("ada", "hall");
  await ada.must("interact", { object: "vendor", option: "buy" });
  await ada.must("interact", { object: "vendor", option: "buy" });
  await server.must("POST", "/players/ada/actions", { actions: [{ type: "take", item: "rope" }] });
  return server;
}

const totals = [
  { type: "currency", id: "credits", exists: 76, made: 100, destroyed: 24 },
  { type: "item", id: "rope", exists: 3, made: 4, destroyed: 1 },
];

test("the economy tells what exists, and what made and destroyed it", async (t) => {
  const server = await shop(t);
  const actions = [
    { type: "give", item: "rope" },
    { type: "adjust", attribute: "credits", by: -1000 },
  ];
  await refused(server.http("POST", "/players/ada/actions", { actions }), 409, "not_enough");
  assert.deepEqual(await allPages(server, "/economy?limit=1"), totals);
  assert.deepEqual((await server.must("GET", "/economy?type=item")).data, [totals[1]]);
  assert.deepEqual((await server.must("GET", "/economy?search=CRED")).data, [totals[0]]);

  const rope = await server.must("GET", "/economy/items/rope");
  assert.deepEqual(byCause(rope), { admin: [0, 1], interact: [4, 0] });
  assert.deepEqual(
    [rope.days.length, rope.days[0], rope.days.at(-1).day, rope.days.at(-1).exists],
    [30, { day: rope.from, exists: 0, made: 0, destroyed: 0, causes: [] }, rope.until, 3],
  );
  const credits = await server.must("GET", "/economy/currencies/credits?days=366");
  assert.deepEqual(byCause(credits), { opening: [100, 0], shop: [0, 24] });

  const past = await server.must("GET", "/economy/items/rope?until=2024-03-01&days=2");
  assert.deepEqual([past.from, past.exists, past.days[1].exists], ["2024-02-29", 3, 0]);
  assert.equal((await server.must("GET", "/economy/items/credits")).exists, 0);
});

test("a range that is not one is refused", async (t) => {
  const server = await startServer(t);
  const dates = ["", "today", "2026-02-30", "2026-1-5", "2026-01-05T00", "1969-12-31"];
  for (const query of ["days=0", "days=367", "days=x", ...dates.map((date) => `until=${date}`)])
    for (const path of ["/economy", "/economy/items/wire"])
      await refused(server.http("GET", `${path}?${query}`), 400, "bad_request");
  for (const query of ["type=money", "after=g00"])
    await refused(server.http("GET", `/economy?${query}`), 400, "bad_request");
  for (const until of ["1970-01-01", "9999-12-31"])
    assert.equal((await server.must("GET", `/economy/items/wire?until=${until}`)).until, until);
});

test("the totals are those of the ledger after a kill, and after a restore", async (t) => {
  const server = await shop(t);
  const restore = await backUp(server);
  await server.must("POST", "/players/ada/actions", { actions: [{ type: "give", item: "rope" }] });
  await server.kill();
  await server.start();
  assert.equal((await server.must("GET", "/economy/items/rope")).exists, 4);

  await server.stop();
  await restore();
  await server.start();
  assert.deepEqual((await server.must("GET", "/economy")).data, totals);
  assert.deepEqual((await server.must("GET", "/audit")).differences, []);
});
