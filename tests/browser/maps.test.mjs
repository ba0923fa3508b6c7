// What the live map and the playground's share: names, large rooms, and touch.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, layoutMap } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { largeMap } from "../support/large-map.mjs";
import { PHONE } from "../support/playground.mjs";
import { startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

/** The names on show, and those of them that lie over another. */
const readNames = (page) =>
  page.locator(".map-name, .map-zone-name").evaluateAll((names) => {
    const boxes = names.map((name) => name.getBoundingClientRect());
    const cover = (a, b) =>
      a !== b &&
      a.left < b.right - 1 &&
      b.left < a.right - 1 &&
      a.top < b.bottom - 1 &&
      b.top < a.bottom - 1;
    const covered = names.filter((_, at) => boxes.some((other) => cover(boxes[at], other)));
    return { count: names.length, covered: covered.map((name) => name.textContent) };
  });

test("no name lies over another, in a heap of items and a crowd", async (t) => {
  const content = station();
  for (let n = 0; n < 12; n++)
    content.layouts[0].objects.push({
      id: `heap_${n}`,
      item: n % 2 ? "relay" : "harness",
      pos: [5 + (n % 4) * 0.8, 0, 6 + Math.floor(n / 4) * 0.5],
    });
  const server = await startServer(t, { content });
  for (const name of ["Ada", "Bo", "Cyril", "Dee", "Eve", "Flo"])
    await server.guest(name, { room: "station", layout: "station" });
  for (const path of ["/#/rooms/station?object=heap_5", "/play?room=station"]) {
    const page = await openPage(t, server, path);
    await page.locator(".map-player .map-name").first().waitFor();
    const { count, covered } = await readNames(page);
    assert.deepEqual(covered, []);
    assert.ok(count > 15, `Only ${count} names are shown`);
  }
});

test("a room of 5,000 objects is a few elements, in which a click still finds one", async (t) => {
  const server = await startServer(t, { content: largeMap() });
  await server.must("POST", "/rooms", { id: "large", layout: "large" });
  const page = await openPage(t, server, "/#/rooms/large");
  await page.locator(".map-plain").first().waitFor();
  assert.ok((await page.locator(".map *").count()) < 300);
  await assertAccessible(page);

  await page.locator(".map").click();
  await page.waitForURL(/object=object_2[45][45]\d/);
  await page.locator('.map-object[data-selected="true"] .map-name').waitFor();
  for (let press = 0; press < 7; press++) await button(page, "Zoom in").click();
  await page.locator(".map-plain").first().waitFor({ state: "detached" });

  // What a pan brings into view is drawn.
  const far = page.locator('[data-object="object_2575"]');
  assert.equal(await far.count(), 0);
  await page.locator(".map").focus();
  await eventually(async () => {
    await page.keyboard.press("ArrowRight");
    return (await far.count()) === 1;
  });
});

async function spreadTwoFingers(page, target) {
  const box = await target.boundingBox();
  const touch = await page.context().newCDPSession(page);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  for (const [type, apart] of [
    ["touchStart", 40],
    ["touchMove", 60],
    ["touchMove", 80],
  ]) {
    const touchPoints = [-1, 1].map((side, id) => ({ id, x: x + side * apart, y }));
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("two fingers zoom the live map and the editor, and edit nothing", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/rooms/station", PHONE);
  await page.locator('[data-object="store_door"]').waitFor();
  const width = async () => Number(await page.locator(".map-floor").getAttribute("width"));
  const before = await width();
  await spreadTwoFingers(page, page.locator(".map"));
  await eventually(async () => Math.abs((await width()) / before - 2) < 0.05);

  await page.goto("/#/layouts/station");
  const { canvas, scale } = await layoutMap(page);
  await button(page, "Wall").tap();
  await spreadTwoFingers(page, canvas);
  assert.ok(Math.abs((await layoutMap(page)).scale / scale - 2) < 0.05);
  assert.equal(await page.getByText("Unsaved", { exact: true }).count(), 0);
});
