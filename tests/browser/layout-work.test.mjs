// The layout editor never loses or silently changes a designer's work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field, layoutMap, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { readMap, region } from "../support/playground.mjs";
import { startServer, station } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const opens = (state) => ({ type: "set_state", object: "gate", state });
const WIRES = {
  "state:on": [opens("open"), { type: "cue", name: "klaxon" }],
  "state:off": [opens("closed")],
};
const HALL = {
  id: "hall",
  on_demand: true,
  spawns: [{ id: "start", pos: [-2, 0, -1] }],
  objects: [
    { id: "gate", interactable: "shutter", pos: [2, 0, 2] },
    { id: "lever", interactable: "lever", pos: [-2, 0, 0], on: WIRES },
    { id: "wire_1", item: "wire", pos: [-1, 0, -1] },
  ],
};

async function openHall(t, { layout = HALL, role } = {}) {
  const server = await startServer(t, { content: { ...station(), layouts: [layout] } });
  const { key } = role ? await server.must("POST", "/keys", { name: "Vic", role }) : {};
  const page = await openPage(t, server, "/#/layouts/hall", { key, refusals: [412] });
  const saved = () => server.must("GET", "/layouts/hall");
  return { server, page, map: await layoutMap(page), saved };
}

const unsaved = (page) => page.getByText("Unsaved", { exact: true });

test("in a new layout the keys work the map, and the first save keeps undo and the view", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server, "/#/layouts/~new");
  const map = await layoutMap(page);
  await page.keyboard.type("Cellar");
  await button(page, "Crate").click();
  await map.click([2, 0]);
  await page.keyboard.press("Escape");
  await field(page, "Name").waitFor();
  await page.keyboard.press("w");
  await page.getByRole("button", { name: "Wall", pressed: true }).waitFor();
  await page.keyboard.press("ControlOrMeta+s");
  await page.waitForURL(/layouts\/cellar$/);
  assert.equal((await server.must("GET", "/layouts/cellar")).objects.length, 1);

  await page.getByRole("button", { name: "Select", pressed: true }).waitFor();
  await map.click([2, 0]);
  await page.getByRole("heading", { name: "Crate" }).waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await unsaved(page).waitFor();
  await save(page);
  assert.equal((await server.must("GET", "/layouts/cellar")).objects, undefined);
});

test("a placed, duplicated, pasted or renamed object never gets an old one's state", async (t) => {
  const { server, page, map, saved } = await openHall(t);
  const ada = await server.player("ada", { room: "hall", layout: "hall" });
  await ada.must("interact", { object: "wire_1", option: "pick_up" });
  await map.click([-1, -1]);
  await page.keyboard.press("ControlOrMeta+c");
  await page.keyboard.press("Delete");
  await map.click([2, 2]);
  await field(page, "Id").fill("wire_1");
  await page.getByText("Another object is saved with this id").waitFor();
  await save(page, { review: true });

  await map.click([0, 1]);
  await page.keyboard.press("ControlOrMeta+v");
  await page.keyboard.press("ControlOrMeta+d");
  await button(page, "Wire spool").click();
  await map.click([2, -1]);
  await field(page, "Id").fill("wire_1");
  await button(page, "Save").click();
  await page.getByText("The room hall remembers another object").first().waitFor();
  assert.equal((await saved()).objects.length, 2);

  await field(page, "Id").fill("spare_wire");
  await save(page, { review: true });
  await ada.until(() => [...ada.objects.values()].filter((each) => each.instance).length === 3);
});

test("undoing a saved deletion brings back the same object", async (t) => {
  const { server, page, map, saved } = await openHall(t);
  await server.player("ada", { room: "hall", layout: "hall" });
  await map.click([2, 2]);
  await page.keyboard.press("Delete");
  await save(page, { review: true });
  await button(page, "Undo").click();
  await save(page, { review: true });
  assert.deepEqual(await saved(), HALL);
});

test("two designers who each place a crate both keep it", async (t) => {
  const { server, page, map, saved } = await openHall(t);
  const other = await openPage(t, server, "/#/layouts/hall");
  const otherMap = await layoutMap(other);
  await button(page, "Crate").click();
  await map.click([0, 1]);
  await button(other, "Crate").click();
  await otherMap.click([1, 0]);
  await save(other);
  await button(page, "Save").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^(Merge|Save)/ })
    .click();
  await unsaved(page).waitFor({ state: "hidden" });
  const crates = (await saved()).objects.filter(({ interactable }) => interactable === "crate");
  assert.deepEqual(crates.map(({ pos }) => `${pos}`).sort(), ["0,0,1", "1,0,0"]);
});

test("cut and paste moves a door, still wired, and a second paste is a copy", async (t) => {
  const { page, map, saved } = await openHall(t);
  await map.click([2, 2]);
  await page.keyboard.press("ControlOrMeta+x");
  for (const at of [
    [1, 0],
    [1, -1],
  ]) {
    await map.click(at);
    await page.keyboard.press("ControlOrMeta+v");
  }
  await save(page);
  const { objects } = await saved();
  assert.match(objects.pop().id, /^gate_\d/);
  assert.deepEqual(objects, [{ ...HALL.objects[0], pos: [1, 0, 0] }, ...HALL.objects.slice(1)]);
});

