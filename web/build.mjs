// Bundles the admin and the playground into ../build/web/, which the binary embeds.
// Every name under assets/ carries a hash of its content, so browsers may keep it for ever.
import { readFile, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const output = fileURLToPath(new URL("../build/web", import.meta.url));
const icon = "src/shell/logo.svg";
const pages = [
  { name: "index", title: "Latch", entry: "src/main.tsx" },
  { name: "play", title: "Latch playground", entry: "src/play/main.tsx" },
];

await rm(output, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: [...pages.map((page) => ({ in: page.entry, out: page.name })), icon],
  outdir: `${output}/assets`,
  entryNames: "[name]-[hash]",
  loader: { ".svg": "copy", ".woff2": "file" },
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  logLevel: "warning",
}).catch(() => process.exit(1));

const outputs = Object.entries(metafile.outputs);
const url = (path) => `/assets/${basename(path)}`;
const [iconPath] = outputs.find(([path]) => path.endsWith(".svg"));

// The server sends these to whoever accepts gzip. Fonts are compressed already.
for (const [path] of outputs.filter(([path]) => !path.endsWith(".woff2"))) {
  const file = output + url(path);
  await writeFile(`${file}.gz`, gzipSync(await readFile(file), { level: 9 }));
}

for (const { name, title, entry } of pages) {
  const [script, { cssBundle }] = outputs.find(([, file]) => file.entryPoint === entry);
  await writeFile(
    `${output}/${name}.html`,
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title}</title>
<link rel="icon" href="${url(iconPath)}">
<link rel="stylesheet" href="${url(cssBundle)}">
<script type="module" src="${url(script)}"></script>
</head>
<body><div id="app"></div><noscript>This page needs JavaScript.</noscript></body>
</html>
`,
  );
}
