import assert from "node:assert/strict";
import { test } from "node:test";
import { campContent } from "../../clients/scenarios/packs/camp.mjs";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import {
  assertCorrections,
  barsOf,
  clickThrough,
  hold,
  objectIn,
  readMap,
  region,
  slot,
} from "../support/playground.mjs";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const give = (item, more) => ({ type: "give", item, ...more });
const into = (section) => ({ to: { type: "carried", section } });

async function enter(t, server, { name = "Ada", ...options } = {}) {
  const page = await openPage(t, server, `/play?layout=camp&name=${name}`, {
    key: null,
    ...options,
  });
  const { id } = await readMap(page);
  const act = (...actions) => server.must("POST", `/players/${id}/actions`, { actions });
  /** Each stack as the server has it: "coal in pouch". */
  async function places() {
    const { instances } = await server.must("GET", `/players/${id}`);
    const holder = (place) => instances.find(({ id }) => id === place.instance)?.item;
    return instances
      .map(({ item, place }) => `${item} in ${holder(place) ?? place.section}`)
      .sort();
  }
  return { page, id, act, places };
}

test("bags open and nest, by mouse and by keyboard, and in a container too", async (t) => {
  const server = await startServer(t, { content: campContent() });
  const { page, act, places } = await enter(t, server);
  await act(...["rucksack", "pouch", "meat"].map((item) => give(item, into("pockets"))));
  await act(give("coal", { count: 6, ...into("pockets") }));
  await page.keyboard.press("i");
  const pockets = region(page, "Pockets");
  const rucksack = region(page, "Inside Rucksack");
  const pouch = region(page, "Inside Pouch");

  // A bag that is worn is open.
  await slot(pockets, "Rucksack").dragTo(slot(region(page, "Back"), "empty"));
  await slot(pockets, "Pouch").dragTo(slot(rucksack, "Slot 2: empty"));
  await slot(rucksack, "Slot 2: Pouch, 0 stacks inside").waitFor();
  await slot(pockets, "Coal").dragTo(slot(rucksack, "Pouch"));
  await slot(rucksack, "Pouch, 1 stack inside").dblclick();
  await slot(pockets, "Meat").press("Enter");
  await slot(pouch, "Slot 2: empty").press("Enter");
  await slot(pouch, "Slot 2: Meat").waitFor();
  assert.deepEqual(await places(), [
    "coal in pouch",
    "meat in pouch",
    "pouch in rucksack",
    "rucksack in back",
  ]);
  await slot(region(page, "Back"), "Rucksack").click();
  await page.getByText("4 kg · worth 12").waitFor();
  await assertAccessible(page);

  await slot(region(page, "Back"), "Rucksack").dragTo(slot(rucksack, "Pouch"));
  await page.getByRole("status").getByText("That bag cannot go in there.").waitFor();

  await clickThrough(page, [0, 2.4]);
  const furnace = region(page, "Furnace");
  await hold(page, "Open", furnace);
  await slot(rucksack, "Pouch").click({ modifiers: ["Shift"] });
  await slot(region(furnace, "Inside Pouch"), "Coal").dragTo(slot(region(page, "Fuel"), "empty"));
  await page.locator('[data-object="furnace"] [data-item="coal"]').waitFor();
  await furnace.getByText("Heat120").waitFor();
  await assertAccessible(page);
  await slot(pouch, "Meat").press("Enter");
  await page.getByRole("button", { name: "Take", exact: true }).press("Enter");
  await slot(region(page, "Input"), "Pouch, 0 stacks inside").waitFor();
  assert.deepEqual(await places(), ["meat in quick", "rucksack in back"]);

  await page.keyboard.press("Escape");
  await region(page, "Prompt").getByText("Heat120").waitFor();
  await region(page, "Prompt").getByText("Coal ×6").waitFor();

  // Its one section takes only what is sent there by name.
  await act(give("holster"), give("rifle"));
  const quick = region(page, "Quick slots");
  await slot(quick, "Rifle").dragTo(slot(quick, "Holster"));
  await slot(quick, "Holster, 1 stack inside").waitFor();
});

