// The manual, held to the product: its links lead somewhere, and its first game can be typed in.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { adminKey, binary, root, startServer } from "../support/server.mjs";

const read = (page) => readFileSync(join(root, page), "utf8");
const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));

function anchorsOf(text) {
  const headings = [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

test("every link leads to a file and a heading, and the README lists every page", () => {
  const broken = [];
  for (const page of ["README.md", ...pages.map((name) => `docs/${name}`)]) {
    const prose = read(page).replace(/^```.*?^```/gms, "");
    for (const [link, path, anchor] of prose.matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(root, target)) || (anchor && !anchorsOf(read(target)).includes(anchor)))
        broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
  assert.deepEqual(
    pages.filter((name) => !read("README.md").includes(`(docs/${name})`)),
    [],
  );
});

test("the actions that the page on items shows apply", async (t) => {
  const content = {
    format: 1,
    rules: { attributes: { credits: { ledger: true, start: 20 } } },
    items: [{ id: "rope" }, { id: "rifle", vars: { wear: 0 } }],
  };
  const server = await startServer(t, { content });
  for (const [, json] of read("docs/items.md").matchAll(/```json\n([^`]+)```/g))
    await server.must("POST", "/players/ada/actions", { actions: JSON.parse(json) });
  const { attributes, instances } = await server.must("GET", "/players/ada");
  assert.equal(attributes.credits, 8);
  assert.deepEqual(
    instances.map(({ item }) => item),
    ["rifle", "rifle", "rifle", "rope"],
  );
});

test("the options that the page on players shows can be pressed", async (t) => {
  const blocks = [...read("docs/players.md").matchAll(/```json\n([^`]+)```/g)];
  const content = {
    format: 1,
    rules: {
      attributes: { credits: { ledger: true, start: 30 } },
      vars: { guild: "red" },
      stores: [{ id: "guild", slots: 4 }],
      options: blocks.map(([, json]) => JSON.parse(json)),
    },
    items: [{ id: "rope" }],
    interactables: [{ id: "chest", vars: { owner: "" }, show: ["owner"] }],
    layouts: [{ id: "hub", on_demand: true }],
  };
  const server = await startServer(t, { content });
  const ada = await server.player("ada", { room: "hub", layout: "hub" });
  const presses = { buy_rope: { n: 2 }, build: { at: [0, 0, 2] }, bank: {} };
  for (const { id } of content.rules.options)
    await ada.must("interact", { option: id, input: "menu", params: presses[id] });
  assert.equal(ada.character.attributes.credits, 6);
  assert.equal([...ada.objects.values()][0].vars.owner, "ada");
  assert.equal(ada.container.key, "red");
});

test("the first game's commands make a chest that its key opens", async (t) => {
  const server = await startServer(t, { flags: ["--guests"] });
  const blocks = (kind) =>
    [...read("docs/first-game.md").matchAll(new RegExp(`\`\`\`${kind}\n(.*?)\`\`\``, "gs"))].map(
      ([, text]) => text,
    );
  writeFileSync(join(server.data, "cellar.json"), blocks("json")[0]);
  const [start, ...steps] = blocks("sh");
  const script = [/^api\(\).*/m.exec(start)[0], ...steps, steps.at(-1)]
    .join("\n")
    .replaceAll("http://127.0.0.1:7421", server.adminUrl)
    .replaceAll("build/latch", binary);
  const env = { PATH: process.env.PATH, LATCH_ADMIN_KEY: adminKey };
  await promisify(execFile)("bash", ["-ec", script], { cwd: server.data, env });

  const ada = await server.player("ada", "cellar-1");
  assert.equal(ada.carried("coin").count, 5);
  await ada.must("interact", { object: "key", option: "pick_up" });
  await ada.must("move", { pos: [2, 0, 1] });
  await ada.must("interact", { object: "chest", option: "unlock" });
  await ada.until(() => ada.objects.get("chest").state === "unlocked");
  await ada.must("interact", { object: "chest", option: "open" });
  assert.equal(ada.container.instances[0].count, 30);
});
