import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field } from "../support/admin-pages.mjs";
import { assertAccessible, NARROW, openPage } from "../support/browser.mjs";
import { region } from "../support/playground.mjs";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";
import { workshop } from "../support/workshop.mjs";

const MARKUP = '<img src=x onerror="alert(1)"> 100%?#&';

/** The workshop, for players who deal with one another. */
function market() {
  const pack = workshop();
  const post = {
    type: "move_items",
    from: { type: "carried" },
    item: "meat",
    to: { type: "mail", who: "target" },
  };
  pack.interactables.push({
    id: "person",
    name: "Person",
    options: [
      { id: "trade", verb: "Trade", trade: true },
      { id: "post", verb: "Post", input: "secondary", actions: [post] },
    ],
  });
  const sections = [
    { id: "shared", slots: 4 },
    { id: "reserve", slots: 2 },
  ];
  Object.assign(pack.rules, {
    player_interactable: "person",
    stores: [{ id: "guild", name: "Guild bank", sections, vars: { dues: 0, motto: "" } }],
    options: [
      {
        id: "forage",
        input: "menu",
        verb: "Forage",
        actions: [{ type: "give", item: "meat", count: 3 }],
      },
      { id: "rest", input: "menu", verb: "Rest", duration_ms: 600_000 },
    ],
  });
  return pack;
}

const card = (page, name) =>
  page.locator(".card").filter({ has: page.getByRole("heading", { name, exact: true }) });
const link = (within, name) => within.getByRole("link", { name, exact: true });

async function tableShows(page, name, lines) {
  const rows = page.getByRole("table", { name }).locator("tbody tr");
  const read = async () =>
    (await rows.allInnerTexts()).map((text) => text.trim().split(/\s+/).join(" "));
  await eventually(async () => `${await read()}` === `${lines}`).catch(() => {});
  assert.deepEqual(await read(), lines);
}

test("a store is opened by its key, given to and taken from, and markup in it stays text", async (t) => {
  const server = await startServer(t, { content: market() });
  const page = await openPage(t, server, "/#/stores");
  const hasNoMarkup = async () => assert.equal(await page.locator('img[src="x"]').count(), 0);
  await page.getByText("None is in use yet").waitFor();
  await field(page, "A key").fill(MARKUP);
  await button(page, "Open").click();
  await page.getByRole("heading", { name: MARKUP }).waitFor();

  await button(page, "Give an item").click();
  await field(page, "Item").fill("Iron ore");
  await field(page, "Count").fill("30");
  await field(page, "Into").selectOption("The section “reserve”");
  await button(page, "Give").click();
  await page.getByText("Reserve · 1 of 2").waitFor();
  await button(page, "Iron ore ×30").click();
  await field(page, "How many to take").fill("5");
  await button(page, "Take").click();
  await button(page, "Destroy").click();
  await button(page, "Iron ore ×25").waitFor();

  await button(page, "Change motto").click();
  await field(page, "Value").fill(MARKUP);
  await button(dialog(page, "Change motto"), "Change").click();
  await card(page, "Variables").getByText(MARKUP).waitFor();
  await button(page, "Change dues").click();
  await field(page, "Amount").fill("1200");
  await button(dialog(page, "Change dues"), "Change").click();
  await card(page, "Variables").getByText("1,200").waitFor();
  await hasNoMarkup();
  await assertAccessible(page);
  const { vars } = await server.must("GET", `/stores/guild/${encodeURIComponent(MARKUP)}`);
  assert.deepEqual(vars, { dues: 1200, motto: MARKUP });

  await server.must("POST", "/stores/guild/other/actions", {
    actions: [{ type: "give", item: "rifle", to: { type: "store" } }],
  });
  await link(page, "History").click();
  await page.getByText(`Destroyed Iron ore ×5 from Guild bank “${MARKUP}”, reserve`).waitFor();
  assert.equal(await page.getByText("Rifle").count(), 0);
  await hasNoMarkup();
  await assertAccessible(page);
  await link(page, "Iron ore").first().click();
  await card(page, "Now").getByRole("link", { name: MARKUP }).click();
  await link(page, "Guild bank").click();
  await tableShows(page, "Stores", [`${MARKUP} 1 25`, "other 1 1"]);
  await hasNoMarkup();
  await assertAccessible(page);
});