test("wear, freshness, money, variables and a moved maximum show", async (t) => {
  const server = await startServer(t, { content: campContent() });
  const { page, act } = await enter(t, server, { colorScheme: "dark" });
  const character = region(page, "Character");
  await region(page, "Wallet").getByText("Credits25").waitFor();
  await act(
    give("rifle", { charges: 15, vars: { wear: 70, maker: "<b>Bo</b>" } }),
    give("meat"),
    give("helmet"),
    { type: "adjust", attribute: "credits", by: 1200 },
    { type: "adjust", scope: "player", var: "kills", by: 3 },
    { type: "adjust", scope: "room", var: "alarm", to: "red" },
  );
  await region(page, "Wallet").getByText("Credits1,225").waitFor();
  await character.getByText("Kills3").waitFor();
  await region(page, "This room").getByText("Alarmred").waitFor();
  assert.equal(await character.getByText("Tokens").count(), 1, "A currency has no gauge");

  const quick = region(page, "Quick slots");
  const rifle = slot(quick, "Rifle");
  assert.deepEqual(await barsOf(rifle), { charges: 50, variable: 30 });
  await page.keyboard.press("1");
  await quick.getByRole("button", { name: "Rifle", pressed: true }).waitFor();
  await page.keyboard.press("q");
  await slot(quick, "Rifle, 14 charges").waitFor();
  assert.deepEqual(await barsOf(rifle), { charges: 47, variable: 20 });
  assert.equal(
    await rifle.getAttribute("title"),
    "Rifle, 14 charges\nWear 80 / 100\nMaker <b>Bo</b>",
  );
  assert.ok((await barsOf(slot(quick, "Meat, Spoils in"))).freshness > 90);

  await page.keyboard.press("i");
  await slot(quick, "Helmet").dragTo(slot(region(page, "Head"), "empty"));
  await character.getByText("80 / 120").waitFor();
  await slot(region(page, "Quick"), "Rifle").click();
  await page.getByText("Maker<b>Bo</b>").waitFor();
  await assertAccessible(page);

  await page.locator('[data-object="rifle"] .map-body').hover({ force: true });
  await region(page, "Details").getByText("12 / 30").waitFor();

  // A range is free data, and may be nonsense.
  const content = campContent();
  content.items[0].props.bars = { wear: { max: "lots" }, maker: null };
  await server.must("PUT", "/content", content);
  await slot(quick, "Wear 80, Maker").waitFor();
  assert.deepEqual(await barsOf(rifle), { charges: 47 });
});

test("each of two players sees what the other holds, wears and shows", async (t) => {
  const server = await startServer(t, { content: campContent() });
  const ada = await enter(t, server);
  await ada.act(give("flare"), give("helmet", into("head")), give("rifle"));
  await clickThrough(ada.page, [1.5, 0]);
  const { page } = await enter(t, server, { name: "Bo", viewport: NARROW });
  const figure = page.locator(`[data-player="${ada.id}"]`);
  await figure.locator('[data-item="helmet"]').waitFor();

  await ada.page.keyboard.press("1");
  await figure.locator('.map-held[data-item="flare"]').waitFor();
  await figure.getByText("Burning flare").waitFor();
  await figure.locator(".map-body").hover({ force: true });
  const card = region(page, "Details");
  assert.deepEqual(await card.getByRole("listitem").allTextContents(), [
    "FlareIn hand",
    "HelmetHead",
  ]);
  await assertAccessible(page);

  await ada.page.keyboard.press("2");
  await card.getByText("Rifle").waitFor();
  assert.equal(await page.getByText("Burning flare").count(), 0);
  await ada.page.keyboard.press("v");
  await region(ada.page, "Details").getByText("Nothing in hand").waitFor();
});

test("glass stops a player and smoke does not, and merged rows press their parts", async (t) => {
  const server = await startServer(t, { content: campContent() });
  const { page, act } = await enter(t, server);
  for (const kind of ["glass", "smoke"])
    assert.equal(await page.locator(`.map-${kind}`).count(), 1);
  await clickThrough(page, [3, 0], [3, -4], [-3, -4]);
  await page.keyboard.down("w");
  await eventually(async () => (await readMap(page)).z > -2.91);
  await act(give("flare"));
  await slot(region(page, "Quick slots"), "Flare").waitFor();
  await page.keyboard.up("w");
  assert.ok((await readMap(page)).z < -2.89, "The glass is at -2.6, and a player is 0.3 round");

  await clickThrough(page, [0, -4], [0, 0], [5, 2.4]);
  await hold(page, "Turn", objectIn(page, "valve", "on"), "f");
  await assertAccessible(page);
  await region(page, "Prompt").getByRole("button", { name: "Push" }).click();
  await objectIn(page, "button", "on").waitFor();
  await objectIn(page, "console", "off").waitFor();
  await hold(page, "Start", objectIn(page, "console", "on"));
  await assertCorrections(page, 0);
});

test("stacks in slots that an edit removed are shown, and can leave", async (t) => {
  const server = await startServer(t, { content: campContent() });
  const { page, act, places } = await enter(t, server);
  await act(
    give("helmet", into("head")),
    give("rucksack", into("back")),
    give("coal", { to: { type: "item", item: "rucksack" } }),
    give("flare", { to: { type: "carried", section: "pockets", slot: 3 } }),
  );
  const content = campContent();
  content.rules.sections.splice(1, 2, { id: "pockets", slots: 1 });
  delete content.items.find(({ id }) => id === "helmet").section_effects;
  delete content.items.find(({ id }) => id === "rucksack").slots;
  await server.must("PUT", "/content", content);

  await page.keyboard.press("i");
  await region(page, "Head").getByText("no longer exists").waitFor();
  assert.equal(await region(page, "Pockets").getByRole("button").count(), 2);
  await assertAccessible(page);
  const quick = region(page, "Quick");
  await slot(region(page, "Head"), "Helmet").dragTo(slot(quick, "Slot 1"));
  await region(page, "Head").waitFor({ state: "detached" });
  await slot(region(page, "Pockets"), "Slot 4: Flare").dragTo(slot(quick, "Slot 2"));
  await slot(quick, "Flare").waitFor();
  await slot(region(page, "Inside Rucksack"), "Coal").click();
  await page.getByRole("button", { name: "Take out" }).click();
  await region(page, "Inside Rucksack").waitFor({ state: "detached" });
  assert.deepEqual(await places(), [
    "coal in quick",
    "flare in quick",
    "helmet in quick",
    "rucksack in back",
  ]);
});
