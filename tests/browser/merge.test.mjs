// The admin's three-way merge needs no page, so it is bundled and run here.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { root, station } from "../support/server.mjs";

const { buildSync } = createRequire(join(root, "web/"))("esbuild");
const entryPoints = [join(root, "web/src/content/model/compare.ts")];
const [bundle] = buildSync({ entryPoints, bundle: true, write: false, format: "esm" }).outputFiles;
const { differences, merge } = await import(
  `data:text/javascript,${encodeURIComponent(bundle.text)}`
);

const [layout] = station().layouts;
const edited = (...edits) => {
  const copy = structuredClone(layout);
  for (const edit of edits) edit(copy);
  return copy;
};
const object = ({ objects }, id) => objects.find((each) => each.id === id);
const without = (id) => (each) => each.objects.splice(each.objects.indexOf(object(each, id)), 1);

/** No two of these touch the same thing. */
const EDITS = [
  (each) => Object.assign(each, { name: "Renamed" }),
  (each) => Object.assign(each.vars, { constructor: 1 }),
  (each) => delete each.max_players,
  (each) => Object.assign(object(each, "air"), { pos: [1, 0, 1] }),
  (each) => Object.assign(object(each, "air"), { yaw_deg: 90 }),
  (each) => object(each, "airlock_lever").on["state:on"].pop(),
  (each) => object(each, "airlock_lever").on["state:off"].pop(),
  (each) => each.solids.pop(),
  (each) => each.solids.shift(),
  (each) => each.objects.push({ id: "new", item: "wire", pos: [0, 0, 0] }),
  (each) => each.zones.pop(),
  without("lamp_1"),
  without("store_door"),
];

test("any two edits to different things merge into both", () => {
  for (const mine of EDITS)
    for (const theirs of EDITS.filter((edit) => edit !== mine)) {
      const merged = merge(layout, edited(mine), edited(theirs), ({ where }) =>
        assert.fail(`${where}`),
      );
      assert.deepEqual(merged, edited(mine, theirs), `${mine}\n${theirs}`);
    }
});

test("each edit is one difference", () => {
  for (const edit of EDITS) assert.equal(differences(layout, edited(edit)).length, 1, `${edit}`);
});

test("edits to the same thing are never settled unasked", () => {
  const move = (x) => (each) => Object.assign(object(each, "air"), { pos: [x, 0, 0] });
  const cases = [
    [move(1), move(2), "objects air pos"],
    [move(1), without("air"), "objects air"],
    [(each) => each.solids[0].pos.reverse(), (each) => each.solids.shift(), "solids"],
  ];
  for (const [mine, theirs, where] of cases) {
    const asked = [];
    const merged = merge(layout, edited(mine), edited(theirs), (clash) => {
      asked.push(clash.where.join(" "));
      return clash.theirs;
    });
    assert.deepEqual([asked, merged], [[where], edited(theirs)]);
  }
});

test("what two people each add to one list is all kept", () => {
  const [a, b, c, d] = ["a", "b", "c", "d"].map((item) => ({ type: "give", item }));
  const cases = [
    [{}, { tags: ["Mine"] }, { tags: ["Theirs"] }, { tags: ["Theirs", "Mine"] }],
    [{ tags: ["A", "B"] }, { tags: ["B"] }, { tags: ["A", "B", "C"] }, { tags: ["B", "C"] }],
    [{}, { props: { x: 1 } }, { props: { y: 2 } }, { props: { x: 1, y: 2 } }],
    [{ rows: [a] }, { rows: [a, b] }, { rows: [a, c] }, { rows: [a, c, b] }],
    [{ rows: [a, b] }, { rows: [c, b] }, { rows: [a, d] }, { rows: [c, d] }],
    [{ rows: [a, b] }, { rows: [c, b] }, { rows: [d, b] }, { rows: "clash" }],
    [{ pos: [0, 0, 0] }, { pos: [1, 0, 0] }, { pos: [0, 0, 1] }, { pos: "clash" }],
  ];
  for (const [base, mine, theirs, merged] of cases)
    assert.deepEqual(
      merge(base, mine, theirs, () => "clash"),
      merged,
    );
});
