// Plays the playground as a person does, by mouse and keyboard, and reads what it shows.

import assert from "node:assert/strict";
import { eventually } from "./wait.mjs";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const region = (page, name) => page.getByRole("region", { name, exact: true });

export const slot = (within, name) =>
  within.getByRole("button", { name }).and(within.locator(".slot"));

/** How full each kind of bar on a slot is, in per cent. */
export const barsOf = (slot) =>
  slot
    .locator("[data-bar]")
    .evaluateAll((bars) =>
      Object.fromEntries(
        bars.map(({ dataset, style }) => [
          dataset.bar,
          Math.round(style.getPropertyValue("--share") * 100),
        ]),
      ),
    );

/** The map's origin on the screen, its pixels to the metre, and where the player is drawn. */
export function readMap(page) {
  return page.locator('.map-player[data-selected="true"]').evaluate((player) => {
    const origin = player.parentElement.getScreenCTM();
    const scale = Number(document.querySelector(".map pattern").getAttribute("width"));
    const { e, f } = new DOMMatrix(player.style.transform);
    const { player: id } = player.dataset;
    return { id, left: origin.e, top: origin.f, scale, x: e / scale, z: -f / scale };
  });
}

/** Clicks each [x, z] on the floor, and waits to get there. It does not go round walls. */
export async function clickThrough(page, ...points) {
  for (const [x, z] of points) {
    const { left, top, scale } = await readMap(page);
    // Straight to the map, since a prompt may come to stand over the spot.
    const click = { buttons: 1, clientX: left + x * scale, clientY: top - z * scale };
    await page.locator(".map").dispatchEvent("pointerdown", click);
    await eventually(async () => {
      const now = await readMap(page);
      const resting = (await page.locator(".play-goal").count()) === 0;
      return resting && Math.hypot(now.x - x, now.z - z) < 0.1;
    }, `the player to reach ${x}, ${z}`);
  }
}

/** Waits for a row of the prompt, and holds its key until `done` is in sight. */
export async function hold(page, verb, done, key = "e") {
  await region(page, "Prompt").getByRole("button", { name: verb }).waitFor();
  await page.keyboard.down(key);
  await done.waitFor();
  await page.keyboard.up(key);
}

export const objectIn = (page, id, state) =>
  page.locator(`[data-object="${id}"][data-state="${state}"]`);

export async function assertCorrections(page, count) {
  await page.keyboard.press("Backquote");
  assert.equal(await page.locator('[data-fact="corrections"]').textContent(), `${count}`);
  await page.keyboard.press("Backquote");
}
