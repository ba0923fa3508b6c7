// The manual's walk-through in the real editor, from an empty project to an exported game.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../../support/folder.mjs";
import { root, startServer } from "../../support/server.mjs";
import { project, runGodot, servicesOf } from "./support.mjs";

const manual = readFileSync(join(root, "docs/godot.md"), "utf8");
const scripts = join(root, "tests/clients/godot/scripts");

/** Its progress bars, and its failure to draw a scene's thumbnail with no screen. */
const allowed = /^\[ *\d+% \]|Parameter "t" is null|at: texture_2d_get/;

/** The rows of the table of nodes to add. */
function nodesInManual() {
  return [...manual.matchAll(/^\| `([\w/]+)` \| `(\w+)` \|([^|]*)\|$/gm)].map(
    ([, path, type, rest]) => {
      const settings = [...rest.matchAll(/(\w[\w ]*) `(.*?)`/g)];
      const snake = (label) => label.toLowerCase().replaceAll(" ", "_");
      return {
        path,
        type,
        properties: Object.fromEntries(settings.map(([, label, text]) => [snake(label), text])),
      };
    },
  );
}

/** As careless a preset as there can be: every file, and scripts as plain text. */
const PRESET = `[preset.0]
name="Linux"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter="*, .*"
exclude_filter=""
script_export_mode=0
[preset.0.options]
binary_format/embed_pck=false
`;

function makeProject(folder) {
  cpSync(join(root, "clients/godot/addons"), join(folder, "addons"), { recursive: true });
  for (const file of ["designer.gd", "check.gd"]) {
    cpSync(join(scripts, file), join(folder, "addons/designer", file));
  }
  const plugin = 'name="Designer"\ndescription=""\nauthor=""\nversion=""\nscript="designer.gd"';
  writeFileSync(join(folder, "addons/designer/plugin.cfg"), `[plugin]\n${plugin}\n`);
  const enabled = 'enabled=PackedStringArray("res://addons/designer/plugin.cfg")';
  writeFileSync(join(folder, "project.godot"), `config_version=5\n[editor_plugins]\n${enabled}\n`);
  writeFileSync(join(folder, "export_presets.cfg"), PRESET);
}

const filesWith = (text, folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => {
    const path = join(folder, name);
    return statSync(path).isFile() && readFileSync(path).includes(text);
  });

test("the walk-through", async (t) => {
  const server = await startServer(t, { flags: ["--guests"] });
  const { key } = await server.must("POST", "/keys", { name: "editor", role: "designer" });
  const file = scratchFolder(t);
  const [game, home, pack] = [file("game"), file("home"), file("game.pck")];
  const editor = ["--path", game, "--editor", "--lsp-port", "0", "--dap-port", "0"];
  makeProject(game);

  await t.test("a designer builds a level, sends it, and edits it with its ids intact", () => {
    const services = { ...servicesOf(server), manual: nodesInManual, key: () => key };
    return runGodot([...editor, "--", "--work"], { home, services, allowed });
  });

  await t.test("the key is in the editor's folder, and in neither project nor export", async () => {
    await runGodot([...editor, "--export-pack", "Linux", pack], { home, allowed });
    assert.deepEqual(filesWith(key, file("")), ["home/godot/latch_keys.cfg"]);
    assert.equal(statSync(join(home, "godot/latch_keys.cfg")).mode & 0o077, 0);
    const exported = readFileSync(pack);
    assert.ok(exported.includes("class_name LatchClient"), "The pack's text cannot be searched");
  });

  await t.test("in the exported game, one player's lever opens the other's door", async () => {
    const waiting = [];
    const together = () =>
      new Promise((resolve) => waiting.push(resolve) === 2 && waiting.map((each) => each()));
    const run = ["--main-pack", pack, "--script", join(scripts, "play_manual.gd"), "--"];
    const play = (role) => runGodot([...run, role], { home, services: { together } });
    await Promise.all([play("pulls"), play("watches")]);
  });
});

test("the manual's script takes the pry bar", async (t) => {
  const server = await startServer(t);
  const [, code] = /```gdscript\n(.*?)```/s.exec(manual);
  const pointed = code.replace("\tadd_child", `\tclient.options.url = "${server.gameUrl}"\n$&`);
  const file = scratchFolder(t);
  const script = file("example.gd", `${pointed}\tget_tree().quit()\n`);
  const scene = file(
    "example.tscn",
    `[gd_scene format=3]\n[ext_resource type="Script" path="${script}" id="1"]\n` +
      `[node name="Example" type="Node"]\nscript = ExtResource("1")\n`,
  );
  assert.equal(await runGodot(["--path", project, scene]), "pry_bar\n");
});
