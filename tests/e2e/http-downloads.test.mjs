// Backups, and the pages' own files.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { plainRequest, refused, textOf } from "../support/admin.mjs";
import { adminKey, memoryCap, runLatch, startServer } from "../support/server.mjs";

const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");
const bytesOf = async (response) => Buffer.concat(await response.toArray());
const download = (server, file, method = "GET") =>
  plainRequest(server, `/api/v1/backups/${file}`, {
    method,
    headers: { authorization: `Bearer ${adminKey}` },
  });

async function backUp(server) {
  const { file } = await server.must("POST", "/backups");
  return { file, path: join(server.data, "backups", file) };
}

test("a backup downloads whole, under its name, and nothing else does", async (t) => {
  const server = await startServer(t);
  const { file, path } = await backUp(server);
  appendFileSync(path, randomBytes(3_000_001));
  const response = await download(server, file);
  assert.equal(response.headers["content-disposition"], `attachment; filename="${file}"`);
  assert.equal(digest(await bytesOf(response)), digest(readFileSync(path)));

  for (const name of ["latch.db", "token-secret", "latch-20200101T000000.000Z.db"])
    await refused(server.http("GET", `/backups/${name}`), 404, "not_found");
  await refused(server.http("GET", "/backups/..%2Flatch.db"), 400, "bad_request");
  assert.equal(await textOf(await download(server, file, "HEAD")), "");
  const { data } = await server.must("GET", "/admin-log?search=downloaded");
  assert.deepEqual(
    data.map(({ text }) => text),
    [`admin key downloaded the backup ${file}.`],
  );
});

test("a huge backup streams, and neither a dropped download nor a stalled one holds the server", async (t) => {
  const server = await startServer(t, { env: memoryCap(400) });
  const { file, path } = await backUp(server);
  truncateSync(path, 5e9);
  const [dropped, stalled] = [await download(server, file), await download(server, file)];
  assert.equal(dropped.headers["content-length"], "5000000000");
  let received = 0;
  for await (const piece of dropped) {
    received += piece.length;
    if (received > 20e6) break;
  }
  await server.must("GET", "/status");
  const cut = once(stalled, "error");
  await server.stop();
  stalled.resume();
  await cut;
});

test("the list says which backups one more would delete, and restoring warns of the secret", async (t) => {
  const server = await startServer(t, { flags: ["--backups-kept", "2"] });
  const listed = async () =>
    (await server.must("GET", "/backups")).data.map((each) => [each.file, each.next_to_go]);
  const first = await backUp(server);
  assert.deepEqual(await listed(), [[first.file, undefined]]);
  const second = await backUp(server);
  assert.deepEqual(await listed(), [
    [second.file, undefined],
    [first.file, true],
  ]);
  const third = await backUp(server);
  assert.deepEqual(await listed(), [
    [third.file, undefined],
    [second.file, true],
  ]);

  await server.stop();
  const { stdout } = await runLatch(["restore", "--data", server.data, third.file]);
  assert.match(stdout, /token secret .* guests need it/);
});

test("scripts and styles are compressed for whoever accepts that", async (t) => {
  const server = await startServer(t);
  const page = await textOf(await plainRequest(server, "/"));
  const assets = page.match(/\/assets\/[^"]+\.(js|css)/g);
  assert.equal(assets.length, 2);
  for (const asset of assets) {
    const fetched = (codings) =>
      plainRequest(server, asset, { headers: { "accept-encoding": codings } });
    const plain = await bytesOf(await plainRequest(server, asset));
    for (const codings of ["gzip, deflate, br", "br;q=1.0, GZIP ;q=0.5"]) {
      const response = await fetched(codings);
      const { vary, "content-encoding": coding } = response.headers;
      assert.deepEqual([vary, coding], ["Accept-Encoding", "gzip"]);
      assert.deepEqual(gunzipSync(await bytesOf(response)), plain);
    }
    for (const codings of ["identity", "br", "gzip;q=0.0, br"])
      assert.deepEqual(await bytesOf(await fetched(codings)), plain, codings);
  }
});
