// Steps that the tests of the content pages share.

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const field = (within, name) => within.getByLabel(name, { exact: true });
export const group = (within, name) => within.getByRole("group", { name, exact: true });
export const dialog = (page, name) => page.getByRole("dialog", { name });

/** Saves, agrees to what that touches if `review`, and waits until it is done. */
export async function save(page, { review = false } = {}) {
  await button(page, "Save").click();
  if (review) await button(dialog(page, "Save to the running game?"), "Save now").click();
  await page.getByText("Unsaved", { exact: true }).waitFor({ state: "hidden" });
}

/** What a picker offers before anything is typed in it. */
export async function suggestionsOf(picker) {
  await picker.click();
  const names = picker.page().getByRole("listbox").locator("[role=option] > :first-child");
  await names.first().waitFor();
  const offered = await names.allInnerTexts();
  await picker.press("Escape");
  return offered;
}

/** Adds a name to a map, such as "Variables". */
export async function addName(within, map, name) {
  await field(within, `New name in ${map}`).fill(name);
  await field(within, `New name in ${map}`).press("Enter");
}

/** The text of what describes a control: its hint, or its error. */
export async function noteOf(control) {
  return control
    .page()
    .locator(`#${await control.getAttribute("aria-describedby")}`)
    .innerText();
}

/** Puts text in a code editor whole, so that it closes no brackets by itself. */
export async function replaceCode(page, label, text) {
  await page.getByRole("textbox", { name: label }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** The layout editor's map, worked in metres. Its status bar says where the pointer is. */
export async function layoutMap(page) {
  const canvas = page.getByRole("application", { name: "Map of the layout" });
  await canvas.locator("canvas").first().waitFor();
  const box = await canvas.boundingBox();
  const readout = page.locator(".layout-pointer");

  async function metresAt(x, y) {
    const last = await readout.textContent();
    await page.mouse.move(x, y);
    await page.waitForFunction(
      (text) => document.querySelector(".layout-pointer").textContent !== text,
      last,
    );
    return (await readout.textContent()).match(/-?[\d.]+/g).map(Number);
  }
  const [left, top] = [Math.round(box.x) + 10, Math.round(box.y) + 10];
  const [x0, z0] = await metresAt(left, top);
  const scale = 300 / ((await metresAt(left + 300, top))[0] - x0);
  const pixel = ([x, z], [right, down] = [0, 0]) => [
    left + (x - x0) * scale + right,
    top - (z - z0) * scale + down,
  ];

  return {
    canvas,
    scale,
    click: (at) => page.mouse.click(...pixel(at)),
    /** `offset` is in pixels from `from`, for a handle. `midway` runs before it is let go. */
    async drag(from, to, offset, midway) {
      await page.mouse.move(...pixel(from, offset));
      await page.mouse.down();
      await page.mouse.move(...pixel(to), { steps: 4 });
      await midway?.();
      await page.mouse.up();
    },
  };
}
