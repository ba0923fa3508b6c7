import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { MousePlayer } from "../support/mouse.mjs";
import { assertCorrections } from "../support/playground.mjs";
import { root, startServer } from "../support/server.mjs";

const ADA = "<b>Ada</b>";
const GUILD = "<img src=x alt=hi>";
const CODE = "4711";

const outpost = () => JSON.parse(readFileSync(join(root, "schema/examples/outpost.json"), "utf8"));
const both = (players, play) => Promise.all(players.map(play));

async function buy(player, name, count = 1) {
  for (let n = 1; n < count; n++) await player.click("Menu", `Buy ${name}: more`);
  await player.click("Menu", `Buy: ${name}`);
}

async function readMail(player, stack) {
  await player.visit("mailbox");
  await player.click("Prompt", "Read your mail");
  await player.click("Your mail", `Take ${stack}`);
}

async function makeBandageAndRentAddress(bo) {
  await readMail(bo, "Cloth ×4");
  await bo.click("Your mail", "Close");
  await bo.click("Quick slots", "Your actions");
  await bo.region("Menu").getByRole("img", { name: "Takes 2 Cloth" }).waitFor();
  await bo.click("Menu", "Make: Bandage");
  await bo.slot("Quick slots", "Bandage").waitFor();
  await bo.click("Prompt", "Post");
  await bo.click("Menu", "Rent: An address");
  await bo.answer("Rent", { Address: "bo" });
  await bo.sees("Character", "Address");
}

async function shopAndCraft(ada) {
  await ada.visit("trader");
  await ada.click("Prompt", "Shop");
  await ada.sees("Menu", "4 left");
  await buy(ada, "Scrap", 7);
  await buy(ada, "Keycard");
  await ada.slot("Quick slots", "Keycard").waitFor();
  await ada.click("Menu", "Sell: Scrap");
  await ada.sees("Wallet", /^37$/);
  await assertAccessible(ada.page);

  await ada.visit("workbench");
  await ada.click("Prompt", "Craft");
  assert.ok(await ada.button("Menu", "Make: Keycard").isDisabled());
  await ada.sees("Menu", "Needs 1 more control chip");
  await ada.click("Menu", "Make: Chest kit");
  await ada.slot("Quick slots", "Chest kit").waitFor();
}

async function foundGuild(ada) {
  await ada.visit("guild_bank");
  await ada.click("Prompt", "Found a guild");
  await ada.answer("Found a guild (20 credits)", { "Its name": GUILD });
  await ada.click("Prompt", "Open");
  await ada.slot("Pockets", "Scrap ×2").dragTo(ada.slot("Shared", "Slot 1: empty"));
  await ada.slot("Shared", "Scrap ×2").waitFor();
  await ada.inBag("Close");
}

async function buyBackpack(bo) {
  await bo.visit("trader");
  await bo.click("Prompt", "Shop");
  await buy(bo, "Backpack");
  await bo.click("Menu", "Close the menu");
  await bo.toggleBag();
  await bo.slot("Pockets", "Backpack").dragTo(bo.slot("Back", "empty"));
  await bo.region("Inside Backpack").waitFor();
  await bo.inBag("Close");
}

async function tradeAndJoin(ada, bo) {
  await ada.visit(bo);
  await bo.visit(ada);
  await ada.click("Prompt", "Trade");
  await bo.sees("Trade", `Trade with ${ADA}`);
  await ada.click("You offer", "Credits: more");
  await bo.sees("They offer", "Credits ×1");
  await ada.click("Trade", "Accept");
  await bo.sees("They offer", "Accepted");
  await bo.slot("Click to offer", "Cloth").click();
  await ada.sees("They offer", "Cloth ×2");
  await bo.click("You offer", "Cloth: fewer");
  await ada.sees("They offer", /^Cloth$/);
  await assertAccessible(bo.page);
  await both([ada, bo], (each) => each.click("Trade", "Accept"));
  await both([ada, bo], (each) => each.isTold("The trade is done."));

  await ada.click("Prompt", "Invite to party");
  await bo.click("Prompt", "Join their party");
  await ada.click("Prompt", "Invite to guild");
  await bo.click("Prompt", "Join their guild");
  await bo.sees("Character", GUILD);
}

