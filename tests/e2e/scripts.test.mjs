import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { root, runLatch, startServer } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

const example = join(root, "schema/examples/scripted.json");
const hack = { object: "terminal", option: "hack" };

async function rowsOf(client, object) {
  const { view } = await client.must("refresh");
  return view.near.find((near) => near.object === object)?.rows ?? [];
}

const finished = (client, { use }) => client.next("use", { use, phase: "finished" });

describe("scripts", () => {
  let server;
  before(async () => {
    server = await startServer(null, { content: JSON.parse(readFileSync(example, "utf8")) });
  });
  after(() => server.close());

  const enter = (name, layout = "checkpoint") => server.player(name, { room: name, layout });
  const faultOf = (script) =>
    eventually(async () =>
      (await server.must("GET", "/faults")).data.find((fault) => fault.script === script),
    );

  /** A player in a room of their own with one `box`, whose script and second option are given. */
  async function beside(id, source, { option, scripted } = {}) {
    const options = [
      { id: "try", ...option },
      { id: "plain", input: "secondary" },
    ];
    await server.must("PATCH", "/content", {
      scripts: [{ id, source }],
      interactables: [{ id, options, ...(scripted && { script: id }) }],
      layouts: [
        { id, on_demand: true, objects: [{ id: "box", interactable: id, pos: [0, 0, 1] }] },
      ],
    });
    return enter(id, id);
  }
  const tryBox = { object: "box", option: "try" };
  const giveCopper = { type: "give", item: "copper" };

  test("the example passes `latch check`", async () => {
    assert.equal((await runLatch(["check", example])).status, 0);
  });

  test("a scripted condition greys the prompt and refuses the press alike", async () => {
    const ada = await enter("toll");
    await ada.must("interact", { object: "copper_1", option: "pick_up" });
    const [row] = await rowsOf(ada, "gate");
    assert.deepEqual([row.usable, row.verb, row.reason_tag], [false, "Needs 20 more", "Gate.Toll"]);
    const pass = { object: "gate", option: "pass" };
    assert.equal((await ada.refused("condition_failed", "interact", pass)).reason_tag, "Gate.Toll");
    await server.must("POST", "/players/toll/actions", {
      actions: [{ type: "give", item: "data_chip" }],
    });
    await ada.must("interact", pass);
    assert.equal(ada.objects.get("gate").state, "open");
  });

  test("a scripted terminal starts, ticks until its time is up, and pays out", async () => {
    const ada = await enter("hacker");
    const pressedMs = performance.now();
    const reply = await ada.must("interact", hack);
    assert.deepEqual((await ada.next("cue", { name: "hack_started" })).data, { needed_ms: 1000 });
    assert.equal((await finished(ada, reply)).outcome, "completed");
    assert.ok(performance.now() - pressedMs >= 999);
    const chips = await ada.until(() => ada.carried("data_chip"));
    assert.ok([1, 2, 3].includes(chips.count));
    assert.equal(ada.objects.get("terminal").state, "hacked");
  });

  test("`options` relabels, leaves out and adds, from what `finish` remembered", async () => {
    const ada = await enter("quitter");
    for (const verb of ["Hack (attempt 2)", "Reset"]) {
      ada.send({ type: "interact", ...hack }, { type: "release" });
      assert.equal((await rowsOf(ada, "terminal"))[0].verb, verb);
    }
    await ada.refused("no_option", "interact", hack);
    await ada.must("interact", { object: "terminal", option: "reset" });
    assert.equal((await rowsOf(ada, "terminal"))[0].verb, "Hack");
    assert.deepEqual(ada.inventory.instances, []);
  });

  test("`tick` may say its word alone or first, and `options` is handed the options", async () => {
    const source = `return {
      options = function(ctx, options) options[1].verb = "Poke" return options end,
      tick = function(ctx, elapsed_ms)
        if elapsed_ms == 0 then return "continue" end
        return "complete", {{type = "give", item = "copper"}}
      end,
    }`;
    const ada = await beside("terse", source, { scripted: true });
    assert.ok((await rowsOf(ada, "box")).some((row) => row.verb === "Poke"));
    assert.equal((await finished(ada, await ada.must("interact", tryBox))).outcome, "completed");
    assert.equal(ada.carried("copper").count, 1);
  });

  test("`tick` can cancel, and `finish` hears why", async () => {
    const source = `return {
      tick = function(ctx) return {}, ctx.elapsed_ms > 0 and "cancel" or "continue" end,
      finish = function(ctx) return {{type = "cue", name = ctx.use.cause}} end}`;
    const ada = await beside("balker", source, {
      scripted: true,
      option: { actions: [giveCopper] },
    });
    assert.equal((await finished(ada, await ada.must("interact", tryBox))).outcome, "cancelled");
    await ada.next("cue", { name: "script" });
    assert.deepEqual(ada.inventory.instances, []);
  });

  test("the condition in docs/scripts.md works", async () => {
    const page = readFileSync(join(root, "docs/scripts.md"), "utf8");
    const usable = [JSON.parse(/```json\n([^`]+)```/.exec(page)[1])];
    const ada = await beside("can_pay", /```lua\n([^`]+)```/.exec(page)[1], { option: { usable } });
    assert.equal((await rowsOf(ada, "box"))[0].verb, "Needs 10 more");
  });

  test("a syntax error is refused at save with its line", async () => {
    const source = "return {\n  check = function()\n    return (true\n  end}";
    const { status, body } = await server.http("PUT", "/scripts/typo", { id: "typo", source });
    assert.equal(status, 422);
    assert.match(body.errors[0].path, /source$/);
    assert.match(body.errors[0].message, /^line 4: '\)' expected/);
    assert.equal((await server.http("GET", "/scripts/typo")).status, 404);
  });

  const mistakes = {
    crash: ["return ctx.nothing.here", /nil value/, 2],
    loop: ["while true do end", /100,000 instructions/, 2],
    hoard: ["local s = 'x'; while true do s = s .. s end", /64 KiB/, 2],
    misspelling: ["return {{type = 'give', item = 'coper'}}", /no item "coper"/, 1],
  };
  for (const [id, [body, message, line]] of Object.entries(mistakes))
    test(`a ${id} drops its option alone, changes nothing and is reported`, async () => {
      const actions = [giveCopper, { type: "script", script: id }];
      const ada = await beside(id, `return {run = function(ctx)\n${body}\nend}`, {
        option: { actions },
      });
      assert.deepEqual(
        (await rowsOf(ada, "box")).map((row) => row.option),
        ["plain"],
      );
      await ada.refused("content_error", "interact", tryBox);
      await ada.must("interact", { object: "box", option: "plain", input: "secondary" });
      assert.deepEqual((await server.must("GET", `/players/${id}`)).instances, []);
      const fault = await faultOf(id);
      assert.match(fault.message, message);
      assert.equal(fault.line, line);
    });

  for (const hook of ["start", "tick"])
    test(`an error in \`${hook}\` cancels the use, and frees the object`, async () => {
      const source = `return {${hook} = function() error("blown fuse") end}`;
      const option = { duration_ms: 60_000, actions: [giveCopper] };
      const ada = await beside(hook, source, { scripted: true, option });
      await ada.request("interact", tryBox);
      assert.match((await faultOf(hook)).message, /blown fuse/);
      const { objects } = await server.must("GET", `/rooms/${hook}`);
      assert.deepEqual(objects[0].users, []);
      assert.deepEqual(ada.all("use", { outcome: "completed" }), []);
    });

  test("an error in `options` leaves the object with none", async () => {
    const ada = await beside("mute", "return {options = function() return 7 end}", {
      scripted: true,
    });
    assert.deepEqual(await rowsOf(ada, "box"), []);
    await ada.refused("content_error", "interact", tryBox);
    assert.match((await faultOf("mute")).message, /Expected a list/);
  });

  test("a hold that a script made goes on through an edit of other content", async () => {
    const source = `return {options = function() return {{id = "made", duration_ms = 1500,
      actions = {{type = "give", item = "copper"}}}} end}`;
    const ada = await beside("maker", source, { scripted: true });
    const reply = await ada.must("interact", { object: "box", option: "made" });
    await server.must("PUT", "/items/tin", { id: "tin" });
    assert.equal((await finished(ada, reply)).outcome, "completed");
    await ada.until(() => ada.carried("copper"));
  });

  test("a negated condition that fails does not pass", async () => {
    const usable = [{ type: "script", script: "negated", not: true }];
    const ada = await beside("negated", "return {check = function() error('no') end}", {
      option: { usable },
    });
    await ada.refused("content_error", "interact", tryBox);
  });

  test("a script that calls itself is stopped", async () => {
    const source = "return {run = function() return {{type = 'script', script = 'echo'}} end}";
    const ada = await beside("echo", source, {
      option: { actions: [{ type: "script", script: "echo" }] },
    });
    await ada.refused("content_error", "interact", tryBox);
  });

  test("returned actions apply whole or not at all, and an edit takes effect at once", async () => {
    const giving = (count) => `return {run = function() return {
      {type = "give", item = "data_chip"}, {type = "give", item = "copper", count = ${count}}} end}`;
    const ada = await beside("greedy", giving(999), {
      option: { actions: [{ type: "script", script: "greedy" }] },
    });
    assert.equal((await rowsOf(ada, "box"))[0].reason, "no_room");
    await ada.refused("no_room", "interact", tryBox);
    await server.must("PUT", "/scripts/greedy", { id: "greedy", source: giving(2) });
    await ada.must("interact", tryBox);
    assert.deepEqual([ada.carried("data_chip").count, ada.carried("copper").count], [1, 2]);
  });

  test("looking does not roll again, nor does a restart; acting does", async () => {
    const source = `return {
      check = function() return false, "Roll", tostring(math.random(1 << 40)) end,
      run = function() return {{type = "cue", name = tostring(math.random(1 << 40))}} end}`;
    const roll = { type: "script", script: "dice" };
    let ada = await beside("dice", source, {
      option: { usable: [{ ...roll, validate: false }], actions: [roll] },
    });
    const peek = async () => (await rowsOf(ada, "box"))[0].verb;
    const foreseen = await peek();
    for (let look = 0; look < 5; look++) assert.equal(await peek(), foreseen);
    await ada.must("interact", tryBox);
    assert.equal((await ada.next("cue")).name, foreseen);
    const next = await peek();
    assert.notEqual(next, foreseen);

    await server.restart();
    ada = await enter("dice", "dice");
    assert.equal(await peek(), next);
  });

  test("the ledger adds up after all that", async () => {
    const { status, stdout } = await runLatch(["audit", ...server.storeFlags]);
    assert.equal(status, 0, stdout);
  });
});
