import assert from "node:assert/strict";
import { test } from "node:test";
import { button, dialog, field, layoutMap, save } from "../support/admin-pages.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startServer, station } from "../support/server.mjs";

const HALL = {
  id: "hall",
  on_demand: true,
  spawns: [{ id: "start", pos: [-2, 0, -1] }],
  objects: [
    { id: "lever", interactable: "lever", pos: [-2, 0, 0] },
    { id: "gate", interactable: "shutter", pos: [2, 0, 2] },
  ],
};

async function openHall(t, options) {
  const server = await startServer(t, { content: { ...station(), layouts: [HALL] } });
  const page = await openPage(t, server, "/#/layouts/hall", options);
  return {
    server,
    page,
    map: await layoutMap(page),
    saved: () => server.must("GET", "/layouts/hall"),
  };
}

test("dragging from a lever to a door wires them, in a running room", async (t) => {
  const { server, page, map, saved } = await openHall(t);
  const player = await server.player("ada", { room: "hall", layout: "hall" });

  await map.click([-2, 0]);
  await map.drag([-1.85, 0], [2, 2], [22, 0]);
  await dialog(page, "Wire Lever to Shutter").waitFor();
  await assertAccessible(page);
  await button(page, "Add wire").click();
  await save(page, { review: true });
  assert.deepEqual((await saved()).objects[0].on, {
    "state:on": [{ type: "set_state", object: "gate", state: "open" }],
    "state:off": [{ type: "set_state", object: "gate", state: "closed" }],
  });

  await player.must("interact", { object: "lever", option: "pull" });
  assert.equal(player.objects.get("gate").state, "open");
});

test("wires follow a copy, a new id and a removal", async (t) => {
  const { page, map, saved } = await openHall(t);
  const targets = async () =>
    (await saved()).objects.map(({ id, on }) => [id, on?.["state:on"][0].object]);

  await button(page, "Wire").click();
  await map.drag([-2, 0], [2, 2]);
  await button(page, "Add wire").click();
  await map.drag([-3, 3], [3, -0.3]);
  await page.getByText("2 things selected").waitFor();
  await page.keyboard.press("ControlOrMeta+c");
  await map.click([0, -2]);
  await page.keyboard.press("ControlOrMeta+v");
  await map.click([2, 2]);
  await field(page, "Id").fill("north_gate");
  await page.keyboard.press("Enter");
  await save(page);
  const [lever, gate] = (await saved()).objects.slice(2).map(({ id }) => id);
  assert.match(`${lever} ${gate}`, /^lever_\w{5} gate_\w{5}$/);
  assert.deepEqual(await targets(), [
    ["lever", "north_gate"],
    ["north_gate", undefined],
    [lever, gate],
    [gate, undefined],
  ]);
  assert.deepEqual((await saved()).objects[3].pos, [2, 0, -1]);

  await button(page, "Delete").click();
  await save(page);
  assert.deepEqual((await targets())[0], ["lever", undefined]);
});

test("things are drawn, placed, moved, turned and resized on the grid, and undone", async (t) => {
  const { page, map, saved } = await openHall(t);

  await button(page, "Wall").click();
  await map.drag([-3.1, 4.1], [2.9, 3.9]);
  await button(page, "Zone").click();
  await map.drag([0, -1], [2, -3]);
  await map.drag([2, -2], [4, -2]);
  await button(page, "Spawn").click();
  await map.click([-3, -3]);
  await page.keyboard.press("r");

  await button(page, "Door").dragTo(map.canvas);
  await field(page, "key").fill("lamp");
  await field(page, "Position X").fill("-3.5");
  await field(page, "Position Z").fill("2");

  await map.drag([2, 2], [3.1, 0.9]);
  await map.drag([3, 1.1], [4.5, 1], [0, -22]);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Delete");
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  await button(page, "Redo").click();
  await save(page);

  const { solids, zones, spawns, objects } = await saved();
  assert.deepEqual(solids, [{ pos: [0, 0, 4], shape: { box: [6, 3, 0.2] } }]);
  assert.deepEqual(zones, [{ id: "zone_1", pos: [2, 0, -2], shape: { box: [4, 3, 2] } }]);
  assert.deepEqual(spawns[1], { id: "spawn_1", pos: [-3, 0, -3], look: [1, 0, 0] });
  assert.deepEqual(objects.slice(1), [
    { id: "gate", interactable: "shutter", pos: [3, 0, 1.5], yaw_deg: 90 },
    {
      id: objects[2].id.match(/^locked_door_\w{5}$/)?.[0],
      interactable: "locked_door",
      pos: [-3.5, 0, 2],
      params: { key: "lamp" },
    },
  ]);
});

test("a refused save selects the object at fault", async (t) => {
  const { page, map } = await openHall(t, { refusals: [422] });
  await map.click([2, 2]);
  await field(page, "State").fill("ajar");
  await map.click([-2, 0]);
  await button(page, "Save").click();
  await field(page, "State").and(page.locator("[aria-invalid]")).waitFor();
  assert.equal(await field(page, "Id").inputValue(), "gate");
});