async function buildChest(ada) {
  await ada.walk(6.5, 6);
  await ada.toggleBag();
  await ada.slot("Carried", "Chest kit").click();
  await ada.inBag("Use");
  await ada.clickFloor(8.5, 7);
  await ada.page.locator(".play-ghost .map-object").waitFor();
  await ada.click("Question", "Turn");
  await ada.answer("Use", { Code: CODE });
  await ada.slot("Quick slots", "Chest kit").waitFor({ state: "detached" });
  await ada.inBag("Close");
  return ada.page.locator(".map-object").last().getAttribute("data-object");
}

async function drawFromBank(bo) {
  await bo.visit("guild_bank");
  await bo.click("Prompt", "Open");
  await bo.slot("Shared", "Scrap ×2").dragTo(bo.slot("Secure pouch", "Slot 1: empty"));
  await bo.slot("Secure pouch", "Scrap ×2").waitFor();
  await bo.inBag("Close");
}

async function raid(ada, bo) {
  await both([ada, bo], (each) => each.visit("pad"));
  await ada.hold("Launch a raid", () => ada.page.locator('[data-object="safe"]').waitFor());
  await Promise.all([fetchCore(ada), reloadAndLoot(bo)]);
  await ada.walk(1, 1.5);
  await ada.sees("Character", "Downed");
  await bo.visit(ada);
  await bo.hold("Revive", () => ada.sees("Character", /^40$/));

  for (const each of [ada, bo]) await each.visit("exit");
  await both([ada, bo], (each) =>
    each.hold("Extract", () => each.page.locator('[data-object="trader"]').waitFor()),
  );
}

async function reloadAndLoot(bo) {
  await bo.page.locator('[data-object="safe"]').waitFor();
  await bo.page.reload();
  await bo.visit("south_crate");
  await bo.hold("Search", () => bo.region("Crate").waitFor());
  await bo.slot("Crate", "Slot 1").dragTo(bo.slot("Back", "Backpack"));
  await bo.slot("Back", "1 stack inside").waitFor();
  await bo.inBag("Close");
  await bo.walk(-1, 3);
}

async function fetchCore(ada) {
  await ada.visit("vault_door");
  await ada.click("Prompt", "Swipe the keycard");
  await ada.page.locator('[data-object="vault_door"][data-state="open"]').waitFor();
  await ada.visit("safe");
  await ada.hold("Crack", () => ada.region("Safe").waitFor());
  await ada.slot("Safe", "Slot 1: Reactor core").click();
  await ada.inBag("Take");
  await ada.slot("Pockets", "Reactor core").waitFor();
  await ada.inBag("Close");
  await ada.walk(3.5, 1.5);
}

test("two players play the whole outpost with a mouse", async (t) => {
  const server = await startServer(t, { content: outpost() });
  const [ada, bo] = await both([ADA, "Bo"], async (name) => {
    const path = `/play?${new URLSearchParams({ layout: "outpost", name })}`;
    return MousePlayer.on(await openPage(t, server, path, { key: null }));
  });

  await Promise.all([
    shopAndCraft(ada).then(() => foundGuild(ada)),
    makeBandageAndRentAddress(bo).then(() => buyBackpack(bo)),
  ]);
  await bo.walk(0, 4);
  await tradeAndJoin(ada, bo);
  const [chest] = await Promise.all([buildChest(ada), drawFromBank(bo)]);
  await bo.visit(chest);
  await bo.click("Prompt", "Enter the code");
  await bo.answer("Enter the code", { Code: CODE });
  await bo.button("Prompt", "Open").waitFor();
  assert.equal(await bo.button("Prompt", "Change the code").count(), 0);

  await raid(ada, bo);
  await Promise.all([bo.visit("quota"), ada.visit("mailbox")]);
  await bo.click("Prompt", "See the quota");
  await bo.sees("Quota", /^50$/);
  await bo.click("Quota", "Close");
  await ada.click("Prompt", "Post");
  await ada.click("Menu", "Send: A parcel");
  await ada.answer("Send", { stack: "Cloth", Address: "bo" });
  await bo.visit("mailbox");
  await bo.click("Prompt", "Read your mail");
  await bo.sees("Your mail", `From ${ADA}`);
  await assertAccessible(bo.page);

  for (const { page } of [ada, bo]) {
    assert.equal(await page.locator('img[src="x"], b:text-is("Ada")').count(), 0);
  }
  // One for each teleport, and none for a move that the server refused.
  await assertCorrections(ada.page, 2);
});
