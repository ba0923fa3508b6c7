// Sends an import. A project's folder can be far larger than a request may be, so only the file to
// import is sent, and then those that the importer reports missing.
import { ApiError, api, type Options } from "../../api/index.ts";
import type { Answer, ImportOptions } from "./report.ts";
import { baseName, type SourceFile } from "./source.ts";

const BYTES_MAX = 32 << 20;

export interface Upload {
  /** What was picked or dropped at first. */
  files: SourceFile[];
  /** Companions that were added since. */
  added: SourceFile[];
}

export interface Preview {
  answer: Answer;
  /** The file to import, and then its companions. Empty while there is one to choose. */
  sent: SourceFile[];
  /** The options that went with them. */
  query: ImportOptions;
  /** The answer to the names alone, if there are several files. */
  listing?: Answer;
}

/** A file was saved again, or moved, after it was picked. */
export class FileChanged extends Error {
  constructor(path: string) {
    super(`${path} has changed or moved. Choose it again: your corrections are kept.`);
  }
}

const firstReads = new WeakMap<File, Uint8Array>();

/**
 * `part` of the file, in memory. Of a changed file, one browser fails the upload as if the server
 * were down, and another sends what was never previewed.
 */
async function readUnchanged({ path, file }: SourceFile, part: Blob = file): Promise<Blob> {
  const read = await part.arrayBuffer().catch(() => undefined);
  if (!read) throw new FileChanged(path);
  const bytes = new Uint8Array(read);
  const first = firstReads.get(file) ?? bytes;
  firstReads.set(file, first);
  if (first.length !== bytes.length || first.some((byte, at) => byte !== bytes[at]))
    throw new FileChanged(path);
  return new Blob([bytes]);
}

/** A GLB file is a header of 20 bytes, the glTF as JSON, and then meshes that are never read. */
async function withoutMeshes(file: Blob): Promise<Blob> {
  const header = await file.slice(0, 20).arrayBuffer();
  const isGlb = /^glTF.{12}JSON$/s.test(new TextDecoder("latin1").decode(header));
  return isGlb ? file.slice(0, 20 + new DataView(header).getUint32(12, true)) : file;
}

function tooLarge(path: string, hasCompanions: boolean): string {
  if (/\.zip$/i.test(path)) return `${path} is larger than 32 MiB. Unzip it, and drop the folder.`;
  if (/\.gltf$/i.test(path)) return `${path} is larger than 32 MiB. Export it as GLB.`;
  return hasCompanions
    ? `${path} and the files that it names are larger than 32 MiB. Zip them.`
    : `${path} is larger than 32 MiB. Split it, and import the parts.`;
}

async function formOf(files: SourceFile[]): Promise<FormData> {
  const form = new FormData();
  for (const one of files) form.append("file", await readUnchanged(one), one.path);
  return form;
}

export async function post<T>(files: SourceFile[], { query, headers }: Options): Promise<T> {
  const [first, ...companions] = files as [SourceFile, ...SourceFile[]];
  const { path, file } = first;
  const main = await withoutMeshes(file).catch(() => Promise.reject(new FileChanged(path)));
  const size =
    companions.length > 0 ? files.reduce((total, one) => total + one.file.size, 0) : main.size;
  if (size > BYTES_MAX) throw new Error(tooLarge(path, main.size <= BYTES_MAX));
  return companions.length > 0
    ? api.post("/import", await formOf(files), { query, headers })
    : api.post("/import", await readUnchanged(first, main), {
        query: { ...query, filename: path },
        headers,
      });
}

function dryRun(files: SourceFile[], options: ImportOptions): Promise<Answer> {
  return post<Answer>(files, { query: { ...options, dry_run: 1 } }).catch((error) => {
    if (error instanceof ApiError && (error.body as Answer).report) return error.body as Answer;
    throw error;
  });
}

/** The importer tells which files could be imported by their names. */
function listFiles(files: SourceFile[]): Promise<Answer> {
  return dryRun(
    files.map(({ path }) => ({ path, file: new File([], path) })),
    {},
  );
}

/** Those of any folder and letter case, since the importer settles which of them is meant. */
export function namedLike(paths: string[], files: SourceFile[]): SourceFile[] {
  const nameOf = (path: string) => baseName(path).toLowerCase();
  const names = new Set(paths.map(nameOf));
  return files.filter(({ path }) => names.has(nameOf(path)));
}

/** `last` is the preview before this one, of the same `files`, and saves asking again. */
export async function preview(
  { files, added }: Upload,
  options: ImportOptions,
  last?: Preview,
): Promise<Preview> {
  const listing = files.length > 1 ? (last?.listing ?? (await listFiles(files))) : undefined;
  const chosen = options.file ?? listing?.report.file;
  const main = listing ? files.find(({ path }) => path === chosen) : files[0];
  if (!main) return { answer: listing as Answer, sent: [], query: options, listing };

  const held = [...new Map([...files, ...added].map((one) => [one.path, one])).values()];
  const earlier = last?.sent[0] === main ? last : undefined;
  let sent = earlier?.sent ?? [main];
  let file = earlier?.query.file;
  for (;;) {
    // Left to itself, the server lets a sheet overwrite what was saved since its export.
    const query = { on_conflict: "refuse", ...(file && { file }), ...options };
    const answer = await dryRun(sent, query);
    const paths = new Set(sent.map(({ path }) => path));
    const more = namedLike(answer.report.missing ?? [], held).filter((one) => !paths.has(one.path));
    if (more.length === 0) {
      const choice = listing && { file: main.path, files: listing.report.files };
      return {
        answer: { ...answer, report: { ...answer.report, ...choice } },
        sent,
        query,
        listing,
      };
    }
    sent = [...sent, ...more];
    // A companion may look like a file to import, and must not be taken for the one.
    file = answer.report.file ?? main.path;
  }
}
