// How the admin reads and writes a menu as a sheet. It is the pages' own code, run without a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../support/server.mjs";

const modules = ["clipboard", "goods", "headings", "numbers", "rows", "sheet"];
const { outputFiles } = await createRequire(join(root, "web/"))("esbuild").build({
  stdin: {
    contents: modules.map((name) => `export * from "./${name}.ts";`).join("\n"),
    resolveDir: join(root, "web/src/content/menu"),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const admin = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
);

const NAMES = {
  scrap: "Scrap",
  rope: "Rope",
  xeno: "Xeno egg",
  kit: "Med kit, large",
  sword: "Sword",
  sword_1: "Sword +1",
  ammo: "9mm",
  plank: "2x4",
  lucky: '"Lucky" coin',
  ore: "Stone",
  stone: "Gem",
  1001: "Ticket",
};
const items = Object.entries(NAMES).map(([id, name]) => ({ id, name }));
const catalog = new admin.Catalog([...items, { id: "old", archived: true }], {
  credits: { ledger: true },
  stamina: {},
});
const setting = { catalog, scope: "object" };

/** As the dialog does before anybody corrects it. */
function paste(text, menu = {}, { roles = {}, replaces = false, within = setting } = {}) {
  const lines = admin.splitCells(text);
  const hasHeadings = admin.looksLikeHeadings(lines[0]);
  const guessed = hasHeadings
    ? lines[0].map((_, index) => admin.roleOfHeading(lines[0], index))
    : admin.rolesWithoutHeadings(lines, within.catalog);
  const sheet = {
    lines,
    headingLine: hasHeadings ? 0 : undefined,
    roles: lines[0].map((_, index) => roles[index] ?? guessed[index]),
    replaces,
  };
  return admin.planPaste(sheet, menu, within);
}

const problemsOf = (plan) => plan.problems.map(({ where, message }) => `${where}: ${message}`);

/** The menu that a sheet makes, as lines with bars between the cells. */
function shown(plan) {
  assert.deepEqual(problemsOf(plan), []);
  const lines = admin.splitCells(admin.writeSheet(plan.menu, setting)).slice(1, -1);
  return lines.map((line) => line.join("|"));
}

const goodsIn = (text) =>
  admin
    .readGoods(text, catalog)
    .map(({ count, id }) => `${count} ${id}`)
    .join(" & ");

test("goods are read however a person writes them", () => {
  for (const [text, meant] of [
    ["3 x scrap", "3 scrap"],
    ["3x Scrap; ROPE", "3 scrap & 1 rope"],
    ["3×scrap + rope ×2", "3 scrap & 2 rope"],
    ["scrap x3, rope (2)\nsword: 4", "3 scrap & 2 rope & 4 sword"],
    ["3 xeno egg", "3 xeno"],
    ["3 x xeno", "3 xeno"],
    ["1,200 credits,2 scrap,", "1200 credits & 2 scrap"],
    ["1\u202f200\u00a0credits", "1200 credits"],
    ["1'200 credits", "1200 credits"],
    ["1.200.000 credits", "1200000 credits"],
    ["1,200.00 credits", "1200 credits"],
    ["2,5 stamina", "2.5 stamina"],
    ["2 Med kit, large, rope", "2 kit & 1 rope"],
    ["Sword +1", "1 sword_1"],
    ["30 9mm, 2 x 2x4", "30 ammo & 2 plank"],
    ["item:stone, 2 item:old", "1 stone & 2 old"],
    ["free", ""],
    ["0 scrap", ""],
  ])
    assert.equal(goodsIn(text), meant, text);
});

test("goods that are in doubt are refused, with the reason", () => {
  for (const [text, reason] of [
    ["3 ropes", /No item or attribute is called “ropes”. Is it “Rope”/],
    ["stone", /could be “item:ore” or “item:stone”/],
    ["1.200 credits", /could be 1200 or 1.2/],
    ["1,200 stamina", /could be 1200 or 1.2/],
    ["1,5 scrap", /not a whole number/],
    ["1,20,0 scrap", /not a number/],
    ["-3 scrap", /No item/],
    ["1e3 scrap", /No item/],
    ["scrap x2,300 credits", /No item/],
    ["12", /does not say of what/],
    ["scrap, 2 scrap", /Scrap is named twice/],
    ["2,000,000 scrap", /at most 1000000/],
    ["99999999999999999 credits", /too large/],
    ["old", /No item/],
    ["constructor", /No item/],
    ["rope,".repeat(500), /at most 2000 characters/],
  ])
    assert.throws(() => goodsIn(text), reason, text);
});

test("whatever is written reads back as the same", () => {
  const things = [...items, { id: "old" }].map(({ id }) => ({ kind: "item", id }));
  for (const first of things)
    for (const second of things.filter((other) => other !== first))
      for (const count of [1, 200, 1200]) {
        const stamina = { kind: "attribute", id: "stamina", count: 1.125 };
        const goods = [{ ...first, count }, { ...second, count: 1 }, stamina];
        assert.deepEqual(admin.readGoods(admin.writeGoods(goods, catalog), catalog), goods);
      }
  for (const ms of [0, 1, 800, 1001, 1500, 60_000, 90_000, 1_234_560])
    assert.equal(admin.readTime(admin.writeTime(ms)), ms);
  const cells = [['"Lucky" coin', "a\tb", "two\nlines", "=1+1", "'=1", "-x", ""]];
  assert.deepEqual(admin.splitCells(admin.joinCells(cells)).slice(0, 1), cells);
  assert.equal(admin.joinCells([["=SUM(A1)", "@x"]]), "'=SUM(A1)\t'@x\n");
});

test("a time needs a unit, in its cell or in its heading", () => {
  const times = { "1 min 30 s": 90_000, "1,5s": 1500, "1,500 ms": 1500, "0:01:30": 90_000 };
  for (const [text, ms] of Object.entries(times)) assert.equal(admin.readTime(text), ms, text);
  for (const text of ["1500", "1:30", "1,500 s", "2 weeks", "1 min 30", "-2 s", "soon"])
    assert.throws(() => admin.readTime(text), admin.Unreadable, text);
  for (const [heading, ms] of Object.entries({
    "Time (s)": 5000,
    duration_ms: 5,
    Minutes: 300_000,
  }))
    assert.equal(paste(`Gives\t${heading}\nrope\t5`).menu.options[0].duration_ms, ms, heading);
});

test("sheets of the usual shapes make the rows that they mean", () => {
  assert.deepEqual(
    shown(paste('\uFEFFItem\tPrice\tStock\r\nRope\t"$1,200"\t5\r\n\t\t\r\n"Lucky" coin\t3\t\r\n')),
    [
      "Buy|Rope|1200 credits|Rope|||5|buy_rope",
      'Buy|"Lucky" coin|3 credits|"Lucky" coin||||buy_lucky_coin',
    ],
  );
  assert.deepEqual(
    shown(paste('Blade\t"3 x scrap\nrope"\tsword\t2 s\tany\nJunk\tscrap\t2 credits')),
    [
      "Make|Blade|3 × Scrap, Rope|Sword|2 s|any||make_blade",
      "Sell|Junk|Scrap|2 credits||||sell_junk",
    ],
  );
  assert.deepEqual(shown(paste("Buy\tRope\t12 credits\tRope")), [
    "Buy|Rope|12 credits|Rope||||buy_rope",
  ]);
  assert.deepEqual(
    shown(
      paste(
        "Result\tIngredient 1\tQty\tIngredient 2\tQty\nsword\tscrap\t3\trope\t\nrope\tscrap\t2",
      ),
    ),
    ["Make|Sword|3 × Scrap, Rope|Sword||||make_sword", "Make|Rope|2 × Scrap|Rope||||make_rope"],
  );
  assert.deepEqual(shown(paste("Name\tCost\nrope\t4")), ["Buy|rope|4 credits|Rope||||buy_rope"]);
  const matrix = "Name\tGives\tScrap\tRope\nBlade\tsword\t3\t0";
  assert.deepEqual(shown(paste(matrix, {}, { roles: { 2: "takes", 3: "takes" } })), [
    "Make|Blade|3 × Scrap|Sword||||make_blade",
  ]);
});

test("each doubt names its cell", () => {
  const menu = { options: [{ id: "browse" }] };
  const where = (text) => paste(text, menu).problems.map((problem) => problem.where);
  assert.deepEqual(where("Name\tTakes\tGives\tTime\n\nA\t12\tropes\t1500\nWeapons"), [
    "B3",
    "C3",
    "D3",
    "Row 4",
  ]);
  assert.deepEqual(where("Item\tPrice\tQuantity\tNotes\nrope\t1\t2\t"), ["C1"]);
  assert.deepEqual(where("Item\tTime\tSeconds\nrope\t1 s\t1"), ["C1"]);
  assert.deepEqual(where("Item\tPrice\nrope\t1001"), ["B2"]);
  assert.deepEqual(where("Name\tPrice\nToll\t4"), ["Row 2"]);
  assert.deepEqual(where("rope\t12"), ["Column A", "Column B"]);
  assert.deepEqual(where('Name\tGives\n"A\trope\nB"\trope'), ["A2"]);
  assert.deepEqual(where("Id\tGives\na b\trope\nbrowse\trope\nx\trope\nx\tscrap"), [
    "A2",
    "A3",
    "A5",
  ]);
  assert.deepEqual(where(`Gives\n${"rope\n".repeat(5001)}`), ["The sheet"]);
  const stocked = Array.from({ length: 1001 }, (_, index) => `r${index}\trope\t1`);
  assert.deepEqual(where(`Id\tGives\tStock\n${stocked.join("\n")}`), ["C1002"]);

  const twoCurrencies = new admin.Catalog(items, {
    gold: { ledger: true },
    gems: { ledger: true },
  });
  const within = { ...setting, catalog: twoCurrencies };
  assert.match(problemsOf(paste("Item\tPrice\nrope\t5", {}, { within }))[0], /^B2: .*of what/);
  const [price] = paste("Item\tPrice (gems)\nrope\t5", {}, { within }).menu.options[0].actions;
  assert.deepEqual(price, { type: "adjust", attribute: "gems", by: -5 });
});

const outpost = JSON.parse(readFileSync(join(root, "schema/examples/outpost.json"), "utf8"));

test("the example's menus come back from a sheet exactly as they were", () => {
  const within = {
    ...setting,
    catalog: new admin.Catalog(outpost.items, outpost.rules.attributes),
  };
  const odd = {
    options: [{ id: "odd", input: "menu", verb: " =x ", duration_ms: "$hold", actions: [] }],
  };
  const menus = [...outpost.interactables, outpost.rules, odd].filter(({ options }) =>
    options?.some(admin.isInMenu),
  );
  assert.ok(menus.length > 3);
  for (const menu of menus) {
    const plan = paste(admin.writeSheet(menu, within), menu, { within, replaces: true });
    assert.deepEqual(problemsOf(plan), []);
    assert.equal(JSON.stringify(plan.menu), JSON.stringify(menu));
  }
});

test("a second paste changes only what the sheet says", () => {
  const cue = { type: "cue", name: "till" };
  const overflow = { type: "mail" };
  const usable = [{ type: "has_tag", tag: "Member" }];
  const row = (id, verb, name, actions, more) => ({
    id,
    input: "menu",
    verb,
    name,
    actions,
    ...more,
  });
  const pay = (by) => ({ type: "adjust", attribute: "credits", by });
  const gamble = row("gamble", "Buy", "Luck", [{ type: "roll", table: "loot" }]);
  const sell = row("s", "Sell", "Rope", [{ type: "take", item: "rope" }, pay(2)]);
  const buy = row("b", "Buy", "Rope", [pay(-5), cue, { type: "give", item: "rope", overflow }], {
    usable,
  });
  const menu = { options: [{ id: "browse" }, sell, buy, gamble] };

  const sheet = "Item\tPrice\tAt once\tStock\nrope\t7\t10\t3";
  const changed = paste(sheet, menu).menu;
  const each = (times) => ({ param: "n", times });
  const actions = [
    pay(each(-7)),
    { type: "adjust", var: "stock_b", strict: true, by: each(-1) },
    cue,
    { type: "give", item: "rope", overflow, count: { param: "n" } },
  ];
  assert.deepEqual(changed, {
    options: menu.options.with(2, { ...buy, ask: { n: { type: "count", max: 10 } }, actions }),
    vars: { stock_b: 3 },
    show: ["stock_b"],
  });
  assert.deepEqual(paste("Item\tPrice\tAt once\tStock\nrope\t5\t\t", changed).menu, menu);

  const replaced = paste("Item\tPrice\nscrap\t1\nrope\t5", menu, { replaces: true });
  assert.deepEqual(
    replaced.menu.options.map(({ id }) => id),
    ["browse", "buy_scrap", "gamble", "b"],
  );
  assert.match(problemsOf(paste("Id\tGives\ngamble\trope", menu))[0], /^Row 2: .*not a plain/);

  const counted = structuredClone(changed);
  counted.options[2].actions.push({ type: "roll", table: "loot", times: { param: "n" } });
  assert.match(problemsOf(paste("Id\tAt once\nb\t1", counted))[0], /^B2: .*read the count/);
});

test("a price in an attribute that is no currency must be paid in full", () => {
  const [price] = paste("Takes\tGives\n5 stamina\trope").menu.options[0].actions;
  assert.deepEqual(price, { type: "adjust", attribute: "stamina", strict: true, by: -5 });
});