test("Esc calls off a move or a turn, and the same wire is not added twice", async (t) => {
  const { page, map } = await openHall(t);
  for (const [name, from, offset] of [
    ["Position X", [2, 2]],
    ["Yaw (°)", [2, 2.1], [0, -22]],
  ]) {
    await map.click([2, 2]);
    const before = await field(page, name).inputValue();
    await map.drag(from, [3.5, 1], offset, async () => {
      await eventually(async () => (await field(page, name).inputValue()) !== before);
      await page.keyboard.press("Escape");
      await page.mouse.move(500, 500);
    });
    assert.equal(await field(page, name).inputValue(), before);
  }
  assert.equal(await button(page, "Undo").isDisabled(), true);

  await button(page, "Wire").click();
  await map.drag([-2, 0], [2, 2]);
  await page.getByText("They are already wired like this.").waitFor();
  assert.equal(await button(page, "Add wire").isDisabled(), true);
});

test("what stands on the ground follows its height, and nothing else does", async (t) => {
  const shelved = { id: "lamp", item: "lamp", pos: [0, 1, 0] };
  const layout = { ...HALL, objects: [HALL.objects[0], shelved] };
  const { page, saved } = await openHall(t, { layout });
  await field(page, "Ground height").pressSequentially("12");
  await save(page);
  const heights = async () => {
    const { ground_y, spawns, objects } = await saved();
    return [ground_y, ...[...spawns, ...objects].map(({ pos }) => pos[1])];
  };
  assert.deepEqual(await heights(), [12, 12, 12, 1]);
  await page.getByLabel("What stands on the ground follows").uncheck();
  await field(page, "Ground height").fill("-3");
  await save(page);
  assert.deepEqual(await heights(), [-3, 12, 12, 1]);
});

test("a save says which changes wait for a reset, and a reset says whom it affects", async (t) => {
  const { server, page, map } = await openHall(t);
  const ada = await server.guest("Ada", { room: "hall", layout: "hall" });
  const actions = [{ type: "teleport", who: "room", pos: [2, 0, 4] }];
  await server.must("POST", "/rooms/hall/actions", { actions });
  await map.click([-1, -1]);
  await field(page, "Count").fill("5");
  await button(page, "Save").click();
  await page.getByRole("list", { name: "Waits for a reset" }).getByText("wire_1: count").waitFor();
  await assertAccessible(page);
  await button(page, "Save and reset…").click();

  const question = dialog(page, "Reset hall?");
  await question.getByText("It affects 1 player: Ada.").waitFor();
  await button(question, "Reset").click();
  await ada.until(() => ada.objects.get("wire_1")?.instance.count === 5);
  assert.deepEqual((await server.must("GET", "/rooms/hall")).players[0].pos, [-2, 0, -1]);
});

test("Play here faces what is selected, and tells of what is set in a wall", async (t) => {
  const solids = [{ pos: [-2, 0, 0], shape: { box: [3, 3, 1] } }];
  const objects = [
    ...HALL.objects,
    { id: "lamp", item: "lamp", pos: [2, 0, -1] },
    { id: "relay", item: "relay", pos: [2, 0, 0.5] },
  ];
  const { server, page, map } = await openHall(t, { layout: { ...HALL, solids, objects } });
  await map.click([2, -1]);
  const opened = page.context().waitForEvent("page");
  await button(page, "Play here").click();
  const game = await opened;
  await region(game, "Prompt").getByText("Hand lamp").waitFor();
  const { id } = await readMap(game);
  const player = () => server.must("GET", `/players/${id}`);
  await eventually(async () => (await player()).look[2] < -0.9, "the player to face the lamp");
  await game.keyboard.press("e");
  await eventually(async () => (await player()).instances[0]?.item === "lamp");

  await map.click([-2, 0]);
  await button(page, "Play here").click();
  await game.getByText("What you selected is inside something solid").waitFor();
  await eventually(async () => {
    const { players } = await server.must("GET", "/rooms/hall");
    return players.some(({ pos }) => pos[0] === -2 && pos[2] > 0.8 && pos[2] < 1.3);
  }, "the player to stand by the wall");
});

test("a variable's value has room to be read in the right-hand pane", async (t) => {
  const { page } = await openHall(t, { layout: { ...HALL, vars: { air: 50000 } } });
  assert.ok(await field(page, "air").evaluate((input) => input.scrollWidth <= input.clientWidth));
});

test("a viewer can look and select, by an outline with ids, and change nothing", async (t) => {
  const { page, map } = await openHall(t, { role: "viewer" });
  await button(page, "Shutter gate").click();
  assert.equal(await field(page, "Position X").isDisabled(), true);
  await map.canvas.focus();
  for (const key of ["ArrowUp", "r", "ControlOrMeta+d", "ControlOrMeta+x", "Delete", "w"])
    await page.keyboard.press(key);
  assert.equal(await field(page, "Position Z").inputValue(), "2");
  await map.drag([2, 2], [0, 1]);
  assert.equal(await unsaved(page).count(), 0);
  assert.equal(await button(page, "Wall").count(), 0);
  await assertAccessible(page);
});
