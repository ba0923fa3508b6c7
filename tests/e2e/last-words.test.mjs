// The server reads every socket before it runs what they said. Nothing may get lost in between.

import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const endings = {
  "a close frame": (client) => client.socket.close(),
  "a frame that is too large": (client) => client.socket.send(" ".repeat(70_000)),
};

for (const [ending, end] of Object.entries(endings))
  test(`a press counts though it is read together with ${ending}`, async (t) => {
    const server = await startServer(t);
    const ada = await server.player("ada", "station");
    server.process.kill("SIGSTOP");
    ada.send({ type: "interact", object: "pry_bar_1", option: "pick_up" });
    end(ada);
    server.process.kill("SIGCONT");

    await ada.closed;
    const { instances } = await eventually(async () => {
      const player = await server.must("GET", "/players/ada");
      return !player.online && player;
    });
    assert.deepEqual(
      instances.map(({ item }) => item),
      ["pry_bar"],
    );
  });
