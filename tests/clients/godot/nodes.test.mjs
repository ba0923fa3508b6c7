// The nodes, the demo, and scenes as layouts. The checks are in the scripts.

import { test } from "node:test";
import { startServer } from "../../support/server.mjs";
import { eventually } from "../../support/wait.mjs";
import { runScript, servicesOf } from "./support.mjs";

const content = {
  format: 1,
  interactables: [
    {
      id: "valve",
      sides: [{ id: "front", arc_deg: 360, spot: [0, 0, 1] }],
      options: [{ id: "turn", approach: "before", duration_ms: 100 }],
    },
  ],
  layouts: [{ id: "cellar", spawns: [{ id: "stairs", pos: [7, 0, 0] }] }],
};

const play =
  (script, ...args) =>
  async (t) =>
    runScript(script, args, { services: servicesOf(await startServer(t, { content })) });

test("two players play the demo", play("play_demo"));
test("a 2D level has its walls, approaches and teleports where they are drawn", play("play_2d"));
test("nodes follow a room that moves, and a scene that comes and goes", play("lifetimes"));
test("shapes become boxes and spheres, or are named in warnings", play("layouts", "shapes"));
test("objects, zones and walls inside each other stay apart", play("layouts", "nesting"));
test("CSG has its size before its mesh is built", play("layouts", "csg"));
test("tiles become rows of walls", play("layouts", "tiles"));
test("sending again keeps what was added in Latch", play("layouts", "edits"));
test("a mistake in a scene names its node", play("layouts", "mistakes"));

test("tokens, handle scripts, bad options, and a newer login during a hitch", async (t) => {
  const server = await startServer(t);
  const replace = async (player) => {
    await server.player(player);
    await eventually(async () => (await server.must("GET", "/stats")).connections === 1);
  };
  await runScript("library", [], { services: { ...servicesOf(server), replace } });
});