test("a room's page follows mail, a trade and a use of no object, and draws each player once", async (t) => {
  const server = await startServer(t, { content: market() });
  const ada = await server.player("ada", { room: "shop", layout: "shop" });
  const bob = await server.player("bob", "shop");
  const page = await openPage(t, server, "/#/rooms/shop?player=ada", { colorScheme: "dark" });
  const details = region(page, "Details");
  await region(details, "Their own options").getByText("Forage").waitFor();
  await region(details, "bob").getByText("Trade").waitFor();
  const { objects } = await server.must("GET", "/rooms/shop");
  const object = objects.find(({ player }) => player === "bob").id;
  assert.equal(await page.locator(".map [data-object]").count(), 2);

  await ada.must("interact", { option: "forage", input: "menu" });
  await ada.must("interact", { object, option: "post", input: "secondary" });
  await server.must("POST", "/players/ada/actions", { actions: [{ type: "give", item: "rifle" }] });
  await ada.until(() => ada.carried("rifle"));
  await ada.must("interact", { object, option: "trade" });
  await details.getByText("Trade: bob").waitFor();
  await ada.must("offer", { items: [{ instance: ada.carried("rifle").id }] });
  await bob.must("offer", { amounts: { credits: 300 } });
  const { version } = await ada.next("trade", ({ theirs }) => theirs.amounts.credits === 300);
  await ada.must("accept", { version });
  await bob.must("accept", { version });
  await ada.must("interact", { option: "rest", input: "menu" });

  const feed = region(page, "Feed");
  await feed.getByText("Mailed Meat ×3 from ada’s hands slot 1 to bob’s mail").waitFor();
  await feed.getByText("Post on bob").waitFor();
  await feed.getByText("Traded Rifle ×1 from ada’s hands slot 1 to bob’s hands slot 1").waitFor();
  await details.getByText(/^Rest · /).waitFor();
  assert.doesNotMatch(
    await page.locator("main").innerText(),
    new RegExp(`undefined|null|${object}`),
  );
  await assertAccessible(page);

  await page.goto("/#/players/bob");
  const mail = card(page, "Mail");
  await mail.getByText("from ada").waitFor();
  await button(page, "Give an item").click();
  await field(page, "Item").fill("Helmet");
  await field(page, "Into").selectOption("Their mail");
  await button(page, "Give").click();
  await mail.getByText("2 of 200 slots").waitFor();
  await assertAccessible(page);
  await button(mail, "Meat ×3").click();
  await button(page, "Take").click();
  await button(page, "Destroy").click();
  await mail.getByText("1 of 200 slots").waitFor();
});

test("the economy shows what exists, and what made and destroyed it", async (t) => {
  const server = await startServer(t, { flags: ["--guests"] });
  const page = await openPage(t, server, "/#/economy");
  await page.getByText("Nothing has been made yet").waitFor();
  await server.must("PUT", "/content", workshop());
  await server.player("ada", { room: "shop", layout: "shop" });
  await server.must("POST", "/players/ada/actions", {
    actions: [
      { type: "give", item: "meat", count: 9, cause: "hunting" },
      { type: "take", item: "meat", count: 4, cause: "cooking" },
      { type: "adjust", attribute: "credits", by: -200, cause: "rent" },
    ],
  });
  await page.reload();
  await card(page, "Credits").getByRole("row", { name: "Rent – 200 −200" }).waitFor();
  await field(page, "Search by name or id").fill("mea");
  await tableShows(page, "Items and currencies", ["Meat 5 +5"]);
  await link(page, "Meat").click();
  await tableShows(page, "By cause", ["Hunting 9 – +9", "Cooking – 4 −4"]);
  await assertAccessible(page);

  await field(page, "Range").selectOption("Last 7 days");
  await eventually(async () => (await field(page, "Day").locator("option").count()) === 8);
  await page
    .locator(".day-plot > svg")
    .first()
    .click({ position: { x: 5, y: 5 } });
  await page.getByText("None was made or destroyed on that day.").waitFor();
  await page.setViewportSize(NARROW);
  await assertAccessible(page);
});

test("one click on an empty admin plays an example, and never replaces anybody's content", async (t) => {
  for (const name of ["outpost", "station"]) {
    const server = await startServer(t, { flags: [] });
    const page = await openPage(t, server, "/#/");
    const play = page.getByRole("button", { name: `Play the ${name}` });
    await play.waitFor();
    await assertAccessible(page);
    const [tab] = await Promise.all([page.waitForEvent("popup"), play.click()]);
    await tab.locator('.map-player[data-selected="true"]').waitFor();
    assert.equal((await server.must("GET", `/rooms/${name}`)).players.length, 1);
    await play.waitFor({ state: "hidden" });
  }

  const server = await startServer(t, { flags: [] });
  const page = await openPage(t, server, "/#/");
  await page.getByRole("button", { name: "Play the outpost" }).waitFor();
  // The save comes after the click, or a refresh could take the button away first.
  await page.route("**/examples/outpost", async (route) => {
    await server.must("PUT", "/items/coin", { id: "coin" });
    await route.continue();
  });
  await page.getByRole("button", { name: "Play the outpost" }).click();
  await page.getByText("Somebody has just saved content").waitFor();
  assert.deepEqual((await server.must("GET", "/content")).items, [{ id: "coin" }]);
});
