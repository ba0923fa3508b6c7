// Plays the playground with real clicks, which whatever lies over the map would stop.

import { readMap, region, slot } from "./playground.mjs";
import { eventually } from "./wait.mjs";

export class MousePlayer {
  static async on(page) {
    return Object.assign(new MousePlayer(), { page, id: (await readMap(page)).id });
  }

  region(name) {
    return region(this.page, name);
  }

  button(within, name) {
    return this.region(within).getByRole("button", { name });
  }

  click(within, name) {
    return this.button(within, name).click();
  }

  slot(within, name) {
    return slot(this.region(within), name);
  }

  sees(within, text) {
    return this.region(within).getByText(text).first().waitFor();
  }

  isTold(text) {
    return this.page.getByRole("status").getByText(text).waitFor();
  }

  async clickFloor(x, z) {
    const { left, top, scale } = await readMap(this.page);
    const map = this.page.locator(".map");
    const corner = await map.boundingBox();
    await map.click({
      position: { x: left + x * scale - corner.x, y: top - z * scale - corner.y },
    });
  }

  async walk(x, z) {
    await this.clickFloor(x, z);
    await eventually(async () => {
      const now = await readMap(this.page);
      return Math.hypot(now.x - x, now.z - z) < 0.1;
    }, `the player to reach ${x}, ${z}`);
  }

  /** Clicks an object, by id, or another player, and waits to get there. */
  async visit(what) {
    const mark = what.id ? `[data-player="${what.id}"]` : `[data-object="${what}"]`;
    await this.page.locator(`${mark} .map-body`).click();
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator(".play-goal").waitFor({ state: "detached" });
  }

  /** Keeps the button down on a row of the prompt until `done` settles. */
  async hold(verb, done) {
    await this.button("Prompt", verb).hover();
    await this.page.mouse.down();
    await done();
    await this.page.mouse.up();
  }

  /** Fills in the open form: a text by its label, and a stack by its name. */
  async answer(verb, { stack, ...texts }) {
    if (stack) await this.slot("Question", stack).click();
    for (const [name, text] of Object.entries(texts)) {
      await this.region("Question").getByRole("textbox", { name }).fill(text);
    }
    await this.region("Question").getByRole("button", { name: verb, exact: true }).click();
    await this.region("Question").waitFor({ state: "detached" });
  }

  toggleBag() {
    return this.click("Quick slots", "Inventory");
  }

  /** A button of the inventory: its own, or one for the stack that is picked. */
  inBag(name) {
    return this.page.getByRole("complementary").getByRole("button", { name, exact: true }).click();
  }
}
